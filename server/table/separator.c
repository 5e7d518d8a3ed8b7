/* Finds what separates a table's cells, by trying each separator and counting the numbers. */
#include <string.h>

#include "table/scanner.h"

enum { FIRST_SAMPLE_BYTES = 4096, SAMPLE_ROWS = 100 };

/* In order of preference: a comma may be a decimal mark, and spaces cannot show an empty cell. */
static const char separators[] = {'\t', ';', ',', '|', ' '};

struct score {
    uint32_t numbers; /* at most two a row, so that cutting numbers in half gains nothing */
    uint32_t data_rows;
    bool tried, unsplit;
};

static struct score score_of(struct scanner *scanner, char separator)
{
    const struct row *const row = &scanner->row;
    const size_t bytes = (size_t)(scanner->sample_end - scanner->start.at);
    struct score score = {.tried = memchr(scanner->start.at, separator, bytes) ||
                                   (scanner->is_json && separator == '\t')};
    scanner->separator = separator;
    scanner_seek(scanner, scanner->start, scanner->sample_end);
    while (separator == ' ' && score.tried && !scanner->has_bare_row && scanner_next(scanner))
        scanner->has_bare_row = row->numbers > 0 && row->texts == 0;
    scanner_seek(scanner, scanner->start, scanner->sample_end);
    while (score.tried && scanner_next(scanner)) {
        if (scanner_is_at_prose(scanner))
            continue;
        score.unsplit |= row->unsplit;
        score.numbers += row->unsplit ? 0 : MIN(row->numbers, 2);
        score.data_rows += row->leads_with_number || row->numbers >= 2;
    }
    return score;
}

/* A title can lend a few numbers to the wrong separator, so one that leaves nothing unsplit need
 * only come near the best. Returns how many rows of numbers the sample has. */
static uint32_t choose_separator(struct scanner *scanner)
{
    struct score scores[COUNT_OF(separators)];
    size_t best = 0, chosen = 0;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        scores[i] = score_of(scanner, separators[i]);
        if (scores[i].numbers > scores[best].numbers || scores[i].tried > scores[best].tried)
            best = i;
    }
    while (chosen < best &&
           (scores[chosen].unsplit || scores[chosen].numbers * 3 <= scores[best].numbers * 2))
        chosen++;
    scanner->separator = separators[chosen];
    return scores[chosen].data_rows;
}

/* People line columns up with as many tabs as it takes. Then the rows are equally full but differ
 * in length, where a spreadsheet's rows differ in fullness or end in empty cells. */
static bool is_padded_with_tabs(struct scanner *scanner)
{
    const struct row *const row = &scanner->row;
    const size_t bytes = (size_t)(scanner->end - scanner->start.at);
    if (!memmem(scanner->start.at, bytes, "\t\t", 2) &&
        !memmem(scanner->start.at, bytes, "\n\t", 2))
        return false;
    uint32_t numbers = 0, count = 0, most_filled = 0;
    bool ragged = false;
    for (scanner_seek(scanner, scanner->start, scanner->end); scanner_next(scanner);) {
        most_filled = MAX(most_filled, row->numbers + row->texts);
        if (!row->leads_with_number)
            continue;
        if ((count > 0 && row->numbers != numbers) ||
            row->cells[row->count - 1].kind != CELL_NUMBER)
            return false;
        ragged |= count > 0 && row->count != count;
        numbers = row->numbers;
        count = row->count;
    }
    return ragged && most_filled == numbers && numbers > 1;
}

/* Such as "0,1;100,0", typed into a URL. */
static void check_for_rows_on_one_line(struct scanner *scanner)
{
    const struct row *const row = &scanner->row;
    const uint8_t commas = (MARK_DECIMAL | MARK_DOUBTFUL) << COMMA;
    scanner_seek(scanner, scanner->start, scanner->end);
    if (scanner_next(scanner) && row->numbers >= 2 && row->cells[0].marks & commas &&
        row->cells[1].marks & commas &&
        skip_blanks(scanner->next.at + scanner->is_json, scanner->end) == scanner->end)
        fail_at_line(&scanner->failure, row->line,
                     "this could be one row with decimal commas, or several rows. Put each pair of "
                     "numbers on a line of their own.");
}

