#include "table/summary.h"

#include <string.h>

static const char sure[] =
    "total|totals|grand total|subtotal|sum|mean|average|avg|median|sd|std|stdev|stddev|"
    "std dev|std. dev|standard deviation|variance|summe|gesamt|mittelwert|somme|moyenne|";
static const char perhaps[] = "min|max|minimum|maximum|count|overall|sem|rms|";

static enum summary summary_in(struct text label)
{
    const char *const start = skip_any(label.bytes, label.bytes + label.length, "*"),
                      *end = label.bytes + label.length;
    while (end > start && strchr(":.* ", end[-1]))
        end--;
    const char *const first = memchr(start, ' ', (size_t)(end - start));
    const char *const last = memrchr(start, ' ', (size_t)(end - start));
    if (is_one_of(start, end, sure))
        return SUMMARY_SURELY;
    return is_one_of(start, end, perhaps) ||
                   (first && (is_one_of(start, first, sure) || is_one_of(last + 1, end, sure)))
               ? SUMMARY_PERHAPS
               : SUMMARY_NONE;
}

enum summary summary_of(const struct row *row, uint32_t rightmost, uint32_t *label)
{
    for (*label = 0; *label < row->count && row->texts > 0; ++*label) {
        const struct cell *const cell = &row->cells[*label];
        const enum summary summary =
            cell->kind == CELL_TEXT ? summary_in(cell->text) : SUMMARY_NONE;
        if (summary > (*label <= rightmost ? SUMMARY_NONE : SUMMARY_PERHAPS))
            return *label <= rightmost ? summary : SUMMARY_PERHAPS;
    }
    return SUMMARY_NONE;
}
