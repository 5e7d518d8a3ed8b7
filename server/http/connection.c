#include "http/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "http/jobs.h"
#include "http/reply.h"

#define SWEEP_INTERVAL  (20 * MILLISECOND)
#define SAMPLE_INTERVAL (250 * MILLISECOND)
#define PROBE_AFTER     (100 * MILLISECOND)
#define PROBE_INTERVAL  (400 * MILLISECOND)
/* A client that is about to send a request is given this long before it can be evicted. */
#define EVICTION_GRACE (500 * MILLISECOND)

/* How long the exit waits for clients whose uploads it has refused to stop sending. */
#define EXIT_LINGER (400 * MILLISECOND)

#define IDLE_TIMEOUT (75 * SECOND)
#define MIN_TIMEOUT  (2 * SECOND)
/* These apply while memory is short. The first is for a connection that holds a body or a reply.
 * The second is for any other, once there are so many that they count against the budget. */
#define LOW_MEMORY_TIMEOUT      (4 * SECOND)
#define LOW_MEMORY_IDLE_TIMEOUT (15 * SECOND)

enum {
    PROGRESS_BYTES = 64 << 10, /* so that a trickle of bytes cannot keep a connection open */
    CONNECTION_BYTES = CONNECTION_POOL_BYTES + (3 << 10),
    UNCHARGED_CONNECTIONS = 512, /* these are part of the daemon; more come out of the budget */
    MAX_CONNECTIONS = 32768,
    RESERVED_DESCRIPTORS = 160,
    OVERFLOW_CONNECTIONS = 32, /* accepted past the limit, for probes and for refusals */
};

int connections_limit(size_t memory_bytes)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    const rlim_t wanted = MIN(files.rlim_max, MAX_CONNECTIONS + RESERVED_DESCRIPTORS);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){wanted, files.rlim_max}) == 0)
        files.rlim_cur = wanted;
    const rlim_t by_files = files.rlim_cur - MIN(files.rlim_cur / 2, RESERVED_DESCRIPTORS);
    const rlim_t by_memory =
        UNCHARGED_CONNECTIONS - OVERFLOW_CONNECTIONS + memory_bytes / 2 / CONNECTION_BYTES;
    return (int)MIN(by_files, by_memory);
}

bool connections_may_accept(const struct service *service)
{
    return service->connections + service->sockets_in_transit <
           service->max_connections + OVERFLOW_CONNECTIONS;
}

static void reset_timer(struct connection *connection)
{
    connection->since = clock_now();
    TAILQ_REMOVE(&connection->group->all, connection, link);
    TAILQ_INSERT_TAIL(&connection->group->all, connection, link);
}

void connection_enter(struct connection *connection, enum phase phase)
{
    if (phase == connection->phase)
        return;
    reset_timer(connection);
    connection->phase = phase;
    connection->sampled = connection->since;
    connection->next_probe = connection->since + PROBE_AFTER;
    connection->evictable_from = connection->since + (phase == PHASE_SENDING     ? MIN_TIMEOUT
                                                      : phase == PHASE_LINGERING ? 0
                                                                                 : EVICTION_GRACE);
    connection->group->active = true;
}

/* `change` is 1 or -1. */
static void add_to_count(struct service *service, int change)
{
    const int before = atomic_fetch_add(&service->connections, change);
    if (MAX(before, before + change) > UNCHARGED_CONNECTIONS)
        budget_add(&service->scheduler.budget, change * CONNECTION_BYTES);
}

static void destroy(struct connection *connection)
{
    if (connection->phase == PHASE_LINGERING)
        close(connection->socket);
    TAILQ_REMOVE(&connection->group->all, connection, link);
    if (!connection->dropped)
        add_to_count(connection->group->service, -1);
    free(connection);
}

