/* Every flag, listed once for the command line, the environment and the help. */
#ifndef SERVER_CLI_FLAGS_H
#define SERVER_CLI_FLAGS_H

#include "cli/options.h"

struct flag {
    const char *name;
    const char *value;    /* how the help writes it */
    const char *fallback; /* the default as a user would type it; NULL if it is not fixed */
    const char *help;
    unsigned commands; /* a bit for each that takes it */

    /* An error's detail goes on from "--name is TEXT, but". */
    bool (*read)(const char *text, struct options *options, struct error *error);
    char letter; /* a short form, or 0 */
};

enum { FLAG_COUNT = 13, FLAG_VARIABLE_BYTES = 32 };

extern const struct flag flags[FLAG_COUNT];

bool flag_applies(const struct flag *flag, enum command command);

/* The name of the flag's form in the environment. */
void flag_variable(const struct flag *flag, char name[FLAG_VARIABLE_BYTES]);

/* Takes the token from a file's or a variable's text. The error never quotes it. */
bool read_token(const char *text, size_t bytes, struct settings *settings, struct error *error);

#endif
