#include "source/region/sweep.h"

/* A band has at least this many edges, and this many for each that its bottom cuts. One edge in
 * SAMPLE_STEP is looked at to choose the bands. */
enum { BAND_EDGES = 16384, EDGES_PER_CUT = 16, SAMPLE_STEP = 128 };

/* Bands get their edges in runs of this many. */
enum { RUN_EDGES = 128 };

/* A crossing takes about as long as so many edges that cross nothing. */
enum { EDGES_PER_CROSSING = 32 };

struct band_list {
    struct sweep_band *bands; /* from top to bottom */
    uint32_t count;
    bool counts_chains; /* It is set for a sweep that may give up. */
    uint32_t recent;    /* the one that was found last */
    size_t chains;
};

bool sweep_add(struct sweep *sweep, struct polyline_range range, int weight)
{
    return range.first == range.end ||
           ARRAY_APPEND(sweep->work->arena, sweep->inputs, sweep->work->error,
                        (struct sweep_input){range, weight});
}

/* Lists the top and the bottom of each sampled edge, in order. The item of a bottom is NULL. */
static bool sample_edges(struct sweep *sweep, struct keyed_items *samples)
{
    const struct workspace *const work = sweep->work;
    uint32_t skip = 0;
    for (uint32_t i = 0; i < sweep->inputs.count; i++) {
        const struct polyline_range range = sweep->inputs.items[i].range;
        for (uint32_t line = range.first; line < range.end; line++) {
            const uint32_t end = range.lines->ends.items[line];
            uint32_t at = polyline_start(range.lines, line) + 1 + skip;
            /* The step varies, so that it cannot keep time with a pattern in the input. */
            for (; at < end;
                 at += 1 + (samples->entries.count * 0x9e3779b9U >> 16) % (2 * SAMPLE_STEP - 1)) {
                struct vertex *const vertex = &range.lines->vertices.items[at];
                if (!keyed_items_reserve(work->arena, samples, 2, work->error))
                    return false;
                keyed_items_add(samples, MIN(vertex[-1].at.y, vertex->at.y), vertex);
                keyed_items_add(samples, MAX(vertex[-1].at.y, vertex->at.y), NULL);
            }
            skip = at - end;
        }
    }
    return keyed_items_sort(work->arena, samples, work->error);
}

static bool choose_bands(struct sweep *sweep, struct band_list *list)
{
    const struct workspace *const work = sweep->work;
    struct keyed_items samples = {0};
    if (!sample_edges(sweep, &samples))
        return false;
    const uint32_t least = BAND_EDGES / SAMPLE_STEP, count = samples.entries.count;
    list->bands = arena_alloc(work->arena, count / 2 / least + 1, sizeof *list->bands, work->error);
    if (list->bands == NULL)
        return false;
    list->bands[0] = (struct sweep_band){.top = -INFINITY, .bottom = INFINITY};
    for (uint32_t i = 0, edges = 0, open = 0; i + 1 < count; i++) {
        const struct keyed_item *const sample = &samples.entries.items[i];
        edges += sample->item != NULL;
        open += sample->item != NULL ? 1 : -1U;
        if (edges >= MAX(least, EDGES_PER_CUT * open) && sample[1].key > sample->key) {
            const double y = sample->key + (sample[1].key - sample->key) / 2;
            struct sweep_band *const above = &list->bands[list->count - 1];
            if (y > above->top) {
                above->bottom = y;
                list->bands[list->count++] = (struct sweep_band){.top = y, .bottom = INFINITY};
                edges = 0;
            }
        }
    }
    arena_free(work->arena, samples.entries.items);
    return true;
}

static struct sweep_band *band_at(struct band_list *list, double y)
{
    const struct sweep_band *const recent = &list->bands[list->recent];
    if (y < recent->top || y >= recent->bottom) {
        list->recent = 0;
        for (uint32_t end = list->count; end - list->recent > 1;) {
            const uint32_t middle = (list->recent + end) / 2;
            *(y < list->bands[middle].top ? &end : &list->recent) = middle;
        }
    }
    return &list->bands[list->recent];
}

/* Adds a run to each band that it reaches into. */
static bool add_run(const struct workspace *work, struct band_list *list, struct edge_run run)
{
    if (list->count == 1 && !list->counts_chains)
        return ARRAY_APPEND(work->arena, list->bands->runs, work->error, run);
    double top = run.first->at.y, bottom = top, rise = 0;
    for (const struct vertex *to = run.first + 1; to <= run.first + run.edges; to++) {
        top = MIN(top, to->at.y);
        bottom = MAX(bottom, to->at.y);
        list->chains += rise * (to->at.y - to[-1].at.y) <= 0;
        rise = to->at.y - to[-1].at.y;
    }
    for (struct sweep_band *band = band_at(list, top);; band++) {
        if (!ARRAY_APPEND(work->arena, band->runs, work->error, run))
            return false;
        if (bottom < band->bottom)
            return true;
    }
}

