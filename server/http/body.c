#include "http/body.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/pages.h"
#include "base/text.h"
#include "http/headers.h"
#include "http/multipart.h"

enum { SMALL_BODY_BYTES = 16 << 10, HUGE_PAGE_BYTES = 2 << 20, MAX_DISCARDED_BYTES = 64 << 20 };

static const char *const media_types[] = {
    [BODY_FORM] = "application/x-www-form-urlencoded",
    [BODY_JSON] = "application/json",
    [BODY_MULTIPART] = "multipart/form-data",
};

static unsigned long long content_length(struct MHD_Connection *http)
{
    const char *const length = request_header(http, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length != NULL ? strtoull(length, NULL, 10) : 0;
}

bool body_is_present(struct MHD_Connection *http)
{
    return content_length(http) != 0 ||
           request_header(http, MHD_HTTP_HEADER_TRANSFER_ENCODING) != NULL;
}

static bool check_size(const struct body *body, unsigned long long bytes, struct error *error)
{
    if (bytes > body->max_bytes)
        return fail(
            error, ERROR_TOO_LARGE,
            "The body is over the limit of %.4g MiB (%zu bytes; --max-body). Send a smaller file. "
            "JSON and URL encoding make a file larger, and multipart does not.",
            (double)body->max_bytes / (1 << 20), body->max_bytes);
    if (bytes > budget_ceiling(body->memory.budget))
        return fail(error, ERROR_TOO_LARGE,
                    "The body does not fit the server's --memory of %zu bytes. Send a shorter one.",
                    body->memory.budget->limit);
    return true;
}

static bool find_kind(struct body *body, struct error *error)
{
    const char *const content_type = body->content_type;
    const size_t bytes = strcspn(content_type, "; \t");
    for (size_t kind = 0; kind < COUNT_OF(media_types); kind++) {
        body->kind = kind;
        if (equals_ignoring_case(content_type, bytes, media_types[kind]))
            return true;
    }
    return fail(
        error, ERROR_BAD_MEDIA_TYPE,
        "The body's Content-Type is \"%.*s\". Use %s, %s or %s. A file goes in a field of a form, "
        "as in curl -F mask=@FILE.",
        (int)MIN(bytes, 100), content_type, media_types[BODY_FORM], media_types[BODY_MULTIPART],
        media_types[BODY_JSON]);
}

bool body_begin(struct body *body, struct MHD_Connection *http, struct error *error)
{
    const char *const transfer = request_header(http, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    const char *const encoding = request_header(http, MHD_HTTP_HEADER_CONTENT_ENCODING);
    const char *const content_type = request_header(http, MHD_HTTP_HEADER_CONTENT_TYPE);
    if (transfer != NULL && strcasecmp(transfer, "chunked") != 0)
        return fail(error, ERROR_BAD_BODY, "The only Transfer-Encoding here is chunked.");
    if (encoding != NULL && strcasecmp(encoding, "identity") != 0)
        return fail(error, ERROR_BAD_MEDIA_TYPE,
                    "The body has a Content-Encoding. Send it uncompressed.");
    body->content_type = content_type != NULL ? content_type : "";
    body->announced_bytes = transfer == NULL ? content_length(http) : 0;
    return check_size(body, content_length(http), error) && find_kind(body, error);
}

/* The budget is charged for what has come, so that a client cannot take memory by announcing a
 * length. Past a huge page, the rest is allocated at once, but stays untouched. */
static bool grow(struct body *body, size_t bytes, struct error *error)
{
    if (bytes <= body->memory.bytes)
        return true;
    if (!check_size(body, bytes, error))
        return false;
    const size_t most = body->announced_bytes != 0
                            ? body->announced_bytes
                            : MIN(body->max_bytes, budget_ceiling(body->memory.budget));
    const size_t charged = MAX(bytes, MIN(bytes + bytes / 2, most));
    if (!reservation_resize(&body->memory, charged, bytes <= SMALL_BODY_BYTES, error))
        return false;
    if (charged <= body->capacity)
        return true;

    const bool is_huge = body->announced_bytes != 0 && bytes > HUGE_PAGE_BYTES;
    const size_t capacity = is_huge ? MAX(charged, most) : charged;
    char *const data = realloc(body->data, capacity);
    if (data == NULL)
        return fail_out_of_memory(error);
    if (is_huge)
        advise_huge_pages(data, capacity);
    body->data = data;
    body->capacity = capacity;
    return true;
}

bool body_add(struct body *body, const char *data, size_t bytes, struct error *error)
{
    body->bytes_seen += bytes;
    if (error->code == ERROR_NONE && grow(body, body->bytes_seen, error)) {
        memcpy(body->data + body->bytes, data, bytes);
        body->bytes += bytes;
    } else {
        body_free(body);
    }
    return body->bytes_seen <= body->max_bytes + MAX_DISCARDED_BYTES;
}

double body_parse_cost(const struct body *body)
{
    /* An upload in a multipart form is only searched and hashed, but a form can be all headers. */
    static const double ns_per_byte[] = {[BODY_FORM] = 5, [BODY_JSON] = 25, [BODY_MULTIPART] = 2};
    return ns_per_byte[body->kind] * (double)body->bytes;
}

static bool add_parameters(const struct body *body, struct arguments *arguments,
                           struct error *error)
{
    if (body->kind == BODY_JSON)
        return arguments_add_json(arguments, body->data, body->bytes, error);
    if (body->kind == BODY_MULTIPART)
        return multipart_read((struct text){body->content_type, strlen(body->content_type)},
                              (struct text){body->data, body->bytes}, arguments, error);
    /* What curl -d sends when it is given JSON and no header. */
    if (body->data[0] == '{')
        return fail(error, ERROR_BAD_BODY,
                    "The body looks like JSON. Send it with Content-Type: application/json.");
    return arguments_add_query(arguments, body->data, body->bytes, error);
}

bool body_parse(struct body *body, struct arguments *arguments, struct error *error)
{
    if (body->bytes == 0)
        return true;
    arguments->arena.related_bytes = body->capacity;
    if (!add_parameters(body, arguments, error))
        return false;
    arguments_adopt(arguments, body->data, &body->memory);
    body->data = NULL;
    return true;
}

void body_free(struct body *body)
{
    free(body->data);
    reservation_set(&body->memory, 0);
    *body = (struct body){
        .max_bytes = body->max_bytes, .bytes_seen = body->bytes_seen, .memory = body->memory};
}