void scanner_find_separator(struct scanner *scanner)
{
    const char *const text = scanner->start.at;
    const size_t bytes = (size_t)(scanner->end - text);
    size_t sample = MIN(FIRST_SAMPLE_BYTES, bytes);
    for (scanner->sample_end = text + sample;
         choose_separator(scanner) < SAMPLE_ROWS && sample < bytes;) {
        sample = MIN(sample * 4, bytes);
        scanner->sample_end = text + sample;
    }
    /* Excel's way to name the separator. */
    if (bytes > 4 && memcmp(text, "sep=", 4) == 0 &&
        memchr(separators, text[4], COUNT_OF(separators) - 1)) {
        scanner->separator = text[4];
        scanner->start =
            (struct position){skip_line_break(line_end(text, scanner->end), scanner->end), 1};
        return;
    }
    check_for_rows_on_one_line(scanner);
    if (scanner->separator == '\t' && !scanner->is_json && is_padded_with_tabs(scanner)) {
        scanner->separator = ' ';
        scanner->has_bare_row = true;
    }
}

/* Whether the row could be one number with a decimal comma, or none. */
static bool could_be_one_number(const struct row *row)
{
    struct cell whole;
    const struct text last = row->cells[row->count - 1].text;
    cell_read(&whole, row->cells->text.bytes, last.bytes + last.length);
    return whole.kind == CELL_NUMBER && !row->cells->quoted &&
           !memchr(whole.text.bytes, '.', whole.text.length);
}

/* Commas separate, unless something in the file suggests one column with decimal commas. Then it is
 * read so if its radii would all be 0 or 1, and is otherwise refused as ambiguous. */
void scanner_find_decimal_commas(struct scanner *scanner)
{
    const struct row *const row = &scanner->row;
    struct row first = {0};
    uint32_t count = 0;
    bool one_name_above = false, lone_number = false, leading_zero = false;
    bool falls = false, repeats = false, above_one = false; /* of the part before the comma */
    double last = 0;
    for (scanner_seek(scanner, scanner->start, scanner->end); scanner_next(scanner);) {
        if (row->numbers > 0 ? row->count > 2 || !could_be_one_number(row)
                             : memchr(row->source.bytes, ',', row->source.length) &&
                                   (row->comment || row->count > 1))
            return;
        if (count == 0)
            one_name_above =
                row->numbers == 0 ? row->count == 1 : one_name_above && !row->after_blank;
        if (row->numbers == 0)
            continue;
        const struct text fraction = row_cell(row, 1)->text;
        lone_number |= row->count == 1;
        leading_zero |= fraction.length > 1 && fraction.bytes[0] == '0' &&
                        fraction.bytes[1] >= '0' && fraction.bytes[1] <= '9';
        falls |= count > 0 && row->cells->value < last;
        repeats |= count++ > 0 && row->cells->value == last;
        last = row->cells->value;
        above_one |= last > 1;
        first = first.line == 0 && row->count == 2 ? *row : first;
    }
    if (first.line == 0 || scanner->failure.code != ERROR_NONE ||
        !(leading_zero || (one_name_above && falls) || (lone_number && (falls || repeats)) ||
          (!above_one && count > 3)))
        return;
    if (above_one || (count <= 2 && !lone_number))
        fail_at_line(&scanner->failure, first.line,
                     "\"%.*s\" could be a radius and a value, or one number with a decimal "
                     "comma. Add the header r,value for the first, or a first line sep=; for "
                     "the second.",
                     SHOWN(first.source));
    scanner->separator = ';';
}
