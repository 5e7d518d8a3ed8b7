/* Any file gives a table that passes through its own points, or a proper refusal. A first line of
 * "columns=..." stands for that parameter. */
#include "checks.h"
#include "table/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text text = {(const char *)data, size};
    const struct table_options options = {
        .columns = take_option(&text, "columns="),
        .interpolation = size % 2 ? INTERPOLATION_PCHIP : INTERPOLATION_LINEAR,
    };
    struct arena arena = {0};
    const struct resources resources = {&arena, &(struct cancel_token){0}};
    struct table table = {0};
    struct error error = {ERROR_NONE};
    struct columns columns;
    if (table_decode((struct input){"table", ERROR_BAD_TABLE, text}, &options, &resources, &table,
                     &columns, &error)) {
        check_table(&table);
        REQUIRE(table.column_count == table_column_count(options.columns));
    } else {
        check_error(&error);
        REQUIRE(error.parameter[0] != '\0' && error.line <= size + 1);
    }
    arena_clear(&arena);
    return 0;
}
