#include "http/reply.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "http/access.h"

static const struct {
    unsigned status;
    const char *code, *title;
} problems[] = {
    [ERROR_BAD_PARAMETER] = {400, "bad_parameter", "Bad Request"},
    [ERROR_BAD_FORMULA] = {400, "bad_formula", "Bad Request"},
    [ERROR_BAD_TABLE] = {400, "bad_table", "Bad Request"},
    [ERROR_BAD_POINTS] = {400, "bad_points", "Bad Request"},
    [ERROR_BAD_SHAPE] = {400, "bad_shape", "Bad Request"},
    [ERROR_BAD_MASK] = {400, "bad_mask", "Bad Request"},
    [ERROR_BAD_LABELS] = {400, "bad_labels", "Bad Request"},
    [ERROR_BAD_IMAGE] = {400, "bad_image", "Bad Request"},
    [ERROR_BAD_BODY] = {400, "bad_body", "Bad Request"},
    [ERROR_UNAUTHORIZED] = {401, "unauthorized", "Unauthorized"},
    [ERROR_NOT_FOUND] = {404, "not_found", "Not Found"},
    [ERROR_BAD_METHOD] = {405, "bad_method", "Method Not Allowed"},
    [ERROR_TOO_LARGE] = {413, "too_large", "Content Too Large"},
    [ERROR_BAD_MEDIA_TYPE] = {415, "bad_media_type", "Unsupported Media Type"},
    [ERROR_NO_RESULT] = {422, "no_result", "Unprocessable Content"},
    [ERROR_INTERNAL] = {500, "internal", "Internal Server Error"},
    [ERROR_OVERLOADED] = {503, "overloaded", "Service Unavailable"},
    [ERROR_UNAVAILABLE] = {503, "unavailable", "Service Unavailable"},
    [ERROR_TIMEOUT] = {504, "timeout", "Gateway Timeout"},
};

const char *problem_code(enum error_code code)
{
    return problems[code].code;
}

static bool add_headers(struct MHD_Response *response, const struct http_header *headers)
{
    for (; headers->name != NULL; headers++)
        if (headers->value != NULL &&
            MHD_add_response_header(response, headers->name, headers->value) != MHD_YES)
            return false;
    return true;
}

static bool add_common_headers(struct MHD_Response *response, const struct exchange *exchange)
{
    const char *const cors = exchange->service->settings->cors;
    const char *const origin = access_allowed_origin(exchange);
    const bool is_last = service_state(exchange->service) > STATE_READY ||
                         service_has_too_many_connections(exchange->service);
    const struct http_header always[] = {
        {"X-Request-Id", exchange->id},
        {"X-Content-Type-Options", "nosniff"},
        {"Vary", cors[0] != '\0' && cors[0] != '*' ? "Origin" : NULL},
        {"Connection", is_last ? "close" : NULL},
        {NULL},
    };
    const struct http_header cors_headers[] = {
        {"Access-Control-Allow-Origin", origin},
        {"Timing-Allow-Origin", origin},
        {"Access-Control-Expose-Headers", "Content-Disposition, ETag, Radial-Backend, "
                                          "Radial-Range, Retry-After, Server-Timing, X-Request-Id"},
        {NULL},
    };
    return add_headers(response, always) && (origin == NULL || add_headers(response, cors_headers));
}

/* Takes over `response`, which may be NULL. */
static bool try_reply(struct exchange *exchange, unsigned status, struct MHD_Response *response,
                      size_t bytes, const struct http_header *headers)
{
    if (response == NULL)
        return false;
    if (add_headers(response, headers) && add_common_headers(response, exchange) &&
        MHD_queue_response(exchange->http, status, response) == MHD_YES) {
        exchange->status = status;
        exchange->reply_bytes = bytes;
    }
    MHD_destroy_response(response);
    return exchange->status != 0;
}

static void reply(struct exchange *exchange, unsigned status, struct MHD_Response *response,
                  size_t bytes, const struct http_header *headers)
{
    if (try_reply(exchange, status, response, bytes, headers))
        return;
    fail_out_of_memory(&exchange->error);
    reply_problem(exchange);
}

static enum MHD_Result print_header(void *out, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    fprintf(out, "%s: %s\r\n", name, value);
    return MHD_YES;
}

