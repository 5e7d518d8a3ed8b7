/* The NAME=VALUE words of a command, and the files that NAME=@FILE names. */
#ifndef SERVER_CLI_WORDS_H
#define SERVER_CLI_WORDS_H

#include "cli/options.h"

/* The caller owns the result, which points into the words. NULL on failure. */
struct arguments *words_read(const struct options *options, struct error *error);

#endif
