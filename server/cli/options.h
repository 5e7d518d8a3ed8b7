/* The command line and the environment, read into options. */
#ifndef SERVER_CLI_OPTIONS_H
#define SERVER_CLI_OPTIONS_H

#include "cli/flags.h"
#include "queue/settings.h"

enum { EXIT_BAD_INPUT = 2 };

enum command {
    COMMAND_SERVE,
    COMMAND_RENDER,
    COMMAND_INSPECT,
    COMMAND_SIGN,
    COMMAND_HEALTH,
    COMMAND_COUNT
};

struct options {
    enum command command;
    bool help, version; /* if either is set, the members below are not filled */
    struct settings settings;
    const char *output; /* NULL if not given */
    const char *each;   /* NULL if not given */
    char **words;       /* the NAME=VALUE words */
    size_t word_count;
};

/* Every flag, for the command line, the environment, the help and the man page. The last has no
 * name. */
extern const struct flag flags[];

bool flag_applies(const struct flag *flag, enum command command);
bool command_takes_parameters(enum command command);

/* Reorders `argv`, and points into it. */
bool options_read(int argc, char **argv, struct options *options, struct error *error);

#endif
