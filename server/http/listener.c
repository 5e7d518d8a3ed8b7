#include "http/listener.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "http/connection.h"
#include "http/loop.h"

enum { MAX_LOOPS = 8, BACKLOG = 8192 };

struct listener {
    const struct service *service;
    atomic_bool stopping;
    int socket;
    char address[ADDRESS_TEXT_BYTES];
    pthread_t acceptor;
    bool accepting;
    size_t loop_count;
    struct loop *loops[MAX_LOOPS];
};

/* Assigns connections round-robin. Loops that accepted for themselves would each take a whole
 * burst, and keep-alive would leave one of them with all the load. */
static void *accept_connections(void *argument)
{
    const struct listener *const listener = argument;
    for (size_t turn = 0; !listener->stopping;) {
        const int socket = connections_may_accept(listener->service)
                               ? accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)
                               : -1;
        if (socket >= 0)
            loop_add_socket(listener->loops[turn++ % listener->loop_count], socket);
        else
            clock_sleep(MILLISECOND); /* Until the loops have freed some descriptors. */
    }
    return NULL;
}

static bool open_port(struct listener *listener, struct address address, struct error *error)
{
    const int on = 1;
    address_format(&address, listener->address);
    listener->socket = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener->socket < 0 ||
        setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener->socket, &address.any, address.bytes) != 0 ||
        listen(listener->socket, BACKLOG) != 0 ||
        getsockname(listener->socket, &address.any, &address.bytes) != 0)
        return fail(error, ERROR_INTERNAL, "Cannot listen on %s: %s. Choose another with --listen.",
                    listener->address, strerror(errno));
    address_format(&address, listener->address);
    return true;
}

static bool start_threads(struct listener *listener, struct service *service)
{
    const size_t wanted = MIN(1 + service->settings->engine.threads / 2, MAX_LOOPS);
    for (; listener->loop_count < wanted; listener->loop_count++) {
        listener->loops[listener->loop_count] = loop_start(service);
        if (listener->loops[listener->loop_count] == NULL)
            return false;
    }
    listener->accepting =
        pthread_create(&listener->acceptor, NULL, accept_connections, listener) == 0;
    return listener->accepting;
}

struct listener *listener_start(struct service *service, struct error *error)
{
    struct listener *const listener = calloc(1, sizeof *listener);
    if (listener == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    listener->service = service;
    if (open_port(listener, service->settings->listen, error) &&
        (start_threads(listener, service) ||
         fail(error, ERROR_INTERNAL, "Too few threads or descriptors are left to serve HTTP.")))
        return listener;
    listener_stop(listener);
    listener_free(listener);
    return NULL;
}

const char *listener_address(const struct listener *listener)
{
    return listener->address;
}

void listener_stop(struct listener *listener)
{
    listener->stopping = true;
    shutdown(listener->socket, SHUT_RDWR);
    if (listener->accepting)
        pthread_join(listener->acceptor, NULL);
    close(listener->socket);
    for (size_t i = 0; i < listener->loop_count; i++)
        loop_stop(listener->loops[i]);
    for (size_t i = 0; i < listener->loop_count; i++)
        loop_join(listener->loops[i]);
}

void listener_free(struct listener *listener)
{
    for (size_t i = 0; i < listener->loop_count; i++)
        loop_free(listener->loops[i]);
    free(listener);
}
