#include "source/region/lines.h"

#include <string.h>

/* Adds the edge that ends at `to`. It continues the open polyline if that ends where it starts. */
static bool add_edge(const struct workspace *work, struct polylines *lines, const struct vertex *to)
{
    const bool continues =
        lines->vertices.count > 0 && same_point(ARRAY_LAST(lines->vertices).at, to[-1].at);
    return (continues || polyline_end(work, lines)) && polyline_add(work, lines, to[-1]) &&
           polyline_add(work, lines, *to);
}

static uint64_t hash_point(struct point point)
{
    uint64_t bits[2];
    /* Adding 0 turns -0 into 0. */
    memcpy(bits, (double[]){point.x + 0.0, point.y + 0.0}, sizeof bits);
    const uint64_t hash = (bits[0] ^ bits[0] >> 32) * 0x9e3779b97f4a7c15U + bits[1];
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
}

static bool same_edge(const struct vertex *a, const struct vertex *b)
{
    return (same_point(a->at, b->at) && same_point(a[-1].at, b[-1].at)) ||
           (same_point(a->at, b[-1].at) && same_point(a[-1].at, b->at));
}

bool lines_drop_repeats(const struct workspace *work, struct polylines *lines)
{
    /* A hash table with linear probing. A slot has the index of an edge's end, or 0. */
    const int bits = 33 - __builtin_clz(lines->vertices.count | 1);
    const size_t size = (size_t)1 << bits;
    uint32_t *const table = arena_alloc(work->arena, size, sizeof *table, work->error);
    if (table == NULL)
        return false;
    memset(table, 0, size * sizeof *table);
    const struct vertex *const vertices = lines->vertices.items;
    struct polylines unique = {0};
    bool good = true;
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        for (uint32_t k = polyline_start(lines, i) + 1; good && k < lines->ends.items[i]; k++) {
            size_t slot =
                (hash_point(vertices[k - 1].at) + hash_point(vertices[k].at)) >> (64 - bits);
            while (table[slot] != 0 && !same_edge(&vertices[table[slot]], &vertices[k]))
                slot = (slot + 1) & (size - 1);
            if (table[slot] == 0) {
                table[slot] = k;
                good = add_edge(work, &unique, &vertices[k]);
            }
            good = good && (k % 4096 != 0 || cancel_check(work->cancel, work->error));
        }
    }
    arena_free(work->arena, table);
    polylines_free(work->arena, lines);
    *lines = unique;
    return good && polyline_end(work, lines);
}

/* Crossings among the lines cost time and change nothing. So if a sweep meets many, each half of
 * the lines is clipped alone. */
static bool clip_in_stages(struct sweep *sweep, struct polyline_range lines,
                           const struct polylines *region, enum sweep_rule rule,
                           struct polylines *output)
{
    const uint32_t middle = (lines.first + lines.end) / 2;
    bool gave_up = false;
    if (lines.first == lines.end)
        return true;
    if (!sweep_add(sweep, all_polylines(region), 1) || !sweep_add(sweep, lines, 0) ||
        !(middle == lines.first ? sweep_run(sweep, rule, output)
                                : sweep_try(sweep, rule, output, &gave_up)))
        return false;
    return !gave_up ||
           (clip_in_stages(sweep, (struct polyline_range){lines.lines, lines.first, middle}, region,
                           rule, output) &&
            clip_in_stages(sweep, (struct polyline_range){lines.lines, middle, lines.end}, region,
                           rule, output));
}

bool lines_clip(struct sweep *sweep, struct polylines *lines, const struct polylines *region,
                enum sweep_rule rule)
{
    if (lines->ends.count == 0 || (region->ends.count == 0 && rule == SWEEP_LINES_OUTSIDE))
        return true;
    /* A sweep cannot see along its line, so the edges that are more level are swept turned. */
    const struct workspace *const work = sweep->work;
    struct polylines upright = {0}, level = {0}, turned = {0};
    bool good = polylines_append(work, &turned, all_polylines(region));
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        for (uint32_t k = polyline_start(lines, i) + 1; good && k < lines->ends.items[i]; k++) {
            const struct vertex *const to = &lines->vertices.items[k];
            const struct point along = minus(to->at, to[-1].at);
            good = add_edge(work, fabs(along.x) > fabs(along.y) ? &level : &upright, to);
        }
    }
    good = good && polyline_end(work, &level) && polyline_end(work, &upright);
    polylines_clear(lines);
    polylines_turn(&turned, 1);
    polylines_turn(&level, 1);
    good = good && clip_in_stages(sweep, all_polylines(&level), &turned, rule, lines);
    polylines_turn(lines, -1);
    good = good && clip_in_stages(sweep, all_polylines(&upright), region, rule, lines);
    polylines_free(work->arena, &upright);
    polylines_free(work->arena, &level);
    polylines_free(work->arena, &turned);
    return good;
}
