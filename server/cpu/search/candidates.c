/* The binary tree is walked three levels at a step, so that one vector tests a node's eight
 * descendants. The walk ends one level above the leaves, where a node's sites fill a group. */
#include "cpu/search/candidates.h"

#include <string.h>

#include "base/simd.h"

enum { STEP_LEVELS = 3, FAN_OUT = 1 << STEP_LEVELS };

_Static_assert(2 * MAX_LEAF_SITES <= GROUP_SITES, "two leaves fit in a group");

/* The nodes that one step tests: `count` of them from `first`, all `height` levels above the
 * leaves. */
struct siblings {
    uint32_t first, count, height;
};

/* The first step takes what is left over of the levels, and may test the root alone. */
HOST_DEVICE struct siblings top_siblings(const struct box_tree *tree)
{
    const uint32_t levels = tree->depth < 2 ? 0 : (tree->depth - 2) % STEP_LEVELS + 1;
    return (struct siblings){1U << levels, 1U << levels, tree->depth - levels};
}

HOST_DEVICE struct siblings descendants(struct siblings siblings, uint32_t i)
{
    return (struct siblings){(siblings.first + i) * FAN_OUT, FAN_OUT,
                             siblings.height - STEP_LEVELS};
}

/* A loop over FAN_OUT boxes is one vector, and the array of boxes may be shorter than that. */
HOST_DEVICE const struct bounds *boxes_of(const struct box_tree *tree, struct siblings siblings,
                                          struct bounds padded[FAN_OUT])
{
    if (siblings.count == FAN_OUT)
        return tree->boxes + siblings.first;
    for (uint32_t i = 0; i < FAN_OUT; i++)
        padded[i] = i < siblings.count ? tree->boxes[siblings.first + i] : EMPTY_BOUNDS;
    return padded;
}

/* Orders as `distance2` does, nearly, and has `tag` in its lowest 16 bits. So a plain minimum of
 * these tells where the least is. A NaN comes last. */
HOST_DEVICE int64_t tagged(double distance2, size_t tag)
{
    int64_t bits = 0;
    memcpy(&bits, &distance2, sizeof bits);
    return (bits & 0x7fffffffffff0000) | (int64_t)tag;
}

HOST_DEVICE int64_t least_of(const int64_t keys[GROUP_SITES])
{
    int64_t least = INT64_MAX;
    REDUCING(min : least)
    for (size_t i = 0; i < GROUP_SITES; i++)
        least = MIN(keys[i], least);
    return least;
}

struct place_walk {
    const struct scene *scene;
    struct point place;
    struct place_search *search;
    uint32_t steps, max_steps;
};

HOST_DEVICE void offer_group(const struct place_walk *walk, enum site_kind kind, bool second,
                             struct site_range range)
{
    const struct source *const source = &walk->scene->source;
    for (uint32_t i = range.first; i < range.end; i++) {
        const uint32_t site = source->sites.tree.order[i];
        const struct edge copy = site_at(source, kind, site);
        const struct point offset = offset_from(source, kind, &copy, walk->place);
        if (scaled_distance2(source, offset) <= walk->search->limit)
            place_search_offer(walk->search, walk->scene, site, offset, second);
    }
}

/* The nearest box comes first, since what it holds may rule out the others. */
VECTORISED static void visit_nearest_first(struct place_walk *walk, struct siblings siblings)
{
    const struct source *const source = &walk->scene->source;
    struct bounds padded[FAN_OUT];
    const struct bounds *const boxes = boxes_of(&source->sites.tree, siblings, padded);
    alignas(64) double distances2[FAN_OUT];
    WITH_SITE_KIND(walk->scene, FOR_EACH (i, FAN_OUT) distances2[i] =
                                    box_distance2(source, kind, &boxes[i], walk->place))

    for (int64_t done = -1; walk->steps < walk->max_steps; walk->steps++) {
        const double limit = walk->search->limit;
        alignas(64) int64_t keys[FAN_OUT];
        FOR_EACH (i, FAN_OUT) {
            const int64_t key = tagged(distances2[i], i);
            keys[i] = ((key > done) & (distances2[i] <= limit)) ? key : INT64_MAX;
        }
        done = least_of(keys);
        if (done == INT64_MAX)
            return;
        const uint32_t i = (uint32_t)done % FAN_OUT;
        if (siblings.height > 1)
            visit_nearest_first(walk, descendants(siblings, i));
        else
            WITH_SITE_KIND(walk->scene,
                           offer_group(walk, kind, second,
                                       sites_of_node(&source->sites.tree, siblings.first + i,
                                                     siblings.height)))
    }
}

