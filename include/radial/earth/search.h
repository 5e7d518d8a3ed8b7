/* Searches the tree of a source on the Earth, by the squares of straight chords through the
 * ellipsoid. The site with the shortest chord is farther along the surface than the nearest one by
 * at most 5e-5 at 2,000 km, and 1e-3 anywhere.
 *
 * A packet of neighbouring samples goes down the tree together, as in a ray tracer: it enters a box
 * if any of its samples could find a nearer site there. Ties go to the lowest key. So the result is
 * that of trying every site, however the samples are put in packets. */
#ifndef RADIAL_EARTH_SEARCH_H
#define RADIAL_EARTH_SEARCH_H

#include "radial/earth/earth.h"
#include "radial/nearest.h"

/* The CPU gives each sample of a packet a lane of its vectors. A GPU's thread searches alone. */
#ifdef __cplusplus
enum { PACKET_COLUMNS = 1, PACKET_ROWS = 1 };
#define FOR_PACKET(i) for (int i = 0; i < PACKET; i++) /* NOLINT(bugprone-macro-parentheses) */
#else
enum { PACKET_COLUMNS = 4, PACKET_ROWS = 4 };
/* A loop that is unrolled first is no longer vectorised.
 * NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FOR_PACKET(i) _Pragma("GCC unroll 2") for (int i = 0; i < PACKET; i++)
#endif
enum { PACKET = PACKET_COLUMNS * PACKET_ROWS };

/* What a search looks for. Callers pass a constant, so that each gets code of its own. */
enum search_goal { NEAREST_ARC, NEAREST_POINT, TWO_NEAREST_POINTS };

/* A key has a site's place in the tree in its low half, and a point's index in its high half. */
#define NO_SITE INT64_MAX

/* Of each pair, the first is for the nearest site so far, and the other for the second nearest. */
struct packet {
    double x[PACKET], y[PACKET], z[PACKET];
    double chord2[2][PACKET];
    int64_t key[2][PACKET];
};

HOST_DEVICE void packet_set(struct packet *packet, int i, struct xyz place)
{
    packet->x[i] = place.x, packet->y[i] = place.y, packet->z[i] = place.z;
    packet->chord2[0][i] = packet->chord2[1][i] = INFINITY;
    packet->key[0][i] = packet->key[1][i] = NO_SITE;
}

HOST_DEVICE struct xyz packet_place(const struct packet *packet, int i)
{
    const struct xyz place = {packet->x[i], packet->y[i], packet->z[i]};
    return place;
}

HOST_DEVICE bool is_earth_leaf(const struct earth_tree *tree, uint32_t node)
{
    return node >> tree->depth != 0;
}

/* Where the sites of a leaf start. They end where those of `leaf + 1` start. */
HOST_DEVICE uint32_t first_site(const struct earth_tree *tree, uint32_t leaf)
{
    return (uint32_t)((uint64_t)earth_site_count(tree) * (leaf - (1U << tree->depth)) >>
                      tree->depth);
}

HOST_DEVICE double slab_gap2(const struct oriented_box *box, int axis, struct xyz place)
{
    const double gap =
        fabs(xyz_dot(place, box->axes[axis]) - box->middles[axis]) - box->halves[axis];
    return gap > 0 ? gap * gap : 0;
}

HOST_DEVICE double box_chord2(const struct oriented_box *box, struct xyz place)
{
    return slab_gap2(box, 0, place) + slab_gap2(box, 1, place) + slab_gap2(box, 2, place);
}

/* From a site to `place`. On an arc it starts over the nearest place of the arc's own chord. */
HOST_DEVICE struct xyz chord_from_site(const struct earth_tree *tree, enum search_goal goal,
                                       uint32_t site, struct xyz place)
{
    if (goal != NEAREST_ARC)
        return xyz_minus(place, tree->points[site].place);
    const struct earth_arc *const arc = &tree->arcs[site];
    const struct xyz offset = xyz_minus(place, arc->from);
    const double along = xyz_dot(offset, arc->chord) * arc->inverse_length2;
    const double past_start = along > 0 ? along : 0, t = past_start < 1 ? past_start : 1;
    return xyz_add_scaled(xyz_add_scaled(offset, -t, arc->chord), 4 * t * (t - 1), arc->bulge);
}

