/* The connections of one thread, and the checks on them: deadlines, clients that have left, and
 * clients that are too slow. libmicrohttpd's own timeout sees none of these, as it counts only
 * silence, and only on connections that are not suspended. */
#ifndef SERVER_HTTP_CONNECTION_H
#define SERVER_HTTP_CONNECTION_H

#include "http/exchange.h"

/* libmicrohttpd's buffer for a request's head and the reply's. It keeps two copies of the cookies,
 * and 64 bytes for each header and cookie. All of it is cleared for each request. */
enum { CONNECTION_POOL_BYTES = 48 << 10 };

enum phase {
    PHASE_IDLE, /* between requests */
    PHASE_RECEIVING,
    PHASE_WORKING,
    PHASE_SENDING,
    PHASE_LINGERING, /* libmicrohttpd is done with it, but the client may still be sending */
};

struct connections {
    struct service *service;
    TAILQ_HEAD(, connection) all; /* by `since`, the earliest first */
    bool active;                  /* whether any is not idle, and so needs frequent sweeps */
    int64_t swept;                /* when connections_sweep() last checked them */
};

struct connection {
    struct connections *group;
    TAILQ_ENTRY(connection) link;
    int socket;
    char client[ADDRESS_TEXT_BYTES];

    enum phase phase;
    int64_t since;          /* when the phase began, or last made progress */
    uint64_t bytes_moved;   /* in both directions, at the last progress */
    int64_t sampled;        /* when its progress was last checked */
    int64_t next_probe;     /* when to test next whether its client has left */
    int64_t evictable_from; /* from when it may be closed to make room for another */
    bool dropped;           /* whether we have shut it down */

    struct exchange exchange; /* while receiving, working and sending */
};

/* How many connections to keep open at once. Raises the process's limit on descriptors. */
int connections_limit(size_t memory_bytes);

/* False while new connections are to wait in the backlog. Safe from any thread. */
bool connections_may_accept(const struct service *service);

/* Returns NULL if memory is short. Past the limit, it drops the one idle or stalled longest. */
struct connection *connection_open(struct connections *group, int socket);

void connection_enter(struct connection *connection, enum phase phase);

/* For when libmicrohttpd is about to close the socket. */
void connection_close(struct connection *connection);

/* Enforces the deadlines and timeouts, and returns the milliseconds until it should be called
 * again. */
int connections_sweep(struct connections *group);

/* Cancels every job, and refuses every request that is still arriving. Returns whether any
 * connection is still suspended. */
bool connections_refuse_all(struct connections *group);

/* Frees those that linger, after libmicrohttpd has closed the rest. A client whose upload was
 * refused first gets a moment to notice that. */
void connections_free(struct connections *group);

#endif