/* Like try_reply(), while the request's body is still arriving, when libmicrohttpd takes no reply.
 * `body` is the text of `response`. */
static void write_to_socket(struct exchange *exchange, unsigned status,
                            struct MHD_Response *response, const char *body,
                            const struct http_header *headers)
{
    char message[4096];
    FILE *const out = fmemopen(message, sizeof message, "w");
    if (out != NULL && add_headers(response, headers) && add_common_headers(response, exchange)) {
        fprintf(out, "HTTP/1.1 %u %s\r\n", status, MHD_get_reason_phrase_for(status));
        MHD_get_response_headers(response, print_header, out);
        fprintf(out, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
        const int socket =
            MHD_get_connection_info(exchange->http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        if (fflush(out) == 0 &&
            send(socket, message, (size_t)ftell(out), MSG_NOSIGNAL | MSG_DONTWAIT) > 0) {
            exchange->status = status;
            exchange->reply_bytes = strlen(body);
        }
    }
    if (out != NULL)
        fclose(out);
    MHD_destroy_response(response);
}

/* Takes over `text`, which may be NULL. */
static struct MHD_Response *response_of_text(char *text, size_t *bytes)
{
    if (text == NULL)
        return NULL;
    *bytes = strlen(text);
    struct MHD_Response *const response =
        MHD_create_response_from_buffer(*bytes, text, MHD_RESPMEM_MUST_FREE);
    if (response == NULL)
        free(text);
    return response;
}

/* Frees `json`. The text ends with a newline, for the sake of people who use curl. */
static char *json_line(json_t *json)
{
    char *const text = json_dumps(json, 0);
    char *line = NULL;
    if (text == NULL || asprintf(&line, "%s\n", text) < 0)
        line = NULL;
    free(text);
    json_decref(json);
    return line;
}

void reply_bytes(struct exchange *exchange, const void *data, size_t bytes,
                 const struct http_header *headers)
{
    reply(exchange, MHD_HTTP_OK,
          MHD_create_response_from_buffer(bytes, (void *)data, MHD_RESPMEM_PERSISTENT), bytes,
          headers);
}

void reply_text(struct exchange *exchange, const char *media_type, char *text)
{
    const struct http_header headers[] = {
        {"Content-Type", media_type}, {"Cache-Control", "no-store"}, {NULL}};
    size_t bytes = 0;
    struct MHD_Response *const response = response_of_text(text, &bytes);
    reply(exchange, MHD_HTTP_OK, response, bytes, headers);
}

void reply_json(struct exchange *exchange, json_t *json)
{
    reply_text(exchange, "application/json", json_line(json));
}

struct span_reader {
    const struct file *file;
    size_t span, span_start;
};

static ssize_t copy_spans(void *context, uint64_t position, char *buffer, size_t capacity)
{
    struct span_reader *const reader = context;
    size_t copied = 0;
    while (copied < capacity && position + copied < reader->file->bytes) {
        const struct span *const span = &reader->file->spans[reader->span];
        const size_t offset = position + copied - reader->span_start;
        const size_t bytes = MIN(span->bytes - offset, capacity - copied);
        memcpy(buffer + copied, span->data + offset, bytes);
        copied += bytes;
        if (offset + bytes == span->bytes) {
            reader->span_start += span->bytes;
            reader->span++;
        }
    }
    return (ssize_t)copied;
}

static struct MHD_Response *response_by_copying(const struct file *file)
{
    struct span_reader *const reader = malloc(sizeof *reader);
    if (reader == NULL)
        return NULL;
    *reader = (struct span_reader){.file = file};
    struct MHD_Response *const response =
        MHD_create_response_from_callback(file->bytes, 128 << 10, copy_spans, reader, free);
    if (response == NULL)
        free(reader);
    return response;
}

static struct MHD_Response *response_of_file(const struct file *file)
{
    /* After a whole call's worth of spans has gone, libmicrohttpd waits for an epoll edge that
     * never comes if the socket did not fill. */
    if (file->span_count > IOV_MAX)
        return response_by_copying(file);

    struct MHD_IoVec vector[IOV_MAX];
    for (size_t i = 0; i < file->span_count; i++)
        vector[i] = (struct MHD_IoVec){file->spans[i].data, file->spans[i].bytes};
    return MHD_create_response_from_iovec(vector, (unsigned)file->span_count, NULL, NULL);
}

void reply_file(struct exchange *exchange, const struct file *file,
                const struct http_header *headers)
{
    reply(exchange, MHD_HTTP_OK, response_of_file(file), file->bytes, headers);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libmicrohttpd sets the signature. */
static ssize_t read_nothing(void *context, uint64_t position, char *buffer, size_t capacity)
{
    (void)context, (void)position, (void)buffer, (void)capacity;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

void reply_not_modified(struct exchange *exchange, const struct http_header *headers)
{
    /* A 304 may state only the image's own length, which is not known without rendering it. The one
     * way to have libmicrohttpd state none is a reply that ends with its connection. */
    struct MHD_Response *const response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    if (response != NULL)
        MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    reply(exchange, MHD_HTTP_NOT_MODIFIED, response, 0, headers);
}

static const char *allowed_methods(const struct route *route)
{
    return route->takes_post ? "GET, HEAD, POST" : "GET, HEAD";
}

void reply_preflight(struct exchange *exchange)
{
    const struct http_header headers[] = {
        {"Access-Control-Allow-Methods", allowed_methods(exchange->route)},
        {"Access-Control-Allow-Headers",
         "Authorization, Content-Type, If-None-Match, X-Request-Id"},
        {"Access-Control-Max-Age", "86400"},
        {NULL},
    };
    reply(exchange, MHD_HTTP_NO_CONTENT,
          MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT), 0, headers);
}

static json_t *position_or_null(uint32_t position)
{
    return position != 0 ? json_integer(position) : NULL;
}

json_t *problems_as_json(void)
{
    json_t *const list = json_array();
    for (size_t code = ERROR_NONE + 1; code < COUNT_OF(problems); code++)
        json_array_append_new(list, json_pack("[i, s, s]", (int)problems[code].status,
                                              problems[code].code, problems[code].title));
    return list;
}

static json_t *choices_or_null(const struct error *error)
{
    json_t *const list = error->choice_count > 0 ? json_array() : NULL;
    for (uint32_t i = 0; i < error->choice_count; i++)
        json_array_append_new(list,
                              json_pack("{s:s, s:s}", "parameter", error->choices[i].parameter,
                                        "value", error->choices[i].value));
    return list;
}

void reply_problem(struct exchange *exchange)
{
    const struct error *const error = &exchange->error;
    const unsigned status = problems[error->code].status;
    json_t *const problem = json_pack(
        "{s:i, s:s, s:s, s:s, s:s*, s:o*, s:o*, s:o*, s:O*}", "status", (int)status, "title",
        problems[error->code].title, "code", problems[error->code].code, "detail", error->detail,
        "parameter", error->parameter[0] != '\0' ? error->parameter : NULL, "column",
        position_or_null(error->column), "line", position_or_null(error->line), "choices",
        choices_or_null(error), "columns",
        exchange->task != NULL ? exchange->task->request->columns : NULL);
    const struct http_header headers[] = {
        {"Content-Type", "application/problem+json"},
        {"Cache-Control", "no-store"},
        {"WWW-Authenticate", status == MHD_HTTP_UNAUTHORIZED ? "Bearer realm=\"radiald\"" : NULL},
        {"Allow", status == MHD_HTTP_METHOD_NOT_ALLOWED ? allowed_methods(exchange->route) : NULL},
        {"Retry-After", status == MHD_HTTP_SERVICE_UNAVAILABLE ? "1" : NULL},
        {NULL},
    };
    size_t bytes = 0;
    char *const text = json_line(problem);
    struct MHD_Response *const response = response_of_text(text, &bytes);
    if (exchange->is_cut_off && response != NULL)
        write_to_socket(exchange, status, response, text, headers);
    else
        try_reply(exchange, status, response, bytes, headers);

    if (error->code == ERROR_INTERNAL)
        log_notice(exchange->service->log, "error", "Request %s failed: %s", exchange->id,
                   error->detail);
}

void reply_unavailable(struct exchange *exchange)
{
    const enum state state = service_state(exchange->service);
    fail(&exchange->error, ERROR_UNAVAILABLE, "The server %s. Try again, or try another replica.",
         state == STATE_STARTING ? "is starting"
         : state == STATE_BROKEN ? "has lost its GPU and must restart"
                                 : "is shutting down");
    reply_problem(exchange);
}
