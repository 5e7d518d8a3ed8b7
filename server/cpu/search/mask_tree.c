#include "cpu/search/mask_tree.h"

struct mask_distance {
    double dx, dy2;
};

struct mask_search {
    const struct mask_grid *grid;
    const struct mask_row *row;
    double place, sign;

    struct mask_distance best;
    int32_t line; /* -1 for the sample's own column, which therefore wins a tie */
    double line_dy;
};

/* A range of leaves, and a lower bound on the distance to their lines. */
struct mask_node {
    int32_t first, end;
    struct mask_distance bound;
};

static inline bool is_nearer(struct mask_distance distance, struct mask_distance other)
{
    return mask_is_nearer(distance.dx, distance.dy2, other.dx, other.dy2);
}

static inline struct mask_node node_of(const struct mask_search *search, int32_t first, int32_t end)
{
    const struct mask_grid *const grid = search->grid;
    const double to_left = mask_line_place(&grid->x, first * MASK_LEAF_LINES) - search->place;
    const double to_right = search->place - mask_line_place(&grid->x, end * MASK_LEAF_LINES - 1);
    struct mask_node node = {first, end, {MAX(0, MAX(to_left, to_right)), 0}};
    if (end - first > 1) {
        const int32_t any = (int32_t)grid->x.last_line + 2 + (first + end) / 2 * 2;
        const struct mask_column column =
            mask_column_of(grid, search->row, any + (search->sign < 0));
        node.bound.dy2 = column.sign == search->sign ? mask_dy_squared(grid, column.dy) : 0;
    }
    return node;
}

static void search_leaf(struct mask_search *search, int32_t leaf)
{
    const struct mask_grid *const grid = search->grid;
    const int32_t first = leaf * MASK_LEAF_LINES;
    const int32_t end = MIN(first + MASK_LEAF_LINES, (int32_t)grid->x.last_line + 1);
    struct mask_column left = mask_column_of(grid, search->row, first);
    for (int32_t line = first; line < end; line++) {
        const struct mask_column right = mask_column_of(grid, search->row, line + 1);
        const double dy = mask_line_dy(left, right);
        const struct mask_distance distance = {
            mask_offset(&grid->x, mask_line_place(&grid->x, line), search->place),
            mask_dy_squared(grid, dy)};
        if (line < search->line ? !is_nearer(search->best, distance)
                                : is_nearer(distance, search->best)) {
            search->best = distance;
            search->line = line;
            search->line_dy = dy;
        }
        left = right;
    }
}

static void search_node(struct mask_search *search, const struct mask_node *node)
{
    if (node->bound.dy2 == INFINITY || is_nearer(search->best, node->bound))
        return;
    if (node->end - node->first == 1) {
        search_leaf(search, node->first);
        return;
    }
    const int32_t split = (node->first + node->end) / 2;
    const struct mask_node halves[2] = {node_of(search, node->first, split),
                                        node_of(search, split, node->end)};
    const bool nearer = is_nearer(halves[1].bound, halves[0].bound);
    search_node(search, &halves[nearer]);
    search_node(search, &halves[!nearer]);
}

void mask_tree_search(const struct mask_grid *grid, const struct mask_row *row, double place,
                      struct mask_column own, double *line_place, double *line_dy)
{
    struct mask_search search = {grid, row,     place, own.sign, {0, mask_dy_squared(grid, own.dy)},
                                 -1,   INFINITY};
    const struct mask_node root = node_of(&search, 0, (int32_t)grid->leaf_count);
    search_node(&search, &root);
    *line_place = mask_line_place(&grid->x, search.line);
    *line_dy = search.line_dy;
}
