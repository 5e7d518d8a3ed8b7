/* The file writers, with a stand-in for the back end. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "image/writer.h"
#include "pictures.h"

#include <cmocka.h>

/* Draws noise, and is stopped just as it finishes. */
static bool draw_and_stop(struct context *context, const struct pass *pass,
                          const struct image_view *view, struct error *error)
{
    (void)context, (void)error;
    uint64_t seed = 1;
    for (uint32_t y = 0; y < pass->scene.y.count; y++)
        for (size_t i = 0; i < scene_row_bytes(&pass->scene); i++)
            view_row(view, y)[i] = (uint8_t)random_below(&seed, 256);
    cancel_job(pass->cancel, ERROR_TIMEOUT);
    return true;
}

static void *allocate_block(void *context)
{
    (void)context;
    return malloc(BLOCK_BYTES);
}

static void release_block(void *context, void *block)
{
    (void)context;
    free(block);
}

static void assert_gives_up(struct block_pool *pool, const char *query)
{
    struct request *const request = request_of(query);
    const struct job *const job = &request->job;
    const struct writer *const writer = writer_for(job);
    const struct backend_calls calls = {.draw = draw_and_stop};
    struct cancel_token cancel = {0};
    const struct backend backend = {&calls};
    struct frames frames = {job, &backend};
    frames.pass =
        (struct pass){{.x = job->x, .y = job->y, .shading = job->shading}, pool, .cancel = &cancel};
    struct error error;
    struct file file = {0};
    assert_true(writer->interruptible);
    assert_true(store_open(&file.store, pool, writer->footprint(job).store_bytes, &error));
    assert_false(writer->write(&frames, &file, &error));
    assert_int_equal(error.code, ERROR_TIMEOUT);
    assert_int_equal(file.store.bytes, 0);
    file_free(&file);
    request_free(request);
}

static void a_job_that_is_stopped_after_drawing_is_not_compressed(void **state)
{
    (void)state;
    struct block_pool *const pool =
        block_pool_new((struct block_allocator){allocate_block, release_block}, 0);
    assert_gives_up(pool, "width=200&f=u&format=jpeg");
    assert_gives_up(pool, "width=200&f=u&format=jpeg&encoder=stb");
    assert_gives_up(pool, "width=200&f=u&encoder=stb");
    assert_gives_up(pool, "width=200&f=u&format=tga");
    assert_gives_up(pool, "width=200&f=u&format=bmp&colors=red,blue");
    block_pool_free(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_that_is_stopped_after_drawing_is_not_compressed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
