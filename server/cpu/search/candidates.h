/* Lists of the sites that can be nearest in a patch, held so that a vector tests eight at a time.
 */
#ifndef SERVER_CPU_SEARCH_CANDIDATES_H
#define SERVER_CPU_SEARCH_CANDIDATES_H

#include <stdalign.h>

#include "radial/nearest.h"

enum { GROUP_SITES = 8, MAX_GROUPS = 2048 };

/* Copies of the sites of one node, with an array for each member. Unused lanes have a NaN `from_x`.
 */
struct site_group {
    alignas(64) double index[GROUP_SITES], from_x[GROUP_SITES], from_y[GROUP_SITES];
    double to_x[GROUP_SITES], to_y[GROUP_SITES], along_x[GROUP_SITES], along_y[GROUP_SITES];
};

/* Some of the sites of a group, as a bit for each lane. */
struct group_entry {
    uint16_t group, lanes;
};

struct candidates {
    struct group_entry *entries;
    uint32_t count, site_count;
};

struct listed_site {
    double index;
    struct edge site;
};

/* One thread's. A narrowed list lies just after the one that it was made from. */
struct candidate_scratch {
    struct site_group groups[MAX_GROUPS];
    alignas(64) double corner_distances2[MAX_GROUPS][4][GROUP_SITES];
    struct group_entry entries[8 * MAX_GROUPS];
    struct listed_site listed[MAX_GROUPS * GROUP_SITES];
};

HOST_DEVICE struct edge group_site(const struct site_group *group, size_t lane)
{
    return (struct edge){{group->from_x[lane], group->from_y[lane]},
                         {group->to_x[lane], group->to_y[lane]},
                         {group->along_x[lane], group->along_y[lane]}};
}

/* Runs `call` with `kind` and `second` as constants. Only points have a second-nearest site. */
#define WITH_SITE_KIND(scene, call)                                                                \
    switch (2 * site_kind_of(&(scene)->source) + (((scene)->reads & READS_SECOND) != 0)) {         \
        SITE_KIND_CASE(SITE_POINT, false, call)                                                    \
        SITE_KIND_CASE(SITE_POINT, true, call)                                                     \
        SITE_KIND_CASE(SITE_PERIODIC_POINT, false, call)                                           \
        SITE_KIND_CASE(SITE_PERIODIC_POINT, true, call)                                            \
    default:                                                                                       \
        SITE_KIND_CASE(SITE_EDGE, false, call)                                                     \
    }
#define SITE_KIND_CASE(constant_kind, constant_second, call)                                       \
    case 2 * (constant_kind) + (constant_second): {                                                \
        __attribute__((unused)) const enum site_kind kind = constant_kind;                         \
        __attribute__((unused)) const bool second = constant_second;                               \
        call;                                                                                      \
    } break;

/* Searches the tree for one place, by branch and bound. Returns how many nodes that opened. It
 * stops at `max_steps`, and then has good witnesses but maybe not the nearest site. */
uint32_t search_place(const struct scene *scene, struct point place, uint32_t max_steps,
                      struct place_search *search);

/* Lists the sites of every group that passes `filter`. Fails if there are over `max_groups`, which
 * is at most MAX_GROUPS. Lists that were made before in `scratch` are lost. */
bool collect_candidates(const struct scene *scene, const struct site_filter *filter,
                        uint32_t max_groups, struct candidate_scratch *scratch,
                        struct candidates *list);

/* Those of `list`, which is not empty, that can be nearest or second somewhere in `patch`. */
struct candidates narrow_candidates(const struct scene *scene, struct bounds patch,
                                    struct candidates list, struct candidate_scratch *scratch);

#endif
