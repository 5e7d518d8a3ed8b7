#include "table/separator.h"

#include <string.h>

#include "base/decimal.h"

enum { MIN_SAMPLE_BYTES = 4 << 10, MAX_SAMPLE_BYTES = 4 << 20, SAMPLE_ROWS = 100 };

/* In order of preference: a comma may be a decimal mark, and spaces cannot show an empty cell. */
static const char separators[] = {'\t', ';', ',', '|', ' '};

struct separator_score {
    uint32_t numbers; /* at most two a row, so that cutting numbers in half gains nothing */
    uint32_t data_rows;
    bool occurs, leaves_unsplit;
};

static struct separator_score score_of(struct csv *csv, char separator, size_t bytes)
{
    const char *const stop = csv->start.at + bytes;
    struct separator_score score = {.occurs = memchr(csv->start.at, separator, bytes) ||
                                              (csv->is_json && separator == '\t')};
    csv->separator = separator;
    for (struct row row = csv_rows(csv, csv->start, stop);
         score.occurs && separator == ' ' && !csv->has_bare_rows && row_next(&row);)
        csv->has_bare_rows = row.numbers > 0 && row.texts == 0;
    for (struct row row = csv_rows(csv, csv->start, stop); score.occurs && row_next(&row);) {
        if (row.is_prose)
            continue;
        score.leaves_unsplit |= row.has_unsplit_cell;
        score.numbers += row.has_unsplit_cell ? 0 : MIN(row.numbers, 2);
        score.data_rows += row.leads_with_number || row.numbers >= 2;
    }
    return score;
}

/* A title can lend a few numbers to the wrong separator, so a preferred one that leaves nothing
 * unsplit need only come near the best. Returns how many rows of numbers the sample has. */
static uint32_t choose_separator(struct csv *csv, size_t bytes)
{
    struct separator_score scores[COUNT_OF(separators)];
    size_t best = 0, chosen = 0;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        scores[i] = score_of(csv, separators[i], bytes);
        if (scores[i].numbers > scores[best].numbers || scores[i].occurs > scores[best].occurs)
            best = i;
    }
    while (chosen < best && (scores[chosen].leaves_unsplit ||
                             scores[chosen].numbers * 3 <= scores[best].numbers * 2))
        chosen++;
    csv->separator = separators[chosen];
    return scores[chosen].data_rows;
}

/* People line columns up with as many tabs as it takes. Then the rows are equally full but differ
 * in length, where a spreadsheet's rows differ in fullness or end in empty cells. */
static bool is_padded_with_tabs(const struct csv *csv)
{
    const size_t bytes = (size_t)(csv->end - csv->start.at);
    if (!memmem(csv->start.at, bytes, "\t\t", 2) && !memmem(csv->start.at, bytes, "\n\t", 2))
        return false;
    uint32_t numbers = 0, count = 0, most_filled = 0;
    bool is_ragged = false;
    for (struct row row = csv_rows(csv, csv->start, csv->end); row_next(&row);) {
        most_filled = MAX(most_filled, row.numbers + row.texts);
        if (!row.leads_with_number)
            continue;
        if ((count > 0 && row.numbers != numbers) || row.cells[row.count - 1].kind != CELL_NUMBER)
            return false;
        is_ragged |= count > 0 && row.count != count;
        numbers = row.numbers;
        count = row.count;
    }
    return is_ragged && most_filled == numbers && numbers > 1;
}

bool separator_find(struct csv *csv, const struct input *input, const char **sample_end,
                    struct error *error)
{
    const struct text text = text_between(csv->start.at, csv->end);
    const size_t most = MIN(text.length, MAX_SAMPLE_BYTES);
    size_t bytes = MIN(MIN_SAMPLE_BYTES, most);
    while (choose_separator(csv, bytes) < SAMPLE_ROWS && bytes < most)
        bytes = MIN(4 * bytes, most);
    *sample_end = text.bytes + bytes;

    /* This is Excel's way to name the separator. */
    if (text.length > 4 && text_starts_with(text, "sep=") && strchr("\t;,|", text.bytes[4])) {
        csv->separator = text.bytes[4];
        csv->start =
            (struct line_start){skip_line_break(line_end(text.bytes, csv->end), csv->end), 2};
        return true;
    }
    if (csv->separator == '\t' && !csv->is_json && is_padded_with_tabs(csv)) {
        csv->separator = ' ';
        csv->has_bare_rows = true;
    }
    /* People type rows such as "0,1;100,0" into a URL. */
    const uint8_t comma = COMMA_DECIMAL | COMMA_AMBIGUOUS;
    struct row row = csv_rows(csv, csv->start, csv->end);
    if (row_next(&row) && row_cell(&row, 0)->notation & comma &&
        row_cell(&row, 1)->notation & comma && skip_blanks(row.next.at, csv->end) == csv->end)
        return fail_on_line(error, input, row.start.line,
                            "this could be one row with decimal commas, or several rows. Put each "
                            "pair of numbers on a line of their own.");
    return true;
}

/* Whether a row shows that commas separate: a header of several names, or numbers that together
 * cannot be one number with a decimal comma. */
static bool needs_commas_to_separate(const struct row *row)
{
    if (row->numbers == 0)
        return (row->is_comment || row->count > 1) &&
               memchr(row->text.bytes, ',', row->text.length);
    const struct cell whole =
        cell_read(row->cells->text.bytes, text_end(row->cells[row->count - 1].text));
    return row->count > 2 || whole.kind != CELL_NUMBER || row->cells->is_quoted ||
           memchr(whole.text.bytes, '.', whole.text.length);
}

/* Commas separate, unless something in the file suggests one column with decimal commas. Then it is
 * read so if its radii would all be 0 or 1, and is otherwise refused as ambiguous. */
bool separator_allow_decimal_commas(struct csv *csv, const struct input *input, struct error *error)
{
    struct row first_pair = {0};
    uint32_t count = 0;
    bool has_one_name = false, has_lone_number = false, has_leading_zero = false;
    bool falls = false, repeats = false, passes_one = false; /* of the parts before the commas */
    double last = 0;
    for (struct row row = csv_rows(csv, csv->start, csv->end); row_next(&row);) {
        if (needs_commas_to_separate(&row))
            return true;
        if (count == 0)
            has_one_name = row.numbers == 0 ? row.count == 1 : has_one_name && !row.follows_blank;
        if (row.numbers == 0)
            continue;
        const struct text fraction = row_cell(&row, 1)->text;
        has_lone_number |= row.count == 1;
        has_leading_zero |=
            fraction.length > 1 && fraction.bytes[0] == '0' && is_digit(fraction.bytes[1]);
        falls |= count > 0 && row.cells->value < last;
        repeats |= count++ > 0 && row.cells->value == last;
        last = row.cells->value;
        passes_one |= last > 1;
        if (first_pair.count == 0 && row.count == 2)
            first_pair = row;
    }
    const bool is_suggested = has_leading_zero || (has_one_name && falls) ||
                              (has_lone_number && (falls || repeats)) || (!passes_one && count > 3);
    if (first_pair.count == 0 || !is_suggested)
        return true;
    csv->separator = ';';
    return (!passes_one && (count > 2 || has_lone_number)) ||
           fail_on_line(error, input, first_pair.start.line,
                        "\"%.*s\" could be a radius and a value, or one number with a decimal "
                        "comma. Add the header r,value for the first, or a first line sep=; for "
                        "the second.",
                        SHOWN(first_pair.text));
}
