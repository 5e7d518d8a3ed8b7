/* Any GeoJSON gives closed rings and lines near the canvas, or a proper refusal. */
#include "checks.h"
#include "shape_outline.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || (data[0] != '{' && data[0] != '['))
        return -1;
    check_shape_file(data, size);
    return 0;
}
