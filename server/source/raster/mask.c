#include "source/raster/mask.h"

#include "base/simd.h"
#include "radial/mask.h"
#include "source/raster/channel_scan.h"
#include "source/raster/raster.h"

/* With channel=auto, both channels are scanned until one is ruled out. */
struct mask_scan {
    struct channel_scan alpha, grey;
};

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
                       enum raster_channel channel, struct channel_scan *scan, struct error *error)
{
    const double threshold = options->has_threshold
                                 ? rounded_like_levels(raster, options->threshold)
                                 : raster->full_scale / 2;
    *scan = (struct channel_scan){channel, threshold, !options->has_threshold, options->invert,
                                  options->smooth};
    return channel_scan_start(scan, raster, error);
}

static bool is_running(const struct channel_scan *scan)
{
    return scan->levels != NULL;
}

static bool take_row(const struct raster *raster, void *context, struct error *error)
{
    struct mask_scan *const scan = context;
    if (is_running(&scan->alpha)) {
        if (!channel_scan_add_row(&scan->alpha, raster, error))
            return false;
        if (scan->alpha.lowest <= 0 ||
            100 * scan->alpha.faint_pixels > (uint64_t)raster->width * raster->height)
            channel_scan_free(&scan->grey, raster->resources->arena);
    }
    return !is_running(&scan->grey) || channel_scan_add_row(&scan->grey, raster, error);
}

static bool scan_rows(struct raster *raster, const struct mask_options *options,
                      struct mask_scan *scan, struct error *error)
{
    if (options->channel == CHANNEL_ALPHA && !raster->has_alpha) {
        fail_at(error, raster->input, NULL,
                "it has no alpha, so channel=alpha has nothing to read. Use channel=grey.");
        error_offer(error, "channel", "grey");
        return false;
    }
    return (!raster->has_alpha || options->channel == CHANNEL_GREY ||
            start_scan(raster, options, RASTER_ALPHA, &scan->alpha, error)) &&
           (options->channel == CHANNEL_ALPHA ||
            start_scan(raster, options, RASTER_GREY, &scan->grey, error)) &&
           raster_read(raster, take_row, scan, error);
}

/* Refuses the levels unless half of full scale finds their figure. */
static bool check_levels(const struct raster *raster, const struct channel_scan *scan,
                         struct error *error)
{
    const double low = scan->lowest, high = scan->highest;
    const enum level_kind kind = scan->survey != NULL ? survey_result(scan->survey) : LEVELS_SOFT;
    if (kind == LEVELS_OUT_OF_SCALE) {
        fail_at(error, raster->input, NULL,
                "its soft levels run from %g to %g, far past its type's scale of 0 to %g. Send the "
                "threshold "
                "that is meant, such as threshold=0 for logits, or threshold=127.5 for levels up "
                "to 255.",
                low, high, raster->full_scale);
        return error_offer(error, "threshold", "%g", low < 0 || high == INFINITY ? 0 : high / 2);
    }
    if (kind == LEVELS_SOFT && (high > scan->threshold || (low >= 0 && high <= 0)))
        return true;
    const double all_objects =
        kind == LEVELS_SOFT ? 0 : (scan->invert ? high - raster->full_scale / 1000 : low);
    const bool fits_labels = !raster->is_lossy && raster->type != SAMPLE_FLOAT && low >= 0 &&
                             scan->channel == RASTER_GREY &&
                             (raster->samples_per_pixel < 3 || raster->full_scale == UINT8_MAX);
    fail_at(error, raster->input, NULL,
            "its levels run from %g to %g, and %s half of full scale, which is %g. Send a "
            "threshold, such as threshold=%.9g for all but the background.%s",
            low, high,
            kind == LEVELS_LABELS ? "it looks like a label image that would lose objects if cut at"
                                  : "none is above",
            scan->threshold, all_objects,
            fits_labels ? " Or send it as labels, which keeps its objects apart." : "");
    error_offer(error, "threshold", "%.9g", all_objects);
    return fits_labels && error_offer(error, "labels", "%s", "");
}

/* Moves the threshold midway between two levels, if it does not separate them or the edge is
 * smooth. All ones count as 0 and 1. */
static bool choose_threshold(const struct raster *raster, struct channel_scan *scan,
                             struct error *error)
{
    const double high = scan->highest, low = scan->lowest == 1 && high == 1 ? 0 : scan->lowest;
    const bool moves =
        low < high && !scan->over_two_levels && (scan->at_highest != NULL || scan->smooth);
    const double middle = rounded_like_levels(raster, low / 2 + high / 2);
    const double threshold =
        !moves ? scan->threshold : (low <= middle && middle < high ? middle : low);
    if (scan->smooth && !scan->over_two_levels &&
        !channel_scan_trace(scan, raster, threshold, error))
        return false;
    scan->threshold = threshold;
    if (moves && scan->at_highest != NULL) {
        uint32_t *const inside = scan->at_highest;
        scan->at_highest = scan->above_threshold;
        scan->above_threshold = inside;
    }
    return check_levels(raster, scan, error);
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

/* Moves what is to be kept from the scan to `data`. */
static bool finish_mask(const struct raster *raster, const struct mask_options *options,
                        struct channel_scan *scan, struct mask_data *data, struct error *error)
{
    if (scan->is_automatic && !choose_threshold(raster, scan, error))
        return false;
    if (scan->smooth)
        contour_finish(&scan->contour, scan->lowest, scan->highest, raster->resources->arena);
    const struct mask_facts facts = {scan->channel == RASTER_ALPHA ? CHANNEL_ALPHA : CHANNEL_GREY,
                                     scan->is_automatic ? scan->threshold : options->threshold,
                                     finish_bitmap(raster, scan->above_threshold, options->invert)};
    *data = (struct mask_data){raster->width, raster->height, scan->above_threshold, facts,
                               scan->contour};
    scan->contour = (struct contour){0};
    scan->above_threshold = NULL;
    return true;
}

bool mask_decode(const struct input *input, const struct mask_options *options,
                 const struct resources *resources, struct mask_data *data, struct error *error)
{
    struct raster raster;
    struct mask_scan scan = {0};
    const bool is_read =
        raster_open(&raster, input, resources, false, error) &&
        scan_rows(&raster, options, &scan, error) &&
        finish_mask(&raster, options, is_running(&scan.grey) ? &scan.grey : &scan.alpha, data,
                    error);
    channel_scan_free(&scan.alpha, resources->arena);
    channel_scan_free(&scan.grey, resources->arena);
    raster_close(&raster);
    return is_read;
}
