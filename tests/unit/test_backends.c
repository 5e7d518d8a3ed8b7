/* Both back ends against the scalar reference. The formulas here use only operations that are exact
 * everywhere, so not one byte may differ. This is also what runs under compute-sanitizer. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pictures.h"
#include "reference.h"

#include <cmocka.h>

#define RINGS "abs(mod(r/13,2)-1)"
#define SLOPE "1/(1+4*u^2)"
#define NOISE "fract(fract((x*0.7548777+y*0.5698403+9.1)^2*43.123)^2*987654.321)"

static size_t check(struct renderer *renderer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static size_t check(struct renderer *renderer, const char *format, ...)
{
    char query[16384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(query, sizeof query, format, arguments);
    va_end(arguments);
    return assert_renders_the_reference(renderer, query);
}

static void sizes_that_are_no_multiple_of_a_block_are_whole(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const int sizes[][2] = {{1, 1},     {17, 1},    {1, 17},    {25, 25},    {65, 65},
                                   {360, 180}, {40001, 3}, {3, 65535}, {1920, 1088}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check(renderer, "width=%d&height=%d&f=" RINGS, sizes[i][0], sizes[i][1]);
        check(renderer, "width=%d&height=%d&f=" SLOPE "+x/w/9", sizes[i][0], sizes[i][1]);
    }
}

static void flat_noisy_and_skewed_data_survive_the_coder_at_every_pixel_size(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const formulas[] = {
        "0.4",
        NOISE,
        (NOISE "^60"),
        ("(" NOISE "<0.001)*fract(x/7)"),
        ("y<0?0:" NOISE),
        "r<150",
        SLOPE,
        RINGS,
        "abs(mod(x/13,2)-1)",
        "abs(mod(x/3+y/7,2)-1)",
    };
    static const char *const pixels[] = {
        "depth=8",
        "depth=16",
        "colors=turbo",
        "colors=0000,f80,fff8",
        "colors=turbo&depth=16",
        "colors=0000,f80,fff8&depth=16",
    };
    for (size_t f = 0; f < COUNT_OF(formulas); f++)
        for (size_t p = 0; p < COUNT_OF(pixels); p++)
            check(renderer, "width=401&height=203&%s&f=%s", pixels[p], formulas[f]);
}

static void noise_is_stored_and_flat_areas_take_almost_nothing(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    const size_t raw = (size_t)1025 * 1024;
    assert_in_range(check(renderer, "width=1024&range=-0.00196,1.00196&f=" NOISE), raw * 9 / 10,
                    raw + raw / 200);
    assert_in_range(check(renderer, "width=1024&f=r<400"), 1, raw / 100);
}

static void small_is_never_larger_than_fast(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const formulas[] = {SLOPE, (SLOPE "&depth=16"), RINGS, NOISE, "1"};
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        assert_in_range(check(renderer, "width=700&encoder=small&f=%s", formulas[i]), 1,
                        check(renderer, "width=700&f=%s", formulas[i]));
}

/* Over 16 MiB, in rows longer than deflate's window. */
static void the_longest_rows_join_across_bands(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    check(renderer, "width=65535&height=35&depth=16&colors=0000,f80,fff&f=y>3?" NOISE ":r/corner");
}

