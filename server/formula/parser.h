/* Parses an expression's tokens into a graph, by precedence climbing. */
#ifndef SERVER_FORMULA_PARSER_H
#define SERVER_FORMULA_PARSER_H

#include "formula/functions.h"
#include "formula/names.h"

struct parser {
    struct formula_context context;
    struct token *tokens, *next; /* the last one is TOKEN_END */
    struct names names;
    uint32_t depth;
};

bool parse_expression(struct parser *parser, struct value *value);

/* Takes a function's name and its arguments in brackets. */
bool parse_call(struct parser *parser, struct call *call);

/* Takes the next token if it is of this kind. */
bool parser_accept(struct parser *parser, enum token_kind kind);

/* Takes the next token, which has no meaning here, and leaves it out of the echo. */
void parser_skip(struct parser *parser);

#endif