/* Makes libmicrohttpd close the connection. */
static void drop(struct connection *connection)
{
    /* A reset, so that the kernel does not go on holding a reply that nobody reads. */
    const struct linger reset = {.l_onoff = 1, .l_linger = 0};
    if (connection->phase == PHASE_SENDING)
        setsockopt(connection->socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    shutdown(connection->socket, SHUT_RDWR);
    connection->dropped = true;
    add_to_count(connection->group->service, -1);
    connection->group->service->connections_dropped++;
}

static bool has_unread_input(int socket)
{
    char next = 0;
    return recv(socket, &next, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
}

/* Drops the connections that have been idle or stalled longest, down to the limit. One whose
 * request has come is never dropped, even if nothing of that has been read yet. */
static void evict(struct connections *group, int64_t now)
{
    for (struct connection *each = TAILQ_FIRST(&group->all);
         each != NULL && service_has_too_many_connections(group->service);
         each = TAILQ_NEXT(each, link))
        if (!each->dropped && each->phase != PHASE_WORKING && now >= each->evictable_from &&
            (each->phase == PHASE_SENDING || !has_unread_input(each->socket)))
            drop(each);
}

static struct tcp_info tcp_info_of(int socket)
{
    struct tcp_info info = {0};
    socklen_t bytes = sizeof info;
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &bytes);
    return info;
}

/* With no network between, pacing such as BBR's only delays a reply, and a send buffer that fits
 * the processor's cache is faster than the megabytes that the kernel would grow it to. */
static void tune_for_loopback(int socket)
{
    static const char unpaced[] = "reno";
    const int buffer_bytes = 512 << 10;
    setsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, unpaced, strlen(unpaced));
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
}

struct connection *connection_open(struct connections *group, int socket)
{
    struct service *const service = group->service;
    struct connection *const connection = calloc(1, sizeof *connection);
    if (connection == NULL)
        return NULL;
    add_to_count(service, 1);

    struct address client = {.bytes = sizeof client.v6};
    getpeername(socket, &client.any, &client.bytes);
    address_format(&client, connection->client);
    if (address_is_loopback(&client))
        tune_for_loopback(socket);
    connection->group = group;
    connection->socket = socket;
    TAILQ_INSERT_TAIL(&group->all, connection, link);
    connection_enter(connection, PHASE_RECEIVING);
    if (service_has_too_many_connections(service)) {
        evict(group, connection->since);
        /* Time spent silent in the kernel's backlog counts towards the grace period. Otherwise a
         * crowd of idle clients would hold up those behind it. */
        if (!has_unread_input(socket))
            connection->evictable_from -= tcp_info_of(socket).tcpi_last_data_recv * MILLISECOND;
    }
    return connection;
}

/* Throws away what has come. Returns whether more may follow. */
static bool discard_input(int socket)
{
    char discarded[16 << 10];
    ssize_t bytes = 1;
    for (int reads = 0; reads < 256 && bytes > 0; reads++)
        bytes = recv(socket, discarded, sizeof discarded, MSG_DONTWAIT | MSG_TRUNC);
    return bytes > 0 || (bytes < 0 && errno == EAGAIN);
}

