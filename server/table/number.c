#include "table/number.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static size_t length_of_any(const char *text, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text[0] == choices[i][0] && strncmp(text, choices[i], strlen(choices[i])) == 0)
            return strlen(choices[i]);
    return 0;
}

/* The last is the no-break space of Windows' code pages. */
const char *const cell_blanks[] = {" ", "\t", "\n", "\u00a0", "\u202f", "\u2009", "\xa0", NULL};

size_t blank_length(const char *text)
{
    return length_of_any(text, cell_blanks, COUNT_OF(cell_blanks) - 1);
}

static const char *scan_sign(const char *text, bool *negative)
{
    static const char *const minuses[] = {"-", "\u2212", "\u2013"};
    const size_t length = length_of_any(text, minuses, COUNT_OF(minuses));
    *negative = length > 0;
    return text + (*text == '+' ? 1 : length);
}

/* The length of a thousands mark and the three digits after it, or 0. */
static size_t group_length(const char *text)
{
    static const char *const marks[] = {",", ".", "'", "\u2019"};
    size_t mark = length_of_any(text, marks, COUNT_OF(marks));
    if (mark == 0 && *text != '\t' && *text != '\n')
        mark = blank_length(text);
    return mark > 0 && strspn(text + mark, DIGITS) == 3 ? mark + 3 : 0;
}

/* Returns the end of the digits and marks, or NULL if there is no digit. */
static const char *scan_digits(const char *text, struct numeral *numeral)
{
    const size_t leading = strspn(text, DIGITS);
    const char *const mark = text + leading;
    const char *at = mark;
    size_t groups = 0;
    if (leading >= 1 && leading <= 3 && text[0] != '0')
        for (; *at == *mark && group_length(at) > 0; groups++)
            at += group_length(at);
    if (groups > 0)
        numeral->grouping = *mark;

    const bool point = *at == '.' && (leading > 0 || isdigit((unsigned char)at[1]));
    const bool comma = *at == ',' && leading > 0 && isdigit((unsigned char)at[1]);
    if ((point || comma) && *at != numeral->grouping) {
        numeral->point = at;
        at += 1 + strspn(at + 1, DIGITS);
    } else if (groups == 1 && (*mark == '.' || *mark == ',')) {
        numeral->point = mark;
        numeral->grouping = 0;
        numeral->doubtful = true;
    }
    return at > text ? at : NULL;
}

/* Fortran writes D for E. */
static const char *scan_exponent(const char *text, struct numeral *numeral)
{
    if (*text == '\0' || !strchr("eEdD", *text))
        return text;
    bool negative;
    const char *const digits = scan_sign(text + 1, &negative);
    if (!isdigit((unsigned char)*digits))
        return text;
    char *end;
    const long size = strtol(digits, &end, 10);
    numeral->exponent = MIN(size, 100000) * (negative ? -1 : 1);
    numeral->doubtful = false;
    return end;
}

const char *numeral_scan(const char *text, struct numeral *numeral)
{
    *numeral = (struct numeral){0};
    numeral->digits = scan_sign(text, &numeral->negative);
    numeral->end = scan_digits(numeral->digits, numeral);
    if (!numeral->end || numeral->end - numeral->digits > NUMERAL_MAX_BYTES)
        return NULL;

    const char *const end = scan_exponent(numeral->end, numeral);
    const char *const percent = end + blank_length(end);
    if (*percent != '%')
        return end;
    numeral->exponent -= 2;
    return percent + 1;
}

/* Digits and an exponent alone go to strtod, so that 95% rounds once, exactly as 0.95 does. */
double numeral_value(const struct numeral *numeral)
{
    char plain[NUMERAL_MAX_BYTES + 24];
    size_t length = 0;
    for (const char *at = numeral->digits; at < numeral->end; at++)
        if (isdigit((unsigned char)*at))
            plain[length++] = *at;
    const long decimals = numeral->point ? numeral->end - numeral->point - 1 : 0;
    snprintf(plain + length, sizeof plain - length, "e%ld", numeral->exponent - decimals);
    const double size = strtod(plain, NULL);
    return numeral->negative ? -size : size;
}

bool is_spreadsheet_error(const char *text, const char *end)
{
    if (text == end || *text != '#')
        return false;
    const char *at = text + 1;
    while (at < end && (isupper((unsigned char)*at) || (unsigned char)*at >= 0x80 || *at == '/' ||
                        (*at == '0' && at[-1] == '/')))
        at++;
    if (at - text < 3)
        return false;
    /* Only the spellings of #N/A go without a closing mark, and they are short. */
    return at == end || *at == '!' || *at == '?' || (at - text <= 4 && strchr(",; \t", *at));
}

static bool is_missing_value(const char *text)
{
    static const char *const words[] = {"nan", "-nan", "inf",  "-inf", "infinity", "-infinity",
                                        "na",  "n/a",  "null", "none", "--"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return is_spreadsheet_error(text, text + strlen(text));
}

static bool is_date_or_time(const char *text)
{
    const char *at = text;
    for (int part = 0; part < 2; part++) {
        at += strspn(at, DIGITS);
        if (*at == '\0' || !strchr("-/.:", *at++))
            return false;
    }
    return at + strspn(at, DIGITS) - text >= (ptrdiff_t)strlen("1.1.2000");
}

/* Such as (12.5), <0.01 or full-width digits. */
static bool is_disguised_number(const char *text)
{
    const unsigned char *const bytes = (const unsigned char *)text;
    if (bytes[0] == 0xef && bytes[1] == 0xbc && bytes[2] >= 0x90 && bytes[2] <= 0x99)
        return true;
    struct numeral numeral;
    const char *const rest = numeral_scan(text + strspn(text, "(<>=~'$ "), &numeral);
    return rest && (*rest == '\0' || strcmp(rest, ")") == 0);
}

enum cell_kind cell_kind_of(const char *text)
{
    if (*text == '\0')
        return CELL_EMPTY;
    struct numeral numeral;
    const char *const rest = numeral_scan(text, &numeral);
    if (rest && *rest == '\0')
        return CELL_NUMBER;
    if (is_date_or_time(text))
        return CELL_TEXT;
    if (text[strspn(text, DIGITS "+-.eE%\",; \t")] == '\0' && strpbrk(text, DIGITS) &&
        strpbrk(text, ",; \t"))
        return CELL_UNSPLIT;
    if (!rest)
        return is_missing_value(text) || is_disguised_number(text) ? CELL_MALFORMED : CELL_TEXT;
    /* One word after a number is a unit or a typo. More make a title: "50 mm lens". */
    return strchr(rest + blank_length(rest), ' ') ? CELL_TEXT : CELL_MALFORMED;
}
