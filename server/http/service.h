/* What the threads of the daemon share. */
#ifndef SERVER_HTTP_SERVICE_H
#define SERVER_HTTP_SERVICE_H

#include "http/build_id.h"
#include "http/log.h"
#include "queue/render_task.h"

/* In the order in which they come. */
enum state {
    STATE_STARTING,
    STATE_READY,
    STATE_DRAINING, /* finishes the requests in flight, and takes no more */
    STATE_BROKEN,   /* the GPU is lost */
};

struct service {
    const struct settings *settings;
    struct scheduler scheduler; /* has its engine once the state is past STATE_STARTING */
    struct log *log;
    struct metrics *metrics;
    char build_id[BUILD_ID_CHARACTERS +
                  1]; /* in every ETag, since another build may draw other pixels */

    _Atomic enum state state;
    atomic_uint requests_in_flight; /* the admitted requests, which shutdown waits for */
    atomic_int connections;
    atomic_int sockets_in_transit; /* accepted, and not yet connections of a loop */
    int max_connections;
    _Atomic uint64_t connections_dropped;
    uint64_t id_prefix; /* random, so that replicas make different request ids */
    _Atomic uint64_t id_counter;
};

static inline enum state service_state(const struct service *service)
{
    const enum state state = service->state;
    return state != STATE_STARTING && engine_lost(service->scheduler.engine) ? STATE_BROKEN : state;
}

static inline bool service_has_too_many_connections(const struct service *service)
{
    return service->connections > service->max_connections;
}

#endif
