#include "source/vector/geojson.h"

#include "source/vector/json.h"

enum kind { KIND_POINTS, KIND_LINE, KIND_RING, KIND_NONE };

static const struct type {
    const char *name, *member;
    enum kind kind;
    int levels; /* of arrays round a number */
} types[] = {
    {"Point", "coordinates", KIND_POINTS, 1},
    {"MultiPoint", "coordinates", KIND_POINTS, 2},
    {"LineString", "coordinates", KIND_LINE, 2},
    {"MultiLineString", "coordinates", KIND_LINE, 3},
    {"Polygon", "coordinates", KIND_RING, 3},
    {"MultiPolygon", "coordinates", KIND_RING, 4},
    {"GeometryCollection", "geometries", KIND_NONE},
    {"Feature", "geometry", KIND_NONE},
    {"FeatureCollection", "features", KIND_NONE},
};

/* One array of positions. */
struct part {
    enum kind kind;
    uint32_t first, count;
    bool is_hole;
};

struct geojson {
    struct reading *reading;
    ARRAY(struct point) positions;
    ARRAY(struct part) parts;
    struct bounds bounds;
};

static void refuse_levels(struct reading *reading, const struct type *type)
{
    if (*reading->at == '\0')
        json_refuse(reading, "more coordinates");
    reading_fail(reading, ERROR_BAD_SHAPE,
                 "a %s's numbers must be in %d level%s of brackets. Mend those, or the type.",
                 type->name, type->levels, type->levels > 1 ? "s" : "");
}

/* Any numbers after the second are heights or measures. */
static void read_position(struct geojson *geojson, const struct type *type)
{
    struct reading *const reading = geojson->reading;
    const char *const start = reading->at;
    double numbers[3] = {0};
    uint32_t count = 0;
    if (!json_accept(reading, "[") || *reading->at == '[')
        refuse_levels(reading, type);
    for (; json_next_item(reading, count); count++)
        if (count < 2 || !json_accept(reading, "null"))
            json_read_number(reading, &numbers[MIN(count, 2)]);
    if (count == 1) {
        reading->at = start;
        json_refuse(reading, "a position, [x, y]");
    }
    if (count < 2)
        return;
    const struct point position = {numbers[0], numbers[1]};
    bounds_add(&geojson->bounds, position);
    APPEND(reading, geojson->positions, position);
    if (geojson->positions.count > geojson->parts.count + MAX_SEGMENTS + 1)
        refuse_segment_count(reading);
}

static void read_coordinates(struct geojson *geojson, const struct type *type, int levels,
                             bool is_hole)
{
    struct reading *const reading = geojson->reading;
    const uint32_t first = geojson->positions.count;
    if (levels == 1)
        read_position(geojson, type);
    else if (!json_accept(reading, "["))
        refuse_levels(reading, type);
    for (uint32_t i = 0; levels > 1 && json_next_item(reading, i); i++)
        read_coordinates(geojson, type, levels - 1, levels == 3 && i > 0);
    if (levels == MIN(type->levels, 2))
        APPEND(reading, geojson->parts,
               (struct part){type->kind, first, geojson->positions.count - first,
                             is_hole && type->kind == KIND_RING});
}

/* Looks ahead in an open object, whose members may be in any order. */
static const struct type *find_type(struct reading *reading, int depth)
{
    const char *const start = reading->at;
    struct text name, value = {"", 0};
    for (uint32_t i = 0; json_next_member(reading, i, &name); i++) {
        if (equals_ignoring_case(name.bytes, name.length, "type")) {
            json_read_string(reading, &value);
            break;
        }
        json_skip_value(reading, depth + 1);
    }
    reading->at = start;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (equals_ignoring_case(value.bytes, value.length, types[i].name))
            return &types[i];
    if (value.length == 0)
        reading_fail(reading, ERROR_BAD_SHAPE,
                     "this object has no \"type\". GeoJSON needs one, such as Polygon or Feature.");
    reading_fail(
        reading, ERROR_BAD_SHAPE,
        "the type \"%.*s\" is not GeoJSON's. Each object needs a type such as Polygon, Feature "
        "or FeatureCollection; convert TopoJSON and other formats first.",
        QUOTED(value.bytes, value.length));
    return NULL;
}

static void read_object(struct geojson *geojson, int depth);

/* An object, a null or an array of them. */
static void read_objects(struct geojson *geojson, int depth)
{
    if (!json_accept(geojson->reading, "["))
        read_object(geojson, depth);
    else
        for (uint32_t i = 0; json_next_item(geojson->reading, i); i++)
            read_object(geojson, depth);
}

static void read_object(struct geojson *geojson, int depth)
{
    struct reading *const reading = geojson->reading;
    const char *const start = reading->at;
    if (json_accept(reading, "null") || !json_check_depth(reading, depth))
        return;
    if (!json_accept(reading, "{"))
        json_refuse(reading, "an object, such as {\"type\": \"Point\", \"coordinates\": [1, 2]}");
    const struct type *const type = find_type(reading, depth);
    uint32_t found = 0;
    struct text name;
    for (uint32_t i = 0; type != NULL && json_next_member(reading, i, &name); i++) {
        const bool wanted = equals_ignoring_case(name.bytes, name.length, type->member);
        found += wanted;
        if (!wanted)
            json_skip_value(reading, depth + 1);
        else if (type->kind == KIND_NONE)
            read_objects(geojson, depth + 1);
        else if (!json_accept(reading, "null"))
            read_coordinates(geojson, type, type->levels, false);
    }
    if (type != NULL && found != 1) {
        reading->at = start;
        reading_fail(reading, ERROR_BAD_SHAPE, "a %s needs one \"%s\", and this has %u.",
                     type->name, type->member, found);
    }
}

static void draw(struct painter *painter, void *source)
{
    const struct geojson *const geojson = source;
    const struct part *const parts = geojson->parts.items;
    for (uint32_t i = 0; i < geojson->parts.count && may_go_on(painter->reading); i++) {
        painter_begin(painter, IDENTITY_TRANSFORM, 0);
        for (uint32_t k = 0; k < parts[i].count; k++) {
            const struct point position = geojson->positions.items[parts[i].first + k];
            if (k == 0 || parts[i].kind == KIND_POINTS)
                path_move(&painter->path, position);
            path_line(&painter->path, position);
        }
        if (parts[i].kind != KIND_RING) {
            paint_lines(painter);
            continue;
        }
        if (parts[i].count > 0)
            path_close(&painter->path);
        paint_ring(painter, !parts[i].is_hole,
                   i + 1 == geojson->parts.count || !parts[i + 1].is_hole);
    }
}

void geojson_read(struct painter *painter, const char *text)
{
    struct reading *const reading = painter->reading;
    struct geojson geojson = {reading, .bounds = EMPTY_BOUNDS};
    /* Some tools write one feature to a line, with no collection round them. */
    for (reading->at = text; *reading->at != '\0' && !reading->failed;)
        read_objects(&geojson, 1);
    reading->at = NULL;

    const struct placement *const placement = painter->placement;
    painter_draw(painter,
                 placement->view.kind == VIEW_GIVEN ? placement->view
                                                    : view_fit(placement, geojson.bounds, true),
                 draw, &geojson);
    RELEASE(reading, geojson.positions);
    RELEASE(reading, geojson.parts);
}
