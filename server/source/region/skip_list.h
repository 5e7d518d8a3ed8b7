/* Pugh's skip list: an ordered list with search in logarithmic time. It never compares two items
 * that are in it, so the caller may exchange the items of any nodes. */
#ifndef SERVER_SOURCE_REGION_SKIP_LIST_H
#define SERVER_SOURCE_REGION_SKIP_LIST_H

#include "base/array.h"

struct skip_node {
    void *item; /* NULL in the head, where each level starts and ends */
    size_t height;
    struct skip_link {
        struct skip_node *before, *after;
    } links[];
};

/* Starts as all zeros. */
struct skip_list {
    ARRAY(char) memory; /* the head, and then the nodes */
    uint32_t insertions;
};

/* Empties the list, and makes room for so many insertions. */
bool skip_list_reset(struct skip_list *list, uint32_t insertions, struct arena *arena,
                     struct error *error);

/* The last node whose item comes before `item`, or the head. It is inline so that `in_order` is. */
static inline struct skip_node *
skip_list_find(const struct skip_list *list, void *item,
               bool (*in_order)(void *context, void *first, void *second), void *context)
{
    struct skip_node *const head = (void *)list->memory.items;
    struct skip_node *before = head, *bound = head;
    for (size_t level = head->height; level-- > 0;) {
        struct skip_node *after = before->links[level].after;
        for (; after != bound && in_order(context, after->item, item);
             after = after->links[level].after)
            before = after;
        bound = after;
    }
    return before;
}

/* Puts `item` just after `before`. */
struct skip_node *skip_list_insert(struct skip_list *list, struct skip_node *before, void *item);

void skip_list_remove(const struct skip_node *node);

/* The items beside a node, or NULL. */
static inline void *item_before(const struct skip_node *node)
{
    return node->links[0].before->item;
}

static inline void *item_after(const struct skip_node *node)
{
    return node->links[0].after->item;
}

#endif
