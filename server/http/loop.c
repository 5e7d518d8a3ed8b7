#include "http/loop.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "http/connection.h"
#include "http/dispatch.h"

struct loop {
    struct connections connections;
    struct MHD_Daemon *http;
    struct inbox inbox;
    int socket_pipe[2]; /* carries accepted sockets; closing it stops the loop */
    pthread_t thread;
};

static void on_connection(void *context, struct MHD_Connection *http, void **slot,
                          enum MHD_ConnectionNotificationCode event)
{
    struct loop *const loop = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        const int socket =
            MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *slot = connection_open(&loop->connections, socket);
        if (*slot == NULL)
            shutdown(socket, SHUT_RDWR);
    } else if (*slot != NULL) {
        connection_close(*slot);
    }
}

/* The one place that shows the query before libmicrohttpd has turned its plus signs into spaces. */
static void *on_request_line(void *context, const char *target, struct MHD_Connection *http)
{
    struct loop *const loop = context;
    struct connection *const connection =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (connection == NULL || target == NULL)
        return NULL;
    connection_enter(connection, PHASE_RECEIVING);
    connection->exchange = (struct exchange){
        .service = loop->connections.service, .http = http, .inbox = &loop->inbox};
    dispatch_begin(&connection->exchange, target);

    /* libmicrohttpd would now parse the query to no purpose, and hang if it has some hundreds of
     * arguments. The text lies in its receive buffer, where it can be cut off. */
    char *const mark = strchr(target, '?');
    if (mark != NULL)
        mark[1] = '\0';
    return connection;
}

/* libmicrohttpd refuses a head that overflows its buffer, but closes without a word on one that
 * leaves too little for the reply's. Such a head is refused by writing to the socket. */
static bool refuse_long_head(struct connection *connection)
{
    enum { RECORD_BYTES = 64, REPLY_HEAD_BYTES = 2048 };
    struct exchange *const exchange = &connection->exchange;
    const char *const cookies = request_header(exchange->http, MHD_HTTP_HEADER_COOKIE);
    const int records =
        MHD_get_connection_values(exchange->http, MHD_HEADER_KIND | MHD_COOKIE_KIND, NULL, NULL);
    const size_t bytes =
        MHD_get_connection_info(exchange->http, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)
            ->header_size +
        (size_t)records * RECORD_BYTES + (cookies != NULL ? strlen(cookies) : 0);
    if (bytes + REPLY_HEAD_BYTES <= CONNECTION_POOL_BYTES)
        return false;

    exchange->status = exchange->target_bytes > bytes / 2
                           ? MHD_HTTP_URI_TOO_LONG
                           : MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE;
    dprintf(connection->socket, "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
            exchange->status, MHD_get_reason_phrase_for(exchange->status));
    return true;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *http, const char *url,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_bytes, void **slot)
{
    (void)context, (void)http;
    struct connection *const connection = *slot;
    if (connection == NULL || connection->exchange.is_cut_off)
        return MHD_NO;
    struct exchange *const exchange = &connection->exchange;

    if (*upload_bytes != 0) {
        const bool keep_open = body_add(&exchange->body, upload, *upload_bytes, &exchange->error);
        *upload_bytes = 0;
        return keep_open ? MHD_YES : MHD_NO;
    }
    if (!exchange->has_head) {
        if (refuse_long_head(connection))
            return MHD_NO;
        /* The version follows the target in the request line, so a gap shows a NUL byte. */
        dispatch_head(exchange, method, version, version <= url + exchange->target_bytes + 1);
    } else {
        dispatch_request(exchange);
        if (exchange->status == 0 && !exchange->waiting)
            return MHD_NO;
    }
    if (exchange->status != 0 || exchange->waiting)
        connection_enter(connection, exchange->waiting ? PHASE_WORKING : PHASE_SENDING);
    return MHD_YES;
}

