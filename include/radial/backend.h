/* The interface of a back end, which can measure a frame, draw it, or encode it as PNG data. */
#ifndef RADIAL_BACKEND_H
#define RADIAL_BACKEND_H

#include "radial/cancel.h"
#include "radial/file.h"
#include "radial/png.h"
#include "radial/scene.h"
#include "radial/stats.h"

C_INTERFACE_BEGIN

struct backend;
struct thread_pool;

/* A back end's state for one worker thread. It is opaque: each back end casts it to its own. */
struct context;

/* One pass over a frame, or over several small ones. It adds their rows to the cancel token's
 * progress, and looks at the cancel token every few milliseconds, however heavy the formula. */
struct pass {
    struct scene scene;
    struct block_pool *pool; /* for scratch that grows with the job */
    struct thread_pool *threads;
    struct cancel_token *cancel;
    uint32_t frame_count;   /* from the scene's frame on; 1 for encode() */
    const double *divisors; /* one for each of them, or NULL for the scene's */
};

enum { PASS_MAX_FRAMES = 256 };

/* When a call returns, with success or not, nothing more is written to the memory it was given. */
struct backend_calls {
    void (*close)(struct backend *backend);
    bool (*lost)(const struct backend *backend);
    /* The device memory that it holds for jobs and kept sites. NULL for the CPU. */
    size_t (*device_bytes)(const struct backend *backend);
    /* The most that a pass takes from the pool, beyond the file itself. */
    size_t (*scratch_bound)(const struct scene *scene);
    /* The host memory that load() takes, so that `passes` passes need only one search. */
    size_t (*reuse_bytes)(const struct scene *scene, uint32_t passes);

    struct context *(*open_context)(struct backend *backend, struct error *error);
    void (*close_context)(struct context *context);
    /* Called between jobs, to give the host memory of the scratch back to the system. */
    void (*trim_context)(struct context *context);

    /* A thread calls these before and after the passes of each job, even if load() fails. `pass` is
     * over the first frame, and `passes` counts those of all the frames. */
    bool (*load)(struct context *context, const struct pass *pass, uint32_t passes,
                 struct error *error);
    void (*unload)(struct context *context);
    /* Fills `stats` for each frame. */
    bool (*measure)(struct context *context, const struct pass *pass, struct stats *stats,
                    struct error *error);
    /* Fills the rows of `view` with pixels, one frame below the other. */
    bool (*draw)(struct context *context, const struct pass *pass, const struct image_view *view,
                 struct error *error);
    /* Adds chunks to `file` that hold the filtered rows as deflate blocks, none of them the last
     * of its stream, and advances `run` past them. */
    bool (*encode)(struct context *context, const struct pass *pass, struct chunk_run *run,
                   struct file *file, struct error *error);
};

/* The first member of each back end's own struct. */
struct backend {
    const struct backend_calls *calls;
    const char *name;
    char device[256];
    struct block_allocator blocks;
    uint32_t pass_pixels;        /* the limit of a pass over several frames; 0 for no such pass */
    size_t thread_scratch_bytes; /* for each thread of the pool */
};

struct backend *cpu_backend_open(struct error *error);
/* Fails with the reason where there is no working GPU, or the program was built without CUDA. */
struct backend *cuda_backend_open(int device, struct error *error);

/* The most that encode() adds to a file for `raw_bytes` filtered bytes. A chunk's overhead is under
 * 160 bytes, and every chunk but the last of a band codes at least 16 KiB. */
HOST_DEVICE size_t encode_bound(size_t raw_bytes)
{
    return raw_bytes + raw_bytes / 64 + 512;
}

C_INTERFACE_END

#endif
