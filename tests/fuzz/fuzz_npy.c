/* Any file gives a mask whose facts fit its bits, or a proper refusal. */
#include "checks.h"
#include "mask_bits.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mask_options options = {
        .invert = size & 2, .has_threshold = size & 4, .threshold = 0.3};
    struct arena arena = {0};
    struct mask mask;
    read_checked_mask(data, size, &options, &arena, &mask);
    arena_clear(&arena);
    return 0;
}
