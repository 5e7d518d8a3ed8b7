#include "formula/names.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"

#define FUNCTION(name, arity, reads, cost, kernel, meaning, usage, help)                           \
    {OP_##name, arity, {usage, help}},
static const struct function functions[] = {
    FUNCTION_OPS(FUNCTION){OP_LOG, 1, {"ln(v)", "the same as log(v)"}}};
#undef FUNCTION

/* clang-format off */
/*       name    per pixel, its node, help */
#define BUILT_INS(NAME) \
    NAME(r,      true,  root(graph, OP_R2),      "distance from the centre, in units of the pitch") \
    NAME(x,      true,  graph_input(graph, OP_X),             "offset to the right, in the same units") \
    NAME(y,      true,  graph_input(graph, OP_Y),             "offset downwards") \
    NAME(theta,  true,  angle(graph),                         "angle, atan2(y,x)") \
    NAME(u,      true,  relative_distance(graph, scope),      "distance in pixels over half") \
    NAME(t,      true,  graph_input(graph, OP_T),             "time, frame/frames") \
    NAME(w,      false, graph_constant(graph, scope->width),  "width in pixels") \
    NAME(h,      false, graph_constant(graph, scope->height), "height in pixels") \
    NAME(half,   false, half_side(graph, scope),              "min(w,h)/2") \
    NAME(corner, false, graph_constant(graph, scope->corner), "distance to the farthest pixel, in pixels") \
    NAME(pi,     false, graph_constant(graph, M_PI),          "3.14159…") \
    NAME(tau,    false, graph_constant(graph, 2 * M_PI),      "2*pi") \
    NAME(e,      false, graph_constant(graph, M_E),           "2.71828…")
/* clang-format on */

#define ENUMERATOR(name, ...) BUILT_IN_##name,
enum built_in { BUILT_INS(ENUMERATOR) BUILT_IN_NONE };
#undef ENUMERATOR

#define ROW(name, per_pixel, node, help) {{#name, help}, per_pixel},
static const struct {
    struct formula_term term;
    bool per_pixel;
} built_ins[] = {BUILT_INS(ROW)};
#undef ROW

const struct formula_term *built_in_term(size_t index)
{
    return index < COUNT_OF(built_ins) ? &built_ins[index].term : NULL;
}

const struct formula_term *function_term(size_t index)
{
    return index < COUNT_OF(functions) ? &functions[index].term : NULL;
}

/* Names from other languages, each with our equivalent. */
static const struct {
    const char *word, *ours;
} synonyms[] = {
    {"and", "and, in lower case"},
    {"or", "or, in lower case"},
    {"not", "!"},
    {"true", "1"},
    {"false", "0"},
    {"inf", "1/0"},
    {"nan", "0/0"},
    {"τ", "tau"},
    {"width", "w"},
    {"height", "h"},
    {"radius", "r"},
    {"arcsin", "asin(v)"},
    {"arccos", "acos(v)"},
    {"arctan", "atan(v)"},
    {"arctan2", "atan2(y,x)"},
    {"power", "pow(a,b)"},
    {"minimum", "min(a,b)"},
    {"maximum", "max(a,b)"},
    {"clip", "clamp(v,lo,hi)"},
    {"lerp", "mix(a,b,p)"},
    {"where", "if(c,a,b)"},
    {"besselj", "jn(n,v)"},
};

static node_id root(struct graph *graph, enum op square)
{
    return graph_apply(graph, OP_SQRT, graph_input(graph, square), NO_NODE, NO_NODE);
}

static node_id angle(struct graph *graph)
{
    const node_id y = graph_input(graph, OP_Y);
    return graph_apply(graph, OP_ATAN2, y, graph_input(graph, OP_X), NO_NODE);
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
#define CASE(name, per_pixel, node, help)                                                          \
    case BUILT_IN_##name:                                                                          \
        return node;
        BUILT_INS(CASE)
#undef CASE
    default:
        return NO_NODE;
    }
}

static enum built_in built_in_named(const struct token *name)
{
    if (equals_ignoring_case(name->text, name->bytes, "pi") || token_is(name, "π"))
        return BUILT_IN_pi;
    enum built_in found = 0;
    while (found < BUILT_IN_NONE && !token_is(name, built_ins[found].term.usage))
        found++;
    return found;
}

static size_t name_bytes(const struct function *function)
{
    return strcspn(function->term.usage, "(");
}

const struct function *function_named(const struct token *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strncasecmp(functions[i].term.usage, name->text, name->bytes) == 0 &&
            name_bytes(&functions[i]) == name->bytes)
            return &functions[i];
    }
    return NULL;
}

static struct definition *definition_named(const struct names *names, const struct token *name)
{
    for (uint32_t i = names->definition_count; i-- > 0;) {
        const struct token *const known = names->definitions[i].name;
        if (known->bytes == name->bytes && known->text[0] == name->text[0] &&
            memcmp(known->text, name->text, name->bytes) == 0)
            return &names->definitions[i];
    }
    return NULL;
}

static bool is_value(const struct names *names, const struct token *name)
{
    return definition_named(names, name) != NULL || built_in_named(name) != BUILT_IN_NONE;
}