static void append(char *text, const char *more)
{
    memcpy(text + strlen(text), more, strlen(more) + 1);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void append_formula(char *text, uint64_t *seed, int depth, bool radial)
{
    static const char *const leaves[] = {"r/9", "u", "r^2/300", "0.3", "2", "x/20", "y/7"};
    static const char *const forms[] = {
        "(@-@)",     "(@*@)",      "(@/@)",      "(-@)",         "(@)^3",
        "(@)^-2",    "sqrt(@)",    "abs(@)",     "fract(@)",     "floor(@)",
        "round(@)",  "mod(@,@)",   "min(@,@)",   "max(@,@)",     "hypot(@,@)",
        "(@<@)",     "(@<=@?@:@)", "mix(@,@,@)", "clamp(@,@,@)", "smoothstep(@,@,@)",
        "step(@,@)", "sign(@)",
    };
    if (depth == 0) {
        append(text, leaves[random_below(seed, radial ? 5 : COUNT_OF(leaves))]);
        return;
    }
    for (const char *c = forms[random_below(seed, COUNT_OF(forms))]; *c != '\0'; c++) {
        if (*c == '@')
            append_formula(text, seed, (int)random_below(seed, (uint32_t)depth), radial);
        else
            append(text, (char[]){*c, '\0'});
    }
}

static void random_jobs_match_the_reference_with_and_without_symmetry(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const centres[] = {
        "floor(w/2),floor(h/2)", "middle", "fft", "0,0", "3,h-4", "w-2.5,1.5", "0.3*w,7", "-9,h+2",
    };
    static const char *const extras[] = {
        "",
        "&depth=16",
        "&dither=1",
        "&samples=2",
        "&pitch=0.5,0.75",
        "&wrap=0.7&levels=210",
        "&range=2,-1",
        "&colors=viridis&dither=1",
        "&encoder=small",
        "&encoder=stb",
    };
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        char formula[3000] = "";
        append_formula(formula, &seed, 4, i % 3 != 0);
        const uint32_t largest = i % 25 == 0 ? 900 : 130;
        const uint32_t width = 1 + random_below(&seed, largest);
        const uint32_t height = 1 + random_below(&seed, largest);
        const uint32_t left = i % 4 == 1 ? random_below(&seed, width) : 0;
        const uint32_t top = i % 4 == 1 ? random_below(&seed, height) : 0;
        const char *const centre = centres[random_below(&seed, COUNT_OF(centres))];
        check(renderer, "width=%u&height=%u&window=%u,%u,%u,%u&center=%s%s&f=fract(%s*1.1)", width,
              height, left, top, width - left, height - top, centre,
              extras[random_below(&seed, COUNT_OF(extras))], formula);
    }
}

/* On a grid of `step` pixels, so that there are ties, and partly off the canvas. */
static void append_points(char *text, uint64_t *seed, uint32_t count, uint32_t side, double step)
{
    for (uint32_t i = 0; i < count; i++) {
        const double x = step * random_below(seed, (uint32_t)((side + 20) / step)) - 10;
        const double y = step * random_below(seed, (uint32_t)((side + 20) / step)) - 10;
        text += strlen(text);
        snprintf(text, 32, "%s%g,%g", i == 0 ? "" : " ", x, y);
    }
}

/* A percent-encoded npy file of random booleans. */
static void append_mask(char *text, uint64_t *seed, uint32_t width, uint32_t height)
{
    char header[64];
    snprintf(header, sizeof header, "{'descr':'|b1','fortran_order':False,'shape':(%u,%u)}", height,
             width);
    snprintf(text + strlen(text), 128, "%%93NUMPY%%01%%00%%%02zx%%00%s", strlen(header), header);
    const uint32_t rarity = 2 + random_below(seed, 60);
    for (uint32_t i = 0; i < width * height; i++)
        append(text, random_below(seed, rarity) == 0 ? "%01" : "%00");
}

/* With a random size, window and shading. */
static void check_source(struct renderer *renderer, uint64_t *seed, uint32_t side,
                         const char *source, const char *formula)
{
    static const char *const extras[] = {
        "",         "&samples=2", "&samples=3",     "&pitch=0.5,0.75",
        "&pitch=3", "&dither=1",  "&pitch=1,0.001", "&pitch=0.01,1",
    };
    const uint32_t width = 1 + random_below(seed, side), height = 1 + random_below(seed, side);
    const bool cut = random_below(seed, 3) == 0;
    const uint32_t left = cut ? random_below(seed, width) : 0;
    const uint32_t top = cut ? random_below(seed, height) : 0;
    check(renderer, "width=%u&height=%u&window=%u,%u,%u,%u&depth=16%s&%s&f=%s", width, height, left,
          top, width - left, height - top, extras[random_below(seed, COUNT_OF(extras))], source,
          formula);
}

static void random_points_match_a_search_of_every_one(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const jobs[][2] = {
        {"", "fract(r/7+index/9)"},
        {"", "rgb(fract(x/9),fract(y/9),fract(second/5))"},
        {"", "x/r*fract(col/7+row/3)"},
        {"&combine=sum&reach=9", "fract(index/7+x)/(9+r^2)"},
        {"&combine=sum", "rgba(1/(9+r^2),x/r/99,0.01,col/9999)"},
        {"&combine=max&reach=30", "fract(r/9)"},
        {"&combine=min&reach=5", "fract(y/9+index/3)"},
    };
    static const char *const periods[] = {"none", "none", "x", "y", "both"};
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 10 * COUNT_OF(jobs); i++) {
        char source[4096];
        snprintf(source, 64, "periodic=%s%s&points=", periods[i % 5], jobs[i % 7][0]);
        append_points(source, &seed, 1 + random_below(&seed, i % 3 ? 9 : 80), 70,
                      i % 2 ? 5 : 0.125);
        check_source(renderer, &seed, 70, source, jobs[i % 7][1]);
    }
}

