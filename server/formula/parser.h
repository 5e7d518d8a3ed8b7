/* Parses a formula's tokens into a graph, by precedence climbing. */
#ifndef SERVER_FORMULA_PARSER_H
#define SERVER_FORMULA_PARSER_H

#include "formula/names.h"

struct parser {
    struct token *tokens, *next; /* the last one is TOKEN_END */
    struct names names;
    struct graph graph;
    struct formula_facts facts;
    uint32_t depth;
    struct error *error;
};

/* A formula is its definitions, one expression (or a list of them), and the end. */
bool parse_definitions(struct parser *parser);
bool parse_expression(struct parser *parser, struct value *value);
bool parse_end(struct parser *parser);

/* Takes the next token if it is of this kind. */
bool parser_accept(struct parser *parser, enum token_kind kind);

#endif
