/* Where `radiald render` puts its image. A NULL path is standard output. */
#ifndef SERVER_CLI_OUTPUT_H
#define SERVER_CLI_OUTPUT_H

#include "radial/file.h"

/* Refuses a terminal and a path that cannot be written, before any time is spent. */
bool output_check(const char *path, struct error *error);

/* A regular file appears whole or not at all, and a failure leaves an older one as it was.
 * Signals are held back meanwhile, so other threads must have them blocked. */
bool output_write(const char *path, const struct file *file, struct error *error);

#endif
