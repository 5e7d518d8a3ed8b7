/* A warp's walk over the tree of the sites. It takes five levels at a step, so that each lane tests
 * one of a node's 32 descendants, and ends where a node has a site for each lane. */
#ifndef CUDA_SEARCH_WALK_CUH
#define CUDA_SEARCH_WALK_CUH

#include "cancel.cuh"
#include "radial/lanes.h"
#include "radial/nearest.h"

constexpr uint32_t WARP_LANES = 32, NO_LANE = WARP_LANES, NO_SITE = UINT32_MAX;

/* Of the lanes whose `key` is at most `limit`, one with about the least. A key is not negative, and
 * NaN leaves its lane out. All lanes get the same answer. */
__device__ __forceinline__ uint32_t least_lane(double key, double limit)
{
    const uint32_t rank = __double2hiint(key) / WARP_LANES * WARP_LANES + lane_index();
    const uint32_t least = ~lanes_max(key <= limit ? ~rank : 0);
    return least == UINT32_MAX ? NO_LANE : least % WARP_LANES;
}

/* Depth first, enters each box whose `key_of(box)` is at most `limit`, the least first. Each lane
 * then calls `visit(site)` with a site of its own or NO_SITE. That may lower `limit`, and returns
 * whether to go on. Returns how many nodes were opened. */
template <typename Key, typename Visit>
__device__ __forceinline__ uint32_t walk_tree(const box_tree &tree, cancel_poll &poll,
                                              const double &limit, Key key_of, Visit visit)
{
    constexpr uint32_t STEP_LEVELS = 5, GROUP_HEIGHT = 3;
    static_assert(MAX_LEAF_SITES << GROUP_HEIGHT <= WARP_LANES, "each site of a group has a lane");
    const uint32_t height = min(tree.depth, GROUP_HEIGHT), levels = tree.depth - height;
    /* The first step takes what is left over of the levels, and may test the root alone. */
    const uint32_t last_step = levels == 0 ? 0 : (levels - 1) / STEP_LEVELS;
    const uint32_t top_count = 1U << (levels - last_step * STEP_LEVELS);

    double keys_above[32 / STEP_LEVELS];
    uint32_t first = top_count, step = 0, opened = 0;
    double key = NAN;
    if (tree.site_count > 0 && lane_index() < top_count)
        key = key_of(tree.boxes[first + lane_index()]);
    for (;;) {
        const uint32_t lane = least_lane(key, limit);
        if (lane == NO_LANE) {
            if (step == 0)
                return opened;
            key = keys_above[--step];
            first = step == 0 ? top_count : first / WARP_LANES / WARP_LANES * WARP_LANES;
            continue;
        }
        poll.exit_warp_if_cancelled();
        opened++;
        key = lane_index() == lane ? NAN : key;
        if (step < last_step) {
            keys_above[step++] = key;
            first = (first + lane) * WARP_LANES;
            key = key_of(tree.boxes[first + lane_index()]);
            continue;
        }
        const site_range range = sites_of_node(&tree, first + lane, height);
        const uint32_t mine = range.first + lane_index();
        if (!visit(mine < range.end ? tree.order[mine] : NO_SITE))
            return opened;
    }
}

#endif
