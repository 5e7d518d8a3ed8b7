#include "source/raster/npy_decoder.h"

#include <ctype.h>
#include <string.h>

/* numpy's own reader has the same limit, and it writes about a hundred bytes. */
enum { MAX_HEADER_BYTES = 10000 };

struct npy {
    struct mask_image image;
    struct text type; /* such as <f8 */
    char kind;        /* b, u, i or f */
    uint32_t item_bytes;
    bool big_endian, by_columns;
    uint32_t dimensions;
    uint64_t shape[2];
    struct text data;
};

/* The header is a Python dict: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), } */
struct cursor {
    const char *at, *end;
};

static bool take(struct cursor *cursor, const char *word)
{
    while (cursor->at < cursor->end && isspace((unsigned char)*cursor->at))
        cursor->at++;
    const size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || memcmp(cursor->at, word, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

static bool take_string(struct cursor *cursor, struct text *string)
{
    if (!take(cursor, "'") && !take(cursor, "\""))
        return false;
    const char *const close =
        memchr(cursor->at, cursor->at[-1], (size_t)(cursor->end - cursor->at));
    if (close == NULL)
        return false;
    *string = (struct text){cursor->at, (size_t)(close - cursor->at)};
    cursor->at = close + 1;
    return true;
}

static bool take_shape(struct cursor *cursor, struct npy *npy)
{
    if (!take(cursor, "("))
        return false;
    for (npy->dimensions = 0; !take(cursor, ")"); npy->dimensions++) {
        const char *const start = cursor->at;
        uint64_t size = 0;
        for (; cursor->at < cursor->end && isdigit((unsigned char)*cursor->at); cursor->at++)
            size = MIN(size, UINT64_MAX / 16) * 10 + (uint64_t)(*cursor->at - '0');
        if (cursor->at == start)
            return false;
        if (npy->dimensions < 2)
            npy->shape[npy->dimensions] = size;
        take(cursor, "L"); /* Python 2 */
        take(cursor, ",");
    }
    return true;
}

static bool take_dict(struct cursor *cursor, struct npy *npy)
{
    bool has_type = false, has_order = false, has_shape = false;
    if (!take(cursor, "{"))
        return false;
    while (!take(cursor, "}")) {
        struct text key;
        if (!take_string(cursor, &key) || !take(cursor, ":"))
            return false;
        bool taken = false;
        if (equals_ignoring_case(key.bytes, key.length, "descr")) {
            taken = has_type = take_string(cursor, &npy->type);
        } else if (equals_ignoring_case(key.bytes, key.length, "shape")) {
            taken = has_shape = take_shape(cursor, npy);
        } else if (equals_ignoring_case(key.bytes, key.length, "fortran_order")) {
            npy->by_columns = take(cursor, "True");
            taken = has_order = npy->by_columns || take(cursor, "False");
        }
        if (!taken)
            return false;
        take(cursor, ",");
    }
    return has_type && has_order && has_shape;
}

static bool read_type(struct npy *npy)
{
    static const char types[][3] = {"b1", "u1", "u2", "u4", "u8", "i1",
                                    "i2", "i4", "i8", "f2", "f4", "f8"};
    const char *const type = npy->type.bytes;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (npy->type.length != 3 || memcmp(type + 1, types[i], 2) != 0)
            continue;
        npy->kind = type[1];
        npy->item_bytes = (uint32_t)(type[2] - '0');
        npy->big_endian = type[0] == '>';
        return type[0] == '<' || type[0] == '>' || (type[0] == '|' && npy->item_bytes == 1);
    }
    return false;
}

static inline uint64_t unsigned_at(const uint8_t *bytes, uint32_t count, bool big_endian)
{
    uint64_t value = 0;
    for (uint32_t i = 0; i < count; i++)
        value = value << 8 | bytes[big_endian ? i : count - 1 - i];
    return value;
}

static bool read_header(struct text file, struct npy *npy, struct error *error)
{
    const uint8_t *const bytes = (const uint8_t *)file.bytes;
    const uint8_t version = file.length >= 12 ? bytes[6] : 0;
    const uint32_t start = version == 1 ? 10 : 12;
    const uint64_t length =
        version >= 1 && version <= 3 ? unsigned_at(bytes + 8, start - 8, false) : 0;
    if (length == 0 || length > MAX_HEADER_BYTES || start + length > file.length)
        return fail(error, ERROR_BAD_MASK, "The npy file's header is damaged or cut short.");
    npy->data = (struct text){file.bytes + start + length, file.length - start - length};

    struct cursor cursor = {file.bytes + start, npy->data.bytes};
    if (!take_dict(&cursor, npy))
        return fail(error, ERROR_BAD_MASK,
                    "The npy file's header is not that of a plain array of numbers. Save one with "
                    "numpy.save().");
    if (npy->dimensions != 2)
        return fail(error, ERROR_BAD_MASK,
                    "A mask needs two dimensions, but the npy array has %u. Save one plane of it.",
                    npy->dimensions);
    return read_type(npy) ||
           fail(error, ERROR_BAD_MASK,
                "The npy array's type is '%.*s', but a mask holds booleans, integers or floats of "
                "up to 64 bits. Convert it with astype().",
                QUOTED(npy->type.bytes, npy->type.length));
}

bool mask_npy_size(struct text file, uint64_t size[2], struct error *error)
{
    struct npy npy = {0};
    if (!read_header(file, &npy, error))
        return false;
    size[0] = npy.shape[1];
    size[1] = npy.shape[0];
    return true;
}

static double half_float(uint64_t bits)
{
    const uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                        : exponent == 0 ? fraction * 0x1p-24
                                        : (1024 + fraction) * 0x1p-25 * (1U << exponent);
    return bits >> 15 != 0 ? -size : size;
}

static inline double level_of(const struct npy *npy, uint64_t bits)
{
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } full = {bits};
    const uint64_t sign = UINT64_C(1) << (8 * npy->item_bytes - 1);
    switch (npy->kind) {
    case 'b':
        return bits != 0;
    case 'u':
        return (double)bits;
    case 'i':
        return (double)(int64_t)((bits ^ sign) - sign);
    default:
        return npy->item_bytes == 2   ? half_float(bits)
               : npy->item_bytes == 4 ? single.value
                                      : full.value;
    }
}

