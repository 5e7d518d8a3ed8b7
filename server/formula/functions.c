#include "formula/functions.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formula/built_ins.h"

enum { MAX_BESSEL_ORDER = 64, MAX_LAGUERRE_DEGREE = 64, MAX_ZERNIKE_DEGREE = 40 };

struct value apply(struct formula_context *context, enum op op, struct value a, struct value b,
                   struct value c)
{
    if (op == OP_POW && a.is_radius && graph_is_whole(&context->graph, b.node, 2, 2))
        return (struct value){graph_input(&context->graph, OP_R2)};
    return (struct value){graph_apply(&context->graph, op, a.node, b.node, c.node)};
}

static node_id unary(struct formula_context *context, enum op op, node_id a)
{
    return graph_apply(&context->graph, op, a, NO_NODE, NO_NODE);
}

static node_id binary(struct formula_context *context, enum op op, node_id a, node_id b)
{
    return graph_apply(&context->graph, op, a, b, NO_NODE);
}

static node_id constant(struct formula_context *context, double value)
{
    return graph_constant(&context->graph, value);
}

static node_id argument(const struct call *call, int index)
{
    return call->arguments[index].node;
}

static bool is_whole(const struct formula_context *context, const struct call *call, int index,
                     int low, int high)
{
    return graph_is_whole(&context->graph, argument(call, index), low, high);
}

static int whole(const struct formula_context *context, const struct call *call, int index)
{
    return (int)context->graph.nodes[argument(call, index)].value;
}

static bool expand_square(struct formula_context *context, const struct call *call, node_id *node)
{
    const struct value two = {constant(context, 2)};
    *node = apply(context, OP_POW, call->arguments[0], two, (struct value){NO_NODE}).node;
    return true;
}

static bool expand_saturate(struct formula_context *context, const struct call *call, node_id *node)
{
    const node_id zero = constant(context, 0);
    *node = graph_apply(&context->graph, OP_CLAMP, argument(call, 0), zero, constant(context, 1));
    return true;
}

static bool expand_sech(struct formula_context *context, const struct call *call, node_id *node)
{
    const node_id one = constant(context, 1);
    *node = binary(context, OP_DIVIDE, one, unary(context, OP_COSH, argument(call, 0)));
    return true;
}

static bool expand_radians(struct formula_context *context, const struct call *call, node_id *node)
{
    *node = binary(context, OP_MULTIPLY, argument(call, 0), constant(context, M_PI / 180));
    return true;
}

static bool expand_degrees(struct formula_context *context, const struct call *call, node_id *node)
{
    *node = binary(context, OP_MULTIPLY, argument(call, 0), constant(context, 180 / M_PI));
    return true;
}

static bool expand_jn(struct formula_context *context, const struct call *call, node_id *node)
{
    if (!is_whole(context, call, 0, 0, MAX_BESSEL_ORDER))
        return refuse(context->error, call->starts[0],
                      "The order of jn must be a constant whole number from 0 to %d: jn(2,r)",
                      MAX_BESSEL_ORDER);
    *node = binary(context, OP_JN, argument(call, 0), argument(call, 1));
    return true;
}

static bool expand_laguerre(struct formula_context *context, const struct call *call, node_id *node)
{
    if (!is_whole(context, call, 0, 0, MAX_LAGUERRE_DEGREE))
        return refuse(context->error, call->starts[0],
                      "The degree p of laguerre must be a constant whole number from 0 to %d: "
                      "laguerre(2,1,r^2)",
                      MAX_LAGUERRE_DEGREE);
    *node = graph_apply(&context->graph, OP_LAGUERRE, argument(call, 0), argument(call, 1),
                        argument(call, 2));
    return true;
}

