/* Any JSON body gives a valid job or a proper refusal. */
#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_request(arguments_add_json, data, size);
    return 0;
}
