/* Finds a column by its number or its name. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "table/matrix.h"

enum { MAX_NAME_BYTES = 32 };

bool is_unit(const char *at, const char *end)
{
    return (at < end && (strchr("([", *at) || character_at(at, end).code == 0xff08)) ||
           is_one_of(at, end,
                     "px|pix|pixel|pixels|nm|um|\u00b5m|\u03bcm|mm|cm|m|km|deg|degrees|rad|arcsec|"
                     "arcmin|");
}

/* Such as " (mm)", "/s", " in mm" or "_deg", but not "_err". */
static bool is_unit_suffix(const char *start, const char *end)
{
    const char *const at = skip_any(skip_blanks(start, end), end, "_");
    return skip_any(at, end, "([/,:") > at ||
           is_one_of(start, start + MIN(end - start, 4), " in |") ||
           (is_unit(at, end) && (at > start || !isalpha((unsigned char)*at)));
}

bool name_matches(struct text header, struct text name, enum match match)
{
    const char *at = header.bytes, *const end = at + header.length;
    for (size_t i = 0; i < name.length; i++) {
        if (at == end)
            return false;
        const unsigned char own = (unsigned char)*at, wanted = (unsigned char)name.bytes[i];
        if (own == wanted || (match > MATCH_EXACT && tolower(own) == tolower(wanted)))
            at++;
        else if ((own == '\r' || own == '\n') && (wanted == ' ' || wanted == '_'))
            at = skip_line_break(at, end);
        else if (match >= MATCH_WITH_UNIT && wanted == '_' && !isalnum(own))
            at += MAX(character_at(at, end).bytes, 1);
        else
            return false;
    }
    return at == end || (match >= MATCH_WITH_UNIT && is_unit_suffix(at, end)) ||
           (match == MATCH_FIRST_WORDS && (*at == '_' || *at == '.' || skip_blanks(at, end) > at));
}

bool is_radius_name(struct text name)
{
    return name_matches(name, TEXT_OF("r"), MATCH_WITH_UNIT) ||
           name_matches(name, TEXT_OF("radius"), MATCH_FIRST_WORDS) ||
           name_matches(name, TEXT_OF("distance"), MATCH_FIRST_WORDS) ||
           name_matches(name, TEXT_OF("radial_distance"), MATCH_FIRST_WORDS);
}

uint32_t matrix_find_name(struct matrix *matrix, struct text name, enum match loosest,
                          uint32_t *column)
{
    uint32_t matches = 0;
    for (enum match match = MATCH_EXACT; match <= loosest && matches == 0; match++) {
        for (uint32_t i = 0; i < matrix->heading_count && matches == 0; i++) {
            const struct heading *const heading = &matrix->headings[i];
            for (uint32_t c = 0; c < heading->names.count + heading->shift && heading->aligned;
                 c++) {
                if (name_matches(heading_name(heading, c), name, match)) {
                    *column = c;
                    matches++;
                }
            }
            if (matches == 1 && matrix->is_points && heading->below.at < matrix->top.at)
                matrix->top = heading->below;
        }
    }
    return matches;
}

/* Of lines that are equally full, the upper has the names and the lower their units. */
static const struct heading *fullest_heading(const struct matrix *matrix)
{
    const struct heading *fullest = NULL;
    for (const struct heading *h = matrix->headings; h < matrix->headings + matrix->heading_count;
         h++)
        if (h->aligned && (!fullest || h->names.texts + h->names.numbers >=
                                           fullest->names.texts + fullest->names.numbers))
            fullest = h;
    return fullest;
}

const char *matrix_list_columns(const struct matrix *matrix, char list[COLUMN_LIST_BYTES])
{
    const struct heading *const heading = fullest_heading(matrix);
    size_t length = 0;
    list[0] = '\0';
    for (uint32_t column = 0, listed = 0; column < matrix->width; column++) {
        if (matrix->columns[column].numbers == 0)
            continue;
        if (length + MAX_NAME_BYTES + 48 > COLUMN_LIST_BYTES) {
            snprintf(list + length, COLUMN_LIST_BYTES - length, " and %u more",
                     matrix->numeric_count - listed);
            break;
        }
        const bool named = heading && heading_name(heading, column).length > 0;
        const struct text name =
            named ? heading_name(heading, column) : matrix->columns[column].top.text;
        length += (size_t)snprintf(list + length, COLUMN_LIST_BYTES - length,
                                   named             ? "%s%u \"%.*s\""
                                   : name.length > 0 ? "%s%u (starts %.*s)"
                                                     : "%s%u%.*s",
                                   listed++ ? ", " : "", column + 1,
                                   (int)MIN(name.length, MAX_NAME_BYTES), name.bytes);
    }
    return list;
}

bool matrix_choose(struct matrix *matrix, const char *parameter, const struct cell *name,
                   struct error *error)
{
    const char *const end = name->text.bytes + name->text.length;
    /* The first rows may not show every column of numbers, and reading finds what does not. */
    const bool is_sure = matrix->scanner.sample_end == matrix->scanner.end && matrix->top_line > 0;
    uint32_t column = 0, matches = 1;
    /* A number past the last column may still be a name, such as the wavelength 550. */
    if (!name->quoted && skip_any(name->text.bytes, end, DIGITS) == end && name->value >= 1 &&
        name->value <= (matrix->top_line == 0 ? ROW_MAX_CELLS
                        : is_sure             ? matrix->width
                                              : matrix->column_count))
        column = (uint32_t)name->value - 1;
    else
        matches = matrix_find_name(
            matrix, name->text, matrix->is_points ? MATCH_WITH_UNIT : MATCH_FIRST_WORDS, &column);

    if (matches == 1 && (!is_sure || matrix->is_points ||
                         (column < matrix->width && matrix->columns[column].numbers > 0))) {
        matrix->chosen[matrix->chosen_count++] = column;
        return true;
    }
    char list[COLUMN_LIST_BYTES];
    fail(error, matrix->is_points ? ERROR_BAD_POINTS : ERROR_BAD_TABLE,
         "%s: \"%.*s\" %s. Choose by number or name from the columns of numbers: %s.", parameter,
         SHOWN(name->text),
         matches == 0   ? "is not a column of numbers"
         : matches == 1 ? "holds no numbers"
                        : "fits several columns",
         matrix_list_columns(matrix, list));
    return error_set_parameter(error, parameter);
}

bool matrix_choose_list(struct matrix *matrix, const char *parameter, struct text list,
                        uint32_t fewest, uint32_t most, struct error *error)
{
    struct row names = {.arena = matrix->scanner.row.arena, .failure = error};
    const char *const end = list.bytes + list.length;
    const bool whole = row_split(&names, list.bytes, end, ',') == end;
    if (error->code != ERROR_NONE)
        return false;
    if (!whole || names.numbers + names.texts < names.count || names.count < fewest ||
        names.count > most) {
        fail(error, ERROR_BAD_PARAMETER,
             "%s must be %s, each a number from 1 or a name in the header. Put a name in double "
             "quotes if it is a number, holds a comma, or starts with # or %%.",
             parameter, matrix->is_points ? "X,Y" : "V, or R,V with up to four values");
        return error_set_parameter(error, parameter);
    }
    for (uint32_t k = 0; k < names.count; k++)
        if (!matrix_choose(matrix, parameter, &names.cells[k], error))
            return false;
    return true;
}
