/* The formula language: from text to a tape, or to numbers. Safe from any thread.
 *
 * A text need not end in a NUL. On failure a function returns false or NULL and fills `error`,
 * whose column counts characters from 1; the caller names the parameter. */
#ifndef SERVER_FORMULA_FORMULA_H
#define SERVER_FORMULA_FORMULA_H

#include "formula/scope.h"
#include "radial/error.h"
#include "radial/tape.h"

/* Writes only the steps and constants that the tape counts, so `tape` need not be cleared. */
bool formula_compile(const char *text, size_t bytes, const struct formula_scope *scope,
                     struct tape *tape, struct formula_facts *facts, struct error *error);

/* The formula as it is read, with every operation in brackets. The caller frees it. */
char *formula_echo(const char *text, size_t bytes, const struct formula_scope *scope,
                   struct error *error);

struct formula_numbers {
    uint32_t count; /* how many were written, which may be more than `values` holds */
    double values[4];
    bool reads_height;
};

/* Evaluates constant expressions that commas separate. A value may be infinite or NaN. */
bool formula_constants(const char *text, size_t bytes, const struct formula_scope *scope,
                       struct formula_numbers *numbers, struct error *error);

/* For a text in which `+` may be a plus or a URL's space: turns those that are neither between two
 * operands nor in an exponent into spaces. */
void formula_settle_pluses(char *text, size_t bytes);

#endif
