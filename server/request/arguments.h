/* What the files of server/request share about a request's parameters. */
#ifndef SERVER_REQUEST_ARGUMENTS_H
#define SERVER_REQUEST_ARGUMENTS_H

#include "base/text.h"
#include "request/parameters.h"
#include "request/request.h"

struct argument {
    char *bytes; /* NULL if not given; ends in a NUL, and may hold others */
    size_t length;
    uint32_t indent; /* spaces cut from its start, which a column still counts */
};

struct arguments {
    struct argument given[PARAMETER_COUNT];
};

/* PARAMETER_COUNT for an unknown name. */
enum parameter parameter_named(struct text name);

#endif
