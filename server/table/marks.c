/* Reads the chosen cells as numbers, settling from the others whether 1,234 is 1.234 or 1234. */
#include <math.h>

#include "table/points.h"

/* What the numbers that leave no doubt show of one mark, the point or the comma. */
struct usage {
    bool decimal, thousands;
};

struct evidence {
    struct usage point, comma;
    bool hundreds[2]; /* the column of radius, or of value, has whole numbers such as 950 */
};

static void note(struct evidence *evidence, size_t side, struct numeral numeral)
{
    if (numeral.doubtful)
        return;
    evidence->point.decimal |= numeral.point && *numeral.point == '.';
    evidence->comma.decimal |= numeral.point && *numeral.point == ',';
    evidence->point.thousands |= numeral.grouping == '.';
    evidence->comma.thousands |= numeral.grouping == ',';
    evidence->hundreds[side] |= !numeral.point && numeral.end - numeral.digits == 3;
}

/* Returns false if the doubt remains. */
static bool settle(struct numeral *numeral, const struct evidence *evidence, size_t side,
                   char separator)
{
    const bool comma = *numeral->point == ',';
    const struct usage own = comma ? evidence->comma : evidence->point;
    const struct usage other = comma ? evidence->point : evidence->comma;
    if (own.decimal || own.thousands) {
        if (own.thousands)
            numeral->point = NULL;
        return own.decimal != own.thousands;
    }
    if (other.decimal || (comma && separator == ','))
        return false;
    /* Semicolons separate where the comma is the decimal mark. Against that custom, 1,200 beside
     * 950 is more likely a count than a fraction. */
    return comma == (separator == ';') || !evidence->hundreds[side];
}

static bool read_number(const struct grid *grid, const struct row *row, uint32_t column,
                        const struct evidence *evidence, size_t side, double *number,
                        struct error *error)
{
    const char *const text = cell_text(grid, row, column);
    struct numeral numeral = cell_numeral(grid, row, column);
    const char *const mark = numeral.point && *numeral.point == ',' ? "comma" : "point";
    if (numeral.point && numeral.doubtful && !settle(&numeral, evidence, side, grid->separator))
        return fail_at_line(error, row->line,
                            "the %s in \"%.40s\" could be a thousands mark or a decimal mark. Save "
                            "the numbers without thousands marks, or with a fourth decimal.",
                            mark, text);
    *number = numeral_value(&numeral);
    return isfinite(*number) ||
           fail_at_line(error, row->line, "\"%.40s\" is too large. Numbers end near 1.8e308.",
                        text);
}

bool points_read_numbers(const struct grid *grid, struct choice choice, struct table_points *points,
                         struct error *error)
{
    const bool has_radius = choice.radius != NO_COLUMN;
    struct evidence evidence = {0};
    for (uint32_t i = 0; i < points->count; i++) {
        if (has_radius)
            note(&evidence, 0, cell_numeral(grid, points->items[i].row, choice.radius));
        note(&evidence, 1, cell_numeral(grid, points->items[i].row, choice.value));
    }
    for (uint32_t i = 0; i < points->count; i++) {
        struct table_point *const point = &points->items[i];
        point->radius = i;
        if ((has_radius &&
             !read_number(grid, point->row, choice.radius, &evidence, 0, &point->radius, error)) ||
            !read_number(grid, point->row, choice.value, &evidence, 1, &point->value, error))
            return false;
    }
    return true;
}
