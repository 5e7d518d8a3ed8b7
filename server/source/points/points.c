#include "source/points/points.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "table/matrix.h"

static_assert(2 + POINTS_MAX_NAMES <= MAX_CHOSEN_COLUMNS, "a column for x, y and each name");

/* Copies the number at `*at` and then `after` to `*out`, and moves both on. */
static bool copy_number(const char **at, const char *end, char after, char **out)
{
    const char *const start = skip_blanks(*at, end);
    for (*at = start; *at < end && !strchr(",; \t", **at);)
        ++*at;
    struct cell cell;
    cell_read(&cell, start, *at);
    *out = mempcpy(*out, start, (size_t)(*at - start));
    *(*out)++ = after;
    *at = skip_blanks(*at, end);
    return cell.kind == CELL_NUMBER;
}

/* Rewrites "1,2;3,4" as a file with a pair on each line. */
static bool pairs_to_lines(struct text *text, const struct resources *resources,
                           struct error *error)
{
    const char *at = text->bytes, *const end = at + text->length;
    char *const lines = arena_alloc(resources->arena, text->length + 1, 1, error), *out = lines;
    if (!lines)
        return false;
    for (uint32_t count = 1; at < end; count++) {
        const char *const pair = at;
        if (count > POINTS_MAX_COUNT)
            return fail_too_many_rows(error, POINTS_MAX_COUNT);
        if (!copy_number(&at, end, ',', &out) || at == end || *at++ != ',' ||
            !copy_number(&at, end, '\n', &out) || (at < end && *at == ','))
            return fail(error, ERROR_BAD_TABLE,
                        "point %u, at \"%.*s\", is not a pair X,Y. Write pairs as in 40,60;200,90, "
                        "or put each row on a line of its own; to send a file, write points=@FILE.",
                        count, QUOTED(pair, end - pair));
        at = skip_blanks(at + (at < end && *at == ';'), end);
        if (!cancel_check(resources->cancel, error))
            return false;
    }
    *text = (struct text){lines, (size_t)(out - lines)};
    return true;
}

/* Images and maps often put the vertical coordinate first. */
static bool is_headed_as_vertical(struct matrix *matrix, uint32_t column)
{
    const struct text names[] = {TEXT_OF("y"), TEXT_OF("row"), TEXT_OF("lat"), TEXT_OF("latitude")};
    for (uint32_t i = 0; i < matrix->heading_count; i++)
        for (size_t n = 0; n < COUNT_OF(names); n++)
            if (name_matches(heading_name(&matrix->headings[i], column), names[n],
                             MATCH_FIRST_WORDS))
                return true;
    return false;
}

static bool choose_position(struct matrix *matrix, struct text xy, struct error *error)
{
    uint32_t *const chosen = matrix->chosen;
    /* Even where xy chooses, since these names show where the header ends. */
    const bool named = matrix_find_name(matrix, TEXT_OF("x"), MATCH_WITH_UNIT, &chosen[0]) == 1 &&
                       matrix_find_name(matrix, TEXT_OF("y"), MATCH_WITH_UNIT, &chosen[1]) == 1;
    /* With no numbers to show what is data, all below the first line of names is. */
    const struct heading *const first = &matrix->headings[MAX(matrix->heading_count, 1) - 1];
    const bool no_numbers = matrix->top_line == 0;
    if (no_numbers && !named) {
        matrix->top = matrix->heading_count > 0 ? first->below : matrix->scanner.start;
        if (xy.length == 0 && (first->names.count != 2 || matrix->separator == ' '))
            return fail(error, ERROR_BAD_TABLE,
                        "it has no rows of numbers. Send rows such as 40,60 or, for no points, "
                        "just the header x,y.");
    }
    if (xy.length > 0)
        return matrix_choose_list(matrix, "xy", xy, 2, 2, error);
    matrix->chosen_count = 2;
    if (named)
        return true;
    matrix->is_all_chosen = true;
    chosen[0] = no_numbers ? 0 : matrix->first_numeric;
    chosen[1] = no_numbers ? 1 : matrix->width - 1;
    char list[COLUMN_LIST_BYTES];
    if (matrix->numeric_count > 2 && matrix->expected_cells < matrix->width)
        return fail_at_line(
            error, matrix->widest_line,
            "it has more than the %u cells of other lines. Write numbers with no thousands mark "
            "or decimal comma, or choose with xy=X,Y from %s.",
            matrix->expected_cells, matrix_list_columns(matrix, list));
    return no_numbers ||
           (matrix->numeric_count == 2 && !is_headed_as_vertical(matrix, chosen[0])) ||
           fail(error, ERROR_BAD_TABLE,
                "%s Its columns of numbers are %s. Head two columns x and y, or choose them with "
                "xy=X,Y, by number or by name.",
                matrix->numeric_count == 2 ? "the first column seems to be y."
                                           : "there is no telling which columns are x and y.",
                matrix_list_columns(matrix, list));
}

