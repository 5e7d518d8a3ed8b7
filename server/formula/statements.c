#include "formula/statements.h"

#include "formula/syntax_errors.h"

/* As a shader or a script declares a real number: `const float q = ...`. The words are left out. */
static bool skip_declaration(struct parser *parser)
{
    struct token *name = parser->next;
    while (name[0].kind == TOKEN_NAME && name[1].kind == TOKEN_NAME && !name[1].starts_line)
        name++;
    if (name == parser->next || name[1].kind != TOKEN_DEFINE)
        return true;
    for (; parser->next < name; parser_skip(parser)) {
        const struct token *const word = parser->next;
        if (!token_declares(word))
            return refuse(parser->context.error, word,
                          "Leave out \"%.*s\". A definition is one name, = and a value, and each "
                          "value is one real number.",
                          QUOTED_TOKEN(word));
    }
    return true;
}

static bool parse_definition(struct parser *parser)
{
    struct definition definition = {.name = parser->next};
    if (memchr(definition.name->text, '.', definition.name->bytes) != NULL)
        return refuse(parser->context.error, definition.name,
                      "\"%.*s\" is %s, and cannot be defined. Choose a name "
                      "with no dot, or write == to compare.",
                      QUOTED_TOKEN(definition.name),
                      token_is_point_column(definition.name) ? "a column of the points"
                                                             : "a channel of the image");
    parser->next += 2;
    if (!parse_expression(parser, &definition.value))
        return false;
    if (parser->next->kind == TOKEN_END)
        return refuse(parser->context.error, parser->next,
                      "The formula ends with a definition. Add \"; %.*s\" to draw that, or "
                      "write == to compare.",
                      QUOTED_TOKEN(definition.name));
    if (parser->next->starts_line && token_starts_operand(parser->next))
        parser->next->implies_semicolon = true;
    else if (!parser_accept(parser, TOKEN_SEMICOLON))
        return refuse_unexpected(&parser->context, parser->next);
    parser->names.definitions[parser->names.count++] = definition;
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
    for (;;) {
        if (!skip_declaration(parser))
            return false;
        if (parser->next[0].kind != TOKEN_NAME || parser->next[1].kind != TOKEN_DEFINE)
            break;
        if (!parse_definition(parser))
            return false;
    }
    if (token_is(parser->next, "return") && !names_is_value(&parser->names, parser->next))
        parser_skip(parser);
    return !defines_a_function(parser->next) ||
           refuse(parser->context.error, parser->next,
                  "A formula cannot define a function. Write only what follows the =, or name a "
                  "value: a=...;");
}

static bool starts_channels(const struct parser *parser)
{
    const struct token *const name = parser->next;
    if (name[0].kind != TOKEN_NAME || name[1].kind != TOKEN_OPEN)
        return false;
    const struct function *const function = function_named(name);
    return function != NULL && function_makes_channels(function) &&
           !names_is_value(&parser->names, name);
}

bool parse_results(struct parser *parser, struct results *results)
{
    struct value value = {NO_NODE};
    if (!starts_channels(parser)) {
        const bool parsed = parse_expression(parser, &value);
        *results = (struct results){1, {value.node}};
        return parsed;
    }

    struct call call;
    if (!parse_call(parser, &call) || !function_channels(&parser->context, &call, results))
        return false;
    /* With more to follow it is part of an expression, which function_call() refuses. */
    return parser->next->kind == TOKEN_END || parser->next->kind == TOKEN_SEMICOLON ||
           function_call(&parser->context, &call, &value);
}

bool parse_end(struct parser *parser)
{
    if (parser->next[0].kind == TOKEN_SEMICOLON && parser->next[1].kind != TOKEN_END)
        return refuse(parser->context.error, parser->next,
                      "Only definitions come before a ;. Give this part a name: a=...; or join "
                      "the parts with an operator.");
    parser_accept(parser, TOKEN_SEMICOLON);
    if (parser->next->kind != TOKEN_END)
        return refuse_unexpected(&parser->context, parser->next);
    return names_check_unused(&parser->names, parser->context.error);
}
