/* Opens a back end, and what each worker needs to use it. */
#ifndef SERVER_RENDER_ENGINE_H
#define SERVER_RENDER_ENGINE_H

#include "base/thread_pool.h"
#include "radial/backend.h"

enum backend_choice { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU };

struct engine_options {
    enum backend_choice backend;
    int device;
    uint32_t threads;  /* how many threads one job may use; 1 or more */
    size_t idle_bytes; /* how much memory of freed files is kept for the next ones */
};

/* A back end and the memory that files are made of: one for a process, safe from any thread. It
 * must outlive its renderers and the files that they made. */
struct engine {
    struct backend *backend;
    struct block_pool *pool;
    struct thread_pool *threads;
    struct error fallback; /* why the GPU was not taken */
};

struct engine *engine_open(const struct engine_options *options, struct error *error);
void engine_close(struct engine *engine);

const char *engine_backend(const struct engine *engine); /* "cuda" or "cpu" */
const char *engine_device(const struct engine *engine);  /* the GPU's or the processor's name */
/* Why BACKEND_AUTO chose the CPU; NULL if it did not. */
const char *engine_fallback_reason(const struct engine *engine);
/* Whether the GPU is lost, which only a new process can mend. Jobs then fail as unavailable. */
bool engine_lost(const struct engine *engine);

/* One worker's stream and scratch buffers, reused from job to job. For one thread at a time. */
struct renderer {
    struct engine *engine;
    struct context *context;
};

struct renderer *renderer_open(struct engine *engine, struct error *error);
void renderer_close(struct renderer *renderer);
/* Gives the host memory of its scratch back, until the next job needs it. */
void renderer_trim(struct renderer *renderer);

#endif
