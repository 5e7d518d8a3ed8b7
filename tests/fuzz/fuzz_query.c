/* Any query gives a valid job or a proper refusal. */
#include "checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_request(arguments_add_query, data, size);
    return 0;
}
