#include "source/vector/svg/document.h"

#include <stdlib.h>
#include <string.h>

#include "source/vector/scanner.h"

bool document_declare(struct document *document, struct declaration declaration, char *value)
{
    value += skip_space(value) - value;
    size_t length = strlen(value);
    while (length > 0 && is_space(value[length - 1]))
        value[--length] = '\0';
    /* Editors that run in a browser write null and undefined for a value that they lack, and Sketch
     * writes a join that does not exist. Browsers pass over them. */
    if (length == 0 || strcmp(value, "null") == 0 || strcmp(value, "undefined") == 0 ||
        (declaration.attribute == ATTRIBUTE_STROKE_LINEJOIN && strcmp(value, "square") == 0))
        return true;
    declaration.value = document_span(document, (struct text){value, length});
    return ARRAY_APPEND(document->arena, document->declarations, document->error, declaration);
}

bool document_check_work(const struct document *document, const struct element *element)
{
    return document->work <= document->max_work
               ? cancel_check(document->cancel, document->error)
               : fail_too_large_at(document->error, document->input, element->at,
                                   "use and styles multiply the file too many times. Simplify it.");
}

static int compare_name(const char *strings, const struct entry *entry, struct text name)
{
    if (entry->name.count != name.length)
        return entry->name.count < name.length ? -1 : 1;
    return memcmp(strings + entry->name.first, name.bytes, name.length);
}

static int compare_entries(const void *first, const void *second, void *strings)
{
    const struct entry *const a = first, *const b = second;
    const int order =
        compare_name(strings, a, (struct text){(char *)strings + b->name.first, b->name.count});
    return order != 0 ? order : (a->item > b->item) - (a->item < b->item);
}

void document_sort(struct document *document)
{
    struct index *const indexes[] = {&document->ids, &document->rule_keys};
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        if (indexes[i]->entries.count > 0)
            qsort_r(indexes[i]->entries.items, indexes[i]->entries.count, sizeof(struct entry),
                    compare_entries, document->strings.items);
}

/* How many entries compare with `name` as less than `limit`. */
static uint32_t count_below(const struct document *document, const struct index *index,
                            struct text name, int limit)
{
    uint32_t low = 0, high = index->entries.count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (compare_name(document->strings.items, &index->entries.items[middle], name) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct svg_span document_find(const struct document *document, const struct index *index,
                              struct text name)
{
    const uint32_t first = count_below(document, index, name, 0);
    return (struct svg_span){first, count_below(document, index, name, 1) - first};
}

const struct element *document_follow(const struct document *document, const char *reference)
{
    const bool is_url = scan_word(&reference, "url(");
    reference += strspn(reference, SPACES "\"'");
    if (!scan_word(&reference, "#"))
        return NULL;
    const char ends[] = {is_url ? ')' : '\0', '"', '\'', '\0'};
    const struct svg_span found = document_find(
        document, &document->ids, text_trimmed((struct text){reference, strcspn(reference, ends)}));
    return found.count > 0
               ? &document->elements.items[document->ids.entries.items[found.first].item]
               : NULL;
}

void document_free(struct document *document)
{
    for (uint32_t i = 0; i < document->elements.count; i++)
        arena_free(document->arena, document->elements.items[i].style);
    arena_free(document->arena, document->strings.items);
    arena_free(document->arena, document->elements.items);
    arena_free(document->arena, document->declarations.items);
    arena_free(document->arena, document->ids.entries.items);
    arena_free(document->arena, document->rule_keys.entries.items);
    arena_free(document->arena, document->rules.items);
    arena_free(document->arena, document->selector_parts.items);
}
