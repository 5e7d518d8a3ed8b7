/* The automatic channel and threshold depend on all the pixels, and the file is read only once. So
 * each outcome that is still possible gets a bitmap, and the right one is chosen at the end. */
#include "source/raster/mask.h"

#include "base/simd.h"
#include "radial/mask.h"
#include "source/raster/raster.h"

/* What is known of one channel so far. */
struct channel_scan {
    enum raster_channel channel;
    double threshold;
    double lowest, highest; /* of the levels other than NaN */
    bool over_two_levels;
    uint32_t *above_threshold; /* NULL if the channel is ruled out */
    uint32_t *at_highest;      /* NULL once it is known that the threshold will stay */
};

static size_t bitmap_words(const struct raster *raster)
{
    return (size_t)raster->width * DIVIDE_UP(raster->height + 2, MASK_CELL_ROWS);
}

static bool new_bitmap(const struct raster *raster, uint32_t **bitmap, struct error *error)
{
    *bitmap = arena_alloc(raster->resources->arena, bitmap_words(raster), sizeof **bitmap, error);
    return *bitmap != NULL && memset(*bitmap, 0, raster->width * sizeof **bitmap);
}

static void drop_bitmap(const struct raster *raster, uint32_t **bitmap)
{
    arena_free(raster->resources->arena, *bitmap);
    *bitmap = NULL;
}

/* Without branches, which the pixels of an edge would defeat. NaN is never new. */
static inline bool is_new_level(const struct channel_scan *scan, double level)
{
    const bool between = (level > scan->lowest) & (level < scan->highest);
    return (level < scan->lowest) | (level > scan->highest) | (between & !scan->over_two_levels);
}

/* `words` is how much of the bitmaps has been written. */
static void note_level(const struct raster *raster, struct channel_scan *scan, double level,
                       size_t words)
{
    scan->over_two_levels |= is_new_level(scan, level) && scan->lowest < scan->highest;
    if (level > scan->highest && scan->at_highest != NULL)
        memset(scan->at_highest, 0, words * sizeof *scan->at_highest);
    scan->lowest = MIN(level, scan->lowest);
    scan->highest = MAX(level, scan->highest);
    if (scan->over_two_levels ||
        (scan->lowest <= scan->threshold && scan->threshold < scan->highest))
        drop_bitmap(raster, &scan->at_highest);
}

/* A pixel's bit is also written for the later rows of its word, and stands until a pixel in its
 * column differs. So only the spans that change are visited. */
VECTORISED static void scan_row(const struct raster *raster, struct channel_scan *scan)
{
    const size_t width = raster->width, start = raster->rows_read / MASK_CELL_ROWS * width;
    const uint32_t bits = UINT32_MAX << raster->rows_read % MASK_CELL_ROWS;
    uint32_t *const bitmaps[] = {scan->above_threshold, scan->at_highest};
    for (int k = 0; k < 2 && bits == UINT32_MAX && bitmaps[k] != NULL; k++)
        FOR_EACH (x, width)
            bitmaps[k][start + x] = -(bitmaps[k][start - width + x] >> (MASK_CELL_ROWS - 1));

    for (struct raster_span span = {0}; raster_next_change(raster, &span);) {
        double levels[RASTER_MAX_SPAN];
        raster_levels(raster, span, scan->channel, levels);
        const struct channel_scan before = *scan;
        const size_t count = span.count, first = start + span.first;
        uint32_t new_levels = 0, *words = scan->above_threshold + first;
        FOR_EACH (i, count)
            words[i] = (words[i] & ~bits) | (levels[i] > before.threshold ? bits : 0);
        for (size_t i = 0; i < count; i++)
            new_levels += is_new_level(&before, levels[i]);
        for (size_t i = 0; new_levels > 0 && i < count; i++)
            note_level(raster, scan, levels[i], start + width);
        words = scan->at_highest != NULL ? scan->at_highest + first : NULL;
        FOR_EACH (i, words != NULL ? count : 0)
            words[i] = (words[i] & ~bits) | (levels[i] == scan->highest ? bits : 0);
    }
}

/* So that a float32 of 0.3 is not above a threshold of 0.3, as in numpy. */
static double rounded_like_levels(const struct raster *raster, double threshold)
{
    if (raster->type != SAMPLE_FLOAT || raster->sample_bytes == sizeof(double))
        return threshold;
    const int digits = raster->sample_bytes == sizeof(float) ? 24 : 11;
    int exponent = 0;
    const double fraction = frexp(threshold, &exponent);
    return ldexp(rint(ldexp(fraction, digits)), exponent - digits);
}

