/* The pass that fills the matrix. It decides which rows are read, skipped or damaged. */
#include <string.h>

#include "table/matrix.h"
#include "table/summary.h"

struct pass {
    struct matrix *matrix;
    const struct row *row;
    struct error *error;
    uint32_t numbers, texts, malformed; /* among the row's chosen cells */

    /* Rows that are read count only once a row of data follows them. Until then text, gaps and
     * summaries may be the footer, and what would be wrong with them among the data is kept. */
    uint32_t stored;
    bool in_footer, ends_in_top_label;
    enum summary summary;
    struct error if_among_data, if_last;

    struct marks_seen *marks;
};

static const struct cell *chosen_cell(const struct pass *pass, uint32_t k)
{
    return row_cell(pass->row, pass->matrix->chosen[k]);
}

/* Among cells that semicolons separate, a bare "2,3" may be a radius and its value. */
static bool is_unsplit(const struct pass *pass)
{
    const struct cell *const first = row_cell(pass->row, 0);
    return first->kind == CELL_UNSPLIT ||
           (pass->matrix->chosen_count > 1 && pass->row->count == 1 && first->kind == CELL_NUMBER &&
            skip_any(first->text.bytes, first->text.bytes + first->text.length, DIGITS "+-.eE%") <
                first->text.bytes + first->text.length);
}

static bool fail_on_column(const struct pass *pass, uint32_t column, struct error *error)
{
    const struct cell *const cell = row_cell(pass->row, column);
    if (cell->kind == CELL_EMPTY)
        return fail_at_line(error, pass->row->line,
                            "column %u is empty. Fill it, or remove the row.", column + 1);
    return fail_at_line(
        error, pass->row->line, "\"%.*s\" in column %u %s", SHOWN(cell->text), column + 1,
        column == 0 && is_unsplit(pass)
            ? "looks like several cells. Use the same separator on every line."
        : cell->kind == CELL_BRACKETED
            ? "is not a number. Remove the brackets, or send just a JSON array."
        : pass->matrix->scanner.is_json
            ? "is not a number. Correct it, or remove the row."
            : "is not a number. Correct it, remove the row, or start the line with \"# \".");
}

static bool fail_on_row(const struct pass *pass, struct error *error)
{
    uint32_t k = 0;
    while (k + 1 < pass->matrix->chosen_count &&
           (pass->texts > 0 ? chosen_cell(pass, k)->kind < CELL_TEXT
                            : chosen_cell(pass, k)->kind != CELL_EMPTY))
        k++;
    return fail_on_column(pass, is_unsplit(pass) ? 0 : pass->matrix->chosen[k], error);
}

static bool fail_on_gap(uint32_t line, struct error *error)
{
    return fail_at_line(
        error, line,
        "there is a gap in values that have no radius column, so the radii of those "
        "after it are unknown. Fill or close the gap, or add a radius column.");
}

/* Whether a row with text in it is data gone wrong, and so cannot pass for a title or a footer. */
static bool is_damaged(const struct pass *pass)
{
    const bool lone = pass->matrix->chosen_count == 1 && pass->matrix->numeric_count == 1;
    return row_cell(pass->row, 0)->kind == CELL_UNSPLIT ||
           (pass->malformed > 0 &&
            (lone || pass->numbers > 0 ||
             (pass->matrix->is_points && chosen_cell(pass, 0)->kind > CELL_TEXT)));
}

/* A radius beside a malformed value is damage wherever it stands. */
static bool has_malformed_value(const struct pass *pass)
{
    return chosen_cell(pass, 0)->kind == CELL_NUMBER && pass->malformed > 0 &&
           !scanner_is_at_prose(&pass->matrix->scanner);
}

/* Such as "centre,1" or, in a table of one column, "about 1". */
static bool has_number_beside_text(const struct pass *pass)
{
    const struct matrix *const matrix = pass->matrix;
    const struct text label = row_cell(pass->row, matrix->first_numeric)->text;
    if (is_radius_name(label) || memchr(label.bytes, ':', label.length) ||
        memchr(label.bytes, '=', label.length) || scanner_is_at_prose(&matrix->scanner))
        return false;
    if (matrix->numeric_count > 1)
        return pass->row->count >= matrix->width &&
               (pass->numbers > 0 || (matrix->is_points && pass->texts == 0));
    const char *const space = memchr(label.bytes, ' ', label.length);
    struct cell rest;
    cell_read(&rest, space ? space : label.bytes, label.bytes + label.length);
    return !pass->row->after_blank && (rest.kind == CELL_NUMBER || pass->row->numbers > 0);
}

