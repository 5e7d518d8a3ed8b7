/* The steps from a file's bytes to a table: text, grid, layout, columns, points, knots. */
#include "table/file.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "table/points.h"

static bool starts_with(const char *text, size_t bytes, const char *mark)
{
    return bytes >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0;
}

static uint32_t line_of(const char *text, const char *place)
{
    uint32_t line = 1;
    for (const char *at = text; at < place; at++)
        line += *at == '\n' || (*at == '\r' && at + 1 < place && at[1] != '\n');
    return line;
}

static bool read_text(const char *text, size_t bytes, const char *columns,
                      enum interpolation interpolation, struct table *table, struct error *error)
{
    const char *const nul = memchr(text, '\0', bytes);
    if (nul)
        return fail_at_line(error, line_of(text, nul),
                            "it holds a NUL byte, so this is a workbook or another binary file, or "
                            "UTF-16 without a byte-order mark. Save it as CSV.");

    struct grid grid;
    struct layout layout = {0};
    struct choice choice;
    struct table_points points = {0};
    const bool read =
        grid_read(text, bytes, &grid, error) && (!grid.cut_short || fail_too_many_rows(error)) &&
        layout_find(&grid, &layout, error) && columns_choose(&layout, columns, &choice, error) &&
        points_gather(&layout, choice, &points, error) &&
        points_read_numbers(&grid, choice, &points, error) &&
        points_to_table(&points, interpolation, table, error);
    free(points.items);
    layout_free(&layout);
    grid_free(&grid);
    return read;
}

static bool read_utf16(const char *text, size_t bytes, const char *columns,
                       enum interpolation interpolation, struct table *table, struct error *error)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? fail_out_of_memory(error)
                               : fail(error, ERROR_INTERNAL,
                                      "This system's iconv lacks UTF-16. Save the table as UTF-8.");
    size_t capacity = bytes / 2 * 3;
    char *const utf8 = malloc(capacity);
    char *in = (char *)text, *out = utf8;
    bool read;
    if (!utf8)
        read = fail_out_of_memory(error);
    else if (iconv(converter, &in, &bytes, &out, &capacity) == (size_t)-1)
        read = fail_at_line(error, line_of(utf8, out),
                            "its UTF-16 is broken or cut short. Save the file again.");
    else
        read = read_text(utf8, (size_t)(out - utf8), columns, interpolation, table, error);
    free(utf8);
    iconv_close(converter);
    return read;
}

bool table_read(const char *text, size_t bytes, const char *columns,
                enum interpolation interpolation, struct table *table, struct error *error)
{
    *table = (struct table){0};
    bool read;
    if (bytes > GRID_MAX_BYTES) {
        read = fail(error, ERROR_TOO_LARGE, "table is over %d bytes.", GRID_MAX_BYTES);
    } else if (starts_with(text, bytes, "\xff\xfe") || starts_with(text, bytes, "\xfe\xff")) {
        read = read_utf16(text, bytes, columns, interpolation, table, error);
    } else {
        const size_t mark = starts_with(text, bytes, "\ufeff") ? strlen("\ufeff") : 0;
        read = read_text(text + mark, bytes - mark, columns, interpolation, table, error);
    }
    if (read)
        return true;
    table_free(table);
    return error->parameter[0] == '\0' ? error_set_parameter(error, "table") : false;
}

size_t table_read_bound(size_t bytes)
{
    /* Any byte can be a cell, of the grid and again of a heading. libcsv copies it once more. */
    const size_t per_byte = 2 * (sizeof(struct cell) + 1) + 1;
    /* qsort() copies the points. */
    const size_t per_point = 2 * sizeof(struct table_point) + sizeof(struct knot);
    const size_t rows = grid_row_bound(bytes);
    return bytes * per_byte + rows * sizeof(struct row) + MIN(rows, TABLE_MAX_ROWS) * per_point;
}

void table_free(struct table *table)
{
    free(table->knots);
    free(table->knots_before);
    *table = (struct table){0};
}
