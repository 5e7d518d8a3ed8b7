/* Reads a parameter's value, or its default, as a number, a keyword or constant formulas. */
#ifndef SERVER_REQUEST_VALUES_H
#define SERVER_REQUEST_VALUES_H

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
};

bool is_given(const struct reader *reader, enum parameter parameter);

/* What was given, else the default, else nothing. A NUL follows all but an upload. */
struct text value_of(const struct reader *reader, enum parameter parameter);
bool value_is(const struct reader *reader, enum parameter parameter, const char *keyword);

/* Fails with "NAME=VALUE", then the cause and how to mend it. */
bool refuse_value(const struct reader *reader, enum error_code code, enum parameter parameter,
                  const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Fails with the forms that the parameter takes. */
bool refuse_form(const struct reader *reader, enum parameter parameter);
/* Fails with "NAME=VALUE has no effect" and `why`. */
bool refuse_idle(const struct reader *reader, enum parameter parameter, const char *why);
/* The same, but succeeds if the value is the parameter's default. */
bool allow_only_default(const struct reader *reader, enum parameter parameter, const char *why);

/* For a list of columns, whose reader would stop at a NUL. */
bool check_has_no_nul(const struct reader *reader, enum parameter parameter);

/* Puts the parameter and the column before the formula's error. Returns false. */
bool refuse_formula(const struct reader *reader, enum parameter parameter);

/* Whether all of `text`, which a NUL or a separator follows, is a whole number, of any size. */
bool parse_whole(struct text text, double *number);

/* A number outside the parameter's bounds, or above `high`, is a bad parameter. */
bool read_whole(const struct reader *reader, enum parameter parameter, uint32_t *number);
bool read_whole_up_to(const struct reader *reader, enum parameter parameter, uint32_t high,
                      uint32_t *number);
/* A count from 1, which is too large past `limit`; `advice` then says what to do. */
bool read_count(const struct reader *reader, enum parameter parameter, uint32_t limit,
                const char *advice, uint32_t *count);
/* Gives the keyword's place among the parameter's forms. */
bool read_keyword(const struct reader *reader, enum parameter parameter, int *choice);
bool read_boolean(const struct reader *reader, enum parameter parameter, bool *value);
/* Fills as many values as the parameter takes at most, all finite. One number alone fills both of
 * two. */
bool read_constants(const struct reader *reader, enum parameter parameter, double *values);

/* The parts of a job. Each fills its own fields, and needs those above it to be filled. */
bool read_canvas(struct reader *reader, struct job *job);
bool read_file_format(const struct reader *reader, struct job *job);
bool read_shading(const struct reader *reader, struct job *job);
bool read_channels(const struct reader *reader, struct job *job); /* needs the tape */

#endif
