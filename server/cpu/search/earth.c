#include "cpu/search/earth.h"

#include "radial/earth/crossings.h"
#include "radial/earth/search.h"

void find_inside_on_earth(const struct scene *scene, const struct patch *strip, uint32_t *bits)
{
    const struct earth_grid *const grid = &scene->source.grid;
    const struct sample_axis columns = window_columns(scene);
    for (uint32_t row = 0; row < strip->rows; row++)
        find_inside_parallel(&scene->source.sites.earth.rings, grid, &columns,
                             parallel_at(grid, patch_y(scene, strip, row))->degrees,
                             bits + (size_t)row * inside_words(&columns));
}

enum { FRONTIER_NODES = 8 };

/* Subtrees that together hold every site that a sample of the patch can find, the nearest first.
 * Packets start from these, and so skip the top of the tree. */
struct frontier {
    uint32_t count;
    uint32_t nodes[FRONTIER_NODES + 1];
    double chord2[FRONTIER_NODES + 1]; /* to each from the patch's middle */
};

HOST_DEVICE void frontier_add(struct frontier *frontier, uint32_t node, double chord2)
{
    uint32_t i = frontier->count++;
    for (; i > 0 && frontier->chord2[i - 1] > chord2; i--)
        frontier->nodes[i] = frontier->nodes[i - 1], frontier->chord2[i] = frontier->chord2[i - 1];
    frontier->nodes[i] = node, frontier->chord2[i] = chord2;
}

/* Replaces the largest subtree with those of its children that come within a limit of `middle`,
 * for as long as there is room. */
HOST_DEVICE struct frontier frontier_within(const struct earth_tree *tree, struct xyz middle,
                                            double limit2)
{
    struct frontier frontier = {1, {1}};
    while (frontier.count < FRONTIER_NODES) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < frontier.count; i++)
            largest = frontier.nodes[i] < frontier.nodes[largest] ? i : largest;
        const uint32_t node = frontier.nodes[largest];
        if (is_earth_leaf(tree, node))
            break;
        for (uint32_t i = largest + 1; i < frontier.count; i++)
            frontier.nodes[i - 1] = frontier.nodes[i], frontier.chord2[i - 1] = frontier.chord2[i];
        frontier.count--;
        for (uint32_t child = 2 * node; child <= 2 * node + 1; child++) {
            const double chord2 = box_chord2(&tree->boxes[child], middle);
            if (chord2 <= limit2 && !tree->boxes[child].repeats_sibling)
                frontier_add(&frontier, child, chord2);
        }
    }
    return frontier;
}

HOST_DEVICE bool search_frontier(struct packet *packet, const struct frontier *frontier,
                                 const struct earth_tree *tree, enum search_goal goal,
                                 const struct cancel_token *cancel)
{
    for (uint32_t i = 0; i < frontier->count; i++) {
        if (!packet_enters(packet, &tree->boxes[frontier->nodes[i]], goal))
            continue;
        for (struct descent descent = {frontier->nodes[i]}; descent.node != 0;) {
            if (is_cancelled(cancel))
                return false;
            packet_step(packet, &descent, tree, goal);
        }
    }
    return true;
}

/* The sites of a neighbouring sample are nearly the best, and rule out most boxes from the start.
 */
HOST_DEVICE void offer_found(struct packet *packet, const struct earth_tree *tree,
                             enum search_goal goal, int64_t keys[2][BATCH], size_t neighbour)
{
    for (int rank = 0; rank <= (goal == TWO_NEAREST_POINTS); rank++)
        packet_offer(packet, tree, goal, (uint32_t)keys[rank][neighbour]);
}

/* Leaves the keys of each sample's sites in `keys`. The tree must have a site. */
HOST_DEVICE bool search_patch(const struct earth_tree *tree, const struct patch *patch,
                              struct patch_grid grid, enum search_goal goal,
                              const struct cancel_token *cancel, int64_t keys[2][BATCH])
{
    /* No sample's site is farther from the middle than the middle's own, plus twice the radius. */
    const struct ball ball =
        ball_round(grid.meridians, patch->columns, grid.parallels, patch->rows);
    alignas(64) struct packet packet;
    FOR_PACKET(i)
    packet_set(&packet, i, ball.centre);
    if (!search_frontier(&packet, &(struct frontier){1, {1}}, tree, goal, cancel))
        return false;
    const double limit = sqrt(packet.chord2[goal == TWO_NEAREST_POINTS][0]) + 2 * ball.radius;
    const struct frontier frontier = frontier_within(tree, ball.centre, chord2_within(limit));

    /* A packet that hangs over the patch's edge repeats the last samples. */
    for (size_t left = 0; left < patch->columns; left += PACKET_COLUMNS) {
        for (size_t top = 0; top < patch->rows; top += PACKET_ROWS) {
            size_t entries[PACKET];
            for (int i = 0; i < PACKET; i++) {
                const size_t column = MIN(left + i % PACKET_COLUMNS, patch->columns - 1);
                const size_t row = MIN(top + i / PACKET_COLUMNS, patch->rows - 1);
                entries[i] = row * patch->columns + column;
                packet_set(&packet, i,
                           surface_place(&grid.meridians[column], &grid.parallels[row]));
            }
            if (top > 0)
                offer_found(&packet, tree, goal, keys,
                            entries[PACKET_COLUMNS / 2] - patch->columns);
            if (left > 0)
                offer_found(&packet, tree, goal, keys, entries[PACKET / 2] - 1);
            if (!search_frontier(&packet, &frontier, tree, goal, cancel))
                return false;
            for (int i = 0; i < PACKET; i++)
                keys[0][entries[i]] = packet.key[0][i], keys[1][entries[i]] = packet.key[1][i];
        }
    }
    return true;
}

