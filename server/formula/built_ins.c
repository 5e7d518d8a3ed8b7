#include "formula/built_ins.h"

#include <string.h>
#include <strings.h>

/* What the request must have for a name to have a value. */
enum needs {
    NEEDS_NOTHING,
    NEEDS_CENTRE,
    NEEDS_PIXEL,
    NEEDS_IMAGE,
    NEEDS_PLANE,
    NEEDS_EARTH,
    NEEDS_SOURCE,
    NEEDS_POINTS,
    NEEDS_NEAREST,
    NEEDS_LABELS
};

/* clang-format off */
/*       name    needs    its node                                  help */
#define BUILT_INS(NAME) \
    NAME(r,      PIXEL,   root(graph, OP_R2),                       "distance from the centre or the source, in units of the pitch") \
    NAME(d,      SOURCE,  graph_input(graph, OP_D),                 "r, but negative inside a shape or a mask") \
    NAME(x,      PIXEL,   graph_input(graph, OP_X),                 "offset to the right, in the same units") \
    NAME(y,      PIXEL,   graph_input(graph, OP_Y),                 "offset downwards") \
    NAME(theta,  PIXEL,   angle(graph),                             "angle, atan2(y,x)") \
    NAME(nx,     PIXEL,   normal(graph, scope, OP_X),               "the unit vector along which d, or else r, grows: to the right") \
    NAME(ny,     PIXEL,   normal(graph, scope, OP_Y),               "and downwards") \
    NAME(u,      PLANE,   relative_distance(graph, scope),          "distance in pixels over half") \
    NAME(col,    PIXEL,   graph_input(graph, OP_COLUMN),            "place on the canvas, in pixels from the left") \
    NAME(row,    PIXEL,   graph_input(graph, OP_ROW),               "in pixels from the top") \
    NAME(lon,    EARTH,   degrees_at(graph, OP_LONGITUDE, OP_COLUMN), "longitude in degrees, with crs=EPSG:4326 or tile") \
    NAME(lat,    EARTH,   degrees_at(graph, OP_LATITUDE, OP_ROW),   "latitude in degrees") \
    NAME(index,  POINTS,  graph_input(graph, OP_INDEX),             "which point, from 0; point.NAME is its value in a column") \
    NAME(second, NEAREST, graph_input(graph, OP_SECOND),            "distance to the second-nearest point or object") \
    NAME(image,  IMAGE,   NO_NODE,                                  "the uploaded image's grey here; image.r, .g, .b and .a are its channels") \
    NAME(label,  LABELS,  graph_input(graph, OP_LABEL),             "the label of the nearest object") \
    NAME(t,      PIXEL,   graph_input(graph, OP_T),                 "time, frame/frames") \
    NAME(frame,  PIXEL,   graph_input(graph, OP_FRAME),             "the frame's number, from 0") \
    NAME(frames, NOTHING, graph_constant(graph, scope->frames),     "how many frames there are") \
    NAME(w,      NOTHING, graph_constant(graph, scope->width),      "width in pixels") \
    NAME(h,      NOTHING, graph_constant(graph, scope->height),     "height in pixels") \
    NAME(half,   NOTHING, half_side(graph, scope),                  "min(w,h)/2") \
    NAME(corner, CENTRE,  graph_constant(graph, scope->corner),     "distance to the farthest pixel, in pixels") \
    NAME(pi,     NOTHING, graph_constant(graph, M_PI),              "3.14159…") \
    NAME(tau,    NOTHING, graph_constant(graph, 2 * M_PI),          "2*pi") \
    NAME(e,      NOTHING, graph_constant(graph, M_E),               "2.71828…") \
    NAME(inf,    NOTHING, graph_constant(graph, INFINITY),          "infinity") \
    NAME(nan,    NOTHING, graph_constant(graph, NAN),               "not a number: no value")
/* clang-format on */

#define ENUMERATOR(name, ...) BUILT_IN_##name,
enum built_in { BUILT_INS(ENUMERATOR) BUILT_IN_NONE };
#undef ENUMERATOR

#define ROW(name, needs, node, help) {{#name, help}, NEEDS_##needs},
static const struct {
    struct formula_term term;
    enum needs needs;
} built_ins[] = {BUILT_INS(ROW)};
#undef ROW

const struct formula_term *built_in_term(size_t index)
{
    return index < COUNT_OF(built_ins) ? &built_ins[index].term : NULL;
}

static node_id root(struct graph *graph, enum op square)
{
    return graph_apply(graph, OP_SQRT, graph_input(graph, square), NO_NODE, NO_NODE);
}

static node_id angle(struct graph *graph)
{
    const node_id y = graph_input(graph, OP_Y);
    return graph_apply(graph, OP_ATAN2, y, graph_input(graph, OP_X), NO_NODE);
}

