/* Every file format, listed once. */
#ifndef RADIAL_FORMAT_H
#define RADIAL_FORMAT_H

/* After the enumerator, a row is a struct format_info of server/image/format.h. */
/* clang-format off */
#define FORMATS(F) \
    F(PNG,  "png",  NULL,  "image/png",         &fast_png_writer, .small_writer = &small_png_writer, \
      .stb_writer = &stb_png_writer, .frames = true, .alpha = true, .sixteen_bits = true, \
      .extension = "apng") \
    F(JPEG, "jpeg", "jpg", "image/jpeg",        &jpeg_writer, .stb_writer = &stb_jpeg_writer) \
    F(TGA,  "tga",  NULL,  "image/x-tga",       &tga_writer, .alpha = true) \
    F(BMP,  "bmp",  NULL,  "image/bmp",         &colour_bmp_writer, .grey_writer = &grey_bmp_writer, \
      .alpha = true) \
    F(NPY,  "npy",  NULL,  "application/x-npy", &npy_writer, .floats = true, .frames = true) \
    F(TIFF, "tiff", "tif", "image/tiff",        &tiff_writer, .floats = true) \
    F(FITS, "fits", NULL,  "image/fits",        &fits_writer, .floats = true, .frames = true, \
      .extension = "fit")
/* clang-format on */

#define FORMAT_ENUMERATOR(id, ...) FORMAT_##id,
enum format { FORMATS(FORMAT_ENUMERATOR) FORMAT_COUNT };
#undef FORMAT_ENUMERATOR

#endif