static void random_shapes_match_a_search_of_every_edge(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const fills[] = {"nonzero", "evenodd", "none"};
    uint64_t seed = 3;
    for (int i = 0; i < 24; i++) {
        char source[1024];
        snprintf(source, 64, "fill=%s&shape=M1 1H9L3 8ZM", fills[i % 3]);
        append_points(source, &seed, 3 + random_below(&seed, 9), 70, i % 2 ? 5 : 0.125);
        check_source(renderer, &seed, 70, source, i % 4 ? "0.5+d/99" : "fract(x/9+y/7)");
    }
}

static void multi_channel_fields_match_a_search_of_every_edge(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const canvases[] = {
        "width=41&height=37", "width=41&height=37&window=3,1,30,19&dither=1",
        "width=150&height=5&depth=16", "width=1&height=35&depth=16",
        "width=41&height=37&window=20,17,1,1&depth=16"};
    uint64_t seed = 5;
    for (uint32_t i = 0; i < 10; i++) {
        char shape[1024] = "M30 30a1 1 0 0 0 2 0a1 1 0 0 0-2 0M1 1Q9 0 9 4L3 8ZM";
        append_points(shape, &seed, 3 + random_below(&seed, 9), 40, i % 3 ? 0.125 : 5);
        check(renderer, "%s&f=%s(9)&shape=%s", canvases[i % COUNT_OF(canvases)],
              i % 2 ? "msdf" : "mtsdf", shape);
    }
}

static void random_masks_match_the_plain_search(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    uint64_t seed = 4;
    for (int i = 0; i < 24; i++) {
        char source[8192];
        snprintf(source, 64, "border=%s&mask=", i % 3 ? "open" : "closed");
        append_mask(source, &seed, 1 + random_below(&seed, 60), 1 + random_below(&seed, 40));
        check_source(renderer, &seed, i % 8 ? 70 : 300, source,
                     i % 4 ? "0.5+d/99" : "fract(x/9+y/7)");
    }
}

enum layout { SCATTERED, ON_A_LINE, ON_A_CIRCLE };

/* `head`, which ends in "points=" or "shape=M", and `count` places within 40 pixels of the corner.
 */
static struct request *request_with(const char *head, enum layout layout, uint32_t count)
{
    char *const query = malloc(strlen(head) + 32 * (size_t)count), *end = stpcpy(query, head);
    uint64_t seed = 5;
    for (uint32_t i = 0; i < count; i++) {
        const double a = random_below(&seed, 2560) / 64.0, b = random_below(&seed, 2560) / 64.0;
        const double angle = 2 * M_PI * i / count;
        end += layout == ON_A_CIRCLE
                   ? sprintf(end, "%.9g,%.9g ", 20 + 19 * cos(angle), 20 + 19 * sin(angle))
                   : sprintf(end, "%g,%g ", a, layout == ON_A_LINE ? a : b);
    }
    struct request *const request = request_of(query);
    free(query);
    return request;
}

/* The reference tries every site, so it is asked only for a few rows from the window's top left. */
static void check_corner(struct renderer *renderer, const struct job *job, uint32_t columns,
                         uint32_t rows)
{
    const struct bytes png = render_bytes(renderer, job), got = decode_png(png, job);
    struct job corner = *job;
    corner.x.count = MIN(columns, job->x.count), corner.y.count = MIN(rows, job->y.count);
    uint8_t *const expected = reference_pixels(&corner);
    const size_t size = pixel_bytes(&job->shading), row_bytes = corner.x.count * size;
    for (size_t row = 0; row < corner.y.count; row++)
        assert_memory_equal(got.data + row * job->x.count * size, expected + row * row_bytes,
                            row_bytes);
    free(expected);
    free(got.data);
    free(png.data);
}

