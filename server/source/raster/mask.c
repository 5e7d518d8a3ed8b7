#include "source/raster/mask.h"

#include <inttypes.h>
#include <string.h>

#include "source/raster/mask_cells.h"
#include "source/raster/npy_decoder.h"
#include "source/raster/png_decoder.h"

static bool has_bytes_at(struct text file, size_t offset, const char *bytes)
{
    const size_t length = strlen(bytes);
    return file.length >= offset + length && memcmp(file.bytes + offset, bytes, length) == 0;
}

static bool is_png(struct text file)
{
    return has_bytes_at(file, 0, "\x89PNG\r\n\x1a\n");
}

static bool refuse_format(struct text file, struct error *error)
{
    static const struct {
        size_t offset;
        const char *signature, *name;
    } formats[] = {
        {0, "\xff\xd8\xff", "a JPEG file"},
        {0, "GIF8", "a GIF file"},
        {0, "BM", "a BMP file"},
        {0, "II", "a TIFF file"},
        {0, "MM", "a TIFF file"},
        {8, "WEBP", "a WebP file"},
        {4, "ftyp", "an AVIF or HEIF file"},
        {0, "8BPS", "a Photoshop file"},
        {0, "v/1\x01", "an OpenEXR file"},
        {0, "P1", "a PBM file"},
        {0, "P4", "a PBM file"},
        {0, "P2", "a PGM file"},
        {0, "P5", "a PGM file"},
        {0, "P3", "a PPM file"},
        {0, "P6", "a PPM file"},
        {0, "SIMPLE  =", "a FITS file"},
        {128, "DICM", "a DICOM file"},
        {344, "n+1", "a NIfTI file"},
        {0, "\x89HDF", "an HDF5 file"},
        {0, "MATLAB", "a MATLAB file"},
        {0, "%PDF", "a PDF file"},
        {0, "PK\x03\x04", "an npz or ZIP archive"},
        {0, "\x1f\x8b", "compressed with gzip"},
        {0, "<svg", "an SVG file, which belongs in shape"},
        {0, "<?xml", "XML, such as an SVG file, which belongs in shape"},
        {0, "iVBORw0KGgo", "base64, which only a JSON body takes"},
        {0, "k05VTVBZ", "base64, which only a JSON body takes"},
        {0, "@", "a file's name, and not its contents"},
        {1, "PNG", "a PNG file that was damaged by being sent as text"},
        {3, "PNG", "a PNG file that was damaged by being sent as text"},
    };
    const char *name = file.length == 0 ? "empty" : "in an unknown format";
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_bytes_at(file, formats[i].offset, formats[i].signature))
            name = formats[i].name;
    return fail(error, ERROR_BAD_MASK, "The mask is %s. Send the bytes of a PNG or npy file.",
                name);
}

static bool read_size(struct text file, uint64_t size[2], struct error *error)
{
    if (!is_png(file) && !has_bytes_at(file, 0, "\x93NUMPY"))
        return refuse_format(file, error);
    if (!(is_png(file) ? mask_png_size : mask_npy_size)(file, size, error))
        return false;
    if (size[0] == 0 || size[1] == 0)
        return fail(error, ERROR_BAD_MASK, "The mask has no pixels: it is %" PRIu64 "x%" PRIu64 ".",
                    size[0], size[1]);
    return MAX(size[0], size[1]) <= MASK_MAX_SIDE ||
           fail(error, ERROR_TOO_LARGE,
                "The mask is %" PRIu64 "x%" PRIu64 ", but a side may be at most %d pixels.",
                size[0], size[1], MASK_MAX_SIDE);
}

bool mask_size(struct text file, uint32_t *width, uint32_t *height, struct error *error)
{
    uint64_t size[2] = {0, 0};
    if (!read_size(file, size, error))
        return error_set_parameter(error, "mask");
    *width = (uint32_t)size[0];
    *height = (uint32_t)size[1];
    return true;
}

