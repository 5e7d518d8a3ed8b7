#include "table/cell.h"

#include <ctype.h>
#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_NUMBER_BYTES = 400 }; /* any double fits, even with no exponent */

/* The last is the no-break space of Windows' code pages. */
static const char *const blanks[] = {" ",      "\t",     "\r",   "\n", "\u00a0",
                                     "\u202f", "\u2009", "\xa0", NULL};

/* All that a double holds exactly. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* A number's size is its digits, without their marks, times ten to the exponent. */
struct decimal {
    const char *start, *end;
    uint64_t digits; /* wraps round past 19 of them */
    long count, exponent;
};

const char *skip_any(const char *at, const char *end, const char *set)
{
    while (at < end && *at != '\0' && strchr(set, *at))
        at++;
    return at;
}

bool is_one_of(const char *at, const char *end, const char *words)
{
    for (const char *bar; (bar = strchr(words, '|')); words = bar + 1)
        if (bar - words == end - at && strncasecmp(at, words, (size_t)(end - at)) == 0)
            return true;
    return false;
}

static bool is_digit_at(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

/* The length of `word` if it stands at `at`, or else 0. */
static size_t length_of(const char *word, const char *at, const char *end)
{
    const size_t length = strlen(word);
    return (size_t)(end - at) >= length && memcmp(at, word, length) == 0 ? length : 0;
}

static bool is_visible(char c)
{
    return c > ' ' && c <= '~';
}

static size_t blank_length(const char *at, const char *end)
{
    size_t length = 0;
    for (const char *const *blank = blanks; at < end && !is_visible(*at) && *blank && !length;
         blank++)
        length = length_of(*blank, at, end);
    return length;
}

const char *skip_blanks(const char *at, const char *end)
{
    for (size_t length; (length = blank_length(at, end)) > 0;)
        at += length;
    return at;
}

static inline const char *scan_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    if (at == end || is_visible(*at))
        return at + (*negative || length_of("+", at, end));
    *negative = length_of("\u2212", at, end) || length_of("\u2013", at, end);
    return at + (*negative ? strlen("\u2212") : 0);
}

