#include "request/uploads/column_report.h"

#include <stdio.h>

enum { MAX_REPORTED_COLUMNS = 1000, NAME_CAPACITY = 256 };

json_t *columns_as_json(const struct columns *columns)
{
    json_t *const list = columns->numeric_count > 0 ? json_array() : NULL;
    for (uint32_t i = 0; i < columns->width && json_array_size(list) < MAX_REPORTED_COLUMNS; i++) {
        const struct column_figures *const figures = &columns->list.items[i].figures;
        const struct text header = columns->list.items[i].names[columns->name_line];
        char name[NAME_CAPACITY] = "";
        if (figures->numbers == 0)
            continue;
        if (header.length > 0)
            snprintf(name, sizeof name, "%.*s", (int)MIN(header.length, sizeof name), header.bytes);
        make_printable(name);
        const bool is_known = column_has_sure_range(columns, i);
        /* clang-format off */
        json_array_append_new(list, json_pack("{s:I, s:s?, s:o?, s:o?, s:I, s:b}",
            "number", (json_int_t)i + 1,
            "name", name[0] != '\0' ? name : NULL,
            "min", is_known ? json_real(figures->min) : NULL,
            "max", is_known ? json_real(figures->max) : NULL,
            "count", (json_int_t)figures->numbers,
            "rises", !figures->falls));
        /* clang-format on */
    }
    return list;
}
