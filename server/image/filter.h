/* PNG's row filters, on the host. */
#ifndef SERVER_IMAGE_FILTER_H
#define SERVER_IMAGE_FILTER_H

#include "radial/png.h"

/* Filters the bytes `first` to `end` of `row` into `out[0]` onwards. `above` is the row before it,
 * which None and Sub do not read. */
void filter_span(enum filter filter, const uint8_t *row, const uint8_t *above, size_t first,
                 size_t end, uint32_t pixel_bytes, uint8_t *out);

/* Writes the filter byte and then the filtered row. With no row `above`, the filters that would
 * read it give way to Sub. */
void filter_row(enum filter filter, const uint8_t *row, const uint8_t *above, size_t row_bytes,
                uint32_t pixel_bytes, uint8_t *out);

#endif
