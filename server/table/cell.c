#include "table/cell.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/decimal.h"
#include "base/spelling.h"

enum { MAX_NUMBER_BYTES = 400 }; /* any double fits, even with no exponent */

/* The last is the no-break space of Windows' code pages. */
static const char *const blanks[] = {" ",      "\t",     "\r",   "\n", "\u00a0",
                                     "\u202f", "\u2009", "\xa0", NULL};

/* The length of the first of `words` that stands at `at`, or 0. The list ends in NULL. */
static size_t length_of_any(const char *at, const char *end, const char *const *words)
{
    for (; at < end && *words != NULL; words++)
        if (*at == **words && text_starts_with(text_between(at, end), *words))
            return strlen(*words);
    return 0;
}

const char *skip_any(const char *at, const char *end, const char *set)
{
    while (at < end && *at != '\0' && strchr(set, *at))
        at++;
    return at;
}

const char *skip_blanks(const char *at, const char *end)
{
    for (size_t length; (length = length_of_any(at, end, blanks)) > 0;)
        at += length;
    return at;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && is_digit(*at))
        at++;
    return at;
}

static const char *scan_sign(const char *at, const char *end, bool *negative)
{
    const size_t minus = length_of_any(at, end, (const char *[]){"-", "\u2212", "\u2013", NULL});
    *negative = minus > 0;
    return at + (*negative ? minus : at < end && *at == '+');
}

/* Whether a thousands mark could follow these digits. */
static bool is_first_group(const char *digits, const char *end)
{
    return end > digits && end - digits <= 3 && *digits != '0';
}

/* Skips a thousands mark and the three digits after it, or returns NULL. */
static const char *skip_group(const char *at, const char *end)
{
    size_t mark = length_of_any(at, end, (const char *[]){".", ",", "'", "\u2019", NULL});
    if (mark == 0 && *at != '\t' && *at != '\n')
        mark = length_of_any(at, end, blanks);
    const char *const after = skip_digits(at + mark, end);
    return mark > 0 && after - (at + mark) == 3 ? after : NULL;
}

/* Turns one of the point's notations into that of `mark`. Spaces and apostrophes have none. */
static uint8_t notation_for(char mark, enum notation of_point)
{
    return (uint8_t)(mark == '.' ? of_point : mark == ',' ? of_point << COMMA_SHIFT : 0);
}

/* Returns the end of the digits and their marks, and sets `*point` to the decimal mark, if any. */
static const char *scan_mantissa(const char *digits, const char *end, const char **point,
                                 uint8_t *notation)
{
    const char *const mark = skip_digits(digits, end), *at = mark;
    if (is_first_group(digits, mark))
        for (const char *next; at < end && *at == *mark && (next = skip_group(at, end)) != NULL;)
            at = next;
    const bool is_grouped = at > mark;
    *notation = is_grouped ? notation_for(*mark, POINT_THOUSANDS) : 0;
    if (at < end && !(is_grouped && *at == *mark) &&
        (*at == '.' || (*at == ',' && at > digits && at + 1 < end && is_digit(at[1])))) {
        *point = at;
        *notation |= notation_for(*at, POINT_DECIMAL);
        return skip_digits(at + 1, end);
    }
    if (at - mark == 4 && *notation != 0) {
        *point = mark;
        *notation = notation_for(*mark, POINT_AMBIGUOUS);
    } else if (at - digits == 3) {
        *notation = THREE_DIGITS;
    }
    return at;
}

/* Fortran writes D for E. */
static const char *scan_exponent(const char *at, const char *end, int *exponent)
{
    if (at == end || (tolower(*at) != 'e' && tolower(*at) != 'd'))
        return at;
    bool negative;
    int size = 0;
    for (const char *digit = scan_sign(at + 1, end, &negative); digit < end && is_digit(*digit);
         at = ++digit)
        size = MIN(size * 10 + *digit - '0', 100000);
    *exponent = negative ? -size : size;
    return at;
}

/* Reads a number of any locale by rewriting it as C would have it. Returns its end, or NULL. */
static const char *scan_number(const char *at, const char *end, struct cell *cell)
{
    bool negative;
    int exponent = 0;
    const char *const digits = scan_sign(at, end, &negative), *point = NULL;
    const char *const last = scan_mantissa(digits, end, &point, &cell->notation);
    if (last - digits == (point != NULL) || last - digits > MAX_NUMBER_BYTES)
        return NULL;
    at = scan_exponent(last, end, &exponent);
    if (at > last && point != NULL && cell->notation & AMBIGUOUS)
        cell->notation = notation_for(*point, POINT_DECIMAL);
    /* A per cent sign goes into the exponent, so that 95% is rounded once, exactly as 0.95 is. */
    const char *const percent = at + length_of_any(at, end, blanks);
    if (percent < end && *percent == '%' && *at != '\t') {
        at = percent + 1;
        exponent -= 2;
    }

    char plain[MAX_NUMBER_BYTES + 16] = "-", *out = plain + negative;
    for (const char *digit = digits; digit < last; digit++)
        if (is_digit(*digit) || digit == point)
            *out++ = (char)(digit == point ? '.' : *digit);
    out += exponent != 0 ? sprintf(out, "e%d", exponent) : 0;
    decimal_scan(plain, out, &cell->value);
    return at;
}

