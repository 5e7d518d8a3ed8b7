/* The insides of render.h's handles. */
#ifndef SERVER_RENDER_ENGINE_H
#define SERVER_RENDER_ENGINE_H

#include "base/thread_pool.h"
#include "radial/backend.h"
#include "render/render.h"

struct engine {
    struct backend *backend;
    struct block_pool *pool;
    struct thread_pool *threads;
    struct error fallback; /* why the GPU was not taken */
};

struct renderer {
    struct engine *engine;
    struct context *context;
};

#endif
