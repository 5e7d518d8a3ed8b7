/* Reads a parameter's value, or its default, as a number, a keyword or constant formulas. */
#ifndef SERVER_REQUEST_OPTIONS_VALUES_H
#define SERVER_REQUEST_OPTIONS_VALUES_H

#include "formula/formula.h"
#include "radial/job.h"
#include "request/arguments.h"
#include "request/limits.h"

/* What the functions that fill a job share. */
struct reader {
    const struct arguments *arguments;
    struct error *error;
    const struct limits *limits;
    struct formula_scope scope;
    uint32_t margin;
    struct stop *stops; /* where the job's stops are written */
    bool file_per_frame;
    bool on_map; /* crs or tile is given, and `scope` tells whether that is on the Earth */
};

bool is_given(const struct reader *reader, enum parameter parameter);

/* The given value, or else the default, or else an empty text. Only an upload has no NUL after it.
 */
struct text value_of(const struct reader *reader, enum parameter parameter);
bool value_is(const struct reader *reader, enum parameter parameter, const char *keyword);

/* Fails with "NAME=VALUE", then the cause and how to mend it. */
bool refuse_value(const struct reader *reader, enum error_code code, enum parameter parameter,
                  const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Fails with the forms that the parameter takes. */
bool refuse_form(const struct reader *reader, enum parameter parameter);
/* Fails with "NAME=VALUE has no effect" and `why`. */
bool refuse_no_effect(const struct reader *reader, enum parameter parameter, const char *why);
/* The same, but succeeds if the value is the parameter's default. */
bool allow_only_default(const struct reader *reader, enum parameter parameter, const char *why);

/* Refuses a value with a NUL byte in it, which would cut a list of columns short. */
bool check_has_no_nul(const struct reader *reader, enum parameter parameter);

/* Prefixes the formula compiler's error with the parameter and the column. Returns false. */
bool refuse_formula(const struct reader *reader, enum parameter parameter);

/* Whether all of `text`, which a NUL or a separator follows, is a whole number, of any size. */
bool parse_whole(struct text text, double *number);

/* A number outside the parameter's bounds, or above `high`, is a bad parameter. */
bool read_whole(const struct reader *reader, enum parameter parameter, uint32_t *number);
bool read_whole_up_to(const struct reader *reader, enum parameter parameter, uint32_t high,
                      uint32_t *number);
/* Reads a count from 1. One above `limit` is ERROR_TOO_LARGE, whose detail ends with `advice`. */
bool read_count(const struct reader *reader, enum parameter parameter, uint32_t limit,
                const char *advice, uint32_t *count);
/* Gives the keyword's index among the parameter's `forms`. */
bool read_keyword(const struct reader *reader, enum parameter parameter, int *choice);
bool read_boolean(const struct reader *reader, enum parameter parameter, bool *value);
/* Evaluates a list of constant formulas into the parameter's `most` finite values. A shorter list
 * repeats its last value, so that pitch=2 is pitch=2,2. */
bool read_constants(const struct reader *reader, enum parameter parameter, double *values);

/* The parts of a job. Each fills its own fields, and needs those above it to be filled. */
bool read_canvas(struct reader *reader, struct job *job);
bool read_file_format(const struct reader *reader, struct job *job);
bool read_shading(const struct reader *reader, struct job *job);
bool read_channels(const struct reader *reader, struct job *job); /* needs the tape */

/* Whether the file can hold the pitch in its `unit`. read_file_format() checks that too. */
bool check_resolution(const struct reader *reader, const struct job *job);

#endif
