/* A cursor that steps through JSON without building a tree. jansson's tree of a map or of a million
 * points would take most of the time and thirty times the memory, and it forgets each value's line.
 *
 *     if (!json_expect(json, '[', "an array", error))
 *         return false;
 *     for (uint32_t i = 0; !json_accept(json, ']'); i++)
 *         if (!json_next_item(json, i, error) || !json_read_number(json, &number, error))
 *             return false;
 */
#ifndef SERVER_BASE_JSON_H
#define SERVER_BASE_JSON_H

#include "base/input.h"
#include "radial/cancel.h"

enum { JSON_MAX_DEPTH = 64 };

/* A copy can look ahead. */
struct json_cursor {
    const struct input *input;
    const struct cancel_token *cancel;
    const char *at, *end; /* `at` is at the start of a token, or at `end` */
};

/* Moves to the first token from `place` on. */
static inline void json_seek(struct json_cursor *json, const char *place)
{
    while (place < json->end && (*place == ' ' || (*place >= '\t' && *place <= '\r')))
        place++;
    json->at = place;
}

static inline struct json_cursor json_open(const struct input *input,
                                           const struct cancel_token *cancel)
{
    struct json_cursor json = {input, cancel, .end = input->text.bytes + input->text.length};
    json_seek(&json, input->text.bytes);
    return json;
}

/* The next token's first byte, or a NUL at the end. */
static inline char json_peek(const struct json_cursor *json)
{
    return (char)(json->at < json->end ? *json->at : '\0');
}

/* Whether the next token is this punctuation mark, or this word. If so, the cursor passes it. */
static inline bool json_accept(struct json_cursor *json, char mark)
{
    const bool found = json_peek(json) == mark;
    if (found)
        json_seek(json, json->at + 1);
    return found;
}

bool json_accept_word(struct json_cursor *json, const char *word);

/* Fails, saying that the next token is not `expected`, which is a phrase such as "a number". */
bool json_refuse(const struct json_cursor *json, const char *expected, struct error *error);

static inline bool json_expect(struct json_cursor *json, char mark, const char *expected,
                               struct error *error)
{
    return json_accept(json, mark) || json_refuse(json, expected, error);
}

/* These pass what comes before the value number `index` of an open array or object. They heed the
 * deadline, so a loop over items need not. */
static inline bool json_next_item(struct json_cursor *json, uint32_t index, struct error *error)
{
    return index == 0 || (json_expect(json, ',', "a comma or ]", error) &&
                          (index % 64 != 0 || cancel_check(json->cancel, error)));
}

bool json_next_member(struct json_cursor *json, uint32_t index, struct text *name,
                      struct error *error);

/* The string is without its quotes, and has its escapes as they were written. */
bool json_read_string(struct json_cursor *json, struct text *string, struct error *error);

bool json_read_number(struct json_cursor *json, double *number, struct error *error);

/* Passes a value that lies in `depth` arrays and objects, and checks its syntax. */
bool json_skip_value(struct json_cursor *json, int depth, struct error *error);

/* Fails with ERROR_TOO_LARGE for a `depth` past JSON_MAX_DEPTH, and heeds the deadline. */
bool json_check_depth(const struct json_cursor *json, int depth, struct error *error);

/* Finds a value's end by its quotes and brackets alone, for a value that another reader will check.
 * It may be empty, or be Python's: np.float64(0.5). */
bool json_span_value(struct json_cursor *json, struct text *value, struct error *error);

#endif
