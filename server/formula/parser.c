#include "formula/parser.h"

enum { MAX_BESSEL_ORDER = 64 };

enum priority {
    PRIORITY_NONE,
    PRIORITY_OR,
    PRIORITY_AND,
    PRIORITY_COMPARE,
    PRIORITY_SUM,
    PRIORITY_PRODUCT,
    PRIORITY_SIGN,
    PRIORITY_POWER,
};

/* An operator takes the operand on its left if `left` is above the priority in force, and reads
 * the one on its right under `right`. */
static const struct binary {
    enum priority left, right;
    enum op op;
    bool swaps; /* a > b is b < a */
} binaries[TOKEN_KINDS] = {
    [TOKEN_OR] = {PRIORITY_OR, PRIORITY_OR, OP_OR},
    [TOKEN_AND] = {PRIORITY_AND, PRIORITY_AND, OP_AND},
    [TOKEN_LESS] = {PRIORITY_COMPARE, PRIORITY_COMPARE, OP_LESS},
    [TOKEN_LESS_EQUAL] = {PRIORITY_COMPARE, PRIORITY_COMPARE, OP_LESS_EQUAL},
    [TOKEN_GREATER] = {PRIORITY_COMPARE, PRIORITY_COMPARE, OP_LESS, .swaps = true},
    [TOKEN_GREATER_EQUAL] = {PRIORITY_COMPARE, PRIORITY_COMPARE, OP_LESS_EQUAL, .swaps = true},
    [TOKEN_EQUAL] = {PRIORITY_COMPARE, PRIORITY_COMPARE, OP_EQUAL},
    [TOKEN_UNEQUAL] = {PRIORITY_COMPARE, PRIORITY_COMPARE, OP_UNEQUAL},
    [TOKEN_PLUS] = {PRIORITY_SUM, PRIORITY_SUM, OP_ADD},
    [TOKEN_MINUS] = {PRIORITY_SUM, PRIORITY_SUM, OP_SUBTRACT},
    [TOKEN_TIMES] = {PRIORITY_PRODUCT, PRIORITY_PRODUCT, OP_MULTIPLY},
    [TOKEN_DIVIDE] = {PRIORITY_PRODUCT, PRIORITY_PRODUCT, OP_DIVIDE},
    [TOKEN_POWER] = {PRIORITY_POWER, PRIORITY_SIGN, OP_POW},
};

static const struct value no_value = {NO_NODE};

static bool parse_above(struct parser *parser, enum priority limit, struct value *value);

bool parser_accept(struct parser *parser, enum token_kind kind)
{
    const bool found = parser->next->kind == kind;
    parser->next += found;
    return found;
}

static struct value apply(struct parser *parser, enum op op, struct value a, struct value b,
                          struct value c)
{
    if (op == OP_POW && a.is_radius && graph_is_whole(&parser->graph, b.node, 2, 2))
        return (struct value){graph_input(&parser->graph, OP_R2)};
    return (struct value){graph_apply(&parser->graph, op, a.node, b.node, c.node)};
}

/* Notes an operation that reaches from `first` to the token just taken. */
static void note_operation(struct parser *parser, struct token *first)
{
    first->opens++;
    parser->next[-1].closes++;
    parser->facts.operations++;
}

/* Enters the level that the token just taken opens. The cap also bounds our recursion. */
static bool descend(struct parser *parser)
{
    if (++parser->depth <= FORMULA_MAX_DEPTH)
        return true;
    fail(parser->error, ERROR_TOO_LARGE,
         "Brackets, signs, powers and ?: lie more than %d levels inside one another. Give the "
         "inner parts names: a=...; b=...;",
         FORMULA_MAX_DEPTH);
    parser->error->column = parser->next[-1].column;
    return false;
}

static bool ascend(struct parser *parser)
{
    parser->depth--;
    return true;
}