static bool add_runs(const struct workspace *work, struct band_list *list, struct sweep_input input)
{
    const struct polylines *const lines = input.range.lines;
    for (uint32_t i = input.range.first; i < input.range.end; i++) {
        for (uint32_t at = polyline_start(lines, i), edges; at + 1 < lines->ends.items[i];
             at += edges) {
            edges = MIN(lines->ends.items[i] - 1 - at, list->count > 1 ? RUN_EDGES : UINT32_MAX);
            if (!add_run(work, list,
                         (struct edge_run){&lines->vertices.items[at], edges, input.weight}))
                return false;
        }
    }
    return true;
}

static bool sweep_one_band(struct workspace *work, void *bands, uint32_t index)
{
    struct sweep_band *const band = (struct sweep_band *)bands + index;
    const bool good = band_sweep(work, band);
    band_free_scratch(work->arena, band);
    return good && copy_in_advance(work, &band->pieces);
}

/* Sweeps them side by side, and links the pieces that meet where they do. */
static bool sweep_bands(const struct workspace *work, const struct band_list *list)
{
    if (!workspace_run(work, sweep_one_band, list->bands, list->count))
        return false;
    for (uint32_t i = 1; i < list->count; i++) {
        struct joints *const above = &list->bands[i - 1].joints;
        const struct joints *const below = &list->bands[i].top_joints;
        for (uint32_t k = 0; k < below->list.count; k++)
            if (!ARRAY_APPEND(work->arena, above->list, work->error, below->list.items[k]))
                return false;
        link_pieces(above);
    }
    return true;
}

/* `allowance` is the quota of a sweep that may give up, or NULL. */
static bool run(struct sweep *sweep, enum sweep_rule rule, struct polylines *output,
                struct quota *allowance)
{
    const struct workspace *const work = sweep->work;
    size_t vertices = 0;
    for (uint32_t i = 0; i < sweep->inputs.count; i++)
        vertices += vertex_count(sweep->inputs.items[i].range);
    sweep->band.top = -INFINITY;
    sweep->band.bottom = INFINITY;
    sweep->band.runs.count = 0;
    struct band_list list = {&sweep->band, 1, allowance != NULL};
    const bool is_large = vertices >= 2 * (size_t)BAND_EDGES;
    if (is_large && !choose_bands(sweep, &list))
        return false;

    /* Edges count against the limit on crossings too, since a file can have one large clip path
     * swept again with each of its parts. */
    bool good =
        quota_take(work->crossings, vertices / EDGES_PER_CROSSING) || refuse_crossings(work);
    for (uint32_t i = 0; good && i < sweep->inputs.count; i++)
        good = add_runs(work, &list, sweep->inputs.items[i]);
    sweep->inputs.count = 0;
    struct quota pieces = {work->segments->limit};
    if (allowance != NULL)
        allowance->limit = 256 + 2 * list.chains + 2 * vertices / EDGES_PER_CROSSING;
    for (uint32_t i = 0; i < list.count; i++) {
        list.bands[i].rule = rule;
        list.bands[i].crossings = allowance != NULL ? allowance : work->crossings;
        list.bands[i].piece_quota = &pieces;
    }
    good = good && (is_large ? sweep_bands(work, &list) : band_sweep(work, &sweep->band));
    /* Room for about as much as went in saves growing a large output step by step. */
    good = good && ARRAY_RESERVE(work->arena, output->vertices, work->error,
                                 output->vertices.count + vertices + vertices / 16);
    for (uint32_t i = 0; good && i < list.count; i++) {
        sweep->found_hairline |= list.bands[i].slivers.found_hairline;
        good = cancel_check(work->cancel, work->error) &&
               copy_pieces(work, &list.bands[i].pieces, output);
    }
    for (uint32_t i = 0; is_large && i < list.count; i++)
        band_free(work->arena, &list.bands[i]);
    if (is_large)
        arena_free(work->arena, list.bands);
    return good;
}

bool sweep_run(struct sweep *sweep, enum sweep_rule rule, struct polylines *output)
{
    return run(sweep, rule, output, NULL);
}

bool sweep_try(struct sweep *sweep, enum sweep_rule rule, struct polylines *output, bool *gave_up)
{
    struct quota allowance = {0};
    const bool good = run(sweep, rule, output, &allowance);
    *gave_up =
        !good && allowance.used > allowance.limit && sweep->work->error->code == ERROR_TOO_LARGE;
    return good || *gave_up;
}

void sweep_free(struct sweep *sweep)
{
    arena_free(sweep->work->arena, sweep->inputs.items);
    band_free(sweep->work->arena, &sweep->band);
}
