#include "source/region/sweep.h"

#include <stdlib.h>

/* A place on the sweep line where pieces of the boundary end or start, or else the left end of one
 * of the input's level edges. */
struct joint {
    double x;
    int arrivals;              /* how many more pieces end here than start */
    const struct vertex *edge; /* the vertex at which that level edge ends, or NULL */
};

bool sweep_add(struct sweep *sweep, const struct polylines *lines, int weight)
{
    const struct workspace *const work = sweep->work;
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        struct vertex *vertex = lines->vertices.items + polyline_start(lines, i);
        const struct vertex *const last = lines->vertices.items + lines->ends.items[i] - 1;
        while (vertex < last) {
            const struct vertex *const first = vertex++;
            if (vertex->at.y == first->at.y) {
                if (!heap_reserve(work->arena, &sweep->levels, 1, work->error))
                    return false;
                heap_push(&sweep->levels, first->at.y, vertex);
                continue;
            }
            const int8_t step = vertex->at.y > first->at.y ? 1 : -1;
            while (vertex < last && (vertex[1].at.y - vertex->at.y) * step > 0)
                vertex++;
            const struct chain chain = {.vertex = step > 0 ? first : vertex,
                                        .last = step > 0 ? vertex : first,
                                        .step = step,
                                        .weight = (int8_t)(-step * weight)};
            if (!ARRAY_APPEND(work->arena, sweep->chains, work->error, chain))
                return false;
        }
    }
    return true;
}

static bool add_joint(struct sweep *sweep, struct joint joint)
{
    return sweep->clipping ||
           ARRAY_APPEND(sweep->work->arena, sweep->joints, sweep->work->error, joint);
}

static bool end_piece(struct sweep *sweep, const struct chain *chain, struct point end)
{
    bool good = polyline_add(sweep->work, sweep->output, chain->piece_start, NO_CURVE);
    for (const struct vertex *at = chain->piece_vertex; at != chain->vertex; at += chain->step)
        good = good && polyline_add(sweep->work, sweep->output, at->at, chain_curve(chain, at));
    return good &&
           polyline_add(sweep->work, sweep->output, end, chain_curve(chain, chain->vertex)) &&
           polyline_end(sweep->work, sweep->output, chain->side > 0);
}

/* Ends the chain's piece of the output at the sweep line, and starts another. */
static bool set_side(struct sweep *sweep, struct chain *chain, int side)
{
    if (side == chain->side)
        return true;
    const struct point here = on_grid((struct point){chain_x(chain, sweep->y), sweep->y});
    if ((chain->side != 0 && !end_piece(sweep, chain, here)) ||
        !add_joint(sweep, (struct joint){here.x, side - chain->side}))
        return false;
    chain->side = (int8_t)side;
    chain->piece_start = here;
    chain->piece_vertex = chain->vertex;
    return true;
}

static void mark_stale(struct sweep *sweep, struct chain *chain)
{
    if (chain != NULL && !chain->stale) {
        chain->stale = true;
        heap_push(&sweep->stale, chain_x(chain, sweep->y), chain);
    }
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
        heap_push(&sweep->swaps, y, left);
}

