/* A whole formula: its definitions, one expression or a list of them, and the end. */
#ifndef SERVER_FORMULA_STATEMENTS_H
#define SERVER_FORMULA_STATEMENTS_H

#include "formula/parser.h"

bool parse_definitions(struct parser *parser);

/* The last expression, which has one result, or one for each channel of rgb() or rgba(). */
bool parse_results(struct parser *parser, struct results *results);

bool parse_end(struct parser *parser);

#endif
