#include <stdio.h>
#include <stdlib.h>

#include "base/pages.h"
#include "cpu/passes.h"

struct cpu_backend {
    struct backend base;
    struct bessel bessel[2];
};

static void *allocate_block(void *context)
{
    (void)context;
    return pages_new(BLOCK_BYTES);
}

static void release_block(void *context, void *block)
{
    (void)context;
    pages_free(block, BLOCK_BYTES);
}

static void close_backend(struct backend *backend)
{
    free(backend);
}

static bool never_lost(const struct backend *backend)
{
    (void)backend;
    return false;
}

static struct context *open_context(struct backend *backend, struct error *error)
{
    struct cpu_context *const context = pages_new(sizeof *context);
    if (context == NULL)
        fail_out_of_memory(error);
    else
        context->setup.bessel = ((struct cpu_backend *)backend)->bessel;
    return (struct context *)context;
}

static void close_context(struct context *context)
{
    pages_free(context, sizeof(struct cpu_context));
}

static void trim_context(struct context *opaque)
{
    struct cpu_context *const context = (struct cpu_context *)opaque;
    const struct bessel *const bessel = context->setup.bessel;
    pages_discard(context, sizeof *context);
    context->setup.bessel = bessel;
}

static const struct backend_calls calls = {
    .close = close_backend,
    .lost = never_lost,
    .scratch_bound = cpu_scratch_bound,
    .reuse_bytes = distance_cache_bytes,
    .open_context = open_context,
    .close_context = close_context,
    .trim_context = trim_context,
    .load = cpu_load,
    .unload = cpu_unload,
    .measure = cpu_measure,
    .draw = cpu_draw,
    .encode = cpu_encode,
};

/* Leaves `name` as it is where the kernel gives none. */
static void read_processor_name(char name[256])
{
    FILE *const info = fopen("/proc/cpuinfo", "re");
    if (info == NULL)
        return;
    char line[256];
    while (fgets(line, sizeof line, info) != NULL &&
           sscanf(line, "model name : %255[^\n]", name) != 1) {
    }
    fclose(info);
}

struct backend *cpu_backend_open(struct error *error)
{
    struct cpu_backend *const cpu = malloc(sizeof *cpu);
    if (cpu == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    *cpu = (struct cpu_backend){
        {&calls, "cpu", "CPU", {allocate_block, release_block}, 0, sizeof(struct cpu_scratch)}};
    read_processor_name(cpu->base.device);
    bessel_fit(&cpu->bessel[0], 0);
    bessel_fit(&cpu->bessel[1], 1);
    return &cpu->base;
}