static node_id degrees_at(struct graph *graph, enum op degrees, enum op place)
{
    return graph_apply(graph, degrees, graph_input(graph, place), NO_NODE, NO_NODE);
}

/* The offset over the distance. A sample on an outline has no offset to go by, so its place is
 * looked up; any other is given NaN for its column, which makes that free. */
static node_id normal(struct graph *graph, const struct formula_scope *scope, enum op axis)
{
    const bool has_outline = scope_has_outline(scope);
    const node_id zero = graph_constant(graph, 0);
    const node_id distance = has_outline ? graph_input(graph, OP_D) : root(graph, OP_R2);
    const node_id ratio =
        graph_apply(graph, OP_DIVIDE, graph_input(graph, axis), distance, NO_NODE);
    if (!has_outline)
        return graph_apply(graph, OP_IF, distance, ratio, zero);
    const node_id near = graph_constant(graph, ON_OUTLINE_DISTANCE * ON_OUTLINE_DISTANCE);
    const node_id is_on =
        graph_apply(graph, OP_LESS, graph_input(graph, OP_PIXELS2), near, NO_NODE);
    const node_id here = graph_input(graph, OP_COLUMN), nan = graph_constant(graph, NAN);
    const node_id column = graph_apply(graph, OP_IF, is_on, here, nan);
    const node_id row = graph_input(graph, OP_ROW);
    const node_id found =
        graph_apply(graph, OP_NORMAL, column, row, graph_constant(graph, axis == OP_Y));
    /* Adding 0 turns -0 into 0, which atan2 would tell apart. */
    return graph_apply(graph, OP_IF, is_on, found,
                       graph_apply(graph, OP_ADD, ratio, zero, NO_NODE));
}

static node_id half_side(struct graph *graph, const struct formula_scope *scope)
{
    return graph_constant(graph, MIN(scope->width, scope->height) / 2);
}

static node_id relative_distance(struct graph *graph, const struct formula_scope *scope)
{
    const node_id distance = root(graph, OP_PIXELS2);
    return graph_apply(graph, OP_DIVIDE, distance, half_side(graph, scope), NO_NODE);
}

static node_id built_in_node(enum built_in built_in, const struct formula_scope *scope,
                             struct graph *graph)
{
    switch (built_in) {
#define CASE(name, needs, node, help)                                                              \
    case BUILT_IN_##name:                                                                          \
        return node;
        BUILT_INS(CASE)
#undef CASE
    default:
        return NO_NODE;
    }
}

/* Other languages write PI, Inf and NaN. */
static bool ignores_case(enum built_in built_in)
{
    return built_in == BUILT_IN_pi || built_in == BUILT_IN_inf || built_in == BUILT_IN_nan;
}

/* The enum image_channel of a name such as image.r, or else IMAGE_GREY. */
static int channel_named(const struct token *name)
{
    static const char letters[] = "rgba";
    const size_t prefix = strlen(IMAGE_CHANNEL_PREFIX);
    const bool has_letter =
        name->bytes == prefix + 1 && memcmp(name->text, IMAGE_CHANNEL_PREFIX, prefix) == 0;
    const char *const letter = has_letter ? strchr(letters, name->text[prefix] | 0x20) : NULL;
    return letter != NULL ? (int)(letter - letters) : IMAGE_GREY;
}

static enum built_in built_in_named(const struct token *name)
{
    if (channel_named(name) != IMAGE_GREY)
        return BUILT_IN_image;
    if (token_is(name, "π"))
        return BUILT_IN_pi;
    enum built_in found = 0;
    for (; found < BUILT_IN_NONE; found++) {
        const char *const known = built_ins[found].term.usage;
        if (ignores_case(found) ? equals_ignoring_case(name->text, name->bytes, known)
                                : token_is(name, known))
            break;
    }
    return found;
}

bool is_built_in(const struct token *name)
{
    return built_in_named(name) != BUILT_IN_NONE || token_is_point_column(name);
}

