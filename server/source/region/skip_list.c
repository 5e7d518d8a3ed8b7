#include "source/region/skip_list.h"

enum { MAX_HEIGHT = 10 };

/* A quarter of each level's nodes reach the next. A hash chooses them in place of a random
 * number, so that every run gives the same result. */
static size_t height_of(uint32_t insertion)
{
    const uint32_t hash = (insertion + 1) * 0x9e3779b9U;
    return MIN(1 + (size_t)__builtin_clz(hash | 1) / 2, MAX_HEIGHT);
}

static uint32_t node_bytes(size_t height)
{
    return (uint32_t)(sizeof(struct skip_node) + height * sizeof(struct skip_link));
}

bool skip_list_reset(struct skip_list *list, uint32_t insertions, struct arena *arena,
                     struct error *error)
{
    size_t bytes = node_bytes(MAX_HEIGHT);
    for (uint32_t i = 0; i < insertions; i++)
        bytes += node_bytes(height_of(i));
    if (!ARRAY_RESERVE(arena, list->memory, error, bytes))
        return false;
    struct skip_node *const head = (void *)list->memory.items;
    *head = (struct skip_node){0};
    list->memory.count = node_bytes(MAX_HEIGHT);
    list->insertions = 0;
    return true;
}

struct skip_node *skip_list_insert(struct skip_list *list, struct skip_node *before, void *item)
{
    struct skip_node *const head = (void *)list->memory.items;
    struct skip_node *const node = (void *)(list->memory.items + list->memory.count);
    *node = (struct skip_node){item, height_of(list->insertions++)};
    list->memory.count += node_bytes(node->height);
    for (; head->height < node->height; head->height++)
        head->links[head->height] = (struct skip_link){head, head};
    for (size_t level = 0; level < node->height; level++) {
        while (before->height <= level)
            before = before->links[level - 1].before;
        struct skip_node *const after = before->links[level].after;
        node->links[level] = (struct skip_link){before, after};
        before->links[level].after = after->links[level].before = node;
    }
    return node;
}

void skip_list_remove(const struct skip_node *node)
{
    for (size_t level = 0; level < node->height; level++) {
        const struct skip_link link = node->links[level];
        link.before->links[level].after = link.after;
        link.after->links[level].before = link.before;
    }
}