uint32_t search_place(const struct scene *scene, struct point place, uint32_t max_steps,
                      struct place_search *search)
{
    struct place_walk walk = {scene, place, search, 0, max_steps};
    *search = place_search_begin();
    if (scene->source.sites.tree.site_count > 0)
        visit_nearest_first(&walk, top_siblings(&scene->source.sites.tree));
    return walk.steps;
}

struct patch_walk {
    const struct scene *scene;
    const struct site_filter *filter;
    struct site_group *groups;
    struct candidates *list;
    uint32_t max_groups;
};

HOST_DEVICE void add_group(const struct patch_walk *walk, enum site_kind kind,
                           struct site_range range)
{
    const struct source *const source = &walk->scene->source;
    struct candidates *const list = walk->list;
    struct site_group *const group = &walk->groups[list->count];
    const uint32_t count = range.end - range.first;
    FOR_EACH (i, GROUP_SITES)
        group->from_x[i] = NAN;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t site = source->sites.tree.order[range.first + i];
        const struct edge copy = site_at(source, kind, site);
        group->index[i] = site, group->from_x[i] = copy.from.x, group->from_y[i] = copy.from.y;
        if (kind == SITE_EDGE) {
            group->to_x[i] = copy.to.x, group->to_y[i] = copy.to.y;
            group->along_x[i] = copy.direction.x, group->along_y[i] = copy.direction.y;
        }
    }
    list->entries[list->count] =
        (struct group_entry){(uint16_t)list->count, (uint16_t)((1U << count) - 1)};
    list->count++;
    list->site_count += count;
}

HOST_DEVICE uint64_t boxes_with_candidates(const struct patch_walk *walk, enum site_kind kind,
                                           const struct bounds *boxes)
{
    uint64_t bits = 0;
    REDUCING(| : bits)
    for (size_t i = 0; i < FAN_OUT; i++)
        bits |= (uint64_t)box_has_candidates(walk->filter, &walk->scene->source, kind, &boxes[i])
                << i;
    return bits;
}

VECTORISED static bool collect_below(const struct patch_walk *walk, struct siblings siblings)
{
    const struct box_tree *const tree = &walk->scene->source.sites.tree;
    struct bounds padded[FAN_OUT];
    const struct bounds *const boxes = boxes_of(tree, siblings, padded);
    uint64_t bits = 0;
    WITH_SITE_KIND(walk->scene, bits = boxes_with_candidates(walk, kind, boxes))
    for (; bits != 0; bits &= bits - 1) {
        const uint32_t i = trailing_zeros((uint32_t)bits);
        if (siblings.height > 1 ? !collect_below(walk, descendants(siblings, i))
                                : walk->list->count == walk->max_groups)
            return false;
        if (siblings.height <= 1)
            WITH_SITE_KIND(
                walk->scene,
                add_group(walk, kind, sites_of_node(tree, siblings.first + i, siblings.height)))
    }
    return true;
}

bool collect_candidates(const struct scene *scene, const struct site_filter *filter,
                        uint32_t max_groups, struct candidate_scratch *scratch,
                        struct candidates *list)
{
    const struct patch_walk walk = {scene, filter, scratch->groups, list, max_groups};
    const struct box_tree *const tree = &scene->source.sites.tree;
    *list = (struct candidates){scratch->entries};
    return tree->site_count == 0 || collect_below(&walk, top_siblings(tree));
}

/* For each corner and lane, the two least distances, tagged with their sites' places in the groups.
 */