static bool start_scan(const struct raster *raster, const struct mask_options *options,
                       struct channel_scan *scan, struct error *error)
{
    scan->threshold = options->has_threshold ? rounded_like_levels(raster, options->threshold)
                                             : raster->full_scale / 2;
    scan->lowest = INFINITY;
    scan->highest = -INFINITY;
    return new_bitmap(raster, &scan->above_threshold, error) &&
           (options->has_threshold || new_bitmap(raster, &scan->at_highest, error));
}

static void drop_scan(const struct raster *raster, struct channel_scan *scan)
{
    drop_bitmap(raster, &scan->above_threshold);
    drop_bitmap(raster, &scan->at_highest);
}

struct mask_scan {
    struct channel_scan alpha, grey;
};

static bool take_row(const struct raster *raster, void *context, struct error *error)
{
    (void)error;
    struct mask_scan *const scan = context;
    if (scan->alpha.above_threshold != NULL)
        scan_row(raster, &scan->alpha);
    if (scan->alpha.above_threshold != NULL && scan->alpha.lowest <= 0)
        drop_scan(raster, &scan->grey);
    if (scan->grey.above_threshold != NULL)
        scan_row(raster, &scan->grey);
    return true;
}

/* Reads all the rows, and leaves in `chosen` the channel that tells the inside. */
static bool scan_rows(struct raster *raster, const struct mask_options *options,
                      struct channel_scan *chosen, struct error *error)
{
    if (options->channel == CHANNEL_ALPHA && !raster->has_alpha)
        return fail_at(error, raster->input, NULL,
                       "it has no alpha, so channel=alpha has nothing to read. Use channel=grey.");
    struct mask_scan scan = {{RASTER_ALPHA}, {RASTER_GREY}};
    if ((raster->has_alpha && options->channel != CHANNEL_GREY &&
         !start_scan(raster, options, &scan.alpha, error)) ||
        (options->channel != CHANNEL_ALPHA && !start_scan(raster, options, &scan.grey, error)) ||
        !raster_read(raster, take_row, &scan, error))
        return false;
    if (scan.grey.above_threshold != NULL)
        drop_scan(raster, &scan.alpha);
    *chosen = scan.grey.above_threshold != NULL ? scan.grey : scan.alpha;
    return true;
}

/* Keeps half of full scale, unless that does not separate two levels or leaves nothing inside. */
static bool choose_threshold(const struct raster *raster, struct channel_scan *scan,
                             struct error *error)
{
    const double low = scan->lowest, high = scan->highest;
    if (low < high && scan->at_highest != NULL) {
        const double middle = rounded_like_levels(raster, low / 2 + high / 2);
        scan->threshold = low <= middle && middle < high ? middle : low;
        memcpy(scan->above_threshold, scan->at_highest, bitmap_words(raster) * sizeof(uint32_t));
    }
    drop_bitmap(raster, &scan->at_highest);
    return high > scan->threshold || (low >= 0 && high <= 0) ||
           fail_at(error, raster->input, NULL,
                   "no pixel is above half of full scale, which is %g: its levels are from %g to "
                   "%g. Send a threshold, such as threshold=0 for everything above 0.",
                   scan->threshold, low, high);
}

/* Inverts the pixels if asked, and clears the frame's bits. Returns how many pixels are inside. */
VECTORISED static uint64_t finish_bitmap(const struct raster *raster, uint32_t *words, bool invert)
{
    uint64_t inside = 0;
    for (uint32_t top = 0; top < raster->height + 2;
         top += MASK_CELL_ROWS, words += raster->width) {
        const uint32_t rows = MIN(raster->height + 1 - top, MASK_CELL_ROWS);
        const uint32_t pixels = (uint32_t)((UINT64_C(1) << rows) - 1) & (top == 0 ? ~1U : ~0U);
        for (size_t x = 0, width = raster->width; x < width; x++) {
            words[x] = (invert ? ~words[x] : words[x]) & pixels;
            inside += (uint64_t)__builtin_popcount(words[x]);
        }
    }
    return inside;
}

bool mask_decode(const struct input *input, const struct mask_options *options,
                 const struct resources *resources, struct mask_data *data, struct error *error)
{
    struct raster raster;
    struct channel_scan scan = {0};
    const bool is_read = raster_open(&raster, input, resources, error) &&
                         scan_rows(&raster, options, &scan, error) &&
                         (options->has_threshold || choose_threshold(&raster, &scan, error));
    if (is_read)
        *data = (struct mask_data){raster.width,
                                   raster.height,
                                   scan.above_threshold,
                                   {scan.channel == RASTER_ALPHA ? CHANNEL_ALPHA : CHANNEL_GREY,
                                    options->has_threshold ? options->threshold : scan.threshold,
                                    finish_bitmap(&raster, scan.above_threshold, options->invert)}};
    raster_close(&raster);
    return is_read;
}