const char *cell_scan_plain(const char *at, const char *end, struct cell *cell)
{
    const char *const after = decimal_scan(at, end, &cell->value);
    if (after == NULL)
        return NULL;
    const char *const digits = at + (*at == '-' || *at == '+');
    const char *const mark = skip_digits(digits, after);
    *cell = (struct cell){text_between(at, after), cell->value, CELL_NUMBER, POINT_DECIMAL};
    if (mark == after || *mark != '.')
        cell->notation = mark - digits == 3 ? THREE_DIGITS : 0;
    else if (after - mark == 4 && skip_digits(mark + 1, after) == after &&
             is_first_group(digits, mark))
        cell->notation = POINT_AMBIGUOUS;
    return after;
}

bool is_spreadsheet_error(const char *at, const char *end)
{
    const char *const start = at;
    if (at == end || *at++ != '#')
        return false;
    while (at < end && (isupper((unsigned char)*at) || (unsigned char)*at >= 0x80 || *at == '/' ||
                        (*at == '0' && at[-1] == '/')))
        at++;
    /* Only the spellings of #N/A go without a closing mark, and they are short. */
    return at - start >= 3 &&
           (at == end || *at == '!' || *at == '?' || (at - start <= 4 && strchr(",; \t", *at)));
}

static bool is_date_or_time(const char *start, const char *end)
{
    const char *at = skip_digits(start, end);
    for (int part = 0; part < 2; part++) {
        if (at == end || !strchr("-/.:", *at))
            return false;
        at = skip_digits(at + 1, end);
    }
    return at - start >= (ptrdiff_t)strlen("1.1.2000");
}

/* `rest` is what follows a number at the start, or NULL if there is no such number. */
static enum cell_kind kind_of_text(const char *at, const char *rest, const char *end)
{
    if (is_date_or_time(at, end))
        return CELL_TEXT;
    if (skip_any(at, end, DIGITS "+-.eE%\",;| \t") == end &&
        skip_any(at, end, "+-.eE%\",;| \t") < end && skip_any(at, end, DIGITS "+-.eE%\"") < end)
        return CELL_UNSPLIT;
    /* A number may be wrapped, as in (12.5) and <0.01, or be at one end of a list. */
    const char *const list = end[-1] == ']' ? NULL : memchr(at, '[', (size_t)(end - at));
    const char *const number = skip_any(list ? list : at, end, "[({<>=~'$ ");
    const char *const after = scan_number(number, end, &(struct cell){0});
    if (after != NULL && skip_any(after, end, "])}; ") == end) {
        const bool opens = list != NULL || strchr("[({", *at),
                   closes = skip_any(after, end, "; ") < end;
        return opens != closes ? CELL_BRACKETED : CELL_MALFORMED;
    }
    /* One word after a number is a unit or a typing error. More make a title: "50 mm lens". */
    if (rest != NULL) {
        rest = skip_blanks(rest, end);
        return memchr(rest, ' ', (size_t)(end - rest)) ? CELL_TEXT : CELL_MALFORMED;
    }
    const uint32_t code = character_at(at, end).code;
    const bool is_full_width_digit = code >= 0xff10 && code <= 0xff19;
    const bool is_missing = is_listed(at, (size_t)(end - at),
                                      "nan -nan inf -inf infinity -infinity na n/a null none --");
    return is_full_width_digit || is_missing || is_spreadsheet_error(at, end) ? CELL_MALFORMED
                                                                              : CELL_TEXT;
}

struct cell cell_read(const char *at, const char *end)
{
    struct cell cell = {text_between(at, end), .kind = CELL_NUMBER};
    if (at < end && !(isgraph((unsigned char)*at) && isgraph((unsigned char)end[-1])))
        cell.text = text_without(cell.text, blanks);
    if (cell.text.length == 0)
        return (struct cell){cell.text};
    at = cell.text.bytes;
    end = text_end(cell.text);
    /* numpy 2 prints its numbers as np.float64(0.5). */
    if (end[-1] == ')' && text_starts_with(cell.text, "np.") && memchr(at, '(', cell.text.length))
        at = (const char *)memchr(at, '(', (size_t)(--end - at)) + 1;
    const char *const rest = scan_number(at, end, &cell);
    return rest == end ? cell : (struct cell){cell.text, .kind = kind_of_text(at, rest, end)};
}
