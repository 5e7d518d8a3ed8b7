#include "formula/characters.h"

#include <string.h>

/* What to write in place of a character that the language lacks. */
static const struct {
    const char *characters, *advice;
} unsupported[] = {
    {"%", "Write mod(a,b) for a remainder, since a URL would swallow r%20. Write 0.5 for 50%, and "
          "leave out comments."},
    {"&", "Write and, or && outside a URL."},
    {"|", "Write abs(v) for a magnitude, and or between conditions."},
    {"[]", "Use round brackets to group, and none around a list."},
    {"{}", "Use round brackets to group. In place of if and else, write c ? a : b"},
    {"#", "Leave out comments."},
    {"$", "In place of a spreadsheet's cell, write r or a number."},
    {"@", "Leave out MATLAB's @(r), and write only what follows it."},
    {"\\", "Write LaTeX out: pi for \\pi, and (a)/(b) for \\frac{a}{b}."},
    {".",
     "A point belongs in a number. Write exp(v) for np.exp(v), x for p.x, and point.NAME for a "
     "column of the points. A line needs no ... to go on."},
    {"\"'`‘’“”", "Leave the quotes out."},
    {"÷⁄∕", "Write / to divide."},
    {"∗⋅∙•", "Write * to multiply."},
    {"—‐‑", "Write - to subtract."},
    {"√", "Write sqrt(v)."},
    {"≠", "Write != to compare."},
    {"°", "Angles are in radians: write radians(30)."},
    {"⁰¹⁴⁵⁶⁷⁸⁹⁻", "Write a power as r^4 or r^-2."},
};

bool refuse_character(struct character character, const char *at, struct error *error)
{
    if (character.bytes == 0)
        return fail(error, ERROR_BAD_FORMULA,
                    "The byte 0x%02X is not UTF-8. Send the formula as UTF-8.", (unsigned char)*at);
    if (character.code < ' ' || (character.code >= 0x7f && character.code < 0xa0))
        return fail(error, ERROR_BAD_FORMULA,
                    "U+%04X is a control character. Remove it; if it came of a %% in a URL, "
                    "write mod(a,b).",
                    character.code);

    const char *advice = "Remove it, or write it with + - * / ^ and functions.";
    for (size_t i = 0; i < COUNT_OF(unsupported); i++) {
        const char *const known = unsupported[i].characters;
        if (memmem(known, strlen(known), at, character.bytes) != NULL)
            advice = unsupported[i].advice;
    }
    return fail(error, ERROR_BAD_FORMULA, "\"%.*s\" (U+%04X) has no meaning in a formula. %s",
                (int)character.bytes, at, character.code, advice);
}
