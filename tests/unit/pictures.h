/* Renders queries on each back end, and reads the PNGs back with other people's decoders. */
#ifndef TESTS_UNIT_PICTURES_H
#define TESTS_UNIT_PICTURES_H

#include "render/render.h"
#include "request/request.h"

/* A test's state. With no GPU, `renderer` is NULL and need_renderer() skips the test. */
struct bench {
    struct engine *engine;
    struct renderer *renderer;
};

/* Fails only where the back end should work: always for the CPU, and for CUDA when the environment
 * has RADIALD_TEST_GPU=required. */
bool bench_open(struct bench *bench, enum backend_choice backend, uint32_t threads);
void bench_close(struct bench *bench);
struct renderer *need_renderer(void **state);

struct request *request_of(const char *query);

/* The caller frees `data`. */
struct bytes {
    uint8_t *data;
    size_t count;
};

struct bytes render_bytes(struct renderer *renderer, const struct job *job);

/* The rows, as libpng decodes them. zlib must also find the stream whole and of the right length.
 */
struct bytes decode_png(struct bytes png, const struct job *job);

/* Renders a PNG, and asserts that its pixels are the reference's. Returns the size of the file. */
size_t assert_renders_the_reference(struct renderer *renderer, const char *query);

/* A seeded generator: a number below `limit`. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

#endif