static bool scan_image(struct mask_scan *scan, const struct resources *resources,
                       struct error *error)
{
    memset(scan->cells, 0, mask_cell_count(scan->mask) * sizeof *scan->cells);
    scan->lowest = INFINITY;
    scan->highest = -INFINITY;
    scan->over_two_levels = false;
    return scan->image->scan(scan, resources, error);
}

/* So that a float32 of 0.3 is not above a threshold of 0.3, as in numpy. */
static double rounded_like_levels(const struct mask_image *image, double threshold)
{
    if (image->float_digits == 0)
        return threshold;
    int exponent = 0;
    const double fraction = frexp(threshold, &exponent);
    return ldexp(rint(ldexp(fraction, image->float_digits)), exponent - image->float_digits);
}

/* Follows a scan at half of full scale. */
static bool choose_threshold(struct mask_scan *scan, const struct resources *resources,
                             struct error *error)
{
    const double low = scan->lowest, high = scan->highest;
    if (low < high && !scan->over_two_levels) {
        if (low <= scan->threshold && scan->threshold < high)
            return true;
        const double middle = rounded_like_levels(scan->image, low / 2 + high / 2);
        scan->threshold = low <= middle && middle < high ? middle : low;
        return scan_image(scan, resources, error);
    }
    if (high > scan->threshold || (low >= 0 && high <= 0))
        return true;
    return fail(error, ERROR_BAD_MASK,
                "No pixel is above half of full scale, which is %g: the mask's levels are from %g "
                "to %g. Send a threshold, such as threshold=0 for everything above 0.",
                scan->threshold, low, high);
}

/* The automatic choices depend on all the pixels. The likeliest are tried first, and the image is
 * scanned again if they were wrong, so that its levels need not be kept. */
static bool find_inside(struct mask_scan *scan, const struct mask_options *options,
                        const struct resources *resources, struct error *error)
{
    const struct mask_image *const image = scan->image;
    if (options->channel == CHANNEL_ALPHA && !image->has_alpha)
        return fail(error, ERROR_BAD_MASK,
                    "The mask has no alpha, so channel=alpha has nothing to read. Use "
                    "channel=grey.");
    scan->alpha = image->has_alpha && options->channel != CHANNEL_GREY;
    scan->threshold = options->has_threshold ? rounded_like_levels(image, options->threshold)
                                             : image->full_scale / 2;
    if (!scan_image(scan, resources, error))
        return false;
    if (scan->alpha && options->channel == CHANNEL_AUTO && scan->lowest > 0) {
        scan->alpha = false;
        if (!scan_image(scan, resources, error))
            return false;
    }
    return options->has_threshold || choose_threshold(scan, resources, error);
}

bool mask_read(struct text file, const struct mask_options *options,
               const struct placement *placement, const struct resources *resources,
               struct mask *mask, struct mask_facts *facts, struct error *error)
{
    *mask = (struct mask){.drawn_width = placement->width - 2 * placement->margin,
                          .drawn_height = placement->height - 2 * placement->margin,
                          .margin = placement->margin,
                          .to_centres = options->to_centres};
    if (!mask_size(file, &mask->width, &mask->height, error))
        return false;

    struct mask_scan scan = {
        .mask = mask,
        .image = (is_png(file) ? mask_png_open : mask_npy_open)(file, resources, error)};
    if (scan.image != NULL)
        scan.cells =
            arena_alloc(resources->arena, mask_cell_count(mask), sizeof *scan.cells, error);
    if (scan.cells == NULL || !find_inside(&scan, options, resources, error))
        return error->code == ERROR_BAD_MASK ? error_set_parameter(error, "mask") : false;
    arena_free(resources->arena, scan.image->scratch);

    mask->cells = scan.cells;
    facts->channel = scan.alpha ? CHANNEL_ALPHA : CHANNEL_GREY;
    facts->threshold = options->has_threshold ? options->threshold : scan.threshold;
    facts->inside =
        mask_cells_complete(mask, scan.cells, options->closed || mask->margin > 0, options->invert);
    return true;
}
