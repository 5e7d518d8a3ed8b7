/* Finds the names of a table's columns. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "table/layout.h"

enum { MAX_ROWS_ABOVE = 16 };

/* Ways to cut a line of names that need not use the data's separator. */
enum cut { CUT_AT_COMMAS, CUT_AT_SEMICOLONS, CUT_AT_WIDE_GAPS, CUT_AT_WORDS, CUT_COUNT };

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Copies the line with one tab for each gap that parts two names, and returns its new length. A
 * unit in brackets stays with its name. */
static size_t mark_gaps(const struct row *row, enum cut cut, char *marked)
{
    const char *const end = row->source + row->source_bytes;
    size_t length = 0;
    for (const char *at = row->source; at < end;) {
        const char *const gap = at;
        while (at < end && is_blank(*at))
            at++;
        if (at == end)
            break;
        if (at > gap && length > 0) {
            const bool wide = at - gap > 1 || *gap == '\t';
            marked[length++] = wide || (cut == CUT_AT_WORDS && !strchr("([", *at)) ? '\t' : ' ';
        }
        marked[length++] = *at++;
    }
    return length;
}

static bool cut_names(const struct row *row, enum cut cut, struct grid *names, struct error *error)
{
    if (cut == CUT_AT_COMMAS || cut == CUT_AT_SEMICOLONS)
        return grid_split(row->source, row->source_bytes, cut == CUT_AT_COMMAS ? ',' : ';', names,
                          error);
    char *const marked = malloc((size_t)row->source_bytes + 1);
    if (!marked)
        return fail_out_of_memory(error);
    const bool split = grid_split(marked, mark_gaps(row, cut, marked), '\t', names, error);
    free(marked);
    return split;
}

static uint32_t name_count(const struct grid *names)
{
    return names->row_count == 1 ? names->rows->cells : 0;
}

/* R leaves out the name of its first column, which holds labels or quoted row numbers. */
static bool has_row_names(const struct layout *layout)
{
    return layout->first_numeric > 0 ? cell_kind(layout->grid, layout->top, 0) != CELL_EMPTY
                                     : layout->top->source[0] == '"';
}

/* Comments and lines that spaces separate are taken for names only if they have one a column. */
static bool cut_to_fit(const struct layout *layout, struct heading *heading, struct error *error)
{
    for (enum cut cut = 0; cut < CUT_COUNT; cut++) {
        if (!cut_names(heading->row, cut, &heading->names, error))
            return false;
        const uint32_t count = name_count(&heading->names);
        if (count == layout->width || count == layout->top->cells ||
            (count > 1 && count + 1 == layout->width && has_row_names(layout)))
            return true;
        grid_free(&heading->names);
    }
    return true;
}

static bool spans_columns(const struct layout *layout, const struct heading *heading)
{
    const uint32_t count = name_count(&heading->names);
    if (count == 0 || count < MIN(layout->numeric_count, 2))
        return false;
    const struct row *const names = heading->names.rows;
    if (heading->row->comment && names->texts == 0)
        return false;
    /* A spreadsheet pads a title with empty cells. */
    return names->numbers + names->texts > 1 || *heading_name(heading, layout->width - 1) != '\0';
}

/* Leaves `names` all zeros if the row is no heading. */
static bool read_heading(const struct layout *layout, const struct row *row,
                         struct heading *heading, struct error *error)
{
    const char separator = layout->grid->separator;
    *heading = (struct heading){.row = row};
    if (!(row->comment || separator == ' '
              ? cut_to_fit(layout, heading, error)
              : grid_split(row->source, row->source_bytes, separator, &heading->names, error)))
        return false;
    if (!spans_columns(layout, heading))
        grid_free(&heading->names);

    const uint32_t count = name_count(&heading->names);
    heading->shift = count + 1 == layout->width && has_row_names(layout);
    heading->aligned = count + heading->shift >= layout->width;
    return true;
}

/* A blank line or a comment above a header parts it from the titles. */
bool headings_find(struct layout *layout, struct error *error)
{
    const ptrdiff_t above = MIN(layout->top - layout->grid->rows, MAX_ROWS_ABOVE);
    bool has_header = false;
    for (ptrdiff_t i = 1; i <= above && layout->heading_count < COUNT_OF(layout->headings); i++) {
        const struct row *const row = layout->top - i;
        struct heading *const heading = &layout->headings[layout->heading_count];
        if (has_header && row->comment)
            break;
        if (!read_heading(layout, row, heading, error))
            return false;
        layout->heading_count += heading->names.row_count;
        has_header |= heading->names.row_count > 0 && !row->comment && row->numbers == 0;
        if (layout->heading_count > 0 && row->after_blank)
            break;
    }
    return true;
}

const char *heading_name(const struct heading *heading, uint32_t column)
{
    if (column < heading->shift)
        return "";
    const char *const name =
        cell_text(&heading->names, heading->names.rows, column - heading->shift);
    return name + (*name == '#');
}

bool name_starts_with(const char *name, const char *word)
{
    const size_t length = strnlen(word, strlen(name) + 1);
    return strncasecmp(name, word, length) == 0 &&
           (name[length] == '\0' || strchr("_([/.,:", name[length]) ||
            blank_length(name + length) > 0 || strncmp(name + length, "\uff08", 3) == 0);
}

bool is_radius_name(const char *name)
{
    return name_starts_with(name, "r") || name_starts_with(name, "radius") ||
           name_starts_with(name, "distance");
}
