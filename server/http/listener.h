/* The listening socket, and the threads that serve the connections that come to it. */
#ifndef SERVER_HTTP_LISTENER_H
#define SERVER_HTTP_LISTENER_H

#include "http/service.h"

struct listener;

struct listener *listener_start(struct service *service, struct error *error);

/* With the port that the system chose, if the settings said 0. */
const char *listener_address(const struct listener *listener);

/* Closes the port and every connection. Requests that are still in flight get 503. */
void listener_stop(struct listener *listener);

/* Only after listener_stop(), and after the workers have ended. */
void listener_free(struct listener *listener);

#endif
