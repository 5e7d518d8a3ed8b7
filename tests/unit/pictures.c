#include "pictures.h"

#include <png.h>
#include <stdarg.h>
#include <stdlib.h>
#include <zlib.h>

#include "reference.h"

#include <cmocka.h>

bool bench_open(struct bench *bench, enum backend_choice backend, uint32_t threads)
{
    const struct engine_options options = {backend, 0, threads, 64 << 20};
    struct error error;
    *bench = (struct bench){engine_open(&options, &error)};
    if (bench->engine != NULL)
        bench->renderer = renderer_open(bench->engine, &error);
    if (bench->renderer != NULL)
        return true;
    print_message("No back end: %s\n", error.detail);
    const char *const gpu = getenv("RADIALD_TEST_GPU"); /* NOLINT(concurrency-mt-unsafe) */
    return backend == BACKEND_CUDA && (gpu == NULL || strcmp(gpu, "required") != 0);
}

void bench_close(struct bench *bench)
{
    renderer_close(bench->renderer);
    engine_close(bench->engine);
}

struct renderer *need_renderer(void **state)
{
    const struct bench *const bench = *state;
    if (bench->renderer == NULL)
        skip();
    return bench->renderer;
}

struct request *request_of(const char *query)
{
    const struct limits limits = {UINT64_MAX, UINT64_MAX};
    struct error error = {0};
    static struct arena arena; /* kept to the end, so that a test has only the request to free */
    struct arguments *const arguments = arguments_new(NULL);
    struct request *const request = arguments_add_query(arguments, query, strlen(query), &error)
                                        ? request_new(arguments, PURPOSE_RENDER, &limits, &error)
                                        : NULL;
    if (request != NULL)
        request_prepare(request, &(struct resources){&arena, &(struct cancel_token){0}}, &error);
    assert_string_equal(error.detail, "");
    assert_non_null(request);
    return request;
}

struct bytes render_bytes(struct renderer *renderer, const struct job *job)
{
    struct cancel_token cancel = {0};
    struct error error = {0};
    struct file file;
    render_image(renderer, job, &cancel, &file, &error);
    assert_string_equal(error.detail, "");
    assert_true(progress_fraction(&cancel) == 1);

    const struct bytes bytes = {calloc(file.bytes, 1), file.bytes};
    uint8_t *next = bytes.data;
    for (size_t i = 0; i < file.span_count; i++)
        next = mempcpy(next, file.spans[i].data, file.spans[i].bytes);
    file_free(&file);
    return bytes;
}

static void assert_stream_inflates_to(struct bytes png, size_t raw_bytes)
{
    uint8_t *const stream = malloc(png.count);
    uint8_t *end = stream;
    for (size_t at = 8; at < png.count; at += 12 + png_get_uint_32(png.data + at))
        if (memcmp(png.data + at + 4, "IDAT", 4) == 0)
            end = mempcpy(end, png.data + at + 8, png_get_uint_32(png.data + at));

    uint8_t *const raw = malloc(raw_bytes + 1);
    uLongf produced = raw_bytes + 1;
    uLong consumed = (uLong)(end - stream);
    assert_int_equal(uncompress2(raw, &produced, stream, &consumed), Z_OK);
    assert_int_equal(produced, raw_bytes);
    assert_int_equal(consumed, end - stream);
    free(raw);
    free(stream);
}

static void refuse(png_structp reader, const char *message)
{
    (void)reader;
    assert_string_equal(message, "");
}

struct bytes decode_png(struct bytes png, const struct job *job)
{
    const size_t row_bytes = (size_t)job->x.count * pixel_bytes(&job->shading);
    assert_stream_inflates_to(png, (row_bytes + 1) * job->y.count);

    FILE *const stream = fmemopen(png.data, png.count, "rb");
    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, refuse, refuse);
    png_infop info = png_create_info_struct(reader);
    png_init_io(reader, stream);
    png_read_info(reader, info);
    assert_int_equal(png_get_image_height(reader, info), job->y.count);
    assert_int_equal(png_get_rowbytes(reader, info), row_bytes);

    const struct bytes pixels = {malloc(row_bytes * job->y.count), row_bytes * job->y.count};
    for (uint32_t row = 0; row < job->y.count; row++)
        png_read_row(reader, pixels.data + row * row_bytes, NULL);
    png_read_end(reader, NULL);
    png_destroy_read_struct(&reader, &info, NULL);
    fclose(stream);
    return pixels;
}

size_t assert_renders_the_reference(struct renderer *renderer, const char *query)
{
    struct request *const request = request_of(query);
    const struct bytes png = render_bytes(renderer, &request->job);
    const struct bytes got = decode_png(png, &request->job);
    const struct bytes expected = {reference_pixels(&request->job), got.count};
    size_t agreeing = 0;
    while (agreeing < expected.count && got.data[agreeing] == expected.data[agreeing])
        agreeing++;
    if (agreeing < expected.count)
        print_error("%s: byte %zu is %d, not %d\n", query, agreeing, got.data[agreeing],
                    expected.data[agreeing]);
    assert_int_equal(agreeing, expected.count);
    free(expected.data);
    free(got.data);
    free(png.data);
    request_free(request);
    return png.count;
}

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}