static bool check_zernike_indices(const struct formula_context *context, const struct call *call)
{
    if (!is_whole(context, call, 0, 0, MAX_ZERNIKE_DEGREE))
        return refuse(context->error, call->starts[0],
                      "The n of zernike must be a constant whole number from 0 to %d: "
                      "zernike(3,-1,u,theta)",
                      MAX_ZERNIKE_DEGREE);
    const int n = whole(context, call, 0);
    if (is_whole(context, call, 1, -n, n) && (n - whole(context, call, 1)) % 2 == 0)
        return true;
    return refuse(context->error, call->starts[1],
                  "The m of zernike must be a constant with n - |m| even and not negative. With "
                  "n = %d, choose m from %d to %d in steps of 2.",
                  n, -n, n);
}

/* A term is a polynomial in Cartesian coordinates. So all the terms of a sum share one sine and one
 * cosine, and two slots hold all that they have in common. */
static bool expand_zernike(struct formula_context *context, const struct call *call, node_id *node)
{
    if (!check_zernike_indices(context, call))
        return false;
    const int m = whole(context, call, 1);
    const node_id index = constant(context, zernike_index(whole(context, call, 0), m));
    node_id x = argument(call, 2);
    node_id y = constant(context, 0);
    /* With m = 0 the angle is not read, so that the formula can stay symmetric. */
    if (m != 0) {
        y = binary(context, OP_MULTIPLY, x, unary(context, OP_SIN, argument(call, 3)));
        x = binary(context, OP_MULTIPLY, x, unary(context, OP_COS, argument(call, 3)));
    }
    *node = graph_apply(&context->graph, OP_ZERNIKE, index, x, y);
    return true;
}

static bool expand_disc(struct formula_context *context, const struct call *call, node_id *node)
{
    if (context->constants_only)
        return refuse(context->error, call->name,
                      "\"%.*s\" changes across the image, and a constant is needed here.",
                      QUOTED_TOKEN(call->name));
    if (context->scope->on_earth)
        return refuse(context->error, call->name,
                      "\"%.*s\" is a share of a flat pixel, and on the Earth distances are metres. "
                      "Write r<R, with samples=4 for a smooth edge.",
                      QUOTED_TOKEN(call->name));
    if (scope_has_outline(context->scope))
        return refuse(
            context->error, call->name,
            "\"%.*s\" is measured from the centre or a point, not from a shape or a mask. "
            "For a smooth edge R pixels outside it, write saturate(R+0.5-d).",
            QUOTED_TOKEN(call->name));
    const node_id x = graph_input(&context->graph, OP_ABS_X);
    const node_id y = graph_input(&context->graph, OP_ABS_Y);
    *node = graph_apply(&context->graph, OP_DISC, argument(call, 0), x, y);
    return true;
}

static bool expand_table(struct formula_context *context, const struct call *call, node_id *node)
{
    if (context->constants_only)
        return refuse(context->error, call->name,
                      "Only f can read the table. Write a number here.");
    if (!context->scope->has_table)
        return refuse(context->error, call->name,
                      "There is no table to read. Send one as the parameter table.");
    const int columns = (int)context->scope->table_columns;
    if (call->count == 2 && !is_whole(context, call, 1, 1, columns))
        return refuse(context->error, call->starts[1],
                      "The k of table must be a constant whole number from 1 to %d, the count of "
                      "value columns. For more, list them: columns=R,V1,V2,V3",
                      columns);
    const int column = call->count == 2 ? whole(context, call, 1) - 1 : 0;
    struct formula_facts *const facts = &context->facts;
    facts->table_reads_only_r =
        call->arguments[0].is_radius && (facts->table_reads_only_r || !facts->uses_table);
    facts->uses_table = true;
    *node = binary(context, OP_TABLE, argument(call, 0), constant(context, column));
    return true;
}

static bool expand_image(struct formula_context *context, const struct call *call, node_id *node)
{
    return image_value(context, call->name, argument(call, 0), argument(call, 1), node);
}