static bool choose_values(struct matrix *matrix, const struct points_options *options,
                          struct error *error)
{
    for (uint32_t k = 0; k < options->name_count; k++) {
        const struct text name = options->names[k];
        struct cell cell;
        char label[SHOWN_CAPACITY + sizeof "point."];
        cell_read(&cell, name.bytes, name.bytes + name.length);
        snprintf(label, sizeof label, "point.%.*s", SHOWN(name));
        if (!matrix_choose(matrix, label, &cell, error)) {
            error->code = ERROR_BAD_FORMULA;
            error->column = options->name_columns[k];
            return error_set_parameter(error, "f");
        }
    }
    return true;
}

/* The positions take over the matrix's memory. */
static bool split_columns(struct matrix *matrix, struct arena *arena, struct point_list *list,
                          struct error *error)
{
    const size_t extra = list->column_count;
    list->count = matrix->row_count;
    arena_free(arena, matrix->lines);
    list->values = arena_alloc(arena, list->count, extra * sizeof(double), error);
    if (!list->values)
        return false;
    for (size_t i = 0; i < list->count && extra > 0; i++) {
        const double *const row = matrix->values + i * (2 + extra);
        memcpy(list->values + i * extra, row + 2, extra * sizeof *row);
        memmove(matrix->values + i * 2, row, sizeof(struct point));
    }
    list->positions =
        arena_realloc(arena, matrix->values, list->count, sizeof(struct point), error);
    return list->positions != NULL;
}

static bool place(struct point_list *list, const struct placement *placement, struct error *error)
{
    list->view = placement->view;
    if (placement->view.kind == VIEW_AUTO)
        list->view =
            (struct view){VIEW_GIVEN, -0.5, -0.5, placement->width - 0.5, placement->height - 0.5};
    if (placement->view.kind == VIEW_FIT) {
        struct bounds bounds = EMPTY_BOUNDS;
        for (uint32_t i = 0; i < list->count; i++)
            bounds_add(&bounds, list->positions[i]);
        list->view = view_fit(placement, bounds, false);
    }
    const struct mapping mapping =
        placement->view.kind == VIEW_AUTO ? IDENTITY_MAPPING : view_mapping(placement, list->view);
    for (uint32_t i = 0; i < list->count; i++) {
        list->positions[i] = map_point(&mapping, list->positions[i]);
        if (!check_near_canvas(placement, list->positions[i], error))
            return false;
    }
    return true;
}

static bool read_list(struct text text, const struct points_options *options,
                      const struct resources *resources, struct point_list *list,
                      struct error *error)
{
    error->code = ERROR_NONE;
    text = text_as_utf8(text, resources->arena, error);
    const char *const end = text.bytes + text.length;
    struct matrix matrix;
    if (error->code != ERROR_NONE ||
        (line_end(text.bytes, end) == end && !is_json_array(text_trimmed(text)) &&
         !pairs_to_lines(&text, resources, error)) ||
        !matrix_open(&matrix, text, POINTS_MAX_COUNT, true, resources, error))
        return false;
    /* An empty array has no header that a name could be missing from. */
    const struct text array = matrix.scanner.json.text;
    const bool empty = matrix.scanner.is_json &&
                       text_trimmed((struct text){array.bytes + 1, array.length - 2}).length == 0;
    return (empty || (choose_position(&matrix, options->xy, error) &&
                      choose_values(&matrix, options, error) && matrix_read(&matrix, error))) &&
           split_columns(&matrix, resources->arena, list, error);
}

bool points_read(struct text text, const struct points_options *options,
                 const struct placement *placement, const struct resources *resources,
                 struct point_list *list, struct error *error)
{
    *list = (struct point_list){.column_count = options->name_count};
    if (placement->margin > 0 && placement->view.kind == VIEW_AUTO) {
        fail(error, ERROR_BAD_PARAMETER,
             "margin needs a view for points, which are otherwise in pixels of the canvas. Add "
             "view=fit.");
        return error_set_parameter(error, "margin");
    }
    return (read_list(text, options, resources, list, error) && place(list, placement, error)) ||
           matrix_name_error(error, "points", ERROR_BAD_POINTS);
}
