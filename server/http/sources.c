#include "http/sources.h"

#include "http/reply.h"

/* jansson makes nothing of a name that is not UTF-8, so such a file is left out. */
static void add_file(void *list, const struct folder_file *file)
{
    json_array_append_new(list, json_pack("{s:s, s:I}", "name", file->name, "bytes",
                                          (json_int_t)file->status.st_size));
}

void answer_sources(struct exchange *exchange)
{
    const char *const folder = exchange->service->settings->sources;
    json_t *const list = json_array();
    struct error error;
    if (folder == NULL || folder_list(folder, add_file, list, &error)) {
        reply_json(exchange, list);
        return;
    }
    json_decref(list);
    exchange->error = error;
    reply_problem(exchange);
}
