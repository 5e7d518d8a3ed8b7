#include "source/vector/scanner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "radial/portable.h"

bool scan_word(const char **at, const char *word)
{
    const bool found = strncasecmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* strtod() would take most of a map's time, and reads more than SVG and JSON allow. */
bool scan_number(const char **at, double *number)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *next = *at + (**at == '-' || **at == '+');
    if (!is_digit(next[next[0] == '.']))
        return false;
    uint64_t digits = 0;
    long decimals = 0;
    for (bool fraction = false; is_digit(*next) || (*next == '.' && !fraction); next++) {
        if (*next == '.') {
            fraction = true;
        } else if (digits < UINT64_MAX / 16) {
            digits = 10 * digits + (uint64_t)(*next - '0');
            decimals += fraction;
        } else {
            decimals -= !fraction;
        }
    }
    if ((*next == 'e' || *next == 'E') && is_digit(next[1 + (next[1] == '-' || next[1] == '+')])) {
        const long exponent = strtol(next + 1, (char **)&next, 10);
        decimals -= MAX(MIN(exponent, INT32_MAX), INT32_MIN);
    }
    const long double divisor = decimals >= 0 && decimals < (long)COUNT_OF(powers)
                                    ? powers[decimals]
                                    : powl(10, (long double)decimals);
    *number = digits == 0 ? 0 : (double)((long double)digits / divisor) * (**at == '-' ? -1 : 1);
    *at = next;
    return true;
}

int scan_numbers(const char **at, double *numbers, int most)
{
    int count = 0;
    for (; count < most && scan_number(at, &numbers[count]); count++)
        *at = skip_separator(*at);
    return count;
}
