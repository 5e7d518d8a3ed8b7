/* The operator's choices, from flags and the environment. */
#ifndef SERVER_QUEUE_SETTINGS_H
#define SERVER_QUEUE_SETTINGS_H

#include "base/address.h"
#include "render/render.h"
#include "request/request.h"

/* LOG_OFF leaves out the requests. Notices still come, as text. */
enum log_style { LOG_TEXT, LOG_JSON, LOG_OFF };

struct settings {
    struct address listen;
    struct engine_options engine;
    uint32_t workers; /* 0 leaves the number to the daemon */
    uint32_t queue;
    size_t memory_bytes, cache_bytes;
    const char *sources; /* the folder, or NULL */
    int64_t timeout_ns;
    size_t max_body_bytes;
    struct limits limits;
    char token[1024];       /* empty for none */
    char signing_key[1024]; /* empty for none */
    char cors[256];         /* empty for none */
    enum log_style log;
};

#endif
