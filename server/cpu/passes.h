/* The CPU back end's three passes over a frame, each shared out among the thread pool. */
#ifndef SERVER_CPU_PASSES_H
#define SERVER_CPU_PASSES_H

#include "cpu/deflate/band.h"
#include "cpu/field.h"

/* One thread's scratch. Pages that a job does not need are never touched. */
struct cpu_scratch {
    struct field_scratch field;
    struct band_scratch band;
};

struct cpu_context {
    struct field_setup setup;
    struct cpu_scratch scratch;
};

_Static_assert(sizeof(struct cpu_context) < 18 << 20, "docs/operating.md states this bound");

bool cpu_load(struct context *context, const struct pass *pass, uint32_t passes,
              struct error *error);
void cpu_unload(struct context *context);
bool cpu_measure(struct context *context, const struct pass *pass, struct stats *stats,
                 struct error *error);
bool cpu_draw(struct context *context, const struct pass *pass, const struct image_view *view,
              struct error *error);
bool cpu_encode(struct context *context, const struct pass *pass, struct chunk_run *run,
                struct file *file, struct error *error);
size_t cpu_scratch_bound(const struct scene *scene);

#endif