/* A number beside text is damaged data just under a header, and elsewhere is a header or a title.
 * `if_last` is an error even if a blank line follows, as one often does after details. */
static bool check_above(struct pass *pass)
{
    const struct matrix *const matrix = pass->matrix;
    pass->if_last.code = pass->if_among_data.code = ERROR_NONE;
    if (has_malformed_value(pass) ||
        (matrix->is_points && matrix->scanner.is_json && pass->numbers > 0))
        return fail_on_row(pass, pass->error);
    if (is_damaged(pass))
        fail_on_row(pass, &pass->if_last);
    for (const struct heading *h = matrix->headings; h < matrix->headings + matrix->heading_count;
         h++) {
        const struct text name = heading_name(h, matrix->first_numeric);
        if (h->names.line < pass->row->line && h->names.numbers == 0 &&
            h->names.count <= matrix->column_count && name.length > 0 &&
            has_number_beside_text(pass))
            fail_on_row(pass, is_radius_name(name) ? &pass->if_last : &pass->if_among_data);
    }
    return true;
}

static bool report(const struct pass *pass, const struct error *kept)
{
    if (kept->code != ERROR_NONE)
        *pass->error = *kept;
    return kept->code == ERROR_NONE;
}

/* Spaces leave no trace of an empty cell, and a bare comma in a number makes one cell too many.
 * Either would move the cells after it to the wrong columns. */
static bool check_cell_count(const struct pass *pass)
{
    const struct matrix *const matrix = pass->matrix;
    const struct row *const row = pass->row;
    if (matrix->scanner.separator == ' ' &&
        (row->count < matrix->width || row_cell(row, matrix->column_count)->kind == CELL_NUMBER))
        return fail_at_line(pass->error, row->line,
                            "it has %u cells where others have %u, and spaces do not show which is "
                            "missing. Fill the rows, or separate the cells with commas or tabs.",
                            row->count, matrix->width);
    if (matrix->scanner.separator != ',' ||
        row_cell(row, matrix->expected_cells)->kind != CELL_NUMBER)
        return true;
    for (const struct cell *cell = row->cells + row->count - 1; cell > row->cells; cell--)
        if (is_cut_number(cell - 1, matrix->heading_count == 0))
            return fail_at_line(
                pass->error, row->line,
                "it has %u cells where %u are expected, so the comma in \"%.*s,%.*s\" could "
                "be a thousands mark or a decimal comma. Write numbers without commas, or give "
                "every column a name.",
                row->count, matrix->expected_cells, SHOWN(cell[-1].text), SHOWN(cell->text));
    return true;
}

static bool store(struct pass *pass)
{
    struct matrix *const matrix = pass->matrix;
    const uint32_t width = matrix->chosen_count;
    if (pass->stored == matrix->capacity) {
        if (matrix->row_count > matrix->scanner.max_rows)
            return fail_too_many_rows(pass->error, matrix->scanner.max_rows);
        matrix->capacity += matrix->capacity / 2 + 1024;
        if (!(matrix->values = arena_realloc(pass->row->arena, matrix->values, matrix->capacity,
                                             width * sizeof(double), pass->error)) ||
            !(matrix->lines = arena_realloc(pass->row->arena, matrix->lines, matrix->capacity,
                                            sizeof(uint32_t), pass->error)))
            return false;
    }
    for (uint32_t k = 0; k < width; k++)
        if (!marks_read_number(pass->marks, k, chosen_cell(pass, k), pass->row->line,
                               &matrix->values[(size_t)pass->stored * width + k], pass->error))
            return false;
    matrix->lines[pass->stored++] = pass->row->line;
    return true;
}