static bool parse_nested(struct parser *parser, struct value *value)
{
    return descend(parser) && parse_expression(parser, value) && ascend(parser);
}

static bool refuse_missing_operand(const struct parser *parser)
{
    const struct token *const found = parser->next;
    if (binaries[found->kind].left == PRIORITY_COMPARE || found->kind == TOKEN_DEFINE)
        return refuse(
            parser->error, found,
            "An operand is missing before \"%.*s\". The comparisons are < <= > >= == and !=.",
            QUOTED_TOKEN(found));
    if (found->kind != TOKEN_END)
        return refuse(parser->error, found, "A number, a name or ( is missing before \"%.*s\".",
                      QUOTED_TOKEN(found));
    if (found == parser->tokens || found[-1].kind == TOKEN_SEMICOLON)
        return refuse(parser->error, found,
                      "The expression is missing. It comes last, after any definitions: "
                      "s=40; exp(-(r/s)^2)");
    return refuse(parser->error, found, "A number, a name or ( is missing after \"%.*s\".",
                  QUOTED_TOKEN(found - 1));
}

static const char *advice_on_stray(const struct parser *parser)
{
    switch (parser->next->kind) {
    case TOKEN_CLOSE:
        return "It closes no bracket: remove it, or add a ( before it.";
    case TOKEN_COMMA:
        return parser->names.constants_only
                   ? "Leave out the brackets around the list."
                   : "Commas separate a function's arguments. Write decimals with a point: 0.5";
    case TOKEN_DEFINE:
        return "Write == to compare. A definition is one name, = and a value, then ;";
    case TOKEN_COLON:
        return "It belongs in a choice: c ? a : b";
    case TOKEN_NOT:
        return "Write != to compare, or gamma(n+1) for a factorial.";
    default:
        return "Write a higher power with ^, as in r^23.";
    }
}

/* For a token that cannot follow the whole operand before it. */
static bool refuse_stray(const struct parser *parser)
{
    const struct token *const stray = parser->next;
    if (!token_starts_operand(stray))
        return refuse(parser->error, stray, "\"%.*s\" cannot stand here. %s", QUOTED_TOKEN(stray),
                      advice_on_stray(parser));
    if (stray->kind == TOKEN_NAME && stray[1].kind == TOKEN_DEFINE)
        return refuse(parser->error, stray, "A ; is missing before the definition of \"%.*s\".",
                      QUOTED_TOKEN(stray));
    if (equals_ignoring_case(stray->text, stray->bytes, "and") ||
        equals_ignoring_case(stray->text, stray->bytes, "or"))
        return refuse(parser->error, stray, "Write \"%.*s\" in lower case.", QUOTED_TOKEN(stray));
    return refuse(parser->error, stray,
                  "An operator is missing between \"%.*s\" and \"%.*s\". Nothing is multiplied "
                  "silently: write 2*r, not 2r.",
                  QUOTED_TOKEN(stray - 1), QUOTED_TOKEN(stray));
}

static bool close_bracket(struct parser *parser, const struct token *open)
{
    if (parser_accept(parser, TOKEN_CLOSE))
        return true;
    if (parser->next->kind == TOKEN_END || parser->next->kind == TOKEN_SEMICOLON)
        return refuse(parser->error, open, "This ( is never closed. Add a ) where its part ends.");
    return refuse_stray(parser);
}

