/* Where a command puts its result. A path that is NULL or "-" is standard output. */
#ifndef SERVER_CLI_OUTPUT_H
#define SERVER_CLI_OUTPUT_H

#include <limits.h>

#include "radial/file.h"

/* Puts `number` in the place of the one %d or %0Nd that `pattern` must have. */
bool output_number(const char *pattern, uint32_t number, char path[PATH_MAX], struct error *error);

/* Refuses a terminal and a path that cannot be written, before any time is spent. */
bool output_check(const char *path, struct error *error);

/* A regular file appears whole or not at all, and a failure leaves an older one as it was.
 * Signals are held back meanwhile, so other threads must have them blocked. */
bool output_write(const char *path, const struct file *file, struct error *error);

bool output_print_line(const char *line, struct error *error);

#endif
