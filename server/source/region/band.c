#include "source/region/band.h"

#include <float.h>

#include "source/region/heap.h"

/* How many edges two neighbours are followed at a time. What lies further ahead is often wasted,
 * since other chains come between them. */
enum { LOOKAHEAD_EDGES = 8 };

enum { EVENTS_PER_CHECK = 2048 };

struct active_chain {
    uint32_t event;               /* its place in the heap of events */
    int32_t winding;              /* to its right */
    const struct vertex *vertex;  /* the bottom of an edge that is not below the sweep line */
    double left, right, end;      /* its least and greatest x, and its last y in the band */
    struct skip_node *node;       /* NULL once it has ended */
    struct boundary_piece *piece; /* the output that it is adding to, or NULL */
    int8_t step, weight;
    bool stale;   /* Its `winding` is yet to be computed. */
    bool listed;  /* It is in the band's list `stale`. */
    bool swapped; /* It has changed places at the present y. */
};

/* The edge that goes down from the sweep line. The chain must not end there. */
static inline struct chain_edge edge_below(const struct sweep_band *band,
                                           struct active_chain *chain)
{
    while (chain->vertex->at.y <= band->y)
        chain->vertex += chain->step;
    return (struct chain_edge){chain->vertex, chain->step};
}

static bool add_joint(struct sweep_band *band, struct joint joint)
{
    return band->rule >= SWEEP_LINES_INSIDE ||
           ARRAY_APPEND(band->work->arena, band->joints.list, band->work->error, joint);
}

static bool end_piece(struct sweep_band *band, struct active_chain *chain)
{
    struct boundary_piece *const piece = chain->piece;
    if (piece == NULL)
        return true;
    while (chain->vertex->at.y < band->y)
        chain->vertex += chain->step;
    struct chain_edge edge = {chain->vertex, chain->step};
    if (edge_top(edge).y == band->y)
        edge.bottom -= edge.step;
    piece->last = edge.bottom;
    piece->bottom = band->y;
    chain->piece = NULL;
    return add_joint(band, (struct joint){round_to_grid(edge_x(edge, band->y)), piece, NULL, true});
}

static bool start_piece(struct sweep_band *band, struct active_chain *chain, bool upwards)
{
    const struct chain_edge edge = edge_below(band, chain);
    chain->piece = piece_new(band->work, &band->pieces);
    if (chain->piece == NULL)
        return false;
    *chain->piece = (struct boundary_piece){edge.bottom, .top = band->y, .step = chain->step,
                                            .upwards = upwards};
    return add_joint(band, (struct joint){round_to_grid(edge_x(edge, band->y)), chain->piece});
}

/* `x` only orders the work, so it need not be exact. */
static void mark_stale(struct sweep_band *band, struct active_chain *chain, double x)
{
    if (chain != NULL && !chain->stale) {
        chain->stale = chain->listed = true;
        keyed_items_add(&band->stale, x, chain);
    }
}

static inline bool in_order(void *context, void *first, void *second)
{
    struct sweep_band *const band = context;
    struct active_chain *const left = first, *const right = second;
    if (right->left - left->right > GAP_WIDTH)
        return true;
    if (left->left - right->right > GAP_WIDTH)
        return false;
    return edge_swap_y(edge_below(band, left), left->weight, edge_below(band, right), right->weight,
                       band->y, &band->slivers) > band->y;
}

/* The y at which two neighbours change places, or have to be looked at again. */
static double next_swap(struct sweep_band *band, struct active_chain *left,
                        struct active_chain *right)
{
    const double end = MIN(left->end, right->end);
    if (right->left - left->right > GAP_WIDTH || end <= band->y)
        return INFINITY;
    struct chain_edge a = edge_below(band, left), b = edge_below(band, right);
    double y = band->y;
    for (int i = 0; i < LOOKAHEAD_EDGES; i++) {
        const double swap = edge_swap_y(a, left->weight, b, right->weight, y, &band->slivers);
        const double a_bottom = a.bottom->at.y, b_bottom = b.bottom->at.y;
        const double bottom = MIN(a_bottom, b_bottom);
        if (swap < bottom || bottom >= end)
            return swap < end ? MAX(swap, y) : INFINITY;
        y = bottom;
        a.bottom += a_bottom == y ? a.step : 0;
        b.bottom += b_bottom == y ? b.step : 0;
    }
    return y;
}

/* For a chain whose neighbour on the right has changed. */
static void plan_swap(struct sweep_band *band, struct active_chain *left)
{
    if (left == NULL)
        return;
    struct active_chain *const right = item_after(left->node);
    const double swap = right != NULL ? next_swap(band, left, right) : INFINITY;
    heap_set_key(&band->events, MIN(swap, left->end), left);
}

/* The node after which a new chain belongs. Chains mostly start in pairs, so the place beside the
 * one before is tried first. */
