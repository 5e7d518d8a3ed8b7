#include "table/marks.h"

#include <math.h>

bool marks_read_number(struct marks_seen *marks, uint32_t k, const struct cell *cell, uint32_t line,
                       double *value, struct error *error)
{
    marks->seen[k] |= cell->marks;
    *value = cell->value;
    if (cell->marks & marks->unsettled[k])
        return fail_at_line(error, line,
                            "the %s in \"%.*s\" could be a thousands mark or a decimal mark. Save "
                            "the numbers without thousands marks, or with a fourth decimal.",
                            cell->marks == MARK_DOUBTFUL << COMMA ? "comma" : "point",
                            SHOWN(cell->text));
    /* By way of a whole number, even for a percentage, so that it is rounded once. */
    if (cell->marks & marks->thousands)
        *value = round(*value * 1e5) / 100;
    return isfinite(*value) ||
           fail_at_line(error, line, "\"%.*s\" is too large. Numbers end near 1.8e308.",
                        SHOWN(cell->text));
}

/* Returns MARK_DECIMAL, MARK_THOUSANDS, or anything else if the doubt remains. */
static int meaning_of(int mark, int all, int column, char separator)
{
    const int own = all >> mark & (MARK_DECIMAL | MARK_THOUSANDS);
    if (own != 0)
        return own;
    if (all >> (COMMA - mark) & MARK_DECIMAL || (mark == COMMA && separator == ','))
        return 0;
    /* Semicolons separate where the comma is the decimal mark. Against that custom, 1,200 beside
     * 950 is more likely a count than a fraction. */
    return (mark == COMMA) == (separator == ';') || !(column & MARK_HUNDREDS) ? MARK_DECIMAL : 0;
}

bool marks_settle(struct marks_seen *marks, char separator)
{
    int all = 0;
    bool again = false;
    for (size_t k = 0; k < MAX_CHOSEN_COLUMNS; k++)
        all |= marks->seen[k];
    for (size_t k = 0; k < MAX_CHOSEN_COLUMNS && !marks->settled; k++) {
        for (int mark = POINT; mark <= COMMA; mark += COMMA) {
            const int meaning = meaning_of(mark, all, marks->seen[k], separator);
            const uint8_t doubtful =
                meaning == MARK_DECIMAL ? 0 : marks->seen[k] & MARK_DOUBTFUL << mark;
            *(meaning == MARK_THOUSANDS ? &marks->thousands : &marks->unsettled[k]) |= doubtful;
            again |= doubtful != 0;
        }
    }
    marks->settled = true;
    return again;
}

bool is_cut_number(const struct cell *cell, bool thousands_only)
{
    const char *const end = cell->text.bytes + cell->text.length, *const next = cell[1].text.bytes;
    const char *const whole = skip_any(cell->text.bytes, end, "-");
    const ptrdiff_t after = skip_any(next, next + cell[1].text.length, DIGITS) - next;
    if (whole == end || skip_any(whole, end, DIGITS) != end || cell[1].kind != CELL_NUMBER)
        return false;
    return thousands_only ? end - whole <= 3 && *whole != '0' && after == 3 : after > 0;
}