static bool parse_call(struct parser *parser, const struct function *function, struct value *value)
{
    const struct token *const open = parser->next++;
    const bool takes_many = function->op == OP_MIN || function->op == OP_MAX;
    struct value arguments[3] = {no_value, no_value, no_value};
    int count = 0;
    for (bool more = parser->next->kind != TOKEN_CLOSE; more; count++) {
        if (takes_many && count == 2)
            arguments[0] = apply(parser, function->op, arguments[0], arguments[--count], no_value);
        if (!parse_nested(parser, &arguments[MIN(count, 2)]))
            return false;
        more = parser_accept(parser, TOKEN_COMMA);
    }
    if (!close_bracket(parser, open))
        return false;

    if (count != function->arity)
        return refuse(parser->error, open - 1, "\"%.*s\" takes %d%s argument%s, not %d. Write %s.",
                      QUOTED_TOKEN(open - 1), function->arity, takes_many ? " or more" : "",
                      function->arity == 1 ? "" : "s", count, function->usage);
    if (function->op == OP_JN &&
        !graph_is_whole(&parser->graph, arguments[0].node, 0, MAX_BESSEL_ORDER))
        return refuse(parser->error, open + 1,
                      "The order of jn must be a constant whole number from 0 to %d: jn(2,r)",
                      MAX_BESSEL_ORDER);
    parser->facts.operations++;
    parser->facts.uses_table |= function->op == OP_TABLE;
    *value = apply(parser, function->op, arguments[0], arguments[1], arguments[2]);
    return true;
}

static bool parse_atom(struct parser *parser, struct value *value)
{
    struct token *const token = parser->next;
    if (parser_accept(parser, TOKEN_NUMBER)) {
        const double number = token_number(token);
        *value = (struct value){graph_constant(&parser->graph, number)};
        return is_finite(number) ||
               refuse(parser->error, token, "%.*s is too large: numbers end at about 1.8e308.",
                      QUOTED_TOKEN(token));
    }
    if (parser_accept(parser, TOKEN_OPEN)) {
        if (!parse_nested(parser, value) || !close_bracket(parser, token))
            return false;
        token->only_groups = parser->next[-1].only_groups = true;
        return true;
    }
    if (!parser_accept(parser, TOKEN_NAME))
        return refuse_missing_operand(parser);

    const struct function *function = NULL;
    if (parser->next->kind == TOKEN_OPEN &&
        !names_find_function(&parser->names, token, &function, parser->error))
        return false;
    return function != NULL
               ? parse_call(parser, function, value)
               : names_find_value(&parser->names, token, &parser->graph, value, parser->error);
}

/* An atom with any signs before it, or a raised 2 or 3 after it. */
static bool parse_operand(struct parser *parser, struct value *value)
{
    struct token *const first = parser->next;
    if (parser_accept(parser, TOKEN_MINUS) || parser_accept(parser, TOKEN_PLUS) ||
        parser_accept(parser, TOKEN_NOT)) {
        if (!(descend(parser) && parse_above(parser, PRIORITY_SIGN, value) && ascend(parser)))
            return false;
        if (first->kind != TOKEN_PLUS)
            *value = apply(parser, first->kind == TOKEN_NOT ? OP_NOT : OP_NEGATE, *value, no_value,
                           no_value);
        first->is_sign = true;
        note_operation(parser, first);
        return true;
    }

    if (!parse_atom(parser, value))
        return false;
    if (parser_accept(parser, TOKEN_SQUARED) || parser_accept(parser, TOKEN_CUBED)) {
        const double exponent = parser->next[-1].kind == TOKEN_SQUARED ? 2 : 3;
        *value = apply(parser, OP_POW, *value,
                       (struct value){graph_constant(&parser->graph, exponent)}, no_value);
        note_operation(parser, first);
    }
    return true;
}

/* Takes the next operator and the operand after it. */
static bool parse_binary(struct parser *parser, struct value left, struct value *right,
                         struct value *result)
{
    const struct binary *const binary = &binaries[parser->next++->kind];
    const bool nests = binary->op == OP_POW;
    if ((nests && !descend(parser)) || !parse_above(parser, binary->right, right))
        return false;
    if (nests)
        ascend(parser);
    *result = binary->swaps ? apply(parser, binary->op, *right, left, no_value)
                            : apply(parser, binary->op, left, *right, no_value);
    return true;
}

static bool is_equality(const struct token *token)
{
    return token->kind == TOKEN_EQUAL || token->kind == TOKEN_UNEQUAL;
}

