/* What is known of each parameter. The rows are in parameters.inc. */
#ifndef SERVER_REQUEST_PARAMETERS_H
#define SERVER_REQUEST_PARAMETERS_H

#include "base/text.h"
#include "radial/error.h"

/* A kind gives the type in OpenAPI, what a raw `+` means in a URL, and what JSON may send. */
enum parameter_kind {
    KIND_WHOLE, /* a whole number */
    KIND_BOOLEAN,
    KIND_KEYWORD,   /* one of `forms`, which are in the order of their enum */
    KIND_FORMULA,   /* one formula */
    KIND_CONSTANTS, /* a list of constant formulas, or a keyword */
    KIND_LIST,      /* a list of anything else */
    KIND_TEXT,      /* one value of any other kind */
    KIND_UPLOAD,    /* a file's bytes, which are neither trimmed nor copied */
};

enum parameter {
#define PARAMETER(id, ...) PARAMETER_##id,
#include "request/parameters.inc"
#undef PARAMETER
    PARAMETER_COUNT
};

struct parameter_info {
    const char *name;
    enum parameter_kind kind;
    const char *forms;       /* how a value is written, with `|` between the ways */
    const char *help;        /* one line, for --help and the playground */
    const char *description; /* in Markdown, for OpenAPI */
    const char *alias;       /* another spelling, or NULL */
    const char *fallback;    /* the default, as a caller would write it; NULL if it is not fixed */
    uint32_t least, most;    /* the bounds of a whole number, or of a list's length */
    const char *synonyms;    /* other programs' names for it, spaced; an error suggests ours */

    /* For an upload, `most` is its own limit in bytes, or 0 if only the body has one. */
    enum error_code code; /* of an upload that cannot be read */
    bool is_binary;       /* so that JSON sends it in base64 */
    bool takes_object;    /* JSON may send it as an object, and not as an array */

    /* The rest serves only the OpenAPI description. */
    const char *examples[3];
    const char *schema; /* the schema's name, where it differs from the parameter's */
    /* The schema of a list's items in JSON, or of an upload that JSON sends as other than a string.
     */
    const char *member;
    /* Set where sending the default gives another file than leaving the parameter out. OpenAPI then
     * states no default, since generated clients would send it. */
    bool hides_default;
};

/* Indexed by enum parameter. */
extern const struct parameter_info parameters[PARAMETER_COUNT];

/* PARAMETER_COUNT for an unknown name. */
enum parameter parameter_named(struct text name);

#endif
