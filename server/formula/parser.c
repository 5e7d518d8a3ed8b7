#include "formula/parser.h"

enum { MAX_BESSEL_ORDER = 64 };

enum precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_COMPARE,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_SIGN,
    PRECEDENCE_POWER,
};

/* An operator takes the operand on its left if `left` is above the precedence in force, and reads
 * the one on its right under `right`. */
static const struct binary {
    enum precedence left, right;
    enum op op;
    bool swaps; /* a > b is b < a */
} binary_operators[TOKEN_KINDS] = {
    [TOKEN_OR] = {PRECEDENCE_OR, PRECEDENCE_OR, OP_OR},
    [TOKEN_AND] = {PRECEDENCE_AND, PRECEDENCE_AND, OP_AND},
    [TOKEN_LESS] = {PRECEDENCE_COMPARE, PRECEDENCE_COMPARE, OP_LESS},
    [TOKEN_LESS_EQUAL] = {PRECEDENCE_COMPARE, PRECEDENCE_COMPARE, OP_LESS_EQUAL},
    [TOKEN_GREATER] = {PRECEDENCE_COMPARE, PRECEDENCE_COMPARE, OP_LESS, .swaps = true},
    [TOKEN_GREATER_EQUAL] = {PRECEDENCE_COMPARE, PRECEDENCE_COMPARE, OP_LESS_EQUAL, .swaps = true},
    [TOKEN_EQUAL] = {PRECEDENCE_COMPARE, PRECEDENCE_COMPARE, OP_EQUAL},
    [TOKEN_UNEQUAL] = {PRECEDENCE_COMPARE, PRECEDENCE_COMPARE, OP_UNEQUAL},
    [TOKEN_PLUS] = {PRECEDENCE_SUM, PRECEDENCE_SUM, OP_ADD},
    [TOKEN_MINUS] = {PRECEDENCE_SUM, PRECEDENCE_SUM, OP_SUBTRACT},
    [TOKEN_TIMES] = {PRECEDENCE_PRODUCT, PRECEDENCE_PRODUCT, OP_MULTIPLY},
    [TOKEN_DIVIDE] = {PRECEDENCE_PRODUCT, PRECEDENCE_PRODUCT, OP_DIVIDE},
    [TOKEN_POWER] = {PRECEDENCE_POWER, PRECEDENCE_SIGN, OP_POW},
};

static const struct value no_value = {NO_NODE};

static bool parse_above(struct parser *parser, enum precedence limit, struct value *value);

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

/* Records an operation that spans from `first` to the token just taken. */
static void record_operation(struct parser *parser, struct token *first)
{
    first->opens++;
    parser->next[-1].closes++;
    parser->facts.operations++;
}

/* Enters the level that the token just taken opens. The cap also bounds our recursion. */
static bool enter_level(struct parser *parser)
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

static bool leave_level(struct parser *parser)
{
    parser->depth--;
    return true;
}

static bool parse_nested(struct parser *parser, struct value *value)
{
    return enter_level(parser) && parse_expression(parser, value) && leave_level(parser);
}

