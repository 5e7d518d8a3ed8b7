/* The life of the daemon: starting, serving, draining and ending. */
#ifndef SERVER_HTTP_DAEMON_H
#define SERVER_HTTP_DAEMON_H

#include "queue/settings.h"

/* Serves until SIGTERM or SIGINT, and returns true; or logs why it cannot start or go on, and
 * returns false. To be called before any other thread exists. */
bool daemon_run(const struct settings *settings);

#endif
