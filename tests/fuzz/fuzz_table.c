/* Any file gives a table that passes through its own points, or a proper refusal. A first line of
 * "columns=..." stands for that parameter. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "table/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char prefix[] = "columns=";
    const size_t skipped = sizeof prefix - 1;
    const char *text = (const char *)data, *const end = text + size;
    const char *const line_end = memchr(text, '\n', size);
    char *columns = NULL;
    if (line_end != NULL && size > skipped && memcmp(text, prefix, skipped) == 0) {
        columns = strndup(text + skipped, (size_t)(line_end - text) - skipped);
        text = line_end + 1;
    }

    struct table table = {0};
    struct error error = {ERROR_NONE};
    const enum interpolation interpolation = size % 2 ? INTERPOLATION_PCHIP : INTERPOLATION_LINEAR;
    if (table_read(text, (size_t)(end - text), columns, interpolation, &table, &error)) {
        check_table(&table);
        table_free(&table);
    } else {
        check_error(&error);
        REQUIRE(error.parameter[0] != '\0' && error.line <= size + 1);
    }
    free(columns);
    return 0;
}