/* Why a name has no value here, as the rest of a sentence that starts with it; or NULL. */
static const char *obstacle(const struct formula_context *context, enum needs needs)
{
    const struct formula_scope *const scope = context->scope;
    if (needs == NEEDS_NOTHING)
        return NULL;
    if (needs == NEEDS_CENTRE)
        return isnan(scope->corner)
                   ? "is measured from the centre, so it is not known yet. Use w, h and half."
                   : NULL;
    if (context->constants_only)
        return "changes across the image, and a constant is needed here. Use numbers, w, h and "
               "half.";
    if (needs == NEEDS_PLANE && scope->on_earth)
        return "is a distance in pixels, and on the Earth distances are metres. Divide r by a "
               "length of your own, as in r/50000.";
    if (needs == NEEDS_EARTH && !scope->on_earth)
        return "has a value only on the Earth: with crs=EPSG:4326, or with tile=Z/X/Y.";
    if (needs == NEEDS_IMAGE && !scope->has_image)
        return "has no image to read. Send one as the parameter image.";
    if (needs == NEEDS_SOURCE && scope->source == FORMULA_CENTRE)
        return "is the signed distance to points, a shape or a mask, and none was sent. Write r "
               "for the distance from the centre, or define it first: d=200;";
    if ((needs == NEEDS_LABELS || needs == NEEDS_NEAREST) && scope->source == FORMULA_LABELS)
        return NULL;
    if (needs == NEEDS_LABELS)
        return "has a value only with a label image. Send one as the parameter labels.";
    if (needs == NEEDS_NEAREST && !scope_has_points(scope))
        return "has a value only with points or labels. Send the parameter points, or labels.";
    if (needs == NEEDS_POINTS && !scope_has_points(scope))
        return "has a value only with a list of points. Send one as the parameter points.";
    if (needs == NEEDS_NEAREST && scope->source != FORMULA_NEAREST_POINT)
        return "has a value only with combine=nearest, since sum, max and min take one point at a "
               "time.";
    return NULL;
}

bool built_in_is_available(const struct formula_context *context, const struct token *name)
{
    const enum built_in built_in = built_in_named(name);
    return built_in != BUILT_IN_NONE && obstacle(context, built_ins[built_in].needs) == NULL;
}

/* The column's place among those that the formula reads; FORMULA_MAX_POINT_NAMES if it is one too
 * many. */
static uint32_t add_point_name(struct formula_facts *facts, const struct token *token)
{
    const size_t prefix = strlen(POINT_COLUMN_PREFIX);
    const struct text name = {token->text + prefix, token->bytes - prefix};
    uint32_t k = 0;
    while (k < facts->point_name_count &&
           (facts->point_names[k].length != name.length ||
            strncasecmp(facts->point_names[k].bytes, name.bytes, name.length) != 0))
        k++;
    if (k == facts->point_name_count && k < FORMULA_MAX_POINT_NAMES) {
        facts->point_names[k] = name;
        facts->point_name_columns[k] = token->column;
        facts->point_name_count++;
    }
    return k;
}

static bool point_value(struct formula_context *context, const struct token *name,
                        struct value *value)
{
    const uint32_t k = add_point_name(&context->facts, name);
    if (k == FORMULA_MAX_POINT_NAMES)
        return refuse(
            context->error, name,
            "\"%.*s\" is one column too many: a formula may read %d. Combine some in the file.",
            QUOTED_TOKEN(name), FORMULA_MAX_POINT_NAMES);
    struct graph *const graph = &context->graph;
    const node_id index = graph_input(graph, OP_INDEX);
    *value = (struct value){
        graph_apply(graph, OP_POINT_COLUMN, index, graph_constant(graph, k), NO_NODE)};
    return true;
}

bool image_value(struct formula_context *context, const struct token *name, node_id column,
                 node_id row, node_id *node)
{
    const char *const reason = obstacle(context, NEEDS_IMAGE);
    if (reason != NULL)
        return refuse(context->error, name, "\"%.*s\" %s", QUOTED_TOKEN(name), reason);
    context->facts.uses_image = true;
    *node = graph_apply(&context->graph, OP_IMAGE, column, row,
                        graph_constant(&context->graph, channel_named(name)));
    return true;
}

bool built_in_value(struct formula_context *context, const struct token *name, struct value *value)
{
    enum built_in built_in = built_in_named(name);
    const bool is_column = built_in == BUILT_IN_NONE;
    const char *const reason =
        obstacle(context, is_column ? NEEDS_POINTS : built_ins[built_in].needs);
    if (reason != NULL)
        return refuse(context->error, name, "\"%.*s\" %s", QUOTED_TOKEN(name), reason);
    if (is_column)
        return point_value(context, name, value);
    if (built_in == BUILT_IN_image) {
        const node_id column = graph_input(&context->graph, OP_COLUMN);
        *value = (struct value){NO_NODE};
        return image_value(context, name, column, graph_input(&context->graph, OP_ROW),
                           &value->node);
    }
    context->facts.reads_height |=
        built_in == BUILT_IN_h || built_in == BUILT_IN_half || built_in == BUILT_IN_corner;
    /* Points have no inside. */
    if (built_in == BUILT_IN_d && !scope_has_outline(context->scope))
        built_in = BUILT_IN_r;
    *value = (struct value){built_in_node(built_in, context->scope, &context->graph),
                            built_in == BUILT_IN_r};
    return true;
}
