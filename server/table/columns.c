/* Chooses the columns of radius and value. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "table/layout.h"

enum { LIST_BYTES = 400, MAX_NAME_BYTES = 32 };

static uint32_t fullness(const struct heading *heading)
{
    return heading->names.rows->texts + heading->names.rows->numbers;
}

/* Of lines that are equally full, the upper has the names and the lower their units. */
static const struct heading *fullest_heading(const struct layout *layout)
{
    const struct heading *fullest = NULL;
    for (uint32_t i = 0; i < layout->heading_count; i++) {
        const struct heading *const heading = &layout->headings[i];
        if (heading->aligned && (!fullest || fullness(heading) >= fullness(fullest)))
            fullest = heading;
    }
    return fullest;
}

/* Writes `1 "r", 2 "counts"` or, with no names, each column's first cell. */
static const char *list_columns(const struct layout *layout, char list[LIST_BYTES])
{
    const struct heading *const heading = fullest_heading(layout);
    size_t length = 0;
    uint32_t listed = 0;
    for (uint32_t column = 0; column < layout->width; column++) {
        if (!layout->numeric[column])
            continue;
        if (length + 2 * (size_t)MAX_NAME_BYTES + 16 > LIST_BYTES) {
            snprintf(list + length, LIST_BYTES - length, " and %u more",
                     layout->numeric_count - listed);
            break;
        }
        const char *const name = heading ? heading_name(heading, column) : "";
        length += (size_t)snprintf(list + length, LIST_BYTES - length,
                                   *name ? "%s%u \"%.*s\"" : "%s%u (starts %.*s)",
                                   listed++ ? ", " : "", column + 1, MAX_NAME_BYTES,
                                   *name ? name : cell_text(layout->grid, layout->top, column));
    }
    return list;
}

static bool fail_to_choose(const struct layout *layout, const char *name, const char *cause,
                           struct error *error)
{
    char list[LIST_BYTES];
    fail(error, ERROR_BAD_TABLE,
         "columns: \"%.40s\" %s. Choose by number or name from the columns of numbers: %s.", name,
         cause, list_columns(layout, list));
    return error_set_parameter(error, "columns");
}

enum match { MATCH_EXACT, MATCH_ANY_CASE, MATCH_WITH_UNIT, MATCH_COUNT };

static bool name_matches(const char *own, const char *name, enum match match)
{
    if (match == MATCH_WITH_UNIT)
        return name_starts_with(own, name);
    return (match == MATCH_EXACT ? strcmp(own, name) : strcasecmp(own, name)) == 0;
}

/* Returns how many columns have the name, at the closest match and in the nearest heading at
 * which any has. */
static uint32_t find_name(const struct layout *layout, const char *name, uint32_t *found)
{
    uint32_t matches = 0;
    for (enum match match = 0; match < MATCH_COUNT && matches == 0; match++) {
        for (uint32_t i = 0; i < layout->heading_count && matches == 0; i++) {
            const struct heading *const heading = &layout->headings[i];
            const uint32_t count = heading->names.rows->cells + heading->shift;
            for (uint32_t column = 0; column < count && heading->aligned; column++) {
                if (name_matches(heading_name(heading, column), name, match)) {
                    *found = column;
                    matches++;
                }
            }
        }
    }
    return matches;
}

/* A number past the last column may still be a name, such as the wavelength 550. */
static bool find_column(const struct layout *layout, const char *name, uint32_t *column,
                        struct error *error)
{
    char *end;
    const unsigned long number = strtoul(name, &end, 10);
    if (*end == '\0' && number >= 1 && number <= layout->width) {
        *column = (uint32_t)number - 1;
    } else {
        const uint32_t matches = find_name(layout, name, column);
        if (matches != 1)
            return fail_to_choose(layout, name,
                                  matches ? "fits several columns" : "is not a column of numbers",
                                  error);
    }
    return (*column < layout->width && layout->numeric[*column]) ||
           fail_to_choose(layout, name, "holds no numbers", error);
}

