/* Finds what separates a table's cells, by trying each separator and counting the numbers. */
#include <string.h>

#include "table/grid.h"

/* In order of preference: a comma may be a decimal mark, and spaces cannot show an empty cell. */
static const char separators[] = {'\t', ';', ',', ' '};

struct score {
    uint32_t numbers; /* at most two a row, so that cutting numbers in half gains nothing */
    bool unsplit;
};

static struct score score_of(const struct grid *grid)
{
    struct score score = {0};
    for (const struct row *row = grid->rows; row < grid->rows + grid->row_count; row++) {
        if (row_is_prose(grid, row))
            continue;
        score.unsplit |= row->unsplit;
        score.numbers += row->unsplit ? 0 : MIN(row->numbers, 2);
    }
    return score;
}

/* A title can lend a few numbers to the wrong separator, so one that leaves nothing unsplit need
 * only come near the best. */
static char best_separator(const struct score scores[COUNT_OF(separators)])
{
    size_t best = 0;
    for (size_t i = 1; i < COUNT_OF(separators); i++)
        if (scores[i].numbers > scores[best].numbers)
            best = i;
    for (size_t i = 0; i < best; i++)
        if (!scores[i].unsplit && scores[i].numbers * 3 > scores[best].numbers * 2)
            return separators[i];
    return separators[best];
}

/* Lines such as 12,5 are a radius and a value, or one number with a decimal comma. */
struct pairs {
    const struct row *first;
    uint32_t count;
    bool lone_number, leading_zero; /* "1" and "0,05" suggest decimals */
    bool falls, repeats;            /* of the part before the comma */
    bool above_one;
    double last;
};

static bool has_comma(const struct row *row)
{
    return row->comment ? memchr(row->source, ',', row->source_bytes) != NULL : row->cells > 1;
}

/* Returns false if the row cannot be one number with a decimal comma. */
static bool add_pair(const struct grid *grid, const struct row *row, struct pairs *pairs)
{
    const char *const fraction = cell_text(grid, row, 1);
    if (row->cells > 2 || row->numbers < row->cells || strchr(fraction, '.') ||
        memchr(row->source, '"', row->source_bytes) ||
        memmem(row->source, row->source_bytes, ", ", 2) ||
        (row->cells == 2 && strspn(fraction, DIGITS) == 0))
        return false;
    const struct numeral numeral = cell_numeral(grid, row, 0);
    if (numeral.point)
        return false;

    const double whole = numeral_value(&numeral);
    pairs->lone_number |= row->cells == 1;
    pairs->leading_zero |= fraction[0] == '0' && strspn(fraction, DIGITS) > 1;
    pairs->falls |= pairs->count > 0 && whole < pairs->last;
    pairs->repeats |= pairs->count > 0 && whole == pairs->last;
    pairs->above_one |= whole > 1;
    pairs->last = whole;
    pairs->count++;
    if (!pairs->first && row->cells == 2)
        pairs->first = row;
    return true;
}

/* Commas separate, unless something in the file suggests one column with decimal commas. Then it is
 * read so if its radii would all be 0 or 1, and is otherwise refused as ambiguous. */
static bool check_for_decimal_commas(const struct grid *grid, bool *decimal, struct error *error)
{
    struct pairs pairs = {0};
    bool one_name_above = false;
    for (const struct row *row = grid->rows; row < grid->rows + grid->row_count; row++) {
        if (row->numbers > 0 ? !add_pair(grid, row, &pairs) : has_comma(row))
            return true;
        if (pairs.count == 0)
            one_name_above =
                row->cells == 1 && row + 1 < grid->rows + grid->row_count && !row[1].after_blank;
    }
    const bool suspect = pairs.leading_zero || (one_name_above && pairs.falls) ||
                         (pairs.lone_number && (pairs.falls || pairs.repeats)) ||
                         (!pairs.above_one && pairs.count > 3);
    if (!pairs.first || !suspect)
        return true;
    *decimal = !pairs.above_one && (pairs.count > 2 || pairs.lone_number);
    return *decimal ||
           fail_at_line(
               error, pairs.first->line,
               "\"%.20s,%.20s\" could be a radius and a value, or one number with a decimal "
               "comma. Add the header r,value for the first, or a first line sep=; for "
               "the second.",
               cell_text(grid, pairs.first, 0), cell_text(grid, pairs.first, 1));
}

/* Such as "0,1;100,0", typed into a URL. */
static bool is_pairs_on_one_line(const struct grid *grid)
{
    return grid->row_count == 1 && grid->rows->numbers >= 2 &&
           strchr(cell_text(grid, grid->rows, 0), ',') &&
           strchr(cell_text(grid, grid->rows, 1), ',');
}

/* People line columns up with as many tabs as it takes. Then the rows are equally full but differ
 * in length, where a spreadsheet's rows differ in fullness or end in empty cells. */
static bool is_padded_with_tabs(const struct grid *grid)
{
    const struct row *first = NULL;
    uint32_t most_filled = 0;
    bool ragged = false;
    for (const struct row *row = grid->rows; row < grid->rows + grid->row_count; row++) {
        most_filled = MAX(most_filled, row->numbers + row->texts);
        if (!row->leads_with_number)
            continue;
        first = first ? first : row;
        if (row->numbers != first->numbers || cell_kind(grid, row, row->cells - 1) != CELL_NUMBER)
            return false;
        ragged |= row->cells != first->cells;
    }
    return ragged && most_filled == first->numbers && most_filled > 1;
}

static bool split_again(const char *text, size_t bytes, char separator, struct grid *grid,
                        struct error *error)
{
    if (separator == grid->separator)
        return true;
    grid_free(grid);
    return grid_split(text, bytes, separator, grid, error);
}

bool grid_read(const char *text, size_t bytes, struct grid *grid, struct error *error)
{
    /* Excel's way to name the separator. */
    if (bytes > 4 && memcmp(text, "sep=", 4) == 0 && strchr("\t;,|", text[4]))
        return grid_split(text, bytes, text[4], grid, error);

    struct score scores[COUNT_OF(separators)] = {0};
    *grid = (struct grid){0};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (!memchr(text, separators[i], bytes))
            continue;
        if (!split_again(text, bytes, separators[i], grid, error))
            return false;
        scores[i] = score_of(grid);
    }
    if (!split_again(text, bytes, best_separator(scores), grid, error))
        return false;

    if (is_pairs_on_one_line(grid))
        return fail_at_line(error, grid->rows->line,
                            "this could be one row with decimal commas, or several rows. Put each "
                            "radius and its value on a line of their own.");
    if (grid->separator == '\t' && is_padded_with_tabs(grid))
        return split_again(text, bytes, ' ', grid, error);
    if (grid->separator != ',')
        return true;

    bool decimal = false;
    if (!check_for_decimal_commas(grid, &decimal, error) ||
        (decimal && !split_again(text, bytes, ';', grid, error)))
        return false;
    grid->separator = ','; /* even so, since 1,200 is as doubtful as it was */
    return true;
}
