#include "source/vector/geojson.h"

#include <string.h>

#include "source/vector/coordinates.h"

enum geometry { GEOMETRY_POINTS, GEOMETRY_LINES, GEOMETRY_POLYGONS, GEOMETRY_NONE };

static const struct geojson_type {
    const char *name, *member;
    enum geometry geometry;
    int levels; /* of arrays round a number */
} types[] = {
    {"Point", "coordinates", GEOMETRY_POINTS, 1},
    {"MultiPoint", "coordinates", GEOMETRY_POINTS, 2},
    {"LineString", "coordinates", GEOMETRY_LINES, 2},
    {"MultiLineString", "coordinates", GEOMETRY_LINES, 3},
    {"Polygon", "coordinates", GEOMETRY_POLYGONS, 3},
    {"MultiPolygon", "coordinates", GEOMETRY_POLYGONS, 4},
    {"GeometryCollection", "geometries", GEOMETRY_NONE},
    {"Feature", "geometry", GEOMETRY_NONE},
    {"FeatureCollection", "features", GEOMETRY_NONE},
};

enum { POSITION_LEVEL = 1, RING_LEVEL = 2, POLYGON_LEVEL = 3 };

struct geojson_reader {
    struct json_cursor json;
    struct drawing_builder builder;
    struct error *error;
    struct scanned_coordinates scanned;
    bool in_subpath; /* the next position continues a line or a ring */
};

static bool refuse_levels(const struct geojson_reader *reader, const struct geojson_type *type)
{
    const struct json_cursor *const json = &reader->json;
    if (json->at == json->end)
        return json_refuse(json, "more coordinates", reader->error);
    return fail_at(reader->error, json->input, json->at,
                   "a %s's numbers must be in %d level%s of brackets. Mend those, or the type.",
                   type->name, type->levels, type->levels > 1 ? "s" : "");
}

static bool add_positions(struct geojson_reader *reader, enum geometry geometry,
                          const struct point *positions, uint32_t count)
{
    struct drawing_builder *const builder = &reader->builder;
    struct drawing *const drawing = builder->drawing;
    /* A line to the first position makes a point, or a line of one position, draw something. */
    const uint32_t moves = geometry == GEOMETRY_POINTS ? count : !reader->in_subpath;
    if (!ARRAY_RESERVE(builder->arena, drawing->verbs, reader->error,
                       (size_t)drawing->verbs.count + moves + count) ||
        !ARRAY_RESERVE(builder->arena, drawing->points, reader->error,
                       (size_t)drawing->points.count + moves + count))
        return false;
    uint8_t *verb = drawing->verbs.items + drawing->verbs.count;
    struct point *point = drawing->points.items + drawing->points.count;
    struct bounds frame = drawing->frame;
    for (uint32_t i = 0; i < count; i++) {
        if (i < moves)
            *verb++ = VERB_MOVE, *point++ = positions[i];
        *verb++ = VERB_LINE, *point++ = positions[i];
        bounds_add(&frame, positions[i]);
    }
    drawing->frame = frame;
    drawing->verbs.count += moves + count;
    drawing->points.count += moves + count;
    builder->path.verb_count += moves + count;
    reader->in_subpath = true;
    return true;
}

/* Comes after the opening bracket. Any numbers after the second are heights or measures. */
static bool read_position(struct geojson_reader *reader, const struct geojson_type *type)
{
    struct json_cursor *const json = &reader->json;
    const char *const start = json->at;
    if (json_peek(json) == '[')
        return refuse_levels(reader, type);
    double numbers[3] = {0};
    uint32_t count = 0;
    for (; !json_accept(json, ']'); count++)
        if (!json_next_item(json, count, reader->error) ||
            !((count >= 2 && json_accept_word(json, "null")) ||
              json_read_number(json, &numbers[MIN(count, 2)], reader->error)))
            return false;
    if (count == 1)
        return fail_at(reader->error, json->input, start,
                       "this position has one number, where it needs two: [x, y].");
    return count == 0 ||
           add_positions(reader, type->geometry, &(struct point){numbers[0], numbers[1]}, 1);
}

static bool end_node(struct drawing_builder *builder, enum node_kind kind, bool paints)
{
    const struct drawing_node node = {kind, .path = drawing_end_path(builder, NULL),
                                      .fill = {EFFECT_ADD}};
    return !paints || drawing_add_node(builder, node, NULL, NULL);
}

/* Reads an array that has `level` levels of brackets round its numbers. */
static bool read_coordinates(struct geojson_reader *reader, const struct geojson_type *type,
                             int level)
{
    struct drawing_builder *const builder = &reader->builder;
    if (!json_accept(&reader->json, '['))
        return refuse_levels(reader, type);
    if (level == POSITION_LEVEL)
        return read_position(reader, type);

    bool has_shell = false;
    reader->in_subpath = false;
    for (uint32_t i = 0; !json_accept(&reader->json, ']'); i++) {
        if (!json_next_item(&reader->json, i, reader->error))
            return false;
        const struct point *positions = NULL;
        const uint32_t count =
            level == RING_LEVEL ? coordinates_take(&reader->scanned, &reader->json, &positions) : 0;
        if (!(count > 0 ? add_positions(reader, type->geometry, positions, count)
                        : read_coordinates(reader, type, level - 1)))
            return false;
        has_shell |= i == 0 && reader->in_subpath;
    }
    if (type->geometry != GEOMETRY_POLYGONS)
        return true;
    if (level == RING_LEVEL)
        return !reader->in_subpath || drawing_add_verb(builder, VERB_CLOSE, (struct point){0});
    return level != POLYGON_LEVEL || end_node(builder, NODE_POLYGON, has_shell);
}