static bool refuse_missing_operand(const struct parser *parser)
{
    const struct token *const found = parser->next;
    if (binary_operators[found->kind].left == PRECEDENCE_COMPARE || found->kind == TOKEN_DEFINE)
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

static const char *advice_on_unexpected(const struct parser *parser)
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
static bool refuse_unexpected(const struct parser *parser)
{
    const struct token *const found = parser->next;
    if (!token_starts_operand(found))
        return refuse(parser->error, found, "\"%.*s\" cannot stand here. %s", QUOTED_TOKEN(found),
                      advice_on_unexpected(parser));
    if (found->kind == TOKEN_NAME && found[1].kind == TOKEN_DEFINE)
        return refuse(parser->error, found, "A ; is missing before the definition of \"%.*s\".",
                      QUOTED_TOKEN(found));
    if (equals_ignoring_case(found->text, found->bytes, "and") ||
        equals_ignoring_case(found->text, found->bytes, "or"))
        return refuse(parser->error, found, "Write \"%.*s\" in lower case.", QUOTED_TOKEN(found));
    return refuse(parser->error, found,
                  "An operator is missing between \"%.*s\" and \"%.*s\". Nothing is multiplied "
                  "silently: write 2*r, not 2r.",
                  QUOTED_TOKEN(found - 1), QUOTED_TOKEN(found));
}

static bool close_bracket(struct parser *parser, const struct token *open)
{
    if (parser_accept(parser, TOKEN_CLOSE))
        return true;
    if (parser->next->kind == TOKEN_END || parser->next->kind == TOKEN_SEMICOLON)
        return refuse(parser->error, open, "This ( is never closed. Add a ) where its part ends.");
    return refuse_unexpected(parser);
}

static bool parse_call(struct parser *parser, const struct function *function, struct value *value)
{
    const struct token *const open = parser->next++;
    const bool is_variadic = function->op == OP_MIN || function->op == OP_MAX;
    struct value arguments[3] = {no_value, no_value, no_value};
    int count = 0;
    for (bool more = parser->next->kind != TOKEN_CLOSE; more; count++) {
        if (is_variadic && count == 2)
            arguments[0] = apply(parser, function->op, arguments[0], arguments[--count], no_value);
        if (!parse_nested(parser, &arguments[MIN(count, 2)]))
            return false;
        more = parser_accept(parser, TOKEN_COMMA);
    }
    if (!close_bracket(parser, open))
        return false;

    if (count != function->arity)
        return refuse(parser->error, open - 1, "\"%.*s\" takes %d%s argument%s, not %d. Write %s.",
                      QUOTED_TOKEN(open - 1), function->arity, is_variadic ? " or more" : "",
                      function->arity == 1 ? "" : "s", count, function->term.usage);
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
        token->is_grouping = parser->next[-1].is_grouping = true;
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

/* An atom with any signs before it, or a superscript 2 or 3 after it. */
static bool parse_operand(struct parser *parser, struct value *value)
{
    struct token *const first = parser->next;
    if (parser_accept(parser, TOKEN_MINUS) || parser_accept(parser, TOKEN_PLUS) ||
        parser_accept(parser, TOKEN_NOT)) {
        if (!(enter_level(parser) && parse_above(parser, PRECEDENCE_SIGN, value) &&
              leave_level(parser)))
            return false;
        if (first->kind != TOKEN_PLUS)
            *value = apply(parser, first->kind == TOKEN_NOT ? OP_NOT : OP_NEGATE, *value, no_value,
                           no_value);
        first->is_sign = true;
        record_operation(parser, first);
        return true;
    }

    if (!parse_atom(parser, value))
        return false;
    if (parser_accept(parser, TOKEN_SQUARED) || parser_accept(parser, TOKEN_CUBED)) {
        const double exponent = parser->next[-1].kind == TOKEN_SQUARED ? 2 : 3;
        *value = apply(parser, OP_POW, *value,
                       (struct value){graph_constant(&parser->graph, exponent)}, no_value);
        record_operation(parser, first);
    }
    return true;
}

/* Takes the next operator and the operand after it. */
static bool parse_binary(struct parser *parser, struct value left, struct value *right,
                         struct value *result)
{
    const struct binary *const binary = &binary_operators[parser->next++->kind];
    const bool nests = binary->op == OP_POW;
    if ((nests && !enter_level(parser)) || !parse_above(parser, binary->right, right))
        return false;
    if (nests)
        leave_level(parser);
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
    while (binary_operators[parser->next->kind].left == PRECEDENCE_COMPARE) {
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

/* Parses for as long as the operators bind more tightly than `limit`. */
static bool parse_above(struct parser *parser, enum precedence limit, struct value *value)
{
    struct token *const first = parser->next;
    if (!parse_operand(parser, value))
        return false;
    while (binary_operators[parser->next->kind].left > limit) {
        const struct token *const symbol = parser->next;
        struct value right;
        if (!parse_binary(parser, *value, &right, value))
            return false;
        if (binary_operators[symbol->kind].left == PRECEDENCE_COMPARE &&
            !parse_chain(parser, symbol, right, value))
            return false;
        record_operation(parser, first);
    }
    return true;
}

bool parse_expression(struct parser *parser, struct value *value)
{
    struct token *const first = parser->next;
    if (!parse_above(parser, PRECEDENCE_NONE, value))
        return false;
    const struct token *const question = parser->next;
    if (!parser_accept(parser, TOKEN_QUESTION))
        return true;

    struct value yes, no;
    if (!parse_nested(parser, &yes))
        return false;
    if (token_starts_operand(parser->next))
        return refuse_unexpected(parser);
    if (!parser_accept(parser, TOKEN_COLON))
        return refuse(parser->error, question, "This ? has no : after it. Write c ? a : b");
    if (!parse_nested(parser, &no))
        return false;
    *value = apply(parser, OP_IF, *value, yes, no);
    record_operation(parser, first);
    return true;
}

/* Whether the formula starts as textbooks write it: f(r) = */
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
            return refuse_unexpected(parser);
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
        return refuse_unexpected(parser);
    return names_check_unused(&parser->names, parser->error);
}
