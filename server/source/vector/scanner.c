#include "source/vector/scanner.h"

#include <string.h>
#include <strings.h>

#include "base/decimal.h"

bool scan_word(const char **at, const char *word)
{
    const bool found = strncasecmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

bool scan_number(const char **at, double *number)
{
    const char *const end = decimal_scan(*at, NULL, number);
    *at = end != NULL ? end : *at;
    return end != NULL;
}

int scan_numbers(const char **at, double *numbers, int most)
{
    int count = 0;
    for (; count < most && scan_number(at, &numbers[count]); count++)
        *at = skip_separator(*at);
    return count;
}
