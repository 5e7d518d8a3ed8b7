#include "source/raster/labels.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/clock.h"
#include "source/raster/raster.h"

/* A hash set with linear probing, in which 0 marks a free slot. */
struct label_set {
    uint32_t *slots;
    uint32_t bits, count;
    uint64_t multiplier; /* differs from run to run, so that no file can make its labels collide */
};

struct label_list {
    uint32_t count;
    int64_t labels[LABELS_MAX_LISTED]; /* sorted */
};

struct label_scan {
    struct label_list only, ignore;
    struct label_set objects;
    ARRAY(struct label_change) changes;
    uint32_t above[]; /* the labels of the last row */
};

static bool parse_label(struct text text, int64_t *label)
{
    char digits[24] = "", *end = NULL;
    if (text.length == 0 || text.length >= sizeof digits)
        return false;
    memcpy(digits, text.bytes, text.length);
    *label = strtoll(digits, &end, tolower((unsigned char)digits[1]) == 'x' ? 16 : 10);
    return end == digits + text.length && *label >= INT32_MIN && *label <= UINT32_MAX;
}

uint32_t labels_parse_list(struct text text, int64_t labels[LABELS_MAX_LISTED])
{
    uint32_t count = 0;
    for (size_t start = 0, end = 0; text.length > 0 && start <= text.length; start = ++end) {
        while (end < text.length && text.bytes[end] != ',')
            end++;
        if (count == LABELS_MAX_LISTED ||
            !parse_label(text_trimmed((struct text){text.bytes + start, end - start}),
                         &labels[count++]))
            return 0;
    }
    return count;
}

