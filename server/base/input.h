/* An upload as its reader sees it: how its bytes become text, and errors that name a place in it.
 */
#ifndef SERVER_BASE_INPUT_H
#define SERVER_BASE_INPUT_H

#include "base/arena.h"
#include "base/text.h"

struct input {
    const char *name;     /* of the parameter */
    enum error_code code; /* for content that cannot be read */
    struct text text;
    bool counts_columns; /* an error names the column of its place, and not just the line */
    char *converted;     /* the text, where it was converted into the arena; else NULL */
};

/* Makes `input->text` UTF-8 with no byte-order mark, in the arena if it has to be converted. A
 * byte-order mark gives the encoding, and otherwise `declared` does, by a name that iconv knows.
 * With neither, the bytes stay as they are. */
bool input_decode(struct input *input, const char *declared, struct arena *arena,
                  struct error *error);

/* Puts a rewritten text, which starts an allocation in the arena, in the place of the input's. */
void input_replace(struct input *input, char *text, size_t length, struct arena *arena);

/* As fail(), with the input's code and parameter. The detail starts with its name, and with the
 * line of `place` unless that is NULL: "shape, line 3, column 7: ". */
bool fail_at(struct error *error, const struct input *input, const char *place, const char *format,
             ...) __attribute__((format(printf, 4, 5)));

/* The same for a reader that counts the lines itself. A `line` of 0 is none. */
bool fail_on_line(struct error *error, const struct input *input, uint32_t line, const char *format,
                  ...) __attribute__((format(printf, 4, 5)));

/* As fail_at(), with ERROR_TOO_LARGE. */
bool fail_too_large_at(struct error *error, const struct input *input, const char *place,
                       const char *format, ...) __attribute__((format(printf, 4, 5)));

/* The line of `place`, from 1. It takes a pass over the text before it. */
uint32_t input_line(const struct input *input, const char *place);

#endif
