#include "formula/formula.h"

#include <stdio.h>
#include <stdlib.h>

#include "formula/statements.h"

/* A byte of text adds at most two nodes and one step, and a constant needs a separator. The
 * built-in names together add a few more. */
enum { SPARE_NODES = 80 };
_Static_assert(FORMULA_MAX_BYTES + SPARE_NODES <= TAPE_MAX_STEPS, "a formula's steps fit");
_Static_assert(FORMULA_MAX_BYTES / 2 + SPARE_NODES <= TAPE_MAX_CONSTANTS, "its constants fit");

/* The echo writes each operator one way, however it was typed. */
static const char *const spellings[TOKEN_KINDS] = {
    [TOKEN_COMMA] = ", ",        [TOKEN_SEMICOLON] = "; ", [TOKEN_DEFINE] = " = ",
    [TOKEN_QUESTION] = " ? ",    [TOKEN_COLON] = " : ",    [TOKEN_OR] = " or ",
    [TOKEN_AND] = " and ",       [TOKEN_LESS] = " < ",     [TOKEN_GREATER_EQUAL] = " >= ",
    [TOKEN_LESS_EQUAL] = " <= ", [TOKEN_GREATER] = " > ",  [TOKEN_EQUAL] = " == ",
    [TOKEN_UNEQUAL] = " != ",    [TOKEN_PLUS] = " + ",     [TOKEN_MINUS] = " - ",
    [TOKEN_TIMES] = " * ",       [TOKEN_DIVIDE] = " / ",   [TOKEN_NOT] = " ! ",
    [TOKEN_POWER] = " ^ ",       [TOKEN_SQUARED] = " ^ 2", [TOKEN_CUBED] = " ^ 3",
};

/* Tokenises the text and parses its definitions. Free the parser even if this fails. */
static bool parser_start(struct parser *parser, const char *text, size_t bytes)
{
    if (bytes > FORMULA_MAX_BYTES)
        return fail(parser->context.error, ERROR_TOO_LARGE,
                    "The formula has %zu bytes, and the limit is %d. Give repeated parts a name, "
                    "or send measured values as a table.",
                    bytes, FORMULA_MAX_BYTES);

    parser->tokens = parser->next = malloc((bytes + 1) * sizeof *parser->tokens);
    parser->names.definitions = malloc((bytes / 4 + 1) * sizeof *parser->names.definitions);
    if (parser->tokens == NULL || parser->names.definitions == NULL ||
        !graph_init(&parser->context.graph, 2 * bytes + SPARE_NODES))
        return fail_out_of_memory(parser->context.error);

    struct lexer lexer = {text, text + bytes, .column = 1};
    for (struct token *token = parser->tokens; lexer_next(&lexer, token, parser->context.error);
         token++) {
        if (token->kind == TOKEN_END)
            return parse_definitions(parser);
    }
    return false;
}

static void parser_free(struct parser *parser)
{
    free(parser->tokens);
    free(parser->names.definitions);
    graph_free(&parser->context.graph);
}

static bool parse_formula(struct parser *parser, const char *text, size_t bytes,
                          struct results *results)
{
    return parser_start(parser, text, bytes) && parse_results(parser, results) && parse_end(parser);
}

bool formula_compile(const char *text, size_t bytes, const struct formula_scope *scope,
                     struct tape *tape, struct formula_facts *facts, struct error *error)
{
    struct parser parser = {.context = {scope, .error = error}};
    struct results results;
    const bool compiled = parse_formula(&parser, text, bytes, &results) &&
                          graph_schedule(&parser.context.graph, &results, tape, error);
    *facts = parser.context.facts;
    parser_free(&parser);
    return compiled;
}

static void echo_token(const struct token *token, FILE *stream)
{
    if (token->implies_semicolon)
        fputs(spellings[TOKEN_SEMICOLON], stream);
    for (int i = 0; i < token->opens; i++)
        fputc('(', stream);
    if (token->is_sign)
        fputc(spellings[token->kind][1], stream);
    else if (spellings[token->kind] != NULL)
        fputs(spellings[token->kind], stream);
    else if (!token->is_omitted)
        fwrite(token->text, 1, token->bytes, stream);
    for (int i = 0; i < token->closes; i++)
        fputc(')', stream);
}

static char *echo_tokens(const struct token *token, struct error *error)
{
    char *echo = NULL;
    size_t bytes;
    FILE *const stream = open_memstream(&echo, &bytes);
    if (stream != NULL) {
        for (; token->kind != TOKEN_END; token++) {
            if (token->kind != TOKEN_SEMICOLON || token[1].kind != TOKEN_END)
                echo_token(token, stream);
        }
        const bool whole = !ferror(stream);
        if (fclose(stream) == 0 && whole && echo != NULL)
            return echo;
    }
    free(echo);
    fail_out_of_memory(error);
    return NULL;
}

char *formula_echo(const char *text, size_t bytes, const struct formula_scope *scope,
                   struct error *error)
{
    struct parser parser = {.context = {scope, .error = error}};
    struct results results;
    char *const echo =
        parse_formula(&parser, text, bytes, &results) ? echo_tokens(parser.tokens, error) : NULL;
    parser_free(&parser);
    return echo;
}

static bool parse_numbers(struct parser *parser, struct formula_numbers *numbers)
{
    *numbers = (struct formula_numbers){0};
    do {
        struct value value;
        if (!parse_expression(parser, &value))
            return false;
        if (numbers->count < COUNT_OF(numbers->values))
            numbers->values[numbers->count] = parser->context.graph.nodes[value.node].value;
        numbers->count++;
    } while (parser_accept(parser, TOKEN_COMMA));
    numbers->reads_height = parser->context.facts.reads_height;
    return parse_end(parser);
}

bool formula_constants(const char *text, size_t bytes, const struct formula_scope *scope,
                       struct formula_numbers *numbers, struct error *error)
{
    struct parser parser = {.context = {scope, .constants_only = true, .error = error}};
    const bool read = parser_start(&parser, text, bytes) && parse_numbers(&parser, numbers);
    parser_free(&parser);
    return read;
}