#define OF_POINTS "&depth=16&f=rgb(fract(x*9),fract(index/7),fract(second*9))&points="
#define OF_EDGES  "&depth=16&fill=evenodd&f=rgb(fract(x*9),fract(y*9),d<0)&shape=M"

/* These take the lists that are narrowed or too long, the search for each sample, the deepest
 * walks, and the GPU's kernel for large grids. */
static void crowded_sites_match_a_search_of_every_one(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const struct {
        const char *head;
        enum layout layout;
        uint32_t count, columns, rows;
    } jobs[] = {
        {"width=41&window=15,15,9,5" OF_POINTS, SCATTERED, 40000, 9, 3},
        {"width=41&window=2,11,33,17" OF_POINTS, ON_A_CIRCLE, 40000, 33, 1},
        {"width=41&periodic=both" OF_POINTS, SCATTERED, 3000, 41, 4},
        {"width=41&pitch=1,0.001" OF_POINTS, SCATTERED, 1500, 41, 6},
        {"width=19&height=99&pitch=1,0.001&f=fract(r*9+index/7)&points=", SCATTERED, 1100, 19, 99},
        {"width=11&height=60&pitch=20,1&f=fract(d)&shape=M", ON_A_CIRCLE, 1100, 11, 60},
        {"width=41&pitch=0.001,1" OF_POINTS, SCATTERED, 1500, 41, 6},
        {"width=70" OF_POINTS, ON_A_LINE, 2000, 70, 6},
        {"width=9&samples=16" OF_POINTS, SCATTERED, 300, 3, 3},
        {"width=5&samples=17" OF_EDGES, SCATTERED, 12, 5, 5},
        {"width=41&samples=5&combine=sum&reach=1&f=r/99&points=", SCATTERED, 600, 41, 5},
        {"width=41&window=15,15,20,20" OF_EDGES, ON_A_CIRCLE, 5000, 20, 6},
        {"width=1100&height=41" OF_EDGES, SCATTERED, 25, 1100, 6},
        {"width=740&window=9,9,731,730&depth=16&f=fract(x*9-index/7)&points=", SCATTERED, 500, 35,
         20},
    };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        struct request *const request = request_with(jobs[i].head, jobs[i].layout, jobs[i].count);
        check_corner(renderer, &request->job, jobs[i].columns, jobs[i].rows);
        request_free(request);
    }
}

static bool is_on_gpu(void **state)
{
    return strcmp(engine_backend(((struct bench *)*state)->engine), "cuda") == 0;
}

static void one_search_for_all_passes_gives_the_same_file(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    char mask[8192] = "window=3,2,50,30&samples=2&frames=5&range=-9,9&f=t*x-d&mask=";
    append_mask(mask, &(uint64_t){6}, 60, 40);
    struct request *const requests[] = {
        request_with("width=50&samples=3&frames=5&normalize=sum&f=t-second-index*col&points=",
                     SCATTERED, 900),
        request_with("width=90&window=5,7,70,40&frames=5&range=-9,9&f=t*y-d&shape=M", ON_A_CIRCLE,
                     900),
        request_of(mask),
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        struct job *const job = &requests[i]->job;
        assert_true(is_on_gpu(state) || render_reuse_bytes(renderer->engine, job) > 0);
        const struct bytes each = render_bytes(renderer, job);
        job->reuses_distances = true;
        const struct bytes once = render_bytes(renderer, job);
        assert_int_equal(once.count, each.count);
        assert_memory_equal(once.data, each.data, each.count);
        free(once.data);
        free(each.data);
        request_free(requests[i]);
    }
}

static void sites_that_are_drawn_twice_stay_on_the_gpu_until_they_are_released(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    if (!is_on_gpu(state))
        skip();
    const struct backend *const backend = renderer->engine->backend;
    struct request *const request = request_with("width=9" OF_POINTS, SCATTERED, 20000);
    struct sites *const sites = &request->job.source.sites;
    size_t kept_bytes = 0;
    for (int round = 0; round < 2; round++) {
        struct backend_slot slot = {0};
        sites->slot = &slot;
        const struct bytes first = render_bytes(renderer, &request->job);
        const size_t before = backend->calls->device_bytes(backend);
        check_corner(renderer, &request->job, 9, 2);
        if (round == 0)
            assert_true(backend->calls->device_bytes(backend) >
                        before + 20000 * sizeof(struct point));
        else
            assert_true(backend->calls->device_bytes(backend) <= kept_bytes);
        kept_bytes = backend->calls->device_bytes(backend);

        struct job without = request->job;
        without.source.sites.points = NULL;
        const struct bytes third = render_bytes(renderer, &without);
        assert_int_equal(third.count, first.count);
        assert_memory_equal(third.data, first.data, first.count);
        free(third.data);
        free(first.data);
        slot.release(slot.copy);
    }
    request_free(request);
}