/* Looks ahead in an open object, whose members may be in any order. It passes over coordinates
 * without converting them, and gives nothing for damaged text. */
static struct text find_type_name(struct json_cursor json)
{
    struct error ignored;
    struct text name, value;
    for (uint32_t i = 0; json_peek(&json) != '}' && json_next_member(&json, i, &name, &ignored);
         i++) {
        if (equals_ignoring_case(name.bytes, name.length, "type")) {
            json_read_string(&json, &value, &ignored);
            return value;
        }
        if (!json_span_value(&json, &value, &ignored))
            break;
    }
    return (struct text){"", 0};
}

/* `json` is at the start of the object. */
static bool refuse_type(struct json_cursor json, struct text name, int depth, struct error *error)
{
    const char *const start = json.at;
    if (name.length > 0)
        return fail_at(error, json.input, start,
                       "the type \"%.*s\" is not GeoJSON's. Each object needs a type such as "
                       "Polygon, Feature or FeatureCollection; convert TopoJSON and other formats "
                       "first.",
                       QUOTED(name.bytes, name.length));
    return json_skip_value(&json, depth, error) &&
           fail_at(error, json.input, start,
                   "this object has no \"type\". GeoJSON needs one, such as Polygon or Feature.");
}

static bool read_objects(struct geojson_reader *reader, int depth);

/* The value of the member that the object's type calls for. */
static bool read_content(struct geojson_reader *reader, const struct geojson_type *type, int depth)
{
    if (type->geometry == GEOMETRY_NONE)
        return read_objects(reader, depth);
    return json_accept_word(&reader->json, "null") ||
           (read_coordinates(reader, type, type->levels) &&
            end_node(&reader->builder, NODE_LINES, reader->builder.path.verb_count > 0));
}

static bool read_object(struct geojson_reader *reader, int depth)
{
    struct json_cursor *const json = &reader->json;
    struct error *const error = reader->error;
    const struct json_cursor start = *json;
    if (json_accept_word(json, "null"))
        return true;
    if (!json_check_depth(json, depth, error) ||
        !json_expect(json, '{', "an object, such as {\"type\": \"Point\", \"coordinates\": [1, 2]}",
                     error))
        return false;

    struct text name = find_type_name(*json);
    const struct geojson_type *type = types;
    while (!equals_ignoring_case(name.bytes, name.length, type->name))
        if (++type == types + COUNT_OF(types))
            return refuse_type(start, name, depth, error);

    uint32_t found = 0;
    for (uint32_t i = 0; !json_accept(json, '}'); i++) {
        if (!json_next_member(json, i, &name, error))
            return false;
        const bool wanted = equals_ignoring_case(name.bytes, name.length, type->member);
        found += wanted;
        if (!(wanted ? read_content(reader, type, depth + 1)
                     : json_skip_value(json, depth + 1, error)))
            return false;
    }
    return found == 1 ||
           fail_at(error, json->input, start.at, "a %s needs one \"%s\", and this has %u.",
                   type->name, type->member, found);
}

/* An object, a null or an array of them. */
static bool read_objects(struct geojson_reader *reader, int depth)
{
    if (!json_accept(&reader->json, '['))
        return read_object(reader, depth);
    for (uint32_t i = 0; !json_accept(&reader->json, ']'); i++)
        if (!json_next_item(&reader->json, i, reader->error) || !read_object(reader, depth))
            return false;
    return true;
}

bool geojson_decode(const struct input *input, const struct resources *resources,
                    struct drawing *drawing, struct error *error)
{
    *drawing = (struct drawing){DRAWING_GEOJSON, EMPTY_BOUNDS};
    struct geojson_reader reader = {
        json_open(input, resources->cancel), {drawing, resources->arena, error}, error};
    reader.scanned = coordinates_scan(reader.json, resources);
    /* Some tools write one feature to a line, with no collection round them. */
    bool read = true;
    while (read && reader.json.at != reader.json.end)
        read = json_accept(&reader.json, RECORD_SEPARATOR) || read_objects(&reader, 1);
    coordinates_free(&reader.scanned);
    return read;
}

bool geojson_next_run(const struct drawing *drawing, struct path_range *path,
                      struct position_run *run)
{
    if (path->verb_count == 0)
        return false;
    const uint8_t *const verbs = drawing->verbs.items + path->first_verb;
    const uint8_t *const next = memchr(verbs + 1, VERB_MOVE, path->verb_count - 1);
    const uint32_t count = next != NULL ? (uint32_t)(next - verbs) : path->verb_count;
    const bool is_ring = verbs[count - 1] == VERB_CLOSE;
    *run = (struct position_run){path->first_point, count - is_ring, is_ring};
    *path = (struct path_range){path->first_verb + count, path->verb_count - count,
                                path->first_point + run->count};
    return true;
}
