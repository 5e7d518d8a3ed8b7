/* What the fuzzers of masks share. */
#ifndef TESTS_FUZZ_MASK_BITS_H
#define TESTS_FUZZ_MASK_BITS_H

#include "source/raster/mask_cells.h"

bool is_inside(const struct mask *mask, uint32_t x, uint32_t y);

/* Decodes and places a mask, with a check of the mask or the refusal. A large mask is not read. */
bool read_checked_mask(const uint8_t *data, size_t size, const struct mask_options *options,
                       struct arena *arena, struct mask *mask);

#endif
