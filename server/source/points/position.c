#include "source/points/position.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/spelling.h"
#include "table/values.h"

/* Pairs are sought by trying each column with each other, so a wider file has to give `xy`. */
enum { MAX_PAIRED_COLUMNS = 1000 };

/* The words that make a name x or y. */
enum { LON_LAT, AXIS_PAIRS = 4 };
static const char *const axis_words[AXIS_PAIRS][2] = {
    [LON_LAT] = {"lon lng long longitude", "lat latitude"},
    {"x", "y"},
    {"easting", "northing"},
    {"col column", "row"},
};

/* Words are runs of letters, and a capital after a small letter starts one: decimalLongitude. */
static bool has_word(struct text name, const char *words)
{
    const unsigned char *const bytes = (const unsigned char *)name.bytes;
    for (size_t start = 0, end = 0; start < name.length; start = MAX(end, start + 1)) {
        for (end = start; end < name.length && (isalpha(bytes[end]) || bytes[end] >= 0x80); end++)
            if (end > start && isupper(bytes[end]) && islower(bytes[end - 1]))
                break;
        if (is_listed(name.bytes + start, end - start, words))
            return true;
    }
    return false;
}

/* A bit for each row of axis_words that has one of the name's words for this axis. */
static uint8_t axis_bits(struct text name, int axis)
{
    uint8_t bits = 0;
    for (int i = 0; i < AXIS_PAIRS; i++)
        bits |= (uint8_t)(has_word(name, axis_words[i][axis]) << i);
    return bits;
}

/* Such as xcentroid and ycentroid. */
static bool differ_by_leading_axis(struct text x, struct text y)
{
    return x.length > 0 && x.length == y.length && tolower((unsigned char)x.bytes[0]) == 'x' &&
           tolower((unsigned char)y.bytes[0]) == 'y' &&
           strncasecmp(x.bytes + 1, y.bytes + 1, x.length - 1) == 0;
}

/* Counts the pairs of columns whose names in a line of the header say that they are x and y, and
 * gives one of them. An uncertainty, such as x_err, is no position. */
static uint32_t count_pairs(const struct columns *columns, uint32_t line, bool is_lon_lat_only,
                            struct column_match position[2])
{
    struct text names[MAX_PAIRED_COLUMNS];
    uint8_t bits[MAX_PAIRED_COLUMNS][2];
    const uint32_t count = columns->list.count <= MAX_PAIRED_COLUMNS ? columns->list.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct column *const column = &columns->list.items[i];
        const bool is_usable = (column->figures.numbers > 0 || columns->numeric_count == 0) &&
                               !has_word(column->names[line],
                                         "err error xerr yerr sigma std sd stddev unc uncertainty");
        names[i] = is_usable ? column->names[line] : TEXT_OF("");
        bits[i][0] = axis_bits(names[i], 0);
        bits[i][1] = axis_bits(names[i], 1);
    }
    uint32_t pairs = 0;
    for (uint32_t x = 0; x < count; x++) {
        for (uint32_t y = 0; y < count; y++) {
            const int shared = bits[x][0] & bits[y][1] & ~bits[x][1] & ~bits[y][0];
            if (is_lon_lat_only ? !(shared & 1 << LON_LAT)
                                : !shared && !differ_by_leading_axis(names[x], names[y]))
                continue;
            position[0] = (struct column_match){x, line, 1};
            position[1] = (struct column_match){y, line, 1};
            pairs++;
        }
    }
    return pairs;
}

/* The nearest line of the header that has any pair decides. */
static uint32_t find_pairs(const struct sheet *sheet, bool is_lon_lat_only,
                           struct column_match position[2])
{
    uint32_t pairs = 0;
    for (uint32_t line = 0; line < sheet->header_count && pairs == 0; line++)
        pairs = count_pairs(sheet->columns, line, is_lon_lat_only, position);
    return pairs;
}

/* scikit-image and napari number an array's axes, of which the row comes first: centroid-0. */
static bool is_array_axis(struct text name)
{
    return name.length > 2 && is_digit(text_end(name)[-1]) && strchr("-_", text_end(name)[-2]) &&
           (text_end(name)[-1] == '0' || has_word(name, "axis centroid"));
}

/* Says why a file's only two columns of numbers may not be x and y, or returns NULL. */
static const char *objection_to(const struct columns *columns, uint32_t line)
{
    const char *const ids = "id index idx fid gid oid objectid label number no nr unnamed";
    const struct text x = columns->list.items[columns->first_numeric].names[line];
    const struct text y = columns->list.items[columns->width - 1].names[line];
    if (axis_bits(x, 1) || has_word(x, "north dec") || axis_bits(y, 0) || has_word(y, "east ra"))
        return "its header seems to put y first.";
    if (is_array_axis(x) || is_array_axis(y))
        return "its header names the axes of an array, where the row comes first.";
    /* pandas, R and ImageJ give their index no name. */
    const bool is_unnamed = line == columns->name_line && x.length == 0 && y.length > 0;
    return is_unnamed || has_word(x, ids) || has_word(y, ids)
               ? "one of the two columns seems to be an id or an index."
               : NULL;
}

bool position_choose(const struct sheet *sheet, struct text xy, bool on_earth,
                     struct column_match position[2], struct error *error)
{
    const struct columns *const columns = sheet->columns;
    const struct chooser chooser = {{"xy", ERROR_BAD_POINTS, xy}, NAME_WITH_UNIT, 2, 2, "X,Y"};
    if (xy.length > 0)
        return columns_choose_list(columns, &chooser, position, error) > 0;
    uint32_t pairs = on_earth ? find_pairs(sheet, true, position) : 0;
    if (pairs == 0) {
        position[0] = columns_find(columns, TEXT_OF("x"), NAME_WITH_UNIT);
        position[1] = columns_find(columns, TEXT_OF("y"), NAME_WITH_UNIT);
        pairs = position[0].count * position[1].count == 1 ? 1 : find_pairs(sheet, false, position);
    }
    if (pairs == 1)
        return true;

    position[0] = (struct column_match){columns->first_numeric};
    position[1] = (struct column_match){columns->width > 0 ? columns->width - 1 : 1};
    if (columns->numeric_count == 0)
        return (columns->list.count == 2 && sheet->csv.separator != ' ') || pairs > 1 ||
               fail_at(error, &sheet->input, NULL,
                       "it has no rows of numbers. Send rows such as 40,60 or, for no points, just "
                       "the header x,y.");
    const bool are_two = columns->numeric_count == 2;
    const char *cause = are_two ? NULL : "there is no telling which columns are x and y.";
    for (uint32_t line = 0; line < sheet->header_count && cause == NULL; line++)
        cause = objection_to(columns, line);
    char list[COLUMN_LIST_BYTES];
    return cause == NULL ||
           fail_on_line(error, &sheet->input, are_two ? 0 : values_late_line(columns),
                        "%s Its columns of numbers are %s. Head two columns x and y, or choose "
                        "them with xy=X,Y, by number or by name.",
                        cause, columns_list(columns, list));
}

bool position_counts_from_one(const struct column *column)
{
    char name[SHOWN_CAPACITY];
    bool is_pixel = false;
    for (uint32_t line = 0; line < MAX_HEADER_LINES; line++) {
        show_text(column->names[line], name);
        is_pixel |=
            fnmatch("[XY]?(WIN|PEAK|MIN|MAX|PSF|MODEL)_IMAGE?(_DBL)", name, FNM_EXTMATCH) == 0;
    }
    return is_pixel;
}