static struct skip_node *find_place(struct sweep_band *band, struct active_chain *chain)
{
    struct active_chain *const previous = chain > band->actives.items ? chain - 1 : NULL;
    if (previous != NULL && previous->stale && previous->node != NULL) {
        const bool after = in_order(band, previous, chain);
        struct active_chain *const other =
            after ? item_after(previous->node) : item_before(previous->node);
        if (other == NULL || in_order(band, other, chain) != after)
            return after ? previous->node : previous->node->links[0].before;
    }
    return skip_list_find(&band->line, chain, in_order, band);
}

static bool start_chain(struct sweep_band *band, const struct chain *source)
{
    if (source->step == 0)
        return add_joint(band, (struct joint){source->left, .level = source->top});
    struct active_chain *const chain = &band->actives.items[band->actives.count++];
    *chain = (struct active_chain){.vertex = source->top + source->step,
                                   source->left,
                                   source->right,
                                   MIN(source->bottom, band->bottom),
                                   .step = source->step,
                                   source->weight};
    chain->node = skip_list_insert(&band->line, find_place(band, chain), chain);
    heap_push(&band->events, chain->end, chain);
    mark_stale(band, chain, edge_x(edge_below(band, chain), band->y));
    plan_swap(band, item_before(chain->node));
    plan_swap(band, chain);
    return true;
}

static bool end_chain(struct sweep_band *band, struct active_chain *chain)
{
    while (chain->vertex->at.y < band->y)
        chain->vertex += chain->step;
    heap_remove_least(&band->events);
    skip_list_remove(chain->node);
    mark_stale(band, item_after(chain->node), chain->vertex->at.x);
    plan_swap(band, item_before(chain->node));
    chain->node = NULL;
    return end_piece(band, chain);
}

static void swap_chains(struct sweep_band *band, struct active_chain *left)
{
    struct active_chain *const right = item_after(left->node);
    if (!in_order(band, left, right)) {
        struct skip_node *const first = left->node, *const second = right->node;
        first->item = right;
        right->node = first;
        second->item = left;
        left->node = second;
        left->swapped = right->swapped = true;
        band->new_crossings++;
        const double x = edge_x(edge_below(band, left), band->y);
        mark_stale(band, right, x);
        mark_stale(band, left, x);
        plan_swap(band, item_before(first));
        plan_swap(band, right);
    }
    plan_swap(band, left);
}

/* Goes on to the right for as long as winding numbers change, as they do along a level edge. */
static bool update_windings(struct sweep_band *band, struct active_chain *chain)
{
    struct active_chain *before = item_before(chain->node);
    for (; before != NULL && before->stale; before = item_before(before->node))
        chain = before;
    for (int32_t left = before != NULL ? before->winding : 0;
         chain != NULL && (chain->stale || chain->winding != left + chain->weight);
         left = chain->winding, chain = item_after(chain->node)) {
        if (!chain->listed && !ARRAY_APPEND(band->work->arena, band->stale.entries,
                                            band->work->error, (struct keyed_item){0, chain}))
            return false;
        band->new_crossings += !chain->stale;
        chain->stale = false;
        chain->listed = true;
        chain->winding = left + chain->weight;
    }
    return true;
}

static int is_inside(enum sweep_rule rule, int32_t winding)
{
    return rule == SWEEP_NONZERO   ? winding != 0
           : rule == SWEEP_EVENODD ? winding & 1
                                   : winding > (rule == SWEEP_TWICE);
}

/* Ends the chain's piece of the output and starts another, as its winding numbers demand. No
 * piece runs through a crossing, where rings would then cross too. */
static bool update_piece(struct sweep_band *band, struct active_chain *chain)
{
    /* 1 for a piece that runs upwards, -1 for one that runs downwards, and 0 for none. */
    const int inside = is_inside(band->rule, chain->winding);
    const int wanted = band->rule < SWEEP_LINES_INSIDE
                           ? inside - is_inside(band->rule, chain->winding - chain->weight)
                           : chain->weight == 0 && inside == (band->rule == SWEEP_LINES_INSIDE);
    const int present = chain->piece == NULL ? 0 : chain->piece->upwards ? 1 : -1;
    const bool swapped = chain->swapped && band->rule < SWEEP_LINES_INSIDE;
    chain->swapped = false;
    return (wanted == present && !swapped) ||
           (end_piece(band, chain) && (wanted == 0 || start_piece(band, chain, wanted > 0)));
}

/* Brings the output up to date, once all the events at this y have been handled. */
static bool finish_line(struct sweep_band *band)
{
    bool good = keyed_items_sort(band->work->arena, &band->stale, band->work->error);
    for (uint32_t i = 0; good && i < band->stale.entries.count; i++) {
        struct active_chain *const chain = band->stale.entries.items[i].item;
        good = !chain->stale || chain->node == NULL || update_windings(band, chain);
    }
    for (uint32_t i = 0; good && i < band->stale.entries.count; i++) {
        struct active_chain *const chain = band->stale.entries.items[i].item;
        chain->listed = false;
        good = chain->node == NULL || update_piece(band, chain);
    }
    band->stale.entries.count = 0;
    if (band->y == band->top) {
        band->top_joints = band->joints;
        band->joints = (struct joints){0};
    } else if (good && band->y < band->bottom) {
        link_pieces(&band->joints);
    }
    return good;
}

