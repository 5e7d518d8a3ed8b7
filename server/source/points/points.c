#include "source/points/points.h"

#include <string.h>

#include "source/points/position.h"
#include "table/header.h"
#include "table/json_lines.h"
#include "table/values.h"

/* Skips a number and the blanks around it, or returns NULL. */
static char *skip_number(char *at, const char *end)
{
    char *const start = at = (char *)skip_blanks(at, end);
    while (at < end && *at != ',' && *at != ';' && *at != ' ')
        at++;
    return cell_read(start, at).kind == CELL_NUMBER ? (char *)skip_blanks(at, end) : NULL;
}

/* Rewrites "1,2;3,4" as a file with a pair on each line. Every number keeps its offset. */
static bool pairs_to_lines(struct sheet *sheet, struct error *error)
{
    const struct text text = sheet->input.text;
    if (!check_line_breaks(&sheet->input, error))
        return false;
    char *const lines = arena_alloc(sheet->resources->arena, text.length, 1, error);
    if (lines == NULL)
        return false;
    for (size_t i = 0; i < text.length; i++)
        lines[i] = (char)(text.bytes[i] == '\t' ? ' ' : text.bytes[i]);
    input_replace(&sheet->input, lines, text.length, sheet->resources->arena);
    char *at = lines, *const end = lines + text.length;
    for (uint32_t count = 1; at < end; count++) {
        char *const pair = at, *const comma = skip_number(at, end);
        at = comma != NULL && comma < end && *comma == ',' ? skip_number(comma + 1, end) : NULL;
        if (at == NULL || (at < end && *at == ','))
            return fail_at(error, &sheet->input, NULL,
                           "point %u, at \"%.*s\", is not a pair X,Y. Write pairs as in "
                           "40,60;200,90, or put each row on a line of its own; to send a file, "
                           "write points=@FILE.",
                           count, QUOTED(pair, end - pair));
        if (at < end)
            *(*at == ';' ? at : (char *)memrchr(pair, ' ', (size_t)(at - pair))) = '\n';
        at = (char *)skip_blanks(at, end);
        if (count > sheet->max_rows)
            return fail_on_row_count(error, sheet);
        if (!cancel_check(sheet->resources->cancel, error))
            return false;
    }
    return true;
}

/* Catalogues come in these formats too, and would otherwise get a baffling error. */
static bool check_format(const struct input *input, struct error *error)
{
    const struct text text = input->text;
    const bool is_fits = text_starts_with(text, "SIMPLE  =");
    const bool is_votable =
        text_starts_with(text, "<") && memmem(text.bytes, MIN(text.length, 4096), "<VOTABLE", 8);
    return !(is_fits || is_votable) ||
           fail_at(error, input, NULL,
                   "this is a %s file. Save its table as CSV, as astropy does with "
                   "Table.read(FILE).write(\"points.csv\").",
                   is_fits ? "FITS" : "VOTable");
}

/* No point may be taken for a part of the header. So between the names of the position and the
 * data there can only be a rule, units, or IPAC's lines between bars. JSON has no details above
 * its points either. */
static bool check_below_names(const struct sheet *sheet, const struct column_match position[2],
                              struct error *error)
{
    const struct columns *const columns = sheet->columns;
    uint32_t line = MAX(MAX(position[0].header_line, position[1].header_line),
                        columns_find(columns, TEXT_OF("x"), NAME_WITH_UNIT).header_line);
    while (line + 1 < sheet->header_count &&
           (columns->width == 0 ? position->count == 0
                                : columns->list.items[position->column].names[line].length == 0))
        line++;
    const char *const below = line < sheet->header_count ? sheet->header[line].below.at : NULL;
    for (struct row row = csv_rows(&sheet->csv, sheet->csv.start, sheet->data.at);
         row_next(&row);) {
        const struct cell *const x = row_cell(&row, position[0].column);
        const struct cell *const y = row_cell(&row, position[1].column);
        const bool is_header = row.is_comment || row_is_rule(&row) ||
                               (sheet->csv.separator == ' ' && *row.text.bytes == '|') ||
                               (is_unit(x->text) && is_unit(y->text));
        const bool has_number = x->kind == CELL_NUMBER || y->kind == CELL_NUMBER;
        const bool is_below = below != NULL ? row.start.at >= below : !columns->width;
        if ((is_below && !is_header) || (has_number && sheet->csv.is_json))
            return fail_on_cell(error, &sheet->input, row.start.line,
                                position[x->kind == CELL_NUMBER].column,
                                x->kind == CELL_NUMBER ? y : x);
    }
    return true;
}

