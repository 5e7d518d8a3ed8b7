/* Any value of `colors` gives valid stops or a proper refusal. */
#include "checks.h"
#include "request/options/colours.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct stop stops[JOB_MAX_STOPS];
    struct shading shading = {0};
    struct error error = {ERROR_NONE};
    if (colours_read((const char *)data, size, stops, &shading, &error))
        check_stops(stops, &shading);
    else
        check_error(&error);
    return 0;
}
