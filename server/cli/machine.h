/* What the process may use of its machine. A container sees all of the host's cores and memory, and
 * only its cgroup says what it may use. `root` is put before each path: "" for the real files. */
#ifndef SERVER_CLI_MACHINE_H
#define SERVER_CLI_MACHINE_H

#include "radial/portable.h"

/* The cores that it may run on, or its CPU quota rounded up, whichever is less. */
uint32_t machine_cores(const char *root);

/* The cgroup's limit in bytes, or SIZE_MAX where there is none. */
size_t machine_memory_limit(const char *root);

#endif
