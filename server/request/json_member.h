/* Turns one member of a JSON body into the value that a form would have carried. */
#ifndef SERVER_REQUEST_JSON_MEMBER_H
#define SERVER_REQUEST_JSON_MEMBER_H

#include "request/arguments.h"

struct json_member {
    struct text body;
    struct text key, value; /* parts of `body`, still as JSON, and not yet known to be valid */
};

bool add_json_member(struct arguments *arguments, const struct json_member *member,
                     struct error *error);

/* Fails with ERROR_BAD_BODY, and the line and column of `place` in `body`. */
bool refuse_json(struct text body, const char *place, const char *cause, struct error *error);

#endif