static void enter_edge(struct sweep *sweep, struct chain *chain)
{
    heap_push(&sweep->bends, chain->bottom.y, chain);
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

static bool bend_chain(struct sweep *sweep, struct chain *chain)
{
    if (chain->vertex != chain->last) {
        chain_advance(chain);
        enter_edge(sweep, chain);
        return true;
    }
    skip_list_remove(chain->node);
    mark_stale(sweep, item_after(chain->node));
    plan_swap(sweep, item_before(chain->node), item_after(chain->node));
    chain->node = NULL;
    return set_side(sweep, chain, 0);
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
    sweep->crossings++;
    mark_stale(sweep, left);
    mark_stale(sweep, right);
    plan_swap(sweep, item_before(first), right);
    plan_swap(sweep, right, left);
    plan_swap(sweep, left, item_after(second));
}

static int is_inside(enum sweep_rule rule, int32_t winding)
{
    return rule == SWEEP_NONZERO   ? winding != 0
           : rule == SWEEP_EVENODD ? winding & 1
                                   : winding > (rule == SWEEP_TWICE);
}

/* Goes on to the right for as long as winding numbers change, as they do along a level edge. */
static bool update_windings(struct sweep *sweep, struct chain *chain)
{
    struct chain *before = item_before(chain->node);
    for (; before != NULL && before->stale; before = item_before(before->node))
        chain = before;
    for (int32_t left = before != NULL ? before->winding : 0; chain != NULL;
         left = chain->winding, chain = item_after(chain->node)) {
        if (!chain->stale && chain->winding == left + chain->weight)
            break;
        sweep->crossings += !chain->stale;
        chain->stale = false;
        chain->winding = left + chain->weight;
        const int side =
            sweep->clipping ? chain->weight == 0 && left <= 0
                            : is_inside(sweep->rule, chain->winding) - is_inside(sweep->rule, left);
        if (!set_side(sweep, chain, side))
            return false;
    }
    return true;
}

static int compare_joints(const void *first, const void *second)
{
    const struct joint *const a = first, *const b = second;
    return (a->x > b->x) - (a->x < b->x);
}

static double right_end(const struct vertex *edge)
{
    return edge != NULL ? MAX(edge[-1].at.x, edge->at.x) : -INFINITY;
}

/* Adds the level edges that lead the boundary from where it arrives to where it leaves. Each takes
 * its curve from the level edge of the input that it lies on. */
static bool connect_joints(struct sweep *sweep)
{
    struct joint *const joints = sweep->joints.items;
    const uint32_t count = sweep->joints.count;
    qsort(joints, count, sizeof *joints, compare_joints);
    struct point from = on_grid((struct point){0, sweep->y});
    const struct vertex *edge = NULL; /* of those that have started, the one that ends last */
    for (uint32_t i = 0, running = 0; i < count;) {
        const struct point to = {joints[i].x, from.y};
        const int32_t rightwards = (int32_t)running;
        const uint32_t curve = edge != NULL && right_end(edge) > from.x ? edge->curve : NO_CURVE;
        for (; i < count && joints[i].x == to.x; i++) {
            running += (uint32_t)joints[i].arrivals;
            edge = right_end(joints[i].edge) > right_end(edge) ? joints[i].edge : edge;
        }
        if ((int32_t)running == rightwards)
            continue;
        for (int32_t k = abs(rightwards); k > 0; k--)
            if (!polylines_add_segment(sweep->work, sweep->output, rightwards > 0 ? from : to,
                                       rightwards > 0 ? to : from, curve))
                return false;
        from = to;
    }
    sweep->joints.count = 0;
    return true;
}

/* Brings the output up to date, once all the events at this y have been handled. */
static bool finish_line(struct sweep *sweep)
{
    while (sweep->stale.entries.count > 0) {
        struct chain *const chain = heap_pop(&sweep->stale);
        if (chain->stale && chain->node != NULL && !update_windings(sweep, chain))
            return false;
    }
    while (heap_least(&sweep->levels) <= sweep->y) {
        const struct vertex *const edge = heap_pop(&sweep->levels);
        if (edge->at.y == sweep->y &&
            !add_joint(sweep, (struct joint){MIN(edge[-1].at.x, edge->at.x), 0, edge}))
            return false;
    }
    return (sweep->joints.count == 0 || connect_joints(sweep)) &&
           check_segment_count(sweep->work, segment_count(sweep->output), 1);
}

/* Handles one event at the sweep line, having first made room for those that it may plan. */
static bool handle_event(struct sweep *sweep)
{
    const struct workspace *const work = sweep->work;
    if (!heap_reserve(work->arena, &sweep->bends, 1, work->error) ||
        !heap_reserve(work->arena, &sweep->swaps, 3, work->error) ||
        !heap_reserve(work->arena, &sweep->stale, 2, work->error))
        return false;
    if (heap_least(&sweep->bends) <= sweep->y)
        return bend_chain(sweep, heap_pop(&sweep->bends));
    if (heap_least(&sweep->swaps) <= sweep->y)
        swap_chains(sweep, heap_pop(&sweep->swaps));
    else
        start_chain(sweep, heap_pop(&sweep->starts));
    return true;
}

static bool run(struct sweep *sweep, enum sweep_rule rule, bool clipping, struct polylines *output)
{
    const struct workspace *const work = sweep->work;
    sweep->rule = rule;
    sweep->clipping = clipping;
    sweep->output = output;
    sweep->gaps.closing = rule == SWEEP_CLOSE_GAPS;
    if (!skip_list_reset(&sweep->active, sweep->chains.count, work->arena, work->error) ||
        !heap_reserve(work->arena, &sweep->starts, sweep->chains.count, work->error))
        return false;
    for (uint32_t i = 0; i < sweep->chains.count; i++)
        heap_push(&sweep->starts, sweep->chains.items[i].vertex->at.y, &sweep->chains.items[i]);
    sweep->y = heap_least(&sweep->starts);
    for (uint32_t events = 0; sweep->y < INFINITY; events++) {
        const double next = MIN(heap_least(&sweep->bends),
                                MIN(heap_least(&sweep->swaps), heap_least(&sweep->starts)));
        if (next > sweep->y && !finish_line(sweep))
            return false;
        sweep->y = MAX(sweep->y, next);
        if ((events % 4096 == 0 && !cancel_check(work->cancel, work->error)) ||
            (next < INFINITY && !handle_event(sweep)) ||
            !check_segment_count(work, sweep->crossings, 1))
            return false;
    }
    sweep->chains.count = sweep->levels.entries.count = 0;
    return true;
}

bool sweep_boundary(struct sweep *sweep, enum sweep_rule rule, struct polylines *boundary)
{
    return run(sweep, rule, false, boundary);
}

bool sweep_clip(struct sweep *sweep, struct polylines *outside)
{
    return run(sweep, SWEEP_POSITIVE, true, outside);
}

void sweep_free(struct sweep *sweep)
{
    void *const arrays[] = {sweep->chains.items,         sweep->active.memory.items,
                            sweep->starts.entries.items, sweep->bends.entries.items,
                            sweep->swaps.entries.items,  sweep->levels.entries.items,
                            sweep->stale.entries.items,  sweep->joints.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        arena_free(sweep->work->arena, arrays[i]);
}
