#include "source/vector/scanner.h"

#include <ctype.h>
#include <math.h>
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

bool scan_angle(const char **at, double *angle)
{
    if (!scan_number(at, angle))
        return false;
    *angle *= scan_word(at, "rad")    ? 1
              : scan_word(at, "turn") ? 2 * M_PI
              : scan_word(at, "grad") ? M_PI / 200
                                      : (scan_word(at, "deg"), M_PI / 180);
    return true;
}

bool scan_token(const char **at, struct text *token)
{
    token->bytes = skip_space(*at);
    token->length = strcspn(token->bytes, SPACES);
    *at = token->bytes + token->length;
    return token->length > 0;
}

struct text scan_identifier(const char **at)
{
    const char *const start = *at;
    while (isalnum((unsigned char)**at) || **at == '-' || **at == '_' || (**at & 0x80) != 0)
        ++*at;
    return (struct text){start, (size_t)(*at - start)};
}

int scan_numbers(const char **at, double *numbers, int most)
{
    int count = 0;
    for (; count < most && scan_number(at, &numbers[count]); count++)
        *at = skip_separator(*at);
    return count;
}
