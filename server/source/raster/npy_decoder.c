/* numpy's npy format. Its header is a Python dict, such as
 * {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), } */
#include <stdio.h>
#include <stdlib.h>

#include "source/raster/decoder.h"
#include "source/raster/strided.h"

/* numpy's own reader has the same limit, and it writes about a hundred bytes. */
enum { MAX_HEADER_BYTES = 10000, MAX_DIMENSIONS = 64 };

struct npy {
    char type[16]; /* such as <f8 */
    bool by_columns;
    uint32_t dimensions;
    uint64_t shape[MAX_DIMENSIONS];
    struct text data;
};

/* What follows the key and its colon, or an empty string. */
static const char *value_of_key(const char *dict, const char *key)
{
    const char *const found = strstr(dict, key), *const colon = found ? strchr(found, ':') : NULL;
    return colon != NULL ? colon + 1 + strspn(colon + 1, " ") : "";
}

static bool read_dict(const char *dict, struct npy *npy)
{
    const char *const order = value_of_key(dict, "fortran_order"),
                      *at = value_of_key(dict, "shape");
    npy->by_columns = order[0] == 'T';
    if (*at++ != '(' || strncmp(order, npy->by_columns ? "True" : "False", 4) != 0)
        return false;
    for (char *end; *at >= '0' && *at <= '9' && npy->dimensions < MAX_DIMENSIONS;
         at = end + strspn(end, ", "))
        npy->shape[npy->dimensions++] = strtoull(at, &end, 10);
    return *at == ')' && sscanf(value_of_key(dict, "descr"), "%*1['\"]%15[^'\"]", npy->type) == 1;
}

/* Drops axes of length 1, from the first on, while more than two are left. */
static void squeeze(struct npy *npy)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < npy->dimensions; i++)
        if (npy->shape[i] != 1 || kept + npy->dimensions - i <= 2)
            npy->shape[kept++] = npy->shape[i];
    npy->dimensions = kept;
}

static bool read_array_header(const struct input *input, struct npy *npy, struct error *error)
{
    const struct text file = input->text;
    const int version = file.length >= 12 ? (uint8_t)file.bytes[6] : 0;
    const size_t start = version == 1 ? 10 : 12;
    uint32_t length = 0;
    memcpy(&length, file.bytes + (version > 0 ? 8 : 0),
           version >= 1 && version <= 3 ? start - 8 : 0);
    length = le32toh(length);
    if (length == 0 || length > MAX_HEADER_BYTES || start + length > file.length)
        return fail_at(error, input, NULL, "the npy file's header is damaged or cut short.");
    npy->data = (struct text){file.bytes + start + length, file.length - start - length};

    char dict[MAX_HEADER_BYTES + 1] = "";
    if (!read_dict(memcpy(dict, file.bytes + start, length), npy))
        return fail_at(error, input, NULL,
                       "the npy file's header is not that of a plain array of numbers. Save one "
                       "with numpy.save().");
    if (npy->type[1] == 'O')
        return fail_at(
            error, input, NULL,
            "the npy file holds pickled Python objects, which are never loaded. Save the array of "
            "numbers itself, such as the \"masks\" of a dict, with numpy.save().");
    squeeze(npy);
    if (npy->dimensions != 2 &&
        (npy->dimensions != 3 || (npy->shape[2] != 3 && npy->shape[2] != 4)))
        return fail_at(error, input, NULL,
                       "it needs two dimensions, or a third with 3 or 4 channels, but the npy "
                       "array has %u. Save one plane of it.",
                       npy->dimensions);
    const char *const type = npy->type;
    return (strlen(type) == 3 && strchr(type[2] == '1' ? "<>|" : "<>", type[0]) != NULL &&
            type[1] != ' ' && type[2] != ' ' &&
            strstr("b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8", type + 1) != NULL) ||
           fail_at(error, input, NULL,
                   "the npy array's type is '%s', but only booleans, integers and floats of up to "
                   "64 bits are read. Convert it with astype().",
                   type);
}

static bool read_header(const struct input *input, struct raster_header *header,
                        struct error *error)
{
    struct npy npy = {0};
    const bool is_read = read_array_header(input, &npy, error);
    *header = (struct raster_header){npy.shape[1], npy.shape[0]};
    return is_read;
}

static bool open_npy(struct raster *raster, struct error *error)
{
    static const char kinds[] = "uifb"; /* in the order of enum sample_type */
    struct npy npy = {0};
    if (!read_array_header(raster->input, &npy, error))
        return false;
    const ptrdiff_t size = npy.type[2] - '0',
                    samples = npy.dimensions == 3 ? (ptrdiff_t)npy.shape[2] : 1;
    const size_t needed = (size_t)(size * samples) * raster->width * raster->height;
    if (npy.data.length < needed)
        return fail_at(error, raster->input, NULL,
                       "the npy file is cut short: it has %zu of its array's %zu bytes.",
                       npy.data.length, needed);
    raster->samples_per_pixel = (uint32_t)samples;
    raster->has_alpha = samples == 4;
    raster->sample_bytes = (uint32_t)size;
    raster->type = (enum sample_type)(strchr(kinds, npy.type[1]) - kinds);
    raster->big_endian = npy.type[0] == '>';
    raster->full_scale =
        raster->type == SAMPLE_UNSIGNED && size <= 2 ? (size == 1 ? UINT8_MAX : UINT16_MAX) : 1;
    const uint8_t *const data = (const uint8_t *)npy.data.bytes;
    return strided_open(raster,
                        npy.by_columns ? (struct strides){data, size * raster->height, size,
                                                          size * raster->height * raster->width}
                                       : (struct strides){data, size * samples,
                                                          size * samples * raster->width, size},
                        error);
}

const struct raster_decoder npy_decoder = {read_header, open_npy, strided_read_strip};