static void read_levels(const struct mask_scan *scan, const uint8_t *row, uint32_t first,
                        uint32_t count, double *levels)
{
    const struct npy *const npy = (const struct npy *)scan->image;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *const item = row + (size_t)(first + i) * npy->item_bytes;
        levels[i] = level_of(npy, unsigned_at(item, npy->item_bytes, npy->big_endian));
    }
}

/* An array that is stored by columns is turned this many rows at a time. */
enum { STRIP_ROWS = 64 };

/* With room for the row above the strip. The rows are an odd number of cache lines apart, so that a
 * column does not fall into one set of the cache. */
static size_t strip_stride(const struct npy *npy)
{
    return ROUND_UP((size_t)npy->image.width * npy->item_bytes, 64) | 64;
}

static void turn_rows(const struct npy *npy, uint32_t top, uint32_t end, uint8_t *rows)
{
    const size_t stride = strip_stride(npy), size = npy->item_bytes, count = end - top;
    const size_t column_bytes = npy->image.height * size;
    for (size_t byte = 0; byte < npy->image.width * size; byte++) {
        const char *const from =
            npy->data.bytes + byte / size * column_bytes + top * size + byte % size;
        for (size_t y = 0; y < count; y++)
            rows[y * stride + byte] = (uint8_t)from[y * size];
    }
}

static bool scan_rows(struct mask_scan *scan, const struct resources *resources,
                      struct error *error)
{
    const struct npy *const npy = (const struct npy *)scan->image;
    const uint32_t height = npy->image.height;
    const size_t stride =
        npy->by_columns ? strip_stride(npy) : (size_t)npy->image.width * npy->item_bytes;
    for (uint32_t top = 0; top < height; top += STRIP_ROWS) {
        if (!cancel_check(resources->cancel, error))
            return false;
        const uint32_t first = top > 0 ? top - 1 : 0, end = MIN(top + STRIP_ROWS, height);
        if (npy->by_columns)
            turn_rows(npy, first, end, npy->image.scratch);
        const uint8_t *const rows = npy->by_columns
                                        ? npy->image.scratch
                                        : (const uint8_t *)npy->data.bytes + first * stride;
        for (uint32_t y = top; y < end; y++) {
            const uint8_t *const row = rows + (y - first) * stride;
            mask_scan_row(scan, (struct mask_stride){0, 1}, y, 1, row, y > 0 ? row - stride : NULL);
        }
    }
    return true;
}

const struct mask_image *mask_npy_open(struct text file, const struct resources *resources,
                                       struct error *error)
{
    struct npy *const npy = arena_alloc(resources->arena, 1, sizeof *npy, error);
    if (npy == NULL)
        return NULL;
    *npy = (struct npy){0};
    if (!read_header(file, npy, error))
        return NULL;
    const uint32_t size = npy->item_bytes;
    const size_t needed = npy->shape[0] * npy->shape[1] * size;
    if (npy->data.length < needed) {
        fail(error, ERROR_BAD_MASK,
             "The npy file is cut short: it has %zu of its array's %zu bytes.", npy->data.length,
             needed);
        return NULL;
    }

    npy->image = (struct mask_image){
        .width = (uint32_t)npy->shape[1],
        .height = (uint32_t)npy->shape[0],
        .pixel_bits = 8 * size,
        .full_scale = npy->kind != 'u' || size > 2 ? 1 : (1 << 8 * size) - 1,
        .float_digits = npy->kind != 'f' ? 0 : (size == 2 ? 11 : (size == 4 ? 24 : 53)),
        .levels = read_levels,
        .scan = scan_rows};
    if (!npy->by_columns)
        return &npy->image;
    npy->image.scratch = arena_alloc(resources->arena, MIN(npy->image.height, STRIP_ROWS + 1),
                                     strip_stride(npy), error);
    return npy->image.scratch != NULL ? &npy->image : NULL;
}