static bool take_data(struct pass *pass)
{
    struct matrix *const matrix = pass->matrix;
    if (!report(pass, &pass->if_among_data) || !check_cell_count(pass) || !store(pass))
        return false;
    matrix->row_count = pass->stored;
    pass->if_last.code = ERROR_NONE;
    pass->summary = SUMMARY_NONE;
    return true;
}

static bool has_top_label(const struct pass *pass, uint32_t column)
{
    return column < pass->matrix->column_count &&
           name_matches(pass->matrix->columns[column].top.text, pass->row->cells[column].text,
                        MATCH_EXACT);
}

static bool fail_on_summary(const struct pass *pass, uint32_t column, struct error *error)
{
    return fail_at_line(
        error, pass->row->line,
        "\"%.*s\" could label a summary or a row of data. Remove the row, or its label.",
        SHOWN(pass->row->cells[column].text));
}

static bool take_summary(struct pass *pass, enum summary summary, uint32_t column)
{
    const bool whole = pass->numbers == pass->matrix->chosen_count;
    pass->ends_in_top_label = whole && has_top_label(pass, column);
    if (summary == SUMMARY_SURELY)
        pass->if_last.code = ERROR_NONE;
    else if (pass->summary == SUMMARY_NONE && whole)
        fail_on_summary(pass, column, &pass->if_last);
    if ((summary == SUMMARY_SURELY || !whole) && pass->if_among_data.code == ERROR_NONE)
        fail_on_column(pass, column, &pass->if_among_data);
    pass->summary = MAX(pass->summary, summary);
    return !whole || store(pass);
}

/* A row of a table that has something else than a number in a chosen column. */
static bool take_incomplete(struct pass *pass, bool belongs, bool follows_data)
{
    const struct matrix *const matrix = pass->matrix;
    const bool lone = matrix->chosen_count == 1, has_text = pass->texts > 0 || is_unsplit(pass);
    /* One channel's knot cannot be skipped alone. */
    const bool partial = chosen_cell(pass, 0)->kind == CELL_NUMBER && pass->numbers > 1;
    if (has_malformed_value(pass) || (follows_data && is_damaged(pass)) ||
        (has_text && matrix->scanner.is_json) ||
        (belongs && (partial || (has_text && (lone || pass->numbers > 0 || is_unsplit(pass))))))
        return fail_on_row(pass, pass->error);
    if (pass->if_among_data.code == ERROR_NONE && has_text && (lone || pass->stored > 0))
        fail_on_row(pass, &pass->if_among_data);
    else if (pass->if_among_data.code == ERROR_NONE && lone)
        fail_on_gap(pass->row->line, &pass->if_among_data);
    return true;
}

static bool take_table_row(struct pass *pass)
{
    const struct matrix *const matrix = pass->matrix;
    const struct row *const row = pass->row;
    const bool follows_data = !pass->in_footer;
    pass->in_footer =
        !matrix_is_at_typical_row(matrix) &&
        (pass->in_footer || (row->after_blank && scanner_is_at_prose(&matrix->scanner)) ||
         !matrix_is_at_more_data(matrix));
    if (matrix->chosen_count == 1 && row->after_blank && pass->stored > 0 &&
        pass->if_among_data.code == ERROR_NONE)
        fail_on_gap(row->line - (row->numbers + row->texts > 0 || !matrix->scanner.is_json),
                    &pass->if_among_data);

    uint32_t rightmost = 0, label;
    for (uint32_t k = 0; k < matrix->chosen_count; k++)
        rightmost = MAX(rightmost, matrix->chosen[k]);
    const enum summary summary = summary_of(row, rightmost, &label);
    if (summary != SUMMARY_NONE &&
        (label <= matrix->chosen[0] || pass->numbers == matrix->chosen_count))
        return take_summary(pass, summary, label);
    if (pass->numbers < matrix->chosen_count)
        return take_incomplete(pass, !pass->in_footer, follows_data);
    if (!pass->in_footer && matrix->width == 1 && scanner_is_at_prose(&matrix->scanner))
        return fail_at_line(pass->error, row->line,
                            "\"%.*s\" could be a value or a remark. Start remarks with \"# \".",
                            SHOWN(row->source));
    if (!pass->in_footer)
        return take_data(pass);
    if (pass->summary == SUMMARY_NONE &&
        (matrix->scanner.is_json || row_cell(row, matrix->first_numeric)->kind > CELL_TEXT))
        fail_on_column(pass, matrix->first_numeric, &pass->if_last);
    return store(pass);
}