static bool choose_as_asked(const struct layout *layout, const struct grid *asked,
                            struct choice *choice, struct error *error)
{
    const struct row *const row = asked->rows;
    if (asked->row_count != 1 || row->cells > 2 || row->cells == 0 ||
        row->numbers + row->texts < row->cells) {
        fail(error, ERROR_BAD_PARAMETER,
             "columns must be R,V or V, each a number from 1 or a name in the header. Put a name "
             "that holds a comma or starts with # or %% in double quotes.");
        return error_set_parameter(error, "columns");
    }
    choice->radius = NO_COLUMN;
    return (row->cells == 1 ||
            find_column(layout, cell_text(asked, row, 0), &choice->radius, error)) &&
           find_column(layout, cell_text(asked, row, row->cells - 1), &choice->value, error);
}

/* Rising numbers with text beside each may be radii whose values went wrong, and not values with
 * notes. */
static bool is_like_radii_beside_text(const struct layout *layout, uint32_t column)
{
    double last = -INFINITY;
    for (const struct row *row = layout->top; row < layout->end; row++) {
        if (cell_kind(layout->grid, row, column) != CELL_NUMBER)
            continue;
        const struct numeral numeral = cell_numeral(layout->grid, row, column);
        if (cell_kind(layout->grid, row, column + 1) < CELL_TEXT || numeral_value(&numeral) <= last)
            return false;
        last = numeral_value(&numeral);
    }
    return true;
}

/* One column of numbers may be what is left of two, when the other is empty or unreadable. */
static bool check_lone_column(const struct layout *layout, struct error *error)
{
    const struct grid *const grid = layout->grid;
    const uint32_t lone = layout->first_numeric;
    const struct row *const top = layout->top;
    for (uint32_t column = 0; column < top->cells; column++)
        if (column != lone && (cell_kind(grid, top, column) > CELL_TEXT ||
                               (column == lone + 1 && is_like_radii_beside_text(layout, lone))))
            return fail_at_line(
                error, top->line,
                "\"%.40s\" is not a number. Write plain numbers, or give columns=%u "
                "if that column alone holds the values at radius 0, 1, 2...",
                cell_text(grid, top, column), lone + 1);

    const struct heading *const heading = fullest_heading(layout);
    const uint32_t names = heading && !heading->row->comment ? heading->names.rows->cells : 0;
    for (uint32_t column = 0; column < names && heading->names.rows->texts > 1; column++)
        if (is_radius_name(heading_name(heading, column)))
            return fail_at_line(error, heading->row->line,
                                "the header names a radius, but only column %u has numbers. Fill "
                                "in both columns, or give columns=%u if it holds the values at "
                                "radius 0, 1, 2...",
                                lone + 1, lone + 1);
    return true;
}

static struct choice order_two_columns(const struct layout *layout)
{
    const uint32_t first = layout->first_numeric, second = layout->width - 1;
    for (uint32_t i = 0; i < layout->heading_count; i++) {
        const struct heading *const heading = &layout->headings[i];
        if (is_radius_name(heading_name(heading, first)))
            break;
        if (is_radius_name(heading_name(heading, second)))
            return (struct choice){second, first};
    }
    return (struct choice){first, second};
}

bool columns_choose(const struct layout *layout, const char *columns, struct choice *choice,
                    struct error *error)
{
    if (columns) {
        struct grid asked;
        const bool chosen = grid_split(columns, strlen(columns), ',', &asked, error) &&
                            choose_as_asked(layout, &asked, choice, error);
        grid_free(&asked);
        return chosen;
    }
    if (layout->numeric_count == 1) {
        *choice = (struct choice){NO_COLUMN, layout->first_numeric};
        return check_lone_column(layout, error);
    }
    if (layout->numeric_count == 2) {
        *choice = order_two_columns(layout);
        return true;
    }
    char list[LIST_BYTES];
    return fail(error, ERROR_BAD_TABLE,
                "table has %u columns of numbers: %s. Choose the radius and the value with "
                "columns=R,V, or values at radius 0, 1, 2... with columns=V, by number or by name.",
                layout->numeric_count, list_columns(layout, list));
}
