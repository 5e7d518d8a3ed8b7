#include <stdio.h>
#include <stdlib.h>

#include "cpu/passes.h"

struct cpu_backend {
    struct backend base;
    struct team *team;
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
    team_free(((struct cpu_backend *)backend)->team);
    free(backend);
}

static bool never_lost(const struct backend *backend)
{
    (void)backend;
    return false;
}

static struct station *open_station(struct backend *backend, struct error *error)
{
    struct cpu_backend *const cpu = (struct cpu_backend *)backend;
    struct station *const station = pages_new(sizeof *station);
    if (station == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    station->team = cpu->team;
    station->bessel = cpu->bessel;
    return station;
}

static void close_station(struct station *station)
{
    pages_free(station, sizeof *station);
}

/* The passes read the job where it is. */
static bool load_nothing(struct station *station, const struct job *job, struct error *error)
{
    (void)station, (void)job, (void)error;
    return true;
}

static const struct backend_calls calls = {
    .close = close_backend,
    .lost = never_lost,
    .scratch_bound = cpu_scratch_bound,
    .open_station = open_station,
    .close_station = close_station,
    .load = load_nothing,
    .tally = cpu_tally,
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

struct backend *cpu_backend_open(uint32_t threads, struct error *error)
{
    struct cpu_backend *const cpu = malloc(sizeof *cpu);
    struct team *const team = team_new(threads - 1, sizeof(struct cpu_scratch));
    if (cpu == NULL || team == NULL) {
        team_free(team);
        free(cpu);
        fail_out_of_memory(error);
        return NULL;
    }
    *cpu = (struct cpu_backend){{&calls, "cpu", "CPU", {allocate_block, release_block}}, team};
    read_processor_name(cpu->base.device);
    bessel_fit(&cpu->bessel[0], 0);
    bessel_fit(&cpu->bessel[1], 1);
    return &cpu->base;
}
