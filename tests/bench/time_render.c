/* Times requests in one process, from the parameters to the finished file in host memory, which is
 * how the peers are timed.
 *
 *     time_render cpu|cuda THREADS SECONDS QUERY...
 *
 * For each query it prints the median and the least milliseconds, the file's size and its CRC-32.
 */
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "render/render.h"
#include "request/request.h"

enum { WARM_UPS = 2, MIN_RUNS = 3, MAX_RUNS = 1000 };

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool render_query(struct renderer *renderer, const char *query, struct file *file,
                         struct error *error)
{
    const struct limits limits = {UINT64_MAX, UINT64_MAX};
    struct arguments *const arguments = arguments_new(NULL);
    if (arguments == NULL)
        return fail_out_of_memory(error);
    if (!arguments_add_query(arguments, query, strlen(query), error)) {
        arguments_free(arguments);
        return false;
    }
    struct request *const request = request_new(arguments, PURPOSE_RENDER, &limits, error);
    struct cancel_token cancel = {0};
    struct arena arena = {0};
    const bool made = request != NULL &&
                      request_prepare(request, &(struct resources){&arena, &cancel}, error) &&
                      render_image(renderer, &request->job, &cancel, file, error);
    request_free(request);
    arena_clear(&arena);
    return made;
}

static bool time_query(struct renderer *renderer, const char *query, double seconds,
                       struct error *error)
{
    double times[MAX_RUNS];
    struct file file = {0};
    int runs = -WARM_UPS;
    for (double spent_ms = 0; runs < MIN_RUNS || (runs < MAX_RUNS && spent_ms < 1e3 * seconds);) {
        file_free(&file);
        const int64_t start = clock_now();
        if (!render_query(renderer, query, &file, error))
            return false;
        if (runs++ >= 0)
            spent_ms += times[runs - 1] = in_milliseconds(clock_now() - start);
    }

    uint32_t crc = 0;
    for (size_t i = 0; i < file.span_count; i++)
        crc = libdeflate_crc32(crc, file.spans[i].data, file.spans[i].bytes);
    qsort(times, (size_t)runs, sizeof *times, compare_doubles);
    printf("%9.3f %9.3f %10zu %08x %s\n", times[runs / 2], times[0], file.bytes, crc, query);
    file_free(&file);
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        fputs("usage: time_render cpu|cuda THREADS SECONDS QUERY...\n", stderr);
        return 2;
    }
    const struct engine_options options = {
        .backend = strcmp(argv[1], "cuda") == 0 ? BACKEND_CUDA : BACKEND_CPU,
        .threads = (uint32_t)MAX(strtol(argv[2], NULL, 10), 1),
        .idle_bytes = 512 << 20, /* as in a daemon with the default --memory */
    };
    struct error error = {0};
    struct engine *const engine = engine_open(&options, &error);
    struct renderer *const renderer = engine != NULL ? renderer_open(engine, &error) : NULL;
    bool timed = renderer != NULL;
    for (int i = 4; timed && i < argc; i++)
        timed = time_query(renderer, argv[i], strtod(argv[3], NULL), &error);
    if (!timed)
        fprintf(stderr, "time_render: %s\n", error.detail);
    renderer_close(renderer);
    engine_close(engine);
    return timed ? 0 : 1;
}
