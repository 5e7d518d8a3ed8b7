#include "formula/parser.h"

#include "formula/syntax_errors.h"
#include "formula/unknown_names.h"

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

void parser_skip(struct parser *parser)
{
    parser->next++->is_omitted = true;
}

/* Records an operation that spans from `first` to the token just taken. */
static void record_operation(struct parser *parser, struct token *first)
{
    first->opens++;
    parser->next[-1].closes++;
    parser->context.facts.operations++;
}

/* Enters the level that the token just taken opens. The cap also bounds our recursion. */
static bool enter_level(struct parser *parser)
{
    if (++parser->depth <= FORMULA_MAX_DEPTH)
        return true;
    fail(parser->context.error, ERROR_TOO_LARGE,
         "Brackets, signs, powers and ?: lie more than %d levels inside one another. Give the "
         "inner parts names: a=...; b=...;",
         FORMULA_MAX_DEPTH);
    parser->context.error->column = parser->next[-1].column;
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

static bool close_bracket(struct parser *parser, const struct token *open)
{
    return parser_accept(parser, TOKEN_CLOSE) ||
           refuse_unclosed(&parser->context, open, parser->next);
}

bool parse_call(struct parser *parser, struct call *call)
{
    *call = (struct call){.name = parser->next};
    parser->next += 2;
    const enum op op = function_named(call->name)->op;
    struct value *const arguments = call->arguments;
    for (bool more = parser->next->kind != TOKEN_CLOSE; more; call->count++) {
        /* These take any number of arguments, two at a time. */
        if ((op == OP_MIN || op == OP_MAX) && call->count == 2)
            arguments[0] =
                apply(&parser->context, op, arguments[0], arguments[--call->count], no_value);
        const int index = MIN(call->count, MAX_ARGUMENTS - 1);
        call->starts[index] = parser->next;
        if (!parse_nested(parser, &arguments[index]))
            return false;
        more = parser_accept(parser, TOKEN_COMMA);
    }
    return close_bracket(parser, call->name + 1);
}

/* The f of a shader's 1.0f. After a whole number, or where it is defined, it may be a factor. */
static bool is_at_float_suffix(const struct parser *parser)
{
    const struct token *const number = parser->next - 1;
    return (token_is(parser->next, "f") || token_is(parser->next, "F")) &&
           token_touches(number, parser->next) && !token_is_digits(number) &&
           !names_is_value(&parser->names, parser->next);
}

static bool parse_number(struct parser *parser, struct value *value)
{
    const struct token *const token = parser->next++;
    const double number = token_number(token);
    if (is_at_float_suffix(parser))
        parser_skip(parser);
    *value = (struct value){graph_constant(&parser->context.graph, number)};
    return is_finite(number) ||
           refuse(parser->context.error, token, "%.*s is too large: numbers end at about 1.8e308.",
                  QUOTED_TOKEN(token));
}

static bool parse_name(struct parser *parser, struct value *value)
{
    const struct token *const name = parser->next;
    /* `image` is both a value and a function. */
    const bool is_call = name[1].kind == TOKEN_OPEN && function_named(name) != NULL &&
                         definition_named(&parser->names, name) == NULL;
    if (!is_call && names_is_value(&parser->names, name)) {
        parser->next++;
        /* A spreadsheet's PI(). */
        if (name[1].kind == TOKEN_OPEN && name[2].kind == TOKEN_CLOSE &&
            equals_ignoring_case(name->text, name->bytes, "pi")) {
            parser_skip(parser);
            parser_skip(parser);
        }
        return names_value(&parser->names, &parser->context, name, value);
    }
    if (name[1].kind != TOKEN_OPEN)
        return refuse_unknown_value(&parser->context, &parser->names, name);
    if (function_named(name) == NULL)
        return refuse_unknown_function(&parser->context, name);
    struct call call;
    return parse_call(parser, &call) && function_call(&parser->context, &call, value);
}

static bool parse_atom(struct parser *parser, struct value *value)
{
    struct token *const token = parser->next;
    if (token->kind == TOKEN_NUMBER)
        return parse_number(parser, value);
    if (token->kind == TOKEN_NAME)
        return parse_name(parser, value);
    if (!parser_accept(parser, TOKEN_OPEN))
        return refuse_missing_operand(&parser->context, parser->tokens, token);
    if (!parse_nested(parser, value) || !close_bracket(parser, token))
        return false;
    token->is_omitted = parser->next[-1].is_omitted = true;
    return true;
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
            *value = apply(&parser->context, first->kind == TOKEN_NOT ? OP_NOT : OP_NEGATE, *value,
                           no_value, no_value);
        first->is_sign = true;
        record_operation(parser, first);
        return true;
    }

    if (!parse_atom(parser, value))
        return false;
    if (parser_accept(parser, TOKEN_SQUARED) || parser_accept(parser, TOKEN_CUBED)) {
        const double exponent = parser->next[-1].kind == TOKEN_SQUARED ? 2 : 3;
        *value = apply(&parser->context, OP_POW, *value,
                       (struct value){graph_constant(&parser->context.graph, exponent)}, no_value);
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
    *result = binary->swaps ? apply(&parser->context, binary->op, *right, left, no_value)
                            : apply(&parser->context, binary->op, left, *right, no_value);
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
            return refuse(parser->context.error, parser->next,
                          "A chain of comparisons cannot hold == or !=. Write a==b and b==c, or "
                          "add brackets.");
        struct value link;
        if (!parse_binary(parser, middle, &middle, &link))
            return false;
        *value = apply(&parser->context, OP_AND, *value, link, no_value);
        parser->context.facts.operations++;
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
        return refuse_unexpected(&parser->context, parser->next);
    if (!parser_accept(parser, TOKEN_COLON))
        return refuse(parser->context.error, question, "This ? has no : after it. Write c ? a : b");
    if (!parse_nested(parser, &no))
        return false;
    *value = apply(&parser->context, OP_IF, *value, yes, no);
    record_operation(parser, first);
    return true;
}
