#include "http/assets.h"

#include <string.h>

#include "formula/names.h"
#include "http/reply.h"
#include "request/parameters.h"

/* Pictures are blobs because they are fetched, which lets the page send a token and a table. With
 * trusted types required and none allowed, no string can become markup. */
static const char content_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

void answer_asset(struct exchange *exchange)
{
    const struct asset *asset = assets;
    while (asset->path != NULL && strcmp(asset->path, exchange->path) != 0)
        asset++;
    if (asset->path == NULL) {
        fail(&exchange->error, ERROR_NOT_FOUND,
             "There is nothing at %.100s. The playground is at /", exchange->path);
        reply_problem(exchange);
        return;
    }

    const bool is_cached = exchange_has_cached(exchange, asset->etag);
    const struct header headers[] = {
        {"Content-Type", is_cached ? NULL : asset->media_type},
        {"Content-Security-Policy", content_policy},
        {"ETag", asset->etag},
        /* Checked on each use, so that an upgrade never leaves a mixture of old and new files. */
        {"Cache-Control", "no-cache"},
        {NULL},
    };
    if (is_cached)
        reply_not_modified(exchange, headers);
    else
        reply_bytes(exchange, asset->data, asset->bytes, headers);
}

static json_t *list_parameters(void)
{
    json_t *const list = json_array();
    for (const struct parameter_info *each = parameters; each < parameters + PARAMETER_COUNT;
         each++)
        json_array_append_new(list, json_pack("{s:s, s:s?, s:s?, s:s, s:b, s:s}", "name",
                                              each->name, "alias", each->alias, "default",
                                              each->fallback, "forms", each->forms, "keyword",
                                              each->kind == KIND_KEYWORD, "help", each->help));
    return list;
}

static json_t *list_terms(const struct formula_term *(*term_at)(size_t index))
{
    json_t *const list = json_array();
    const struct formula_term *term;
    for (size_t i = 0; (term = term_at(i)) != NULL; i++)
        json_array_append_new(list,
                              json_pack("{s:s, s:s}", "usage", term->usage, "help", term->help));
    return list;
}

void answer_reference(struct exchange *exchange)
{
    reply_json(exchange, json_pack("{s:o, s:o, s:o, s:i}", "parameters", list_parameters(), "names",
                                   list_terms(built_in_term), "functions",
                                   list_terms(function_term), "max_body_bytes", BODY_MAX_BYTES));
}
