#include "render/engine.h"

#include <stdlib.h>

static struct backend *open_backend(const struct engine_options *options, struct error *fallback,
                                    struct error *error)
{
    if (options->backend == BACKEND_CUDA)
        return cuda_backend_open(options->device, error);
    struct backend *const cuda =
        options->backend == BACKEND_AUTO ? cuda_backend_open(options->device, fallback) : NULL;
    return cuda != NULL ? cuda : cpu_backend_open(error);
}

struct engine *engine_open(const struct engine_options *options, struct error *error)
{
    struct engine *const engine = calloc(1, sizeof *engine);
    if (engine == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    engine->backend = open_backend(options, &engine->fallback, error);
    if (engine->backend != NULL) {
        engine->pool = block_pool_new(engine->backend->blocks, options->idle_bytes);
        engine->threads =
            thread_pool_new(options->threads - 1, engine->backend->thread_scratch_bytes);
        if (engine->pool != NULL && engine->threads != NULL)
            return engine;
        fail_out_of_memory(error);
    }
    engine_close(engine);
    return NULL;
}

void engine_close(struct engine *engine)
{
    if (engine == NULL)
        return;
    thread_pool_free(engine->threads);
    block_pool_free(engine->pool);
    if (engine->backend != NULL)
        engine->backend->calls->close(engine->backend);
    free(engine);
}

const char *engine_backend(const struct engine *engine)
{
    return engine->backend->name;
}

const char *engine_device(const struct engine *engine)
{
    return engine->backend->device;
}

const char *engine_fallback_reason(const struct engine *engine)
{
    return engine->fallback.code != ERROR_NONE ? engine->fallback.detail : NULL;
}

bool engine_lost(const struct engine *engine)
{
    return engine->backend->calls->lost(engine->backend);
}

struct renderer *renderer_open(struct engine *engine, struct error *error)
{
    struct renderer *const renderer = malloc(sizeof *renderer);
    if (renderer == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    struct backend *const backend = engine->backend;
    *renderer = (struct renderer){engine, backend->calls->open_context(backend, error)};
    if (renderer->context != NULL)
        return renderer;
    free(renderer);
    return NULL;
}

void renderer_trim(struct renderer *renderer)
{
    renderer->engine->backend->calls->trim_context(renderer->context);
}

void renderer_close(struct renderer *renderer)
{
    if (renderer == NULL)
        return;
    renderer->engine->backend->calls->close_context(renderer->context);
    free(renderer);
}
