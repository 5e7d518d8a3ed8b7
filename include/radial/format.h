/* Every file format, listed once. */
#ifndef RADIAL_FORMAT_H
#define RADIAL_FORMAT_H

/* After the enumerator, a row is a struct format_info of server/image/format.h. */
/* clang-format off */
#define FORMATS(F) \
    F(PNG,  "png",  NULL,  "image/png", .frames = true, .alpha = true, .extension = "apng") \
    F(JPEG, "jpeg", "jpg", "image/jpeg") \
    F(TGA,  "tga",  NULL,  "image/x-tga", .alpha = true) \
    F(BMP,  "bmp",  NULL,  "image/bmp", .alpha = true) \
    F(NPY,  "npy",  NULL,  "application/x-npy", .floats = true, .frames = true) \
    F(TIFF, "tiff", "tif", "image/tiff", .floats = true) \
    F(FITS, "fits", NULL,  "image/fits", .floats = true, .frames = true, .extension = "fit")
/* clang-format on */

#define FORMAT_ENUMERATOR(id, ...) FORMAT_##id,
enum format { FORMATS(FORMAT_ENUMERATOR) FORMAT_COUNT };
#undef FORMAT_ENUMERATOR

#endif