static void on_request_end(void *context, struct MHD_Connection *http, void **slot,
                           enum MHD_RequestTerminationCode how)
{
    (void)context, (void)http;
    struct connection *const connection = *slot;
    if (connection == NULL)
        return;
    dispatch_end(&connection->exchange, connection->client,
                 how == MHD_REQUEST_TERMINATED_COMPLETED_OK, connection->dropped);
    connection_enter(connection, PHASE_IDLE);
    *slot = NULL;
}

/* Returns false at the end of the pipe. */
static bool add_new_sockets(struct loop *loop)
{
    int sockets[64];
    const ssize_t bytes = read(loop->socket_pipe[0], sockets, sizeof sockets);
    /* libmicrohttpd wants an address, and uses it only for limits that are not set. */
    const struct sockaddr unknown = {.sa_family = AF_UNSPEC};
    for (ssize_t i = 0; i < bytes / (ssize_t)sizeof sockets[0]; i++) {
        MHD_add_connection(loop->http, sockets[i], &unknown, sizeof unknown);
        loop->connections.service->sockets_in_transit--;
    }
    return bytes != 0;
}

static void *serve(void *argument)
{
    struct loop *const loop = argument;
    struct pollfd sources[] = {
        {loop->inbox.event_fd, POLLIN},
        {loop->socket_pipe[0], POLLIN},
        {MHD_get_daemon_info(loop->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN},
    };
    /* MHD_stop_daemon() aborts the process if a connection is still suspended. */
    while (sources[1].fd >= 0 || connections_refuse_all(&loop->connections)) {
        const int timeout_ms = connections_sweep(&loop->connections);
        MHD_UNSIGNED_LONG_LONG unused = 0;
        const bool has_work = MHD_get_timeout(loop->http, &unused) == MHD_YES;
        poll(sources, COUNT_OF(sources), has_work ? 0 : timeout_ms);
        if (sources[0].revents != 0)
            inbox_finish_all(&loop->inbox);
        if (sources[1].revents != 0 && !add_new_sockets(loop))
            sources[1].fd = -1;
        MHD_run(loop->http);
    }
    /* Sends the refusals of the jobs that were cancelled. */
    MHD_run(loop->http);
    MHD_stop_daemon(loop->http);
    connections_free(&loop->connections);
    return NULL;
}

static struct MHD_Daemon *start_http(struct loop *loop)
{
    /* clang-format off */
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME,
        0, NULL, NULL, on_request, loop,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, loop,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, loop,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, loop,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_POOL_BYTES,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_END);
    /* clang-format on */
}

struct loop *loop_start(struct service *service)
{
    struct loop *const loop = malloc(sizeof *loop);
    if (loop == NULL)
        return NULL;
    *loop = (struct loop){.connections.service = service, .socket_pipe = {-1, -1}};
    TAILQ_INIT(&loop->connections.all);
    if (inbox_open(&loop->inbox) && pipe2(loop->socket_pipe, O_CLOEXEC) == 0)
        loop->http = start_http(loop);
    if (loop->http != NULL && pthread_create(&loop->thread, NULL, serve, loop) == 0) {
        pthread_setname_np(loop->thread, "http");
        return loop;
    }
    if (loop->http != NULL)
        MHD_stop_daemon(loop->http);
    close(loop->socket_pipe[1]);
    loop_free(loop);
    return NULL;
}

void loop_add_socket(struct loop *loop, int socket)
{
    struct service *const service = loop->connections.service;
    service->sockets_in_transit++;
    if (write(loop->socket_pipe[1], &socket, sizeof socket) != sizeof socket) {
        service->sockets_in_transit--;
        close(socket);
    }
}

void loop_stop(struct loop *loop)
{
    close(loop->socket_pipe[1]);
}

void loop_join(struct loop *loop)
{
    pthread_join(loop->thread, NULL);
}

void loop_free(struct loop *loop)
{
    inbox_close(&loop->inbox);
    close(loop->socket_pipe[0]);
    free(loop);
}