static const char *synonym_of(const struct token *name)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (equals_ignoring_case(name->text, name->bytes, synonyms[i].word))
            return synonyms[i].ours;
    }
    return NULL;
}

static bool refuse_unknown_function(const struct token *name, struct error *error)
{
    const char *nearest = synonym_of(name);
    if (nearest == NULL) {
        struct guess guess = {name->text, name->bytes};
        for (size_t i = 0; i < COUNT_OF(functions); i++)
            guess_offer(&guess, functions[i].term.usage, name_bytes(&functions[i]));
        nearest = guess.word;
    }
    return refuse(error, name, "There is no function \"%.*s\". The nearest is %s.",
                  QUOTED_TOKEN(name), nearest);
}

/* Where a name such as `xy` or `πr` is two known names with no operator between; else 0. */
static uint32_t find_product(const struct names *names, const struct token *name)
{
    enum { LONGEST_FIRST_NAME = 16 };
    for (uint32_t cut = 1; cut < name->bytes && cut <= LONGEST_FIRST_NAME; cut++) {
        const struct token first = {.text = name->text, .bytes = cut};
        const struct token second = {.text = name->text + cut, .bytes = name->bytes - cut};
        if (is_value(names, &first) && is_value(names, &second))
            return cut;
    }
    return 0;
}

static void suggest_value(const struct names *names, const struct token *name, char *suggestion,
                          size_t capacity)
{
    struct guess guess = {name->text, name->bytes};
    for (uint32_t i = 0; i < names->definition_count; i++)
        guess_offer(&guess, names->definitions[i].name->text, names->definitions[i].name->bytes);
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        guess_offer(&guess, built_ins[i].term.usage, strlen(built_ins[i].term.usage));

    const uint32_t cut = find_product(names, name);
    if (synonym_of(name) != NULL)
        snprintf(suggestion, capacity, "Write %s, or define", synonym_of(name));
    else if (cut > 0)
        snprintf(suggestion, capacity, "Write %.*s*%.*s for a product, or define",
                 QUOTED(name->text, cut), QUOTED(name->text + cut, name->bytes - cut));
    else if (guess.distance <= ONE_EDIT)
        snprintf(suggestion, capacity, "Write %.*s if you meant that, or define",
                 QUOTED(guess.word, guess.word_bytes));
    else
        snprintf(suggestion, capacity, "Define");
}

static bool refuse_unknown_value(const struct names *names, const struct token *name,
                                 struct error *error)
{
    const struct function *const function = function_named(name);
    if (function != NULL)
        return refuse(error, name, "\"%.*s\" is a function. Write %s, or define it first: %.*s=2;",
                      QUOTED_TOKEN(name), function->term.usage, QUOTED_TOKEN(name));
    if (token_is(name, "R"))
        return refuse(error, name,
                      "\"R\" is not defined. Write r for the distance from the centre, half for "
                      "the radius that just fits the image, or define it first: R=200;");

    char suggestion[160];
    suggest_value(names, name, suggestion, sizeof suggestion);
    return refuse(error, name, "\"%.*s\" is not defined. %s it first: %.*s=200;",
                  QUOTED_TOKEN(name), suggestion, QUOTED_TOKEN(name));
}

bool names_find_function(const struct names *names, const struct token *name,
                         const struct function **function, struct error *error)
{
    *function = NULL;
    if (is_value(names, name))
        return true;
    *function = function_named(name);
    if (*function == NULL)
        return refuse_unknown_function(name, error);
    if ((*function)->op != OP_TABLE)
        return true;
    if (names->constants_only)
        return refuse(error, name, "Only f can read the table. Write a number here.");
    return names->scope->has_table ||
           refuse(error, name, "There is no table to read. Send one as the parameter table.");
}

bool names_find_value(struct names *names, const struct token *name, struct graph *graph,
                      struct value *value, struct error *error)
{
    struct definition *const definition = definition_named(names, name);
    if (definition != NULL) {
        definition->used = true;
        *value = definition->value;
        return true;
    }

    const enum built_in built_in = built_in_named(name);
    if (built_in == BUILT_IN_NONE)
        return refuse_unknown_value(names, name, error);
    if (names->constants_only && built_ins[built_in].per_pixel)
        return refuse(error, name,
                      "\"%.*s\" changes across the image, and a constant is needed here. Use "
                      "numbers, w, h and half.",
                      QUOTED_TOKEN(name));
    if (built_in == BUILT_IN_corner && isnan(names->scope->corner))
        return refuse(error, name,
                      "\"corner\" is measured from the centre, so it is not known yet. Use w, h "
                      "and half.");
    *value = (struct value){built_in_node(built_in, names->scope, graph), built_in == BUILT_IN_r};
    return true;
}

bool names_check_unused(const struct names *names, struct error *error)
{
    for (uint32_t i = 0; i < names->definition_count; i++) {
        const struct token *const name = names->definitions[i].name;
        if (!names->definitions[i].used && (token_is(name, "x") || token_is(name, "y")))
            return refuse(error, name,
                          "This definition of %.*s is never used, and it does not change r, u or "
                          "theta. For an ellipse, set pitch=PX,PY; to move it, set center=X,Y.",
                          QUOTED_TOKEN(name));
    }
    return true;
}