/* The GPU chooses its kernel by how many pixels and samples there are. */
static void channels_and_samples_match_the_reference_at_any_size(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const sizes[] = {"width=801&height=701", "width=37", "width=13&samples=5"};
    static const char *const formulas[] = {
        ("rgb(" RINGS "," SLOPE ",0.3)"),
        ("rgba(x/r,u,x/r,1-u)&depth=16&dither=1"),
        "fract(col/7+row/9)",
    };
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(formulas); i++)
        check(renderer, "%s&f=%s", sizes[i / COUNT_OF(formulas)], formulas[i % COUNT_OF(formulas)]);
}

/* The GPU takes samples four at a time, and their number need not be a multiple of that. */
static void a_large_picture_counts_each_sample_once(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    for (int samples = 2; samples <= 5; samples++) {
        check(renderer, "width=210&height=170&samples=%d&f=" RINGS "*x/w&depth=16", samples);
        check(renderer, "width=401&samples=%d&f=r/r*" SLOPE, samples);
    }
}

static void frames_that_share_a_pass_each_have_their_own_number_and_divisor(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    enum { SIDE = 33, FRAMES = 600, VALUES = FRAMES * SIDE * SIDE };
    struct request *const request =
        request_of("width=33&frames=600&normalize=peak&format=npy&depth=64&f=frame+col");
    const struct bytes file = render_bytes(renderer, &request->job);
    const double *const values = (const double *)(file.data + file.count) - VALUES;
    for (int i = 0; i < VALUES; i++) {
        const int frame = i / (SIDE * SIDE);
        assert_true(values[i] == (frame + i % SIDE) / (frame + SIDE - 1.0));
    }
    free(file.data);
    request_free(request);
}

static void a_tape_with_many_values_alive_matches_the_reference(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    char formula[3000] = "a0=r/7;";
    for (int i = 1; i < 60; i++)
        snprintf(formula + strlen(formula), 64, "a%d=fract(a%d*1.3);", i, i - 1);
    append(formula, "fract(a59");
    for (int i = 58; i >= 0; i--)
        snprintf(formula + strlen(formula), 32, "-a%d", i);
    check(renderer, "width=120&f=%s)", formula);
}

static void the_centre_is_taken_again_where_it_is_nan(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    check(renderer, "width=801&f=r/r*0.5");
    check(renderer, "width=9&samples=3&f=x/r");
}

static void the_stats_count_every_pixel_once(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    struct request *const request = request_of("width=2501&height=1801&center=0,0&f=y<2?0/0:x");
    struct cancel_token cancel = {0};
    struct error error;
    struct inspection found;
    assert_true(render_inspect(renderer, &request->job, &cancel, &found, &error));
    assert_true(found.min == 0 && found.max == 2500 && found.sum == 1799.0 * 2500 * 2501 / 2);
    assert_int_equal(found.nan, 2 * 2501);
    assert_int_equal(found.clipped, 1799 * 2499);
    request_free(request);
}

static void the_least_compressible_files_stay_within_their_memory_bound(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    static const char *const kinds[] = {
        "frames=3",
        "encoder=small&frames=2",
        "encoder=stb",
        "format=jpeg&quality=100",
        "format=jpeg&quality=100&colors=f0f,0f0,00f,ff0,000,fff",
        "format=tga",
        "format=bmp",
        "format=bmp&colors=turbo",
        "format=fits&depth=64&frames=3",
        "format=tiff",
    };
    static const char *const sizes[] = {"width=1", "width=1&height=9000", "width=33001&height=17"};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(sizes); i++) {
        char query[256];
        snprintf(query, sizeof query, "%s&%s&f=clamp(3*" NOISE "-1,0,1)*(t<1)",
                 sizes[i / COUNT_OF(kinds)], kinds[i % COUNT_OF(kinds)]);
        struct request *const request = request_of(query);
        struct cancel_token cancel = {0};
        struct error error;
        struct file file;
        assert_true(render_image(renderer, &request->job, &cancel, &file, &error));
        assert_in_range(file_memory(&file), file.bytes,
                        render_memory_bound(((struct bench *)*state)->engine, &request->job));
        file_free(&file);
        request_free(request);
    }
}

