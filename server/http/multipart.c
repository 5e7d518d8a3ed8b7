#include "http/multipart.h"

#include <string.h>

#include "http/mime.h"

/* RFC 2046 allows 70. */
enum { MAX_BOUNDARY_BYTES = 200 };

struct form_parser {
    char delimiter[sizeof "\r\n--" + MAX_BOUNDARY_BYTES];
    size_t delimiter_bytes;
    const char *at, *end;
    bool closed; /* whether the delimiter before `at` was the closing one */
};

struct form_part {
    struct text headers, content;
};

static bool bytes_match(const char *at, const char *end, const char *prefix, size_t bytes)
{
    return (size_t)(end - at) >= bytes && memcmp(at, prefix, bytes) == 0;
}

/* Moves past the rest of a delimiter's line, up to its CRLF. Fails where the line only starts like
 * a delimiter. */
static bool finish_delimiter(struct form_parser *parser, const char *at)
{
    const bool closing = bytes_match(at, parser->end, "--", 2);
    at += closing ? 2 : 0;
    while (at < parser->end && (*at == ' ' || *at == '\t'))
        at++;
    const bool ends_body = closing && (at == parser->end || *at == '\n');
    if (!ends_body && !bytes_match(at, parser->end, "\r\n", 2))
        return false;
    parser->at = at;
    parser->closed = closing;
    return true;
}

/* Moves past the next delimiter, and returns where it starts; or NULL. */
static const char *next_delimiter(struct form_parser *parser)
{
    for (const char *at = parser->at;; at += parser->delimiter_bytes) {
        at = memmem(at, (size_t)(parser->end - at), parser->delimiter, parser->delimiter_bytes);
        if (at == NULL || finish_delimiter(parser, at + parser->delimiter_bytes))
            return at;
    }
}

static bool fail_malformed(struct error *error)
{
    return fail(error, ERROR_BAD_BODY,
                "The multipart form is malformed, cut short or empty. Its lines must end in CRLF. "
                "With curl, send a formula by --form-string, as -F gives ( and ; meanings of its "
                "own.");
}

/* Moves past the preamble and the first delimiter. */
static bool parser_open(struct form_parser *parser, struct text content_type, struct text body,
                        struct error *error)
{
    struct text boundary = {0};
    *parser = (struct form_parser){"\r\n--", 4, body.bytes, body.bytes + body.length};
    if (mime_parameter(content_type, "boundary", &boundary) != 1 || boundary.length == 0 ||
        boundary.length > MAX_BOUNDARY_BYTES)
        return fail(error, ERROR_BAD_BODY,
                    "The Content-Type of the form must name one boundary, of up to 70 characters. "
                    "Let your HTTP library set that header.");
    memcpy(parser->delimiter + parser->delimiter_bytes, boundary.bytes, boundary.length);
    parser->delimiter_bytes += boundary.length;

    /* At the start of the body, no line break comes before the delimiter. */
    const size_t bare_bytes = parser->delimiter_bytes - 2;
    const bool found = (bytes_match(parser->at, parser->end, parser->delimiter + 2, bare_bytes) &&
                        finish_delimiter(parser, parser->at + bare_bytes)) ||
                       next_delimiter(parser) != NULL;
    return (found && !parser->closed) || fail_malformed(error);
}

static bool next_part(struct form_parser *parser, struct form_part *part, struct error *error)
{
    const char *const start = parser->at;
    const char *const end = next_delimiter(parser);
    if (end == NULL)
        return fail_malformed(error);
    const char *const gap = memmem(start, (size_t)(end - start), "\r\n\r\n", 4);
    const char *const content = gap != NULL ? gap + 4 : end;
    *part =
        (struct form_part){{start, (size_t)(content - start)}, {content, (size_t)(end - content)}};
    return true;
}

static bool add_content(struct text name, const struct form_part *part, struct arguments *arguments,
                        struct error *error)
{
    const struct text encoding = mime_header(part->headers, "Content-Transfer-Encoding");
    if (encoding.length != 0 && !mime_is(encoding, "binary") && !mime_is(encoding, "8bit") &&
        !mime_is(encoding, "7bit"))
        return fail(error, ERROR_BAD_BODY,
                    "The part \"%.*s\" has the Content-Transfer-Encoding %.*s. Send its bytes as "
                    "they are.",
                    QUOTED(name.bytes, name.length), QUOTED(encoding.bytes, encoding.length));
    return arguments_add(arguments, name.bytes, name.length, part->content.bytes,
                         part->content.length, error);
}

/* Older clients wrap a field's files in a multipart body of their own. */
static bool add_nested(struct text name, struct text content_type, struct text body,
                       struct arguments *arguments, struct error *error)
{
    struct form_parser parser;
    struct form_part part = {{""}, {""}};
    bool good = parser_open(&parser, content_type, body, error);
    while (good && !parser.closed)
        good = cancel_check(arguments->cancel, error) && next_part(&parser, &part, error) &&
               add_content(name, &part, arguments, error);
    return good;
}

static bool add_field(const struct form_part *part, struct arguments *arguments,
                      struct error *error)
{
    const struct text disposition = mime_header(part->headers, "Content-Disposition");
    struct text name = {0};
    if (mime_parameter(disposition, "name", &name) != 1)
        return fail(error, ERROR_BAD_BODY,
                    "Each part of the form needs one name, as in "
                    "Content-Disposition: form-data; name=\"width\".");

    /* A browser sends these for the form's encoding, and for a file that was not chosen. */
    struct text file_name = {0};
    if (mime_is(name, "_charset_") ||
        (part->content.length == 0 && mime_parameter(disposition, "filename", &file_name) != 0 &&
         file_name.length == 0))
        return true;

    const struct text content_type = mime_header(part->headers, "Content-Type");
    return mime_is(content_type, "multipart/mixed")
               ? add_nested(name, content_type, part->content, arguments, error)
               : add_content(name, part, arguments, error);
}

bool multipart_read(struct text content_type, struct text body, struct arguments *arguments,
                    struct error *error)
{
    struct form_parser parser;
    struct form_part part = {{""}, {""}};
    bool good = parser_open(&parser, content_type, body, error);
    while (good && !parser.closed)
        good = cancel_check(arguments->cancel, error) && next_part(&parser, &part, error) &&
               add_field(&part, arguments, error);
    return good;
}
