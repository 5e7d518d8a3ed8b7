/* What the files of server/request share about a request's parameters. */
#ifndef SERVER_REQUEST_ARGUMENTS_H
#define SERVER_REQUEST_ARGUMENTS_H

#include "request/parameters.h"
#include "request/request.h"

struct text {
    const char *bytes;
    size_t length;
};

struct argument {
    char *bytes; /* NULL if not given; ends in a NUL, and may hold others */
    size_t length;
    uint32_t indent; /* spaces cut from its start, which a column still counts */
};

struct arguments {
    struct argument given[PARAMETER_COUNT];
};

struct text text_trimmed(struct text text);

/* Makes a caller's text into a string that is short enough to quote. */
enum { SHOWN_CAPACITY = 52 };
void show_text(struct text text, char shown[SHOWN_CAPACITY]);

/* PARAMETER_COUNT for an unknown name. */
enum parameter parameter_named(struct text name);

#endif
