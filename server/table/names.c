#include "table/names.h"

#include <ctype.h>
#include <stdio.h>

#include "base/spelling.h"
#include "table/row.h"

const char *columns_list(const struct columns *columns, char list[COLUMN_LIST_BYTES])
{
    enum { MAX_NAME_BYTES = 32, MAX_ENTRY_BYTES = MAX_NAME_BYTES + 48 };
    char *out = list;
    uint32_t left_out = 0;
    *out = '\0';
    for (uint32_t i = 0; i < columns->list.count; i++) {
        const struct column *const column = &columns->list.items[i];
        const struct text name = column->names[columns->name_line];
        const char *const comma = out > list ? ", " : "";
        if (column->figures.numbers == 0 || out - list > COLUMN_LIST_BYTES - MAX_ENTRY_BYTES)
            left_out += column->figures.numbers > 0;
        else if (name.length > 0)
            out += sprintf(out, "%s%u \"%.*s\"", comma, i + 1,
                           (int)MIN(name.length, MAX_NAME_BYTES), name.bytes);
        else
            out += sprintf(out, "%s%u (starts %.10g)", comma, i + 1, column->figures.first);
    }
    if (left_out > 0)
        sprintf(out, " and %u more", left_out);
    return list;
}

bool is_unit(struct text text)
{
    const uint32_t first = character_at(text.bytes, text_end(text)).code;
    return first == '(' || first == '[' || first == 0xff08 /* a full-width bracket */ ||
           is_listed(text.bytes, text.length,
                     "px pix pixel pixels nm um \u00b5m \u03bcm mm cm m km deg degrees rad arcsec "
                     "arcmin");
}

/* Such as " (mm)", "/s", " in mm" or "_deg", but not "_err". */
static bool is_unit_suffix(const char *start, const char *end)
{
    const char *const at = skip_any(skip_blanks(start, end), end, "_");
    return skip_any(at, end, "([/,:") > at ||
           equals_ignoring_case(start, (size_t)MIN(end - start, 4), " in ") ||
           (is_unit(text_between(at, end)) && (at > start || !isalpha((unsigned char)*at)));
}

bool name_matches(struct text header, struct text name, enum name_match match)
{
    if (header.length < MAX(name.length, 1))
        return false;
    const char *at = header.bytes, *const end = text_end(header);
    for (size_t i = 0; i < name.length; i++) {
        const unsigned char own = at < end ? *at : '\0', wanted = name.bytes[i];
        if (own == '\0')
            return false;
        if (own == wanted || (match > NAME_EXACT && tolower(own) == tolower(wanted)))
            at++;
        else if (is_line_end(at, end) && (wanted == ' ' || wanted == '_'))
            at = skip_line_break(at, end);
        else if (match >= NAME_WITH_UNIT && wanted == '_' && !isalnum(own))
            at += MAX(character_at(at, end).bytes, 1);
        else
            return false;
    }
    return at == end || (match >= NAME_WITH_UNIT && is_unit_suffix(at, end)) ||
           (match == NAME_FIRST_WORDS && (*at == '_' || *at == '.' || skip_blanks(at, end) > at));
}

bool is_radius_name(struct text name)
{
    return name_matches(name, TEXT_OF("r"), NAME_WITH_UNIT) ||
           name_matches(name, TEXT_OF("radius"), NAME_FIRST_WORDS) ||
           name_matches(name, TEXT_OF("distance"), NAME_FIRST_WORDS) ||
           name_matches(name, TEXT_OF("radial_distance"), NAME_FIRST_WORDS);
}

struct column_match columns_find(const struct columns *columns, struct text name,
                                 enum name_match loosest)
{
    struct column_match found = {0};
    for (enum name_match match = NAME_EXACT; match <= loosest; match++)
        for (uint32_t line = 0; line < MAX_HEADER_LINES && found.count == 0; line++)
            for (uint32_t i = 0; i < columns->list.count; i++)
                if (name_matches(columns->list.items[i].names[line], name, match))
                    found = (struct column_match){i, line, found.count + 1};
    return found;
}

bool columns_choose(const struct columns *columns, const struct chooser *chooser,
                    const struct cell *name, struct column_match *match, struct error *error)
{
    /* A number past the last column of numbers may still be a name, such as the wavelength 550. */
    const char *const end = text_end(name->text);
    const bool is_number = !name->is_quoted && skip_any(name->text.bytes, end, DIGITS) == end &&
                           name->value >= 1 &&
                           name->value <= (columns->width ? columns->width : columns->list.count);
    *match = is_number ? (struct column_match){(uint32_t)name->value - 1, .count = 1}
                       : columns_find(columns, name->text, chooser->loosest);
    char list[COLUMN_LIST_BYTES];
    return match->count == 1 ||
           fail_at(error, &chooser->parameter, NULL,
                   "\"%.*s\" %s. Choose by number or name from the columns of numbers: %s.",
                   SHOWN(name->text),
                   match->count == 0 ? "is not a column of numbers" : "fits several columns",
                   columns_list(columns, list));
}

uint32_t columns_choose_list(const struct columns *columns, const struct chooser *chooser,
                             struct column_match *matches, struct error *error)
{
    const struct text list = chooser->parameter.text;
    struct cell cells[MAX_LISTED_COLUMNS];
    struct row names = {cells, chooser->most};
    if (row_split(&names, list.bytes, text_end(list), ',') != text_end(list) || names.is_too_wide ||
        names.numbers + names.texts < MAX(names.count, chooser->fewest))
        return fail_at(error, &(struct input){chooser->parameter.name, ERROR_BAD_PARAMETER}, NULL,
                       "write %s, each a number from 1 or a name in the header. Put a name in "
                       "double quotes if it is a number, holds a comma, or starts with # or %%.",
                       chooser->usage);
    for (uint32_t k = 0; k < names.count; k++)
        if (!columns_choose(columns, chooser, &cells[k], &matches[k], error))
            return 0;
    return names.count;
}

bool columns_check(const struct columns *columns, const struct column_match *chosen, uint32_t count,
                   const struct input *input, struct error *error)
{
    uint32_t earliest = chosen->column;
    for (uint32_t k = 1; k < count; k++) {
        const uint32_t line = columns->list.items[chosen[k].column].fault.line;
        const uint32_t least = columns->list.items[earliest].fault.line;
        earliest = least == 0 || (line > 0 && line < least) ? chosen[k].column : earliest;
    }
    return column_check(columns, earliest, input, error);
}
