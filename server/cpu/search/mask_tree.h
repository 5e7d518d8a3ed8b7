/* Branch and bound in a mask's segment tree, for rows with far fewer samples than lines. */
#ifndef SERVER_CPU_SEARCH_MASK_TREE_H
#define SERVER_CPU_SEARCH_MASK_TREE_H

#include "radial/mask.h"

/* The grid must have a tree. `line_dy` is infinite if no line is nearer than the own column. */
void mask_tree_search(const struct mask_grid *grid, const struct mask_row *row, double place,
                      struct mask_column own, double *line_place, double *line_dy);

#endif