static int compare_labels(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static void read_list(struct text text, struct label_list *list)
{
    list->count = labels_parse_list(text, list->labels);
    qsort(list->labels, list->count, sizeof *list->labels, compare_labels);
}

static bool list_has(const struct label_list *list, int64_t label)
{
    return list->count > 0 &&
           bsearch(&label, list->labels, list->count, sizeof label, compare_labels) != NULL;
}

/* Adding 0 changes nothing. */
static void set_insert(struct label_set *set, uint32_t label)
{
    size_t slot = label * set->multiplier >> (64 - set->bits);
    while (set->slots[slot] != 0 && set->slots[slot] != label)
        slot = (slot + 1) % ((size_t)1 << set->bits);
    set->count += set->slots[slot] != label;
    set->slots[slot] = label;
}

/* Keeps the set at most half full once `more` labels have been added. */
static bool set_reserve(struct label_set *set, uint32_t more, const struct resources *resources,
                        struct error *error)
{
    struct label_set grown = {NULL, set->bits, 0, set->multiplier};
    while ((size_t)1 << grown.bits < 2 * ((size_t)set->count + more))
        grown.bits++;
    if (grown.bits == set->bits)
        return true;
    grown.slots =
        arena_alloc(resources->arena, (size_t)1 << grown.bits, sizeof *grown.slots, error);
    if (grown.slots == NULL)
        return false;
    memset(grown.slots, 0, sizeof *grown.slots << grown.bits);
    for (size_t i = 0; set->slots != NULL && i < (size_t)1 << set->bits; i++)
        if (set->slots[i] != 0)
            set_insert(&grown, set->slots[i]);
    arena_free(resources->arena, set->slots);
    *set = grown;
    return true;
}

/* A pixel's level, its index in the palette, or its colour as 0xRRGGBB. What is fully transparent
 * in a file with no palette is background. */
static void read_values(const struct raster *raster, struct raster_span span, double *values)
{
    double part[RASTER_MAX_SPAN];
    raster_samples(raster, span, 0, values);
    for (uint32_t k = 1; k < 3 && raster->samples_per_pixel >= 3; k++) {
        raster_samples(raster, span, k, part);
        for (size_t i = 0; i < span.count; i++)
            values[i] = 256 * values[i] + part[i];
    }
    if (!raster->has_alpha || raster->palette_size > 0)
        return;
    raster_levels(raster, span, RASTER_ALPHA, part);
    for (size_t i = 0; i < span.count; i++)
        values[i] = part[i] == 0 ? 0 : values[i];
}

static bool refuse_value(const struct raster *raster, uint32_t x, double value, struct error *error)
{
    const bool is_negative = value < 0 && value == rint(value);
    return fail_at(error, raster->input, NULL,
                   "the pixel in column %u of row %u is %.15g, but a label is a whole number from "
                   "0 to 4294967295. %s",
                   x, raster->rows_read - 1, value,
                   is_negative ? "To make it background, list it in ignore."
                               : "Send soft values as mask.");
}

static bool take_row(const struct raster *raster, void *context, struct error *error)
{
    struct label_scan *const scan = context;
    for (struct raster_span span = {0}; raster_next_change(raster, &span);) {
        double values[RASTER_MAX_SPAN];
        read_values(raster, span, values);
        if (!ARRAY_RESERVE(raster->resources->arena, scan->changes, error,
                           (size_t)scan->changes.count + span.count) ||
            !set_reserve(&scan->objects, span.count, raster->resources, error))
            return false;
        for (uint32_t i = 0, x = span.first; i < span.count; i++, x++) {
            if (values[i] == scan->above[x])
                continue;
            const int64_t value = fabs(values[i]) < 0x1p62 ? (int64_t)values[i] : 0;
            const bool is_dropped = list_has(&scan->ignore, value) ||
                                    (scan->only.count > 0 && !list_has(&scan->only, value));
            if ((double)value != values[i] || (!is_dropped && (value < 0 || value > UINT32_MAX)))
                return refuse_value(raster, x, values[i], error);
            const uint32_t label = is_dropped ? 0 : (uint32_t)value;
            if (label == scan->above[x])
                continue;
            scan->above[x] = label;
            scan->changes.items[scan->changes.count++] =
                (struct label_change){(uint16_t)x, (uint16_t)(raster->rows_read - 1), label};
            set_insert(&scan->objects, label);
        }
    }
    return true;
}

static bool scan_labels(struct raster *raster, const struct labels_options *options,
                        struct labels_data *data, struct error *error)
{
    struct arena *const arena = raster->resources->arena;
    if (raster->is_lossy)
        return fail_at(error, raster->input, NULL,
                       "it is compressed as JPEG, which changes the labels along every edge. Send "
                       "the original, as PNG, TIFF or npy.");
    if (raster->samples_per_pixel >= 3 && raster->full_scale != UINT8_MAX)
        return fail_at(
            error, raster->input, NULL,
            "its colours are not of 8 bits, so they have no label 0xRRGGBB. Send one channel.");
    struct label_scan *const scan =
        arena_alloc(arena, sizeof *scan + raster->width * sizeof *scan->above, 1, error);
    if (scan == NULL)
        return false;
    memset(scan, 0, sizeof *scan + raster->width * sizeof *scan->above);
    read_list(options->only, &scan->only);
    read_list(options->ignore, &scan->ignore);
    scan->objects.multiplier = (uint64_t)clock_now() * 0x9e3779b97f4a7c15 | 1;
    const bool is_read = raster_read(raster, take_row, scan, error);
    ARRAY_TRIM(arena, scan->changes);
    *data = (struct labels_data){raster->width, raster->height, scan->objects.count,
                                 scan->changes.count, scan->changes.items};
    arena_free(arena, scan->objects.slots);
    arena_free(arena, scan);
    return is_read;
}

bool labels_decode(const struct input *input, const struct labels_options *options,
                   const struct resources *resources, struct labels_data *data, struct error *error)
{
    struct raster raster;
    const bool is_read = raster_open(&raster, input, resources, false, error) &&
                         scan_labels(&raster, options, data, error);
    raster_close(&raster);
    return is_read;
}