/* A rule under the names, their units, or IPAC's lines between bars. */
static bool is_end_of_header(const struct pass *pass)
{
    const struct text x = chosen_cell(pass, 0)->text, y = chosen_cell(pass, 1)->text;
    return row_is_rule(pass->row) ||
           (pass->matrix->scanner.separator == ' ' && *pass->row->source.bytes == '|') ||
           (pass->numbers + pass->malformed == 0 && is_unit(x.bytes, x.bytes + x.length) &&
            is_unit(y.bytes, y.bytes + y.length));
}

static bool take_point_row(struct pass *pass)
{
    /* Summaries stand at the end, and a look at every label would double the time. */
    enum { SUMMARY_BYTES = 4096 };
    const struct matrix *const matrix = pass->matrix;
    uint32_t label;
    if (pass->numbers < matrix->chosen_count)
        return (pass->stored == 0 && is_end_of_header(pass)) || fail_on_row(pass, pass->error);
    if (matrix->scanner.end - matrix->scanner.next.at < SUMMARY_BYTES &&
        summary_of(pass->row, matrix->chosen[0], &label) == SUMMARY_SURELY &&
        !has_top_label(pass, label))
        return fail_on_summary(pass, label, pass->error);
    return take_data(pass);
}

static bool take_row(struct pass *pass)
{
    const struct matrix *const matrix = pass->matrix;
    const struct row *const row = pass->row;
    if (matrix->is_all_chosen && row->numbers > pass->numbers && matrix_is_at_typical_row(matrix))
        return fail_at_line(pass->error, row->line,
                            "another column has numbers from here on. Choose the columns with %s.",
                            matrix->is_points ? "xy=X,Y" : "columns=R,V");
    return matrix->is_points ? take_point_row(pass) : take_table_row(pass);
}

static bool read_rows(struct pass *pass)
{
    struct matrix *const matrix = pass->matrix;
    struct scanner *const scanner = &matrix->scanner;
    bool above = true, after_blank = false;
    for (scanner_seek(scanner, scanner->start, scanner->end); scanner_next(scanner);) {
        scanner->row.after_blank |= after_blank;
        after_blank = pass->row->comment && pass->row->after_blank;
        if (pass->row->comment)
            continue;
        pass->numbers = pass->texts = pass->malformed = 0;
        for (uint32_t k = 0; k < matrix->chosen_count; k++) {
            pass->numbers += chosen_cell(pass, k)->kind == CELL_NUMBER;
            pass->texts += chosen_cell(pass, k)->kind >= CELL_TEXT;
            pass->malformed += chosen_cell(pass, k)->kind > CELL_TEXT;
        }
        if (above && scanner->before.at >= matrix->top.at) {
            if (!report(pass, &pass->if_last) ||
                !(pass->row->after_blank || report(pass, &pass->if_among_data)))
                return false;
            pass->if_among_data.code = ERROR_NONE;
            above = false;
        }
        if (!(above ? check_above(pass) : take_row(pass)))
            return false;
    }
    /* A label such as "mean" that all rows share is no summary. */
    if (matrix->row_count == 0 && pass->ends_in_top_label)
        matrix->row_count = pass->stored;
    else if (!above && scanner->failure.code == ERROR_NONE)
        return report(pass, &pass->if_last);
    return report(pass, &scanner->failure);
}

bool matrix_read(struct matrix *matrix, struct error *error)
{
    struct marks_seen marks = {0};
    /* A second pass is needed only if a number such as 1,200 proves not to be a fraction. */
    do {
        matrix->row_count = 0;
        if (!read_rows(&(struct pass){
                .matrix = matrix, .row = &matrix->scanner.row, .error = error, .marks = &marks}))
            return false;
    } while (marks_settle(&marks, matrix->separator));
    return matrix->row_count <= matrix->scanner.max_rows ||
           fail_too_many_rows(error, matrix->scanner.max_rows);
}