/* A site may be offered more than once. */
HOST_DEVICE void packet_offer(struct packet *__restrict__ packet, const struct earth_tree *tree,
                              enum search_goal goal, uint32_t site)
{
    const int64_t key = goal == NEAREST_ARC ? site : (int64_t)tree->points[site].index << 32 | site;
    FOR_PACKET(i)
    {
        const struct xyz chord = chord_from_site(tree, goal, site, packet_place(packet, i));
        const double chord2 = xyz_dot(chord, chord), best2 = packet->chord2[0][i];
        const int64_t best_key = packet->key[0][i];
        const bool wins = (chord2 < best2) | ((chord2 == best2) & (key < best_key));
        packet->chord2[0][i] = wins ? chord2 : best2;
        packet->key[0][i] = wins ? key : best_key;
        if (goal != TWO_NEAREST_POINTS)
            continue;
        const double loser2 = wins ? best2 : chord2, second2 = packet->chord2[1][i];
        const int64_t loser_key = wins ? best_key : key, second_key = packet->key[1][i];
        const bool places = (key != best_key) &
                            ((loser2 < second2) | ((loser2 == second2) & (loser_key < second_key)));
        packet->chord2[1][i] = places ? loser2 : second2;
        packet->key[1][i] = places ? loser_key : second_key;
    }
}

HOST_DEVICE bool packet_enters(const struct packet *packet, const struct oriented_box *box,
                               enum search_goal goal)
{
    int64_t any = 0;
    FOR_PACKET(i)
    any |=
        box_chord2(box, packet_place(packet, i)) <= packet->chord2[goal == TWO_NEAREST_POINTS][i];
    return any != 0;
}

/* Where a search stands. A bit of `waiting` marks a level whose other child is still to come. */
struct descent {
    uint32_t node, waiting; /* the node is 0 at the end */
};

/* Moves to the child that is nearer to most samples. Returns false if they can skip both. */
HOST_DEVICE bool descend(struct descent *descent, const struct packet *packet,
                         const struct earth_tree *tree, enum search_goal goal)
{
    /* Three counts of samples share a word, so that the lanes are added up only once. */
    enum { LEFT = 1, RIGHT = 1 << 8, RIGHT_IS_NEARER = 1 << 16, COUNT_MASK = 0xff };
    const struct oriented_box *const boxes = &tree->boxes[2 * (size_t)descent->node];
    int64_t counts = 0;
    FOR_PACKET(i)
    {
        const double left = box_chord2(&boxes[0], packet_place(packet, i));
        const double right = box_chord2(&boxes[1], packet_place(packet, i));
        const double limit = packet->chord2[goal == TWO_NEAREST_POINTS][i];
        counts += (left <= limit ? (int64_t)LEFT : 0) + (right <= limit ? (int64_t)RIGHT : 0) +
                  (right < left ? (int64_t)RIGHT_IS_NEARER : 0);
    }
    const bool left = (counts / LEFT & COUNT_MASK) != 0;
    const bool right = (counts / RIGHT & COUNT_MASK) != 0 && !boxes[1].repeats_sibling;
    if (!left && !right)
        return false;
    const bool right_first = right && (!left || counts / RIGHT_IS_NEARER > PACKET / 2);
    descent->node = 2 * descent->node + right_first;
    descent->waiting = 2 * descent->waiting + (left && right);
    return true;
}

HOST_DEVICE struct descent descent_begin(const struct earth_tree *tree)
{
    const struct descent descent = {earth_site_count(tree) > 0, 0};
    return descent;
}