/* The CPU's threads store their bands as they finish them. */
static void a_png_from_the_gpu_has_one_span_for_each_block(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    if (!is_on_gpu(state))
        skip();
    struct request *const request = request_of("width=1500&frames=2&f=x+y<9*t?0:" NOISE);
    struct cancel_token cancel = {0};
    struct error error;
    struct file file;
    assert_true(render_image(renderer, &request->job, &cancel, &file, &error));
    assert_in_range(file.span_count, 2, DIVIDE_UP(file.bytes, BLOCK_BYTES));
    file_free(&file);
    request_free(request);
}

static void a_stopped_job_fails_and_the_next_one_is_right(void **state)
{
    struct renderer *const renderer = need_renderer(state);
    struct request *const request = request_of("width=500&f=" RINGS);
    struct cancel_token cancel = {0};
    struct error error;
    struct file file;
    cancel_job(&cancel, ERROR_TIMEOUT);
    assert_false(render_image(renderer, &request->job, &cancel, &file, &error));
    assert_int_equal(error.code, ERROR_TIMEOUT);
    request_free(request);
    check(renderer, "width=500&f=" RINGS);
}

static int open_cpu(void **state)
{
    *state = malloc(sizeof(struct bench));
    return bench_open(*state, BACKEND_CPU, 3) ? 0 : -1;
}

static int open_cuda(void **state)
{
    *state = malloc(sizeof(struct bench));
    return bench_open(*state, BACKEND_CUDA, 1) ? 0 : -1;
}

static int close_either(void **state)
{
    bench_close(*state);
    free(*state);
    return 0;
}

/* With an argument, `cpu` or `cuda`, only that back end is tested. A second is a pattern for the
 * names of the tests to run. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_that_are_no_multiple_of_a_block_are_whole),
        cmocka_unit_test(flat_noisy_and_skewed_data_survive_the_coder_at_every_pixel_size),
        cmocka_unit_test(noise_is_stored_and_flat_areas_take_almost_nothing),
        cmocka_unit_test(small_is_never_larger_than_fast),
        cmocka_unit_test(the_longest_rows_join_across_bands),
        cmocka_unit_test(random_jobs_match_the_reference_with_and_without_symmetry),
        cmocka_unit_test(random_points_match_a_search_of_every_one),
        cmocka_unit_test(random_shapes_match_a_search_of_every_edge),
        cmocka_unit_test(multi_channel_fields_match_a_search_of_every_edge),
        cmocka_unit_test(random_masks_match_the_plain_search),
        cmocka_unit_test(crowded_sites_match_a_search_of_every_one),
        cmocka_unit_test(one_search_for_all_passes_gives_the_same_file),
        cmocka_unit_test(sites_that_are_drawn_twice_stay_on_the_gpu_until_they_are_released),
        cmocka_unit_test(channels_and_samples_match_the_reference_at_any_size),
        cmocka_unit_test(a_large_picture_counts_each_sample_once),
        cmocka_unit_test(frames_that_share_a_pass_each_have_their_own_number_and_divisor),
        cmocka_unit_test(a_tape_with_many_values_alive_matches_the_reference),
        cmocka_unit_test(the_centre_is_taken_again_where_it_is_nan),
        cmocka_unit_test(the_stats_count_every_pixel_once),
        cmocka_unit_test(the_least_compressible_files_stay_within_their_memory_bound),
        cmocka_unit_test(a_png_from_the_gpu_has_one_span_for_each_block),
        cmocka_unit_test(a_stopped_job_fails_and_the_next_one_is_right),
    };
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    int failed = 0;
    if (argc < 2 || strcmp(argv[1], "cuda") != 0)
        failed += cmocka_run_group_tests_name("cpu", tests, open_cpu, close_either);
    if (argc < 2 || strcmp(argv[1], "cpu") != 0)
        failed += cmocka_run_group_tests_name("cuda", tests, open_cuda, close_either);
    return failed != 0;
}