/* Where the call is in its right place, the parser takes its arguments, and never gets here. */
static bool refuse_channels(struct formula_context *context, const struct call *call, node_id *node)
{
    *node = NO_NODE;
    return refuse(context->error, call->name,
                  "\"%.*s\" can only be the whole last expression of f. Do the arithmetic inside "
                  "it, and name what the channels share: a=1-u; rgb(a, a^2, 2*a)",
                  QUOTED_TOKEN(call->name));
}

/* The same for a multi-channel field. */
static bool refuse_msdf(struct formula_context *context, const struct call *call, node_id *node)
{
    *node = NO_NODE;
    return refuse(context->error, call->name,
                  "\"%.*s\" can only be the whole last expression of f, as in f=%.*s(4). For "
                  "arithmetic on the distance, use d.",
                  QUOTED_TOKEN(call->name), QUOTED_TOKEN(call->name));
}

/* clang-format off */
#define ROW(name, arity, reads, cost, kernel, meaning, usage, help) {{usage, help}, arity, OP_##name},
static const struct function functions[] = {
    FUNCTION_OPS(ROW)
    {{"ln(v)",         "the same as log(v)"},             1, OP_LOG},
    {{"atan(y,x)",     "the same as atan2(y,x)"},         2, OP_ATAN2},
    {{"length(a,b)",   "the same as hypot(a,b)"},         2, OP_HYPOT},
    {{"clip(v,lo,hi)", "the same as clamp(v,lo,hi)"},     3, OP_CLAMP},
    {{"lerp(a,b,p)",   "the same as mix(a,b,p)"},         3, OP_MIX},
    {{"saturate(v)",   "v held between 0 and 1"},         1, .expand = expand_saturate},
    {{"square(v)",     "v^2"},                            1, .expand = expand_square},
    {{"sech(v)",       "hyperbolic secant, 1/cosh(v)"},   1, .expand = expand_sech},
    {{"radians(v)",    "an angle in degrees as radians"}, 1, .expand = expand_radians},
    {{"degrees(v)",    "an angle in radians as degrees"}, 1, .expand = expand_degrees},
    {{"jn(n,v)",       "Bessel function of a constant order n, 0 to 64"},        2, .expand = expand_jn},
    {{"laguerre(p,a,v)", "generalised Laguerre polynomial of a constant degree p, 0 to 64"}, 3, .expand = expand_laguerre},
    {{"zernike(n,m,rho,angle)", "Zernike term of constant n and m: a cosine, or a sine for m below 0"}, 4, .expand = expand_zernike},
    {{"disc(R)",       "the exact share of the pixel that lies within R"},       1, .expand = expand_disc},
    {{"disk(R)",       "the same as disc(R)"},                                   1, .expand = expand_disc},
    {{"table(v)",      "the uploaded table, interpolated at v"},                 1, .expand = expand_table},
    {{"table(v,k)",    "its value column k, from 1"},                            2, .expand = expand_table},
    {{"image(col,row)", "the uploaded image's grey at another place"},         2, .expand = expand_image},
    {{"image.r(col,row)", "its red there"},                                      2, .expand = expand_image},
    {{"image.g(col,row)", "its green"},                                          2, .expand = expand_image},
    {{"image.b(col,row)", "its blue"},                                           2, .expand = expand_image},
    {{"image.a(col,row)", "its alpha"},                                          2, .expand = expand_image},
    {{"rgb(a,b,c)",    "a value for each colour, as the whole last expression"}, 3, .expand = refuse_channels},
    {{"rgba(a,b,c,alpha)", "the same, with opacity from 0 to 1"},                4, .expand = refuse_channels},
    {{"msdf(RANGE)",   "a shape's multi-channel distance field, as the whole last expression"}, 1, .expand = refuse_msdf},
    {{"mtsdf(RANGE)",  "the same, with the true 0.5-d/RANGE as alpha"},          1, .expand = refuse_msdf},
};
#undef ROW
/* clang-format on */