static bool find_spans(const struct sheet *sheet, struct point_list *list, struct error *error)
{
    list->spans = arena_alloc(sheet->resources->arena, list->count, sizeof *list->spans, error);
    struct point_spans *next = list->spans;
    const char *const text = sheet->input.text.bytes;
    for (struct row row = csv_rows(&sheet->csv, sheet->data, sheet->csv.end);
         next != NULL && row_next(&row);) {
        const struct text x = row_cell(&row, list->x_column)->text;
        const struct text y = row_cell(&row, list->y_column)->text;
        if (!row.is_comment)
            *next++ = (struct point_spans){
                {(uint32_t)(row.text.bytes - text), (uint32_t)(text_end(row.text) - text)},
                {(uint32_t)(x.bytes - text), (uint32_t)(text_end(x) - text)},
                {(uint32_t)(y.bytes - text), (uint32_t)(text_end(y) - text)}};
    }
    return next != NULL;
}

static bool read_list(struct sheet *sheet, const struct points_options *options,
                      struct point_list *list, struct error *error)
{
    struct columns *const columns = &list->columns;
    struct column_match position[2];
    if (!header_read(sheet, error) || !values_read(sheet, error) ||
        !position_choose(sheet, options->xy, options->on_earth, position, error) ||
        !check_below_names(sheet, position, error))
        return false;
    const struct column *const x = &columns->list.items[position[0].column];
    const struct column *const y = &columns->list.items[position[1].column];
    const uint8_t notation = x->figures.notation | y->figures.notation;
    for (uint32_t i = 0; i < columns->list.count; i++) {
        struct column *const column = &columns->list.items[i];
        column_settle(columns, i, notation);
        if (column->fault.line > 0) {
            arena_free(sheet->resources->arena, column->values);
            column->values = NULL;
        }
    }
    list->count = columns->row_count;
    list->x = x->values;
    list->y = y->values;
    list->counts_from_one = position_counts_from_one(x) && position_counts_from_one(y);
    list->x_column = position[0].column;
    list->y_column = position[1].column;
    list->bounds =
        (struct bounds){{x->figures.min, y->figures.min}, {x->figures.max, y->figures.max}};
    return columns_check(columns, position, 2, &sheet->input, error) &&
           (!options->keeps_spans || sheet->csv.is_json || find_spans(sheet, list, error));
}

bool points_decode(struct input input, const struct points_options *options,
                   const struct resources *resources, struct point_list *list, struct error *error)
{
    struct sheet sheet = {input, resources, &list->columns,
                          resources->unlimited ? UNLIMITED_ROWS : options->max_count,
                          .is_points = true};
    *list = (struct point_list){0};
    bool read = input_decode(&sheet.input, NULL, resources->arena, error) &&
                check_format(&sheet.input, error);
    const struct text text = sheet.input.text;
    if (json_rows_in(text).length > 0)
        list->form = POINTS_AS_JSON;
    else if (line_end(text.bytes, text_end(text)) == text_end(text))
        list->form = POINTS_AS_PAIRS;
    read = read && (list->form != POINTS_AS_PAIRS || pairs_to_lines(&sheet, error)) &&
           sheet_open(&sheet, error);
    const bool is_empty_array =
        sheet.csv.is_json && sheet.csv.start.at == sheet.csv.end && sheet.keys.length == 0;
    read = read && (is_empty_array || read_list(&sheet, options, list, error));
    sheet_close(&sheet);
    return cancel_check(resources->cancel, error) && read;
}