/* Takes the comparisons that follow the one at `first`, whose right operand was `middle`. */
static bool parse_chain(struct parser *parser, const struct token *first, struct value middle,
                        struct value *value)
{
    while (binaries[parser->next->kind].left == PRIORITY_COMPARE) {
        if (is_equality(first) || is_equality(parser->next))
            return refuse(parser->error, parser->next,
                          "A chain of comparisons cannot hold == or !=. Write a==b and b==c, or "
                          "add brackets.");
        struct value link;
        if (!parse_binary(parser, middle, &middle, &link))
            return false;
        *value = apply(parser, OP_AND, *value, link, no_value);
        parser->facts.operations++;
    }
    return true;
}

/* Reads as far as the operators bind more tightly than `limit`. */
static bool parse_above(struct parser *parser, enum priority limit, struct value *value)
{
    struct token *const first = parser->next;
    if (!parse_operand(parser, value))
        return false;
    while (binaries[parser->next->kind].left > limit) {
        const struct token *const symbol = parser->next;
        struct value right;
        if (!parse_binary(parser, *value, &right, value))
            return false;
        if (binaries[symbol->kind].left == PRIORITY_COMPARE &&
            !parse_chain(parser, symbol, right, value))
            return false;
        note_operation(parser, first);
    }
    return true;
}

bool parse_expression(struct parser *parser, struct value *value)
{
    struct token *const first = parser->next;
    if (!parse_above(parser, PRIORITY_NONE, value))
        return false;
    const struct token *const question = parser->next;
    if (!parser_accept(parser, TOKEN_QUESTION))
        return true;

    struct value yes, no;
    if (!parse_nested(parser, &yes))
        return false;
    if (token_starts_operand(parser->next))
        return refuse_stray(parser);
    if (!parser_accept(parser, TOKEN_COLON))
        return refuse(parser->error, question, "This ? has no : after it. Write c ? a : b");
    if (!parse_nested(parser, &no))
        return false;
    *value = apply(parser, OP_IF, *value, yes, no);
    note_operation(parser, first);
    return true;
}

/* As a textbook starts: f(r) = */
static bool defines_a_function(const struct token *token)
{
    return token[0].kind == TOKEN_NAME && token[1].kind == TOKEN_OPEN &&
           token[2].kind == TOKEN_NAME && token[3].kind == TOKEN_CLOSE &&
           token[4].kind == TOKEN_DEFINE && function_named(token) == NULL;
}

bool parse_definitions(struct parser *parser)
{
    while (parser->next[0].kind == TOKEN_NAME && parser->next[1].kind == TOKEN_DEFINE) {
        struct definition definition = {.name = parser->next};
        parser->next += 2;
        if (!parse_expression(parser, &definition.value))
            return false;
        if (parser->next->kind == TOKEN_END)
            return refuse(parser->error, parser->next,
                          "The formula ends with a definition. Add \"; %.*s\" to draw that, or "
                          "write == to compare.",
                          QUOTED_TOKEN(definition.name));
        if (!parser_accept(parser, TOKEN_SEMICOLON))
            return refuse_stray(parser);
        parser->names.definitions[parser->names.definition_count++] = definition;
    }
    return !defines_a_function(parser->next) ||
           refuse(parser->error, parser->next,
                  "A formula cannot define a function. Write only what follows the =, or name a "
                  "value: a=...;");
}

bool parse_end(struct parser *parser)
{
    if (parser->next[0].kind == TOKEN_SEMICOLON && parser->next[1].kind != TOKEN_END)
        return refuse(parser->error, parser->next,
                      "Only definitions come before a ;. Give this part a name: a=...; or join "
                      "the parts with an operator.");
    parser_accept(parser, TOKEN_SEMICOLON);
    if (parser->next->kind != TOKEN_END)
        return refuse_stray(parser);
    return names_check_unused(&parser->names, parser->error);
}