static bool check_limits(struct sweep_band *band)
{
    const struct workspace *const work = band->work;
    const uint32_t crossings = band->new_crossings,
                   pieces = band->pieces.count - band->counted_pieces;
    band->new_crossings = 0;
    band->counted_pieces = band->pieces.count;
    return (crossings == 0 || quota_take(band->crossings, crossings) || refuse_crossings(work)) &&
           (quota_take(band->piece_quota, pieces) || check_segment_count(work, INFINITY)) &&
           cancel_check(work->cancel, work->error);
}

/* Cuts a run into chains, and keeps those that reach into the band. */
static bool add_chains(struct sweep_band *band, struct edge_run run)
{
    for (const struct vertex *vertex = run.first, *const last = vertex + run.edges;
         vertex < last;) {
        const struct vertex *const first = vertex;
        const int step = (first[1].at.y > first->at.y) - (first[1].at.y < first->at.y);
        double left = first->at.x, right = left;
        do {
            vertex++;
            left = MIN(left, vertex->at.x);
            right = MAX(right, vertex->at.x);
        } while (vertex < last && (vertex[1].at.y - vertex->at.y) * step > 0);
        const struct vertex *const top = step > 0 ? first : vertex;
        const struct chain chain = {top,          left,
                                    right,        MAX(first->at.y, vertex->at.y),
                                    (int8_t)step, (int8_t)(-step * run.weight)};
        if (top->at.y < band->bottom && (top->at.y >= band->top || chain.bottom > band->top) &&
            !ARRAY_APPEND(band->work->arena, band->chains, band->work->error, chain))
            return false;
    }
    return true;
}

static bool prepare(struct sweep_band *band)
{
    const struct workspace *const work = band->work;
    band->chains.count = 0;
    for (uint32_t i = 0; i < band->runs.count; i++)
        if (!add_chains(band, band->runs.items[i]))
            return false;
    const uint32_t count = band->chains.count;
    band->actives.count = band->starts.entries.count = band->pieces.count = 0;
    band->events.entries.count = band->stale.entries.count = 0;
    band->new_crossings = band->counted_pieces = band->joints.list.count = 0;
    if (!ARRAY_RESERVE(work->arena, band->actives, work->error, count) ||
        !skip_list_reset(&band->line, count, work->arena, work->error) ||
        !keyed_items_reserve(work->arena, &band->events, count, work->error) ||
        !keyed_items_reserve(work->arena, &band->starts, 2 * (size_t)count, work->error))
        return false;
    for (struct chain *chain = band->chains.items; band->starts.entries.count < count; chain++)
        keyed_items_add(&band->starts, MAX(chain->top->at.y, band->top), chain);
    return keyed_items_sort(work->arena, &band->starts, work->error);
}

bool band_sweep(const struct workspace *work, struct sweep_band *band)
{
    band->work = work;
    band->y = -DBL_MAX;
    band->slivers = (struct slivers){band->rule == SWEEP_CLOSE_GAPS};
    bool good = prepare(band);
    for (uint32_t started = 0, handled = 1; good; handled++) {
        const struct keyed_items *const starts = &band->starts;
        const double start =
            started < starts->entries.count ? starts->entries.items[started].key : INFINITY;
        const double event = heap_least(&band->events), next = MIN(start, event);
        if (next > band->y && !finish_line(band))
            return false;
        if (next == INFINITY)
            return check_limits(band);
        band->y = next;
        const bool is_due =
            handled % EVENTS_PER_CHECK == 0 || band->new_crossings >= EVENTS_PER_CHECK;
        if ((is_due && !check_limits(band)) ||
            !keyed_items_reserve(work->arena, &band->stale, 2, work->error))
            return false;
        struct active_chain *const chain = event == next ? band->events.entries.items->item : NULL;
        if (chain == NULL)
            good = start_chain(band, starts->entries.items[started++].item);
        else if (chain->end == next)
            good = end_chain(band, chain);
        else
            swap_chains(band, chain);
    }
    return false;
}

void band_free_scratch(struct arena *arena, struct sweep_band *band)
{
    void *const arrays[] = {band->runs.items,           band->chains.items,
                            band->actives.items,        band->line.memory.items,
                            band->starts.entries.items, band->events.entries.items,
                            band->stale.entries.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        arena_free(arena, arrays[i]);
    *band = (struct sweep_band){.pieces = band->pieces,
                                .slivers = band->slivers,
                                .top_joints = band->top_joints,
                                .joints = band->joints};
}

void band_free(struct arena *arena, struct sweep_band *band)
{
    band_free_scratch(arena, band);
    piece_store_free(arena, &band->pieces);
    arena_free(arena, band->top_joints.list.items);
    arena_free(arena, band->joints.list.items);
}