struct corner_keys {
    alignas(64) int64_t least[4][GROUP_SITES], next[4][GROUP_SITES];
};

HOST_DEVICE void measure_corners(const struct source *source, enum site_kind kind, bool second,
                                 struct bounds patch, struct candidates list,
                                 struct candidate_scratch *scratch, struct corner_keys *keys)
{
    for (int c = 0; c < 4; c++)
        FOR_EACH (i, GROUP_SITES)
            keys->least[c][i] = keys->next[c][i] = INT64_MAX;
    for (size_t k = 0; k < list.count; k++) {
        const size_t group = list.entries[k].group;
        FOR_EACH (i, GROUP_SITES) {
            const struct edge site = group_site(&scratch->groups[group], i);
#pragma GCC unroll 4
            for (int c = 0; c < 4; c++) {
                const double distance2 = scaled_distance2(
                    source, offset_from(source, kind, &site, corner_of(&patch, c)));
                const int64_t key = tagged(distance2, group * GROUP_SITES + i),
                              old = keys->least[c][i];
                scratch->corner_distances2[k][c][i] = distance2;
                keys->least[c][i] = MIN(key, old);
                if (second)
                    keys->next[c][i] = MIN(MAX(key, old), keys->next[c][i]);
            }
        }
    }
}

/* Of the site that `key` is tagged with; infinite if that is an unused lane. */
HOST_DEVICE struct point witness_of(const struct source *source, enum site_kind kind,
                                    const struct site_group *groups, int64_t key,
                                    struct point place)
{
    const struct edge site =
        group_site(&groups[(key & UINT16_MAX) / GROUP_SITES], key % GROUP_SITES);
    return isnan(site.from.x) ? (struct point){INFINITY, 0}
                              : offset_from(source, kind, &site, place);
}

/* Each corner's nearest site is a witness, and a candidate has to pass the filters of all four. */
HOST_DEVICE struct candidates narrow(const struct source *shared, enum site_kind kind, bool second,
                                     struct bounds patch, struct candidates list,
                                     struct candidate_scratch *scratch)
{
    const struct source source = *shared; /* a copy, which no store can change */
    struct corner_keys keys;
    measure_corners(&source, kind, second, patch, list, scratch, &keys);
    struct site_filter filters[4];
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++) {
        const struct point corner = corner_of(&patch, c);
        const int64_t least = least_of(keys.least[c]);
        struct point witnesses[2];
        witnesses[0] = witnesses[1] = witness_of(&source, kind, scratch->groups, least, corner);
        if (second) {
            keys.least[c][least % GROUP_SITES] = keys.next[c][least % GROUP_SITES];
            witnesses[1] =
                witness_of(&source, kind, scratch->groups, least_of(keys.least[c]), corner);
        }
        filters[c] = site_filter_of(&source, patch, corner, witnesses);
    }

    struct candidates kept = {list.entries + list.count};
    for (size_t k = 0; k < list.count; k++) {
        uint64_t bits = 0;
        REDUCING(| : bits)
        for (size_t i = 0; i < GROUP_SITES; i++) {
            bool passes_all = true;
#pragma GCC unroll 4
            for (int f = 0; f < 4; f++) {
                bool passes = false;
#pragma GCC unroll 4
                for (int c = 0; c < 4; c++)
                    passes |= scratch->corner_distances2[k][c][i] <= filters[f].limits[c];
                passes_all &= passes;
            }
            bits |= (uint64_t)passes_all << i;
        }
        const uint16_t lanes = list.entries[k].lanes & (uint16_t)bits;
        kept.entries[kept.count] = (struct group_entry){list.entries[k].group, lanes};
        kept.count += lanes != 0;
        kept.site_count += (uint32_t)__builtin_popcount(lanes);
    }
    return kept;
}

VECTORISED
struct candidates narrow_candidates(const struct scene *scene, struct bounds patch,
                                    struct candidates list, struct candidate_scratch *scratch)
{
    WITH_SITE_KIND(scene, list = narrow(&scene->source, kind, second, patch, list, scratch))
    return list;
}
