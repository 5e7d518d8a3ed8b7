#include "source/region/sweep.h"

#include <stdlib.h>

/* The boundary arrives at the sweep line here so many more times than it leaves. */
struct joint {
    double x;
    int arrivals;
};

static void add_chains(struct sweep *sweep, const struct polylines *lines, bool are_rings)
{
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        const struct point *at = lines->points.items + polyline_start(lines, i);
        const struct point *const last = lines->points.items + lines->ends.items[i] - 1;
        while (at < last) {
            const struct point *const first = at++;
            if (at->y == first->y)
                continue;
            const int8_t step = at->y > first->y ? 1 : -1;
            while (at < last && (at[1].y - at->y) * step > 0)
                at++;
            APPEND(sweep->reading, sweep->chains,
                   (struct chain){.vertex = step > 0 ? first : at,
                                  .last = step > 0 ? at : first,
                                  .step = step,
                                  .weight = (int8_t)(are_rings ? -step : 0)});
        }
    }
}

/* Ends the chain's piece of the output at the sweep line, and starts another. */
static void set_side(struct sweep *sweep, struct chain *chain, int side)
{
    if (side == chain->side)
        return;
    const struct point here = on_grid((struct point){chain_x(chain, sweep->y), sweep->y});
    if (chain->side != 0) {
        polyline_add(sweep->reading, sweep->output, chain->piece_start);
        for (const struct point *at = chain->piece_vertex; at != chain->vertex; at += chain->step)
            polyline_add(sweep->reading, sweep->output, *at);
        polyline_add(sweep->reading, sweep->output, here);
        polyline_end(sweep->reading, sweep->output, chain->side > 0);
    }
    if (!sweep->clipping)
        APPEND(sweep->reading, sweep->joints, (struct joint){here.x, side - chain->side});
    chain->side = (int8_t)side;
    chain->piece_start = here;
    chain->piece_vertex = chain->vertex;
}

static void mark_stale(struct sweep *sweep, struct chain *chain)
{
    if (chain != NULL && !chain->stale) {
        chain->stale = true;
        heap_push(sweep->reading, &sweep->stale, chain_x(chain, sweep->y), chain);
    }
}

static void count_crossing(struct sweep *sweep)
{
    if (++sweep->crossings > MAX_SEGMENTS)
        refuse_segment_count(sweep->reading);
}

/* Edges that end at the sweep line are judged when their chains have moved on. */
static double swap_y(struct sweep *sweep, const struct chain *left, const struct chain *right)
{
    if (left == NULL || right == NULL || MIN(left->bottom.y, right->bottom.y) <= sweep->y)
        return INFINITY;
    return chain_swap_y(left, right, sweep->y, &sweep->gaps);
}

static bool in_order(void *context, const void *left, const void *right)
{
    struct sweep *const sweep = context;
    return swap_y(sweep, left, right) > sweep->y;
}

static void plan_swap(struct sweep *sweep, struct chain *left, const struct chain *right)
{
    const double y = swap_y(sweep, left, right);
    if (y < INFINITY)
        heap_push(sweep->reading, &sweep->swaps, y, left);
}

static void enter_edge(struct sweep *sweep, struct chain *chain)
{
    heap_push(sweep->reading, &sweep->bends, chain->bottom.y, chain);
    plan_swap(sweep, item_before(chain->node), chain);
    plan_swap(sweep, chain, item_after(chain->node));
}

static void start_chain(struct sweep *sweep, struct chain *chain)
{
    chain_advance(chain);
    chain->node = skip_list_insert(&sweep->active, chain, in_order, sweep);
    mark_stale(sweep, chain);
    enter_edge(sweep, chain);
}

static void bend_chain(struct sweep *sweep, struct chain *chain)
{
    if (chain->vertex != chain->last) {
        chain_advance(chain);
        enter_edge(sweep, chain);
        return;
    }
    set_side(sweep, chain, 0);
    skip_list_remove(chain->node);
    mark_stale(sweep, item_after(chain->node));
    plan_swap(sweep, item_before(chain->node), item_after(chain->node));
    chain->node = NULL;
}

/* The neighbours may have changed since this was planned, so it is judged again. */
static void swap_chains(struct sweep *sweep, struct chain *left)
{
    struct chain *const right = left->node != NULL ? item_after(left->node) : NULL;
    if (right == NULL || in_order(sweep, left, right))
        return;
    struct skip_node *const first = left->node, *const second = right->node;
    first->item = right;
    right->node = first;
    second->item = left;
    left->node = second;
    count_crossing(sweep);
    mark_stale(sweep, left);
    mark_stale(sweep, right);
    plan_swap(sweep, item_before(first), right);
    plan_swap(sweep, right, left);
    plan_swap(sweep, left, item_after(second));
}

static int is_inside(enum sweep_rule rule, int32_t winding)
{
    return rule == SWEEP_NONZERO ? winding != 0 : rule == SWEEP_EVENODD ? winding & 1 : winding > 0;
}

