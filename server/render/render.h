/* Runs jobs on a back end. Knows nothing of HTTP, queues or command lines. */
#ifndef SERVER_RENDER_RENDER_H
#define SERVER_RENDER_RENDER_H

#include "radial/cancel.h"
#include "radial/error.h"
#include "radial/file.h"
#include "radial/job.h"

enum backend_choice { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU };

struct engine_options {
    enum backend_choice backend;
    int device;
    uint32_t threads;  /* how many threads one job may use; 1 or more */
    size_t idle_bytes; /* how much memory of freed files is kept for the next ones */
};

/* A back end and the memory that files are made of: one for a process, safe from any thread. It
 * must outlive its renderers and the files that they made. */
struct engine;

struct engine *engine_open(const struct engine_options *options, struct error *error);
void engine_close(struct engine *engine);

const char *engine_backend(const struct engine *engine); /* "cuda" or "cpu" */
const char *engine_device(const struct engine *engine);  /* the GPU's or the processor's name */
/* Why BACKEND_AUTO chose the CPU; NULL if it did not. */
const char *engine_fallback_reason(const struct engine *engine);
/* True for good after an error that only a new process mends. Jobs then fail as unavailable. */
bool engine_lost(const struct engine *engine);

/* One worker's stream and scratch buffers, reused from job to job. For one thread at a time. */
struct renderer;

struct renderer *renderer_open(struct engine *engine, struct error *error);
void renderer_close(struct renderer *renderer);

/* The most host memory that render_image() takes for `job`, the file included. */
size_t render_memory_bound(const struct engine *engine, const struct job *job);

/* Whether a stopped job ends within milliseconds. stb and libdeflate cannot be interrupted. */
bool render_is_interruptible(const struct job *job);

/* A measure of the job's time: about the nanoseconds that one CPU core would take. */
double render_cost(const struct job *job);

/* Makes the whole file. On success the caller owns `file`; on failure there is nothing to free. */
bool render_image(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                  struct file *file, struct error *error);

enum { PROFILE_MAX_POINTS = 1024 };

struct inspection {
    double min, max, sum; /* over the finite pixels; min and max are NaN if there is none */
    uint64_t nan, clipped;
    uint32_t points;
    double radius[PROFILE_MAX_POINTS], value[PROFILE_MAX_POINTS];
};

/* Measures the image without making a file. Takes 40 bytes of host memory a row at most. */
bool render_inspect(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                    struct inspection *inspection, struct error *error);

#endif