/* Goes down to a leaf and tries its sites, then up to the next box that is worth entering. */
HOST_DEVICE void packet_step(struct packet *packet, struct descent *descent,
                             const struct earth_tree *tree, enum search_goal goal)
{
    bool entered = true;
    while (entered && !is_earth_leaf(tree, descent->node))
        entered = descend(descent, packet, tree, goal);
    if (entered)
        for (uint32_t site = first_site(tree, descent->node),
                      end = first_site(tree, descent->node + 1);
             site < end; site++)
            packet_offer(packet, tree, goal, site);
    while (descent->waiting != 0) {
        const uint32_t levels = trailing_zeros(descent->waiting);
        descent->node = descent->node >> levels ^ 1;
        descent->waiting = descent->waiting >> levels ^ 1;
        if (packet_enters(packet, &tree->boxes[descent->node], goal))
            return;
    }
    descent->node = 0;
}

/* Yields the points whose chord from a place is within a limit, in the order of the tree. That
 * order depends on the points alone, so sums agree to the bit between tiles and back ends. */
struct reach_walk {
    struct xyz place;
    double limit2;
    uint32_t node;      /* the next to be tested, or 0 */
    uint32_t next, end; /* the sites that are left in the current leaf */
};

/* No chord is longer than its geodesic, and the millimetre allows for rounding. */
HOST_DEVICE double chord2_within(double reach)
{
    return (reach + 1e-3) * (reach + 1e-3);
}

HOST_DEVICE struct reach_walk reach_walk_begin(const struct earth_tree *tree, struct xyz place,
                                               double reach)
{
    const struct reach_walk walk = {place, chord2_within(reach), tree->point_count > 0, 0, 0};
    return walk;
}

/* NULL at the end. */
HOST_DEVICE const struct earth_point *reach_walk_next(struct reach_walk *walk,
                                                      const struct earth_tree *tree)
{
    for (;;) {
        while (walk->next < walk->end) {
            const struct earth_point *const point = &tree->points[walk->next++];
            const struct xyz chord = xyz_minus(walk->place, point->place);
            if (xyz_dot(chord, chord) <= walk->limit2)
                return point;
        }
        const uint32_t node = walk->node;
        if (node == 0)
            return NULL;
        const bool enters = box_chord2(&tree->boxes[node], walk->place) <= walk->limit2;
        const uint32_t after = (node + 1) >> trailing_zeros(node + 1);
        walk->node = enters && !is_earth_leaf(tree, node) ? 2 * node : after == 1 ? 0 : after;
        if (enters && is_earth_leaf(tree, node)) {
            walk->next = first_site(tree, node);
            walk->end = first_site(tree, node + 1);
        }
    }
}

struct ball {
    struct xyz centre;
    double radius;
};

/* A ball round the samples of some meridians and parallels. A chord's square is a term of the two
 * parallels, plus a multiple of a term of the two meridians, so each table is read once. */
HOST_DEVICE struct ball ball_round(const struct meridian *meridians, size_t columns,
                                   const struct parallel *parallels, size_t rows)
{
    const struct meridian *const meridian = &meridians[columns / 2];
    const struct parallel *const parallel = &parallels[rows / 2];
    double turn2 = 0, radius2 = 0;
    for (size_t i = 0; i < columns; i++) {
        const double x = meridians[i].cosine - meridian->cosine;
        const double y = meridians[i].sine - meridian->sine;
        turn2 = MAX(turn2, x * x + y * y);
    }
    for (size_t i = 0; i < rows; i++) {
        const double out = parallels[i].radius - parallel->radius, z = parallels[i].z - parallel->z;
        radius2 = MAX(radius2, out * out + z * z + parallels[i].radius * parallel->radius * turn2);
    }
    const struct ball ball = {surface_place(meridian, parallel), sqrt(radius2)};
    return ball;
}

#endif