/* Goes on to the right for as long as windings change, which is along a level edge. */
static void update_windings(struct sweep *sweep, struct chain *chain)
{
    struct chain *before = item_before(chain->node);
    for (; before != NULL && before->stale; before = item_before(before->node))
        chain = before;
    for (int32_t left = before != NULL ? before->winding : 0; chain != NULL;
         left = chain->winding, chain = item_after(chain->node)) {
        if (!chain->stale && chain->winding == left + chain->weight)
            break;
        if (!chain->stale)
            count_crossing(sweep);
        chain->stale = false;
        chain->winding = left + chain->weight;
        set_side(sweep, chain,
                 sweep->clipping
                     ? chain->weight == 0 && left <= 0
                     : is_inside(sweep->rule, chain->winding) - is_inside(sweep->rule, left));
    }
}

static int compare_joints(const void *first, const void *second)
{
    const struct joint *const a = first, *const b = second;
    return (a->x > b->x) - (a->x < b->x);
}

/* Adds the level segments that lead the boundary from where it arrives to where it leaves. */
static void connect_joints(struct sweep *sweep)
{
    struct joint *const joints = sweep->joints.items;
    const uint32_t count = sweep->joints.count;
    qsort(joints, count, sizeof *joints, compare_joints);
    struct point from = on_grid((struct point){0, sweep->y});
    for (uint32_t i = 0, running = 0; i < count;) {
        const struct point to = {joints[i].x, from.y};
        const int32_t rightwards = (int32_t)running;
        for (; i < count && joints[i].x == to.x; i++)
            running += (uint32_t)joints[i].arrivals;
        if ((int32_t)running == rightwards)
            continue;
        for (int32_t k = abs(rightwards); k > 0; k--)
            polylines_add_segment(sweep->reading, sweep->output, rightwards > 0 ? from : to,
                                  rightwards > 0 ? to : from);
        from = to;
    }
    sweep->joints.count = 0;
}

static void finish_line(struct sweep *sweep)
{
    while (sweep->stale.entries.count > 0) {
        struct chain *const chain = heap_pop(&sweep->stale);
        if (chain->stale && chain->node != NULL)
            update_windings(sweep, chain);
    }
    if (sweep->joints.count > 0)
        connect_joints(sweep);
    if (segment_count(sweep->output) > MAX_SEGMENTS)
        refuse_segment_count(sweep->reading);
}

static void run(struct sweep *sweep)
{
    if (!skip_list_reset(sweep->reading, &sweep->active, sweep->chains.count))
        return;
    for (uint32_t i = 0; i < sweep->chains.count; i++)
        heap_push(sweep->reading, &sweep->starts, sweep->chains.items[i].vertex->y,
                  &sweep->chains.items[i]);
    sweep->gaps.closing = sweep->rule == SWEEP_CLOSE_GAPS;
    sweep->y = heap_least(&sweep->starts);
    for (uint32_t events = 0; sweep->y < INFINITY && !sweep->reading->failed; events++) {
        const double bend = heap_least(&sweep->bends), swap = heap_least(&sweep->swaps),
                     start = heap_least(&sweep->starts), next = MIN(bend, MIN(swap, start));
        if (next > sweep->y) {
            finish_line(sweep);
            sweep->y = next;
        }
        if (next == INFINITY || (events % 4096 == 0 && !may_go_on(sweep->reading)))
            break;
        if (bend <= sweep->y)
            bend_chain(sweep, heap_pop(&sweep->bends));
        else if (swap <= sweep->y)
            swap_chains(sweep, heap_pop(&sweep->swaps));
        else
            start_chain(sweep, heap_pop(&sweep->starts));
    }
    sweep->chains.count = 0;
}

void sweep_boundary(struct sweep *sweep, const struct polylines *rings, enum sweep_rule rule,
                    struct polylines *boundary)
{
    sweep->rule = rule;
    sweep->clipping = false;
    sweep->output = boundary;
    add_chains(sweep, rings, true);
    run(sweep);
}

void sweep_clip(struct sweep *sweep, const struct polylines *boundary,
                const struct polylines *lines, struct polylines *outside)
{
    sweep->rule = SWEEP_POSITIVE;
    sweep->clipping = true;
    sweep->output = outside;
    add_chains(sweep, boundary, true);
    add_chains(sweep, lines, false);
    run(sweep);
}

void sweep_release(struct sweep *sweep)
{
    struct reading *const reading = sweep->reading;
    RELEASE(reading, sweep->chains);
    RELEASE(reading, sweep->active.memory);
    RELEASE(reading, sweep->starts.entries);
    RELEASE(reading, sweep->bends.entries);
    RELEASE(reading, sweep->swaps.entries);
    RELEASE(reading, sweep->stale.entries);
    RELEASE(reading, sweep->joints);
}