/* Eight bytes at a time, with no branch on how many of them are digits. */
static inline const char *scan_digits(const char *at, const char *end, struct decimal *number)
{
    const char *const start = at;
    uint64_t digits = number->digits;
    int count = 8;
    for (uint64_t eight; count == 8 && end - at >= 8; at += count) {
        memcpy(&eight, at, 8);
        eight = le64toh(eight) - 0x3030303030303030;
        const uint64_t others = (eight | (eight + 0x7676767676767676)) & 0x8080808080808080;
        count = others != 0 ? __builtin_ctzll(others) / 8 : 8;
        /* The others are shifted out. Then neighbours are joined into pairs, and fours. */
        eight = eight << (32 - 4 * count) << (32 - 4 * count);
        eight = (eight * 10 + (eight >> 8)) & 0x00ff00ff00ff00ff;
        eight = (eight * 100 + (eight >> 16)) & 0x0000ffff0000ffff;
        digits =
            digits * (uint32_t)powers_of_ten[count] + (uint32_t)(eight * 10000 + (eight >> 32));
    }
    for (; count == 8 && is_digit_at(at, end); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    number->digits = digits;
    number->count += at - start;
    return at;
}

/* The length of a thousands mark that just three digits follow, or 0. */
static size_t group_mark_length(const char *at, const char *end)
{
    size_t length = *at == '.' || *at == ',' || *at == '\'';
    if (length == 0 && *at != '\t' && *at != '\n')
        length = length_of("\u2019", at, end) + blank_length(at, end);
    at += length;
    const bool three = end - at >= 3 && !is_digit_at(at + 3, end) && is_digit_at(at, end) &&
                       is_digit_at(at + 1, end) && is_digit_at(at + 2, end);
    return three ? length : 0;
}

static uint8_t mark_bit(char mark, enum marks use)
{
    return (uint8_t)(mark == '.' ? use << POINT : mark == ',' ? use << COMMA : 0);
}

static const char *scan_mantissa(const char *at, const char *end, bool bare, struct decimal *number,
                                 uint8_t *marks)
{
    const char *const mark = at = scan_digits(at, end, number);
    const long leading = number->count;
    if (leading >= 1 && leading <= 3 && *number->start != '0' && (!bare || length_of(".", at, end)))
        for (size_t length; at < end && *at == *mark && (length = group_mark_length(at, end));)
            at = scan_digits(at + length, end, number);
    const long grouped = number->count - leading;
    *marks = grouped > 0 ? mark_bit(*mark, MARK_THOUSANDS) : 0;

    if (at < end && (grouped == 0 || *at != *mark) &&
        (*at == '.' || (*at == ',' && !bare && leading > 0 && is_digit_at(at + 1, end)))) {
        *marks |= mark_bit(*at, MARK_DECIMAL);
        at = scan_digits(at + 1, end, number);
        number->exponent = leading + grouped - number->count;
    } else if (grouped == 3 && *marks != 0) {
        *marks = mark_bit(*mark, MARK_DOUBTFUL);
        number->exponent = -3;
    } else if (number->count == 3) {
        *marks = MARK_HUNDREDS;
    }
    return at;
}

/* Fortran writes D for E. */
static const char *scan_exponent(const char *at, const char *end, struct decimal *number)
{
    if (at == end || (*at != 'e' && *at != 'E' && *at != 'd' && *at != 'D'))
        return at;
    bool negative;
    const char *digit = scan_sign(at + 1, end, &negative);
    long size = 0;
    for (; is_digit_at(digit, end); at = ++digit)
        size = MIN(size * 10 + *digit - '0', 100000);
    number->exponent += negative ? -size : size;
    return at;
}

/* strtod() would take most of the time of reading a file. Up to 19 digits and a small power of ten
 * are both exact in a long double, so their product is rounded once there. Rounding it again is
 * right unless it lies just halfway between two doubles. */
static double nearest_double(const struct decimal *number)
{
    if (LDBL_MANT_DIG >= 64 && number->count <= 19 &&
        labs(number->exponent) < (long)COUNT_OF(powers_of_ten)) {
        const long double digits = number->digits, power = powers_of_ten[labs(number->exponent)];
        const long double wide = number->exponent < 0 ? digits / power : digits * power;
        const double near = (double)wide;
        const long double beyond = 2 * wide - near;
        if (wide == near || beyond != (double)beyond)
            return near;
    }
    char plain[MAX_NUMBER_BYTES + 24];
    size_t length = 0;
    for (const char *at = number->start; at < number->end; at++)
        if (is_digit_at(at, number->end))
            plain[length++] = *at;
    snprintf(plain + length, sizeof plain - length, "e%ld", number->exponent);
    return strtod(plain, NULL);
}

const char *cell_scan(const char *at, const char *end, bool bare, struct cell *cell)
{
    bool negative;
    const char *const start = at;
    struct decimal number = {.start = scan_sign(at, end, &negative)};
    number.end = scan_mantissa(number.start, end, bare, &number, &cell->marks);
    if (number.count == 0 || number.end - number.start > MAX_NUMBER_BYTES)
        return NULL;
    at = scan_exponent(number.end, end, &number);
    if (at > number.end && cell->marks & (MARK_DOUBTFUL << POINT | MARK_DOUBTFUL << COMMA))
        cell->marks /= MARK_DOUBTFUL / MARK_DECIMAL;
    /* In the exponent, so that 95% is rounded once, exactly as 0.95 is. */
    const char *const percent = at + (at < end && *at == ' ' ? 1 : blank_length(at, end));
    if (length_of("%", percent, end) && (percent == at || *at != '\t')) {
        at = percent + 1;
        number.exponent -= 2;
    }
    *cell = (struct cell){{start, (size_t)(at - start)},
                          nearest_double(&number) * (negative ? -1 : 1),
                          CELL_NUMBER,
                          cell->marks};
    return at;
}

const char *cell_scan_plain(const char *at, const char *end, struct cell *cell)
{
    const char *const start = at;
    const bool negative = at < end && *at == '-';
    struct decimal number = {.start = at + negative};
    at = scan_digits(number.start, end, &number);
    const long leading = number.count;
    const bool has_point = at < end && *at == '.';
    at = has_point ? scan_digits(at + 1, end, &number) : at;
    if (number.count == 0 || number.count > DBL_DIG)
        return NULL;
    const long decimals = number.count - leading;
    const bool doubtful =
        (decimals == 3) & (leading >= 1) & (leading <= 3) & (*number.start != '0');
    const uint8_t marks = has_point      ? (doubtful ? MARK_DOUBTFUL : MARK_DECIMAL) << POINT
                          : leading == 3 ? MARK_HUNDREDS
                                         : 0;
    /* Both are exact, so the quotient is rounded once. */
    const double size = (double)(int64_t)number.digits / powers_of_ten[decimals];
    *cell =
        (struct cell){{start, (size_t)(at - start)}, copysign(size, -negative), CELL_NUMBER, marks};
    return at;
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
    const char *at = skip_any(start, end, DIGITS);
    for (int part = 0; part < 2; part++) {
        if (at == end || !strchr("-/.:", *at))
            return false;
        at = skip_any(at + 1, end, DIGITS);
    }
    return at - start >= (ptrdiff_t)strlen("1.1.2000");
}

/* Such as "x = [0", "(0" or "0.5]);". */
static bool is_bracketed(const char *at, const char *end)
{
    const char *const square = memchr(at, '[', (size_t)(end - at));
    const char *const number = skip_any(square ? square : at, end, "[({ ");
    const char *const rest = cell_scan(number, end, false, &(struct cell){0});
    return rest && skip_any(rest, end, "])}; ") == end &&
           (number > at) != (skip_any(rest, end, "; ") < end);
}

/* Such as (12.5), <0.01 or full-width digits. */
static bool is_disguised_number(const char *at, const char *end)
{
    const uint32_t code = character_at(at, end).code;
    const char *const rest =
        cell_scan(skip_any(at, end, "(<>=~'$ "), end, false, &(struct cell){0});
    return (code >= 0xff10 && code <= 0xff19) || (rest && rest + length_of(")", rest, end) == end);
}

/* `rest` is what follows a number at the start, or NULL. */
static enum cell_kind kind_of_text(const char *at, const char *rest, const char *end)
{
    if (is_date_or_time(at, end))
        return CELL_TEXT;
    if (skip_any(at, end, DIGITS "+-.eE%\",;| \t") == end &&
        skip_any(at, end, "+-.eE%\",;| \t") < end && skip_any(at, end, DIGITS "+-.eE%\"") < end)
        return CELL_UNSPLIT;
    if (is_bracketed(at, end))
        return CELL_BRACKETED;
    /* One word after a number is a unit or a typo. More make a title: "50 mm lens". */
    if (rest) {
        rest = skip_blanks(rest, end);
        return memchr(rest, ' ', (size_t)(end - rest)) ? CELL_TEXT : CELL_MALFORMED;
    }
    const bool missing =
        is_spreadsheet_error(at, end) ||
        is_one_of(at, end, "nan|-nan|inf|-inf|infinity|-infinity|na|n/a|null|none|--|");
    return missing || is_disguised_number(at, end) ? CELL_MALFORMED : CELL_TEXT;
}

void cell_read(struct cell *cell, const char *at, const char *end)
{
    *cell = (struct cell){.text = {at, (size_t)(end - at)}};
    if (at < end && (!is_visible(*at) || !is_visible(end[-1])))
        cell->text = text_without(cell->text, blanks);
    if (cell->text.length == 0)
        return;
    at = cell->text.bytes;
    end = at + cell->text.length;
    /* numpy 2 prints its numbers as np.float64(0.5). */
    if (length_of("np.", at, end) && end[-1] == ')' && memchr(at, '(', cell->text.length))
        at = (const char *)memchr(at, '(', (size_t)(--end - at)) + 1;
    const struct text text = cell->text;
    const char *const rest = cell_scan(at, end, false, cell);
    if (rest != end)
        *cell = (struct cell){text, .kind = kind_of_text(at, rest, end)};
}