void connection_close(struct connection *connection)
{
    /* Closing a socket with unread input resets it, and the client would lose its error reply. */
    const bool linger = !connection->dropped && discard_input(connection->socket);
    connection->socket = linger ? fcntl(connection->socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (connection->socket >= 0)
        connection_enter(connection, PHASE_LINGERING);
    else
        destroy(connection);
}

/* A client that has left looks like one that has only closed its sending side, until something is
 * sent to it: then it resets the connection. So we send "100 Continue", which a client that is
 * still there ignores. It is repeated, because that client can leave later. */
static bool client_has_left(struct connection *connection, int64_t now)
{
    static const char interim[] = "HTTP/1.1 100 Continue\r\n\r\n";
    struct pollfd state = {.fd = connection->socket, .events = POLLRDHUP | POLLOUT};
    poll(&state, 1, 0);
    if (state.revents == state.events && now >= connection->next_probe &&
        !connection->exchange.is_http_1_0) {
        connection->next_probe = now + PROBE_INTERVAL;
        send(connection->socket, interim, strlen(interim), MSG_NOSIGNAL | MSG_DONTWAIT);
    }
    return (state.revents & (POLLERR | POLLHUP)) != 0;
}

static void check_job(struct connection *connection, int64_t now)
{
    const struct service *const service = connection->group->service;
    struct exchange *const exchange = &connection->exchange;
    if (!exchange->waiting || exchange->cancel_reason != ERROR_NONE)
        return;
    exchange->client_left =
        now - connection->since >= PROBE_AFTER && client_has_left(connection, now);
    if (exchange->client_left || service_state(service) == STATE_BROKEN)
        jobs_cancel(exchange, ERROR_UNAVAILABLE);
    else if (now - connection->since >= service->settings->timeout_ns)
        jobs_cancel(exchange, ERROR_TIMEOUT);
}

static bool made_progress(struct connection *connection)
{
    const struct tcp_info info = tcp_info_of(connection->socket);
    const uint64_t moved = info.tcpi_bytes_acked + info.tcpi_bytes_received;
    if (moved - connection->bytes_moved < PROGRESS_BYTES)
        return false;
    connection->bytes_moved = moved;
    connection->evictable_from = clock_now() + MIN_TIMEOUT;
    return true;
}

/* How long a client may go without progress. */
static int64_t stall_timeout(const struct connection *connection)
{
    const struct service *const service = connection->group->service;
    const int64_t usual = connection->phase == PHASE_IDLE
                              ? IDLE_TIMEOUT
                              : MAX(service->settings->timeout_ns, MIN_TIMEOUT);
    if (!budget_is_short(&service->scheduler.budget) && service_state(service) != STATE_BROKEN)
        return usual;
    if (connection->phase == PHASE_SENDING || connection->exchange.body.capacity != 0)
        return MIN(usual, LOW_MEMORY_TIMEOUT);
    return service->connections > UNCHARGED_CONNECTIONS ? MIN(usual, LOW_MEMORY_IDLE_TIMEOUT)
                                                        : usual;
}

/* Where the end of the input comes together with its last bytes, epoll gives one edge for both, and
 * libmicrohttpd reads only the bytes. This causes another edge. */
static void retrigger_eof(int socket)
{
    char next = 0;
    if (recv(socket, &next, 1, MSG_PEEK | MSG_DONTWAIT) == 0)
        shutdown(socket, SHUT_RD);
}

static void check_client(struct connection *connection, int64_t now)
{
    if (connection->dropped || now - connection->sampled < SAMPLE_INTERVAL)
        return;
    if (connection->phase == PHASE_RECEIVING || connection->sampled == connection->since)
        retrigger_eof(connection->socket);
    connection->sampled = now;
    if (connection->phase != PHASE_IDLE && made_progress(connection))
        reset_timer(connection);
    else if (now - connection->since >= stall_timeout(connection))
        drop(connection);
}

static void check_connection(struct connection *connection, int64_t now)
{
    if (connection->phase == PHASE_WORKING)
        check_job(connection, now);
    else if (connection->phase != PHASE_LINGERING)
        check_client(connection, now);
    else if (now - connection->since >= MIN_TIMEOUT || !discard_input(connection->socket))
        destroy(connection);
}

int connections_sweep(struct connections *group)
{
    const int64_t now = clock_now();
    if (now - group->swept >= SWEEP_INTERVAL) {
        group->swept = now;
        evict(group, now);
        group->active = service_has_too_many_connections(group->service);
        struct connection *next = NULL;
        for (struct connection *each = TAILQ_FIRST(&group->all); each != NULL; each = next) {
            next = TAILQ_NEXT(each, link);
            group->active |= each->phase != PHASE_IDLE;
            check_connection(each, now);
        }
        queue_supervise(group->service->scheduler.queue);
    }
    if (TAILQ_EMPTY(&group->all))
        return -1;
    return (int)((group->active ? SWEEP_INTERVAL : SECOND) / MILLISECOND);
}

static void cut_off(struct exchange *exchange)
{
    if (!exchange->admitted || exchange->is_cut_off)
        return;
    exchange->is_cut_off = true;
    if (exchange->has_head)
        reply_unavailable(exchange);
}

bool connections_refuse_all(struct connections *group)
{
    bool suspended = false;
    for (struct connection *each = TAILQ_FIRST(&group->all); each != NULL;
         each = TAILQ_NEXT(each, link)) {
        if (each->phase == PHASE_RECEIVING)
            cut_off(&each->exchange);
        if (each->phase != PHASE_WORKING)
            continue;
        suspended = true;
        if (each->exchange.waiting)
            jobs_cancel(&each->exchange, ERROR_UNAVAILABLE);
    }
    return suspended;
}

void connections_free(struct connections *group)
{
    const int64_t end = clock_now() + EXIT_LINGER;
    while (!TAILQ_EMPTY(&group->all)) {
        struct connection *next = NULL;
        for (struct connection *each = TAILQ_FIRST(&group->all); each != NULL; each = next) {
            next = TAILQ_NEXT(each, link);
            if (!each->exchange.is_cut_off || clock_now() >= end || !discard_input(each->socket))
                destroy(each);
        }
        if (!TAILQ_EMPTY(&group->all))
            clock_sleep(MILLISECOND);
    }
}