/* From the sites that `keys` name to the patch's samples. */
HOST_DEVICE void find_offsets(const struct earth_tree *tree, const struct patch *patch,
                              struct patch_grid grid, enum search_goal goal, const int64_t *keys,
                              double *dx, double *dy)
{
    const size_t columns = patch->columns;
    for (size_t row = 0; row < patch->rows; row++, keys += columns, dx += columns, dy += columns) {
        const struct parallel parallel = grid.parallels[row];
        double cosines[PATCH_COLUMNS], sines[PATCH_COLUMNS];
        double x[PATCH_COLUMNS], y[PATCH_COLUMNS], z[PATCH_COLUMNS];
        for (size_t i = 0; i < columns; i++) {
            const struct meridian *const meridian = &grid.meridians[i];
            const struct xyz chord =
                chord_from_site(tree, goal, (uint32_t)keys[i], surface_place(meridian, &parallel));
            cosines[i] = meridian->cosine, sines[i] = meridian->sine;
            x[i] = chord.x, y[i] = chord.y, z[i] = chord.z;
        }
        FOR_EACH (i, columns) {
            const struct point offset = surface_offset((struct meridian){0, cosines[i], sines[i]},
                                                       parallel, (struct xyz){x[i], y[i], z[i]});
            dx[i] = offset.x, dy[i] = offset.y;
        }
    }
}

HOST_DEVICE bool find_sites(const struct scene *scene, const struct patch *patch,
                            enum search_goal goal, const struct cancel_token *cancel,
                            struct sample_batch *batch)
{
    const struct earth_tree *const tree = &scene->source.sites.earth.tree;
    const struct patch_grid grid = patch_grid_of(scene, patch);
    const size_t count = (size_t)patch->columns * patch->rows;
    int64_t keys[2][BATCH];
    if (!search_patch(tree, patch, grid, goal, cancel, keys))
        return false;
    if (goal == TWO_NEAREST_POINTS) {
        find_offsets(tree, patch, grid, goal, keys[1], batch->dx, batch->dy);
        FOR_EACH (i, count)
            batch->second2[i] = batch->dx[i] * batch->dx[i] + batch->dy[i] * batch->dy[i];
    }
    find_offsets(tree, patch, grid, goal, keys[0], batch->dx, batch->dy);
    FOR_EACH (i, goal != NEAREST_ARC ? count : 0)
        batch->index[i] = (int32_t)(keys[0][i] >> 32);
    return true;
}

VECTORISED
bool find_nearest_on_earth(const struct scene *scene, const struct patch *patch,
                           const struct cancel_token *cancel, struct sample_batch *batch)
{
    const uint32_t sites = earth_site_count(&scene->source.sites.earth.tree);
    FOR_EACH (i, sites < 2 ? BATCH : 0) {
        batch->dx[i] = batch->second2[i] = INFINITY;
        batch->dy[i] = 0, batch->index[i] = NAN;
    }
    FOR_EACH (i, BATCH)
        batch->sign[i] = 1;
    if (sites == 0)
        return true;
    if (scene->source.kind == SOURCE_SHAPE)
        return find_sites(scene, patch, NEAREST_ARC, cancel, batch);
    return (scene->reads & READS_SECOND) != 0 && sites >= 2
               ? find_sites(scene, patch, TWO_NEAREST_POINTS, cancel, batch)
               : find_sites(scene, patch, NEAREST_POINT, cancel, batch);
}

void blank_beyond_poles(const struct scene *scene, const struct patch *patch, double *results)
{
    const struct patch_grid grid = patch_grid_of(scene, patch);
    for (size_t row = 0; row < patch->rows; row++) {
        if (!is_beyond_pole(&grid.parallels[row]))
            continue;
        for (size_t c = 0; c < scene->result_count; c++)
            for (size_t i = 0; i < patch->columns; i++)
                results[c * BATCH + row * patch->columns + i] = NAN;
    }
}