_Static_assert(COUNT_OF(functions) <= MAX_FUNCTIONS, "an index is below MAX_FUNCTIONS");

const struct formula_term *function_term(size_t index)
{
    return index < COUNT_OF(functions) ? &functions[index].term : NULL;
}

size_t function_index(const struct function *function)
{
    return (size_t)(function - functions);
}

bool function_makes_channels(const struct function *function)
{
    return function->expand == refuse_channels || function->expand == refuse_msdf;
}

bool function_channels(struct formula_context *context, const struct call *call,
                       struct results *results)
{
    const struct function *const function = function_for_call(context, call);
    if (function == NULL)
        return false;
    context->facts.operations++;
    const bool is_field = function->expand == refuse_msdf;
    results->count = !is_field                                          ? (uint32_t)call->count
                     : strcmp(function->term.usage, "msdf(RANGE)") == 0 ? 3
                                                                        : 4;
    for (uint32_t i = 0; i < results->count; i++)
        results->nodes[i] = argument(call, is_field ? 0 : (int)i);
    if (!is_field)
        return true;

    /* The back ends draw such a field themselves, so its tape only counts the channels. */
    const double range = context->facts.msdf_range = context->graph.nodes[argument(call, 0)].value;
    return (graph_is_constant(&context->graph, argument(call, 0)) && range > 0 &&
            isfinite(range)) ||
           refuse(context->error, call->starts[0],
                  "The RANGE of %.*s must be a constant number of pixels above 0: %.*s(4)",
                  QUOTED_TOKEN(call->name), QUOTED_TOKEN(call->name));
}

/* The first function of that name from `from` on, or NULL. */
static const struct function *find_from(const struct function *from, const struct token *name)
{
    for (; from < functions + COUNT_OF(functions); from++) {
        if (strncasecmp(from->term.usage, name->text, name->bytes) == 0 &&
            from->term.usage[name->bytes] == '(')
            return from;
    }
    return NULL;
}

const struct function *function_named(const struct token *name)
{
    return find_from(functions, name);
}

/* As in cos(0,5*r), where the comma is a decimal mark. */
static bool has_comma_between_digits(const struct call *call)
{
    for (int i = 1; i < MIN(call->count, MAX_ARGUMENTS); i++) {
        const struct token *const after = call->starts[i];
        if (after->kind == TOKEN_NUMBER && after[-2].kind == TOKEN_NUMBER &&
            token_touches(after - 2, after - 1) && token_touches(after - 1, after))
            return true;
    }
    return false;
}

const struct function *function_for_call(const struct formula_context *context,
                                         const struct call *call)
{
    const struct function *const first = function_named(call->name);
    const struct function *last = first;
    for (const struct function *each = first; each; each = find_from(each + 1, call->name)) {
        if (each->arity == call->count)
            return each;
        last = each;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the parser has checked the name. */
    const bool is_variadic = first->op == OP_MIN || first->op == OP_MAX;
    const bool has_two = last != first;
    refuse(context->error, call->name, "\"%.*s\" takes %d%s argument%s, not %d. Write %s%s%s%s.",
           QUOTED_TOKEN(call->name), first->arity,
           is_variadic ? " or more"
           : has_two   ? " or 2"
                       : "",
           last->arity == 1 ? "" : "s", call->count, first->term.usage, has_two ? " or " : "",
           has_two ? last->term.usage : "",
           call->count > last->arity && has_comma_between_digits(call)
               ? ", with a point in any decimals"
               : "");
    return NULL;
}

bool function_call(struct formula_context *context, const struct call *call, struct value *value)
{
    const struct function *const function = function_for_call(context, call);
    if (function == NULL)
        return false;
    context->facts.operations++;
    *value = (struct value){NO_NODE};
    if (function->expand != NULL)
        return function->expand(context, call, &value->node);
    *value =
        apply(context, function->op, call->arguments[0], call->arguments[1], call->arguments[2]);
    return true;
}
