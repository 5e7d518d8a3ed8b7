/* A failure as a value. Only server/http knows which status goes with which code. */
#ifndef RADIAL_ERROR_H
#define RADIAL_ERROR_H

#include "radial/portable.h"

C_INTERFACE_BEGIN

enum error_code {
    ERROR_NONE,
    ERROR_BAD_PARAMETER,
    ERROR_BAD_FORMULA,
    ERROR_BAD_TABLE,
    ERROR_BAD_POINTS,
    ERROR_BAD_SHAPE,
    ERROR_BAD_MASK,
    ERROR_BAD_LABELS,
    ERROR_BAD_IMAGE,
    ERROR_BAD_BODY,
    ERROR_UNAUTHORIZED,
    ERROR_NOT_FOUND,
    ERROR_BAD_METHOD,
    ERROR_BAD_MEDIA_TYPE,
    ERROR_TOO_LARGE,
    ERROR_NO_RESULT,
    ERROR_INTERNAL,
    ERROR_OVERLOADED,
    ERROR_UNAVAILABLE,
    ERROR_TIMEOUT,
};

enum { ERROR_MAX_CHOICES = 4 };

/* A setting that would settle a refusal. An empty value moves the refused upload to `parameter`. */
struct error_choice {
    char parameter[16], value[32];
};

struct error {
    enum error_code code;
    char parameter[64]; /* empty where none applies */
    uint32_t column;    /* in a formula, in characters from 1; 0 where none applies */
    uint32_t line;      /* in an upload, from 1; 0 where none applies */
    char detail[640];   /* the cause, and how to mend it */
    uint32_t choice_count;
    struct error_choice choices[ERROR_MAX_CHOICES];
};

/* Replaces all of `error`. Returns false, so that a caller can `return fail(...)`. The detail may
 * quote a caller's bytes: what is not printable UTF-8 in it becomes a question mark. */
bool fail(struct error *error, enum error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The failure of an allocation, which a later try may not meet. Returns false. */
bool fail_out_of_memory(struct error *error);

/* Names the parameter of an error that is already filled, as printable UTF-8. Returns false. */
bool error_set_parameter(struct error *error, const char *parameter);

/* Adds a choice to an error that is already filled. Returns false. */
bool error_offer(struct error *error, const char *parameter, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

C_INTERFACE_END

#endif
