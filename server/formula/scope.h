/* A formula's limits, what the compiler is told of the request, and what it reports back. */
#ifndef SERVER_FORMULA_SCOPE_H
#define SERVER_FORMULA_SCOPE_H

#include "radial/portable.h"

enum { FORMULA_MAX_BYTES = 4096, FORMULA_MAX_DEPTH = 64 };

/* What a formula can know of its image. */
struct formula_scope {
    double width, height;
    double corner; /* NaN while the centre is still to be found */
    bool has_table;
};

/* About the formula as it is written, before anything is folded, shared or dropped. */
struct formula_facts {
    uint32_t operations; /* operators and calls */
    bool uses_table;
};

struct formula_term {
    const char *usage; /* the name, then a function's arguments in brackets */
    const char *help;
};

#endif
