/* A thread that serves connections through a libmicrohttpd daemon of its own. Everything that
 * happens to a connection happens on that thread, so none of it takes a lock. */
#ifndef SERVER_HTTP_LOOP_H
#define SERVER_HTTP_LOOP_H

#include "http/service.h"

struct loop;

struct loop *loop_start(struct service *service); /* NULL if resources are short */

/* Hands over a socket that was just accepted. */
void loop_add_socket(struct loop *loop, int socket);

/* Tells the thread to refuse the requests in flight, close the connections and end. */
void loop_stop(struct loop *loop);

/* Waits until it has. */
void loop_join(struct loop *loop);

/* Only after the workers have ended, since abandoned jobs still come back to the loop. */
void loop_free(struct loop *loop);

#endif
