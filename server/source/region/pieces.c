#include "source/region/pieces.h"

#include <stdlib.h>
#include <string.h>

/* The part of a ring that lies in one band: a run of linked pieces, and the vertices after its
 * start, up to the last edge of the `last` piece. */
struct ring_fragment {
    struct boundary_piece *first, *last;
    const struct polylines *copy;
    uint32_t start, end;
};

static struct boundary_piece *piece_at(const struct piece_store *store, uint32_t index)
{
    struct boundary_piece *const block = store->blocks.items[index / PIECES_PER_BLOCK];
    return &block[index % PIECES_PER_BLOCK];
}

struct boundary_piece *piece_new(const struct workspace *work, struct piece_store *store)
{
    if (store->count == store->blocks.count * PIECES_PER_BLOCK) {
        struct boundary_piece *const block =
            arena_alloc(work->arena, PIECES_PER_BLOCK, sizeof *block, work->error);
        if (block == NULL || !ARRAY_APPEND(work->arena, store->blocks, work->error, block))
            return NULL;
    }
    return piece_at(store, store->count++);
}

void piece_store_free(struct arena *arena, struct piece_store *store)
{
    for (uint32_t i = 0; i < store->blocks.count; i++)
        arena_free(arena, store->blocks.items[i]);
    arena_free(arena, store->blocks.items);
    arena_free(arena, store->fragments.items);
    polylines_free(arena, &store->rings);
    polylines_free(arena, &store->fragment_vertices);
    *store = (struct piece_store){0};
}

static struct chain_edge outer_edge(const struct boundary_piece *piece, bool at_top)
{
    return (struct chain_edge){at_top ? piece->first : piece->last, piece->step};
}

/* How far the piece leans to the right, as it leaves the joint. */
static double lean(const struct joint *joint)
{
    return edge_slope(outer_edge(joint->piece, !joint->from_above)) * (joint->from_above ? -1 : 1);
}

/* From left to right. At one x, level edges come first, then the pieces above the line from left to
 * right, and then those below it. */
static int compare_joints(const void *first, const void *second)
{
    const struct joint *const a = first, *const b = second;
    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    if (a->piece == NULL || b->piece == NULL)
        return (a->piece != NULL) - (b->piece != NULL);
    if (a->from_above != b->from_above)
        return b->from_above - a->from_above;
    const double order = lean(a) - lean(b);
    return order != 0 ? (order > 0) - (order < 0) : a->piece->upwards - b->piece->upwards;
}

static void sort_joints(struct joint *joints, uint32_t count)
{
    if (count > 12)
        qsort(joints, count, sizeof *joints, compare_joints);
    for (uint32_t i = 1; i < count; i++) {
        const struct joint joint = joints[i];
        uint32_t at = i;
        for (; at > 0 && compare_joints(&joints[at - 1], &joint) > 0; at--)
            joints[at] = joints[at - 1];
        joints[at] = joint;
    }
}

static bool arrives(const struct joint *joint)
{
    return joint->from_above != joint->piece->upwards;
}

static void link_joints(const struct joint *a, const struct joint *b, const struct vertex *level)
{
    struct boundary_piece *const arriving = arrives(a) ? a->piece : b->piece;
    arriving->next = arrives(a) ? b->piece : a->piece;
    arriving->next->has_previous = true;
    arriving->level = level;
}

/* Links and removes each two neighbours that enclose a wedge of the outside. Returns how many
 * joints are left. */
static uint32_t link_wedges(struct joint *joints, uint32_t count)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct joint *const a = &joints[i], *const b = a + 1;
        if (i + 1 < count && a->x == b->x && a->piece != NULL && b->piece != NULL &&
            a->from_above == b->from_above && !a->piece->upwards && b->piece->upwards)
            link_joints(a, &joints[++i], NULL);
        else
            joints[left++] = *a;
    }
    return left;
}

static double right_end(const struct vertex *level)
{
    return level != NULL ? MAX(level[-1].at.x, level->at.x) : -INFINITY;
}

/* Matches arrivals with departures as brackets are matched. The joints that are still open all go
 * the same way, and are stacked at the front of the array. */
static void link_along_line(struct joint *joints, uint32_t count)
{
    /* Of the level edges that start left of the joint, `level` reaches furthest. `next_level` also
     * takes in those that start at it. */
    const struct vertex *level = NULL, *next_level = NULL;
    double x = -INFINITY;
    for (uint32_t i = 0, open = 0; i < count; i++) {
        struct joint joint = joints[i];
        level = joint.x > x ? next_level : level;
        x = joint.x;
        if (joint.piece == NULL) {
            next_level = right_end(joint.level) > right_end(next_level) ? joint.level : next_level;
            continue;
        }
        /* Of two pieces at one x, that with the outside on its left goes first. */
        if (i + 1 < count && joints[i + 1].x == x && !joint.piece->upwards &&
            joints[i + 1].piece->upwards) {
            const struct joint later = joint;
            joint = joints[i + 1];
            joints[i + 1] = later;
        }
        if (open == 0 || arrives(&joints[open - 1]) == arrives(&joint)) {
            joints[open++] = joint;
        } else {
            /* Two are open at one x only where a third piece runs between them. The left one is
             * then closed first, so that no link crosses that piece. */
            if (--open > 0 && joints[open - 1].x == x) {
                const struct joint left = joints[open - 1];
                joints[open - 1] = joints[open];
                joints[open] = left;
            }
            link_joints(&joints[open], &joint, right_end(level) > joints[open].x ? level : NULL);
        }
    }
}

void link_pieces(struct joints *joints)
{
    struct joint *const list = joints->list.items;
    const uint32_t count = joints->list.count;
    joints->list.count = 0;
    /* Most lines have just a peak, a trough or a crossing. */
    if (count == 2 && list[0].piece != NULL && list[1].piece != NULL) {
        link_joints(&list[0], &list[1], NULL);
    } else if (count >= 2) {
        sort_joints(list, count);
        link_along_line(list, link_wedges(list, count));
    }
}

/* An edge to `at` that is a part of the input's edge which ends at `owner`. */
static struct vertex edge_to(struct point at, const struct vertex *owner)
{
    return (struct vertex){at, owner->curve, owner->cut};
}

/* An end of the piece, with the curve and the cut of the edge there. */
static struct vertex piece_end(const struct boundary_piece *piece, bool at_top)
{
    const struct chain_edge edge = outer_edge(piece, at_top);
    const double y = at_top ? piece->top : piece->bottom;
    return edge_to(on_grid((struct point){edge_x(edge, y), y}), edge_owner(edge));
}

/* Whether `next` just carries on along the same edge, as it does from one band to another. */
static bool is_continued(const struct boundary_piece *piece, const struct boundary_piece *next)
{
    return next != NULL && next->upwards == piece->upwards && next->step == piece->step &&
           (piece->upwards ? next->last == piece->first : next->first == piece->last);
}

/* Adds all of the piece's edges but the last. Only the first can end where `output` does, since a
 * chain never stays at one y. */
static bool copy_body(const struct workspace *work, const struct boundary_piece *piece,
                      struct polylines *output)
{
    const bool upwards = piece->upwards;
    const ptrdiff_t onwards = upwards ? -piece->step : piece->step;
    const struct chain_edge first = outer_edge(piece, !upwards);
    const struct vertex *const end = upwards ? first.bottom + onwards : first.bottom;
    const struct vertex *const owner = edge_owner(first);
    const ptrdiff_t count = (outer_edge(piece, upwards).bottom - first.bottom) * onwards;
    if (count == 0)
        return true;
    if (!polyline_add(work, output, edge_to(end->at, owner)) ||
        !ARRAY_RESERVE(work->arena, output->vertices, work->error,
                       output->vertices.count + (size_t)count))
        return false;
    struct vertex *next = output->vertices.items + output->vertices.count;
    for (ptrdiff_t i = onwards; i != count * onwards; i += onwards)
        *next++ = edge_to(end[i].at, &owner[i]);
    output->vertices.count += (uint32_t)count - 1;
    return true;
}

/* Adds its last edge, and the way to the start of the next piece. */
static bool copy_link(const struct workspace *work, const struct boundary_piece *piece,
                      bool may_merge, struct polylines *output)
{
    const struct boundary_piece *const next = piece->next;
    if (may_merge && is_continued(piece, next))
        return true;
    const struct vertex end = piece_end(piece, piece->upwards);
    if (next == NULL)
        return polyline_add(work, output, end);
    /* A bridge between edges of two kinds is neither the paint's own nor erased on purpose. */
    const struct vertex start = piece_end(next, !next->upwards);
    const struct vertex bridge = {start.at, NO_CURVE, start.cut == end.cut ? end.cut : CUT_CLIPPED};
    return polyline_add(work, output, end) &&
           polyline_add(work, output,
                        piece->level != NULL ? edge_to(start.at, piece->level) : bridge);
}

static bool copy_fragment(const struct workspace *work, const struct ring_fragment *fragment,
                          struct polylines *output)
{
    if (fragment->start == fragment->end)
        return true;
    /* Only the first vertex can repeat the one before. */
    const struct vertex *const vertices = fragment->copy->vertices.items + fragment->start;
    const uint32_t more = fragment->end - fragment->start - 1;
    if (!polyline_add(work, output, vertices[0]) ||
        !ARRAY_RESERVE(work->arena, output->vertices, work->error, output->vertices.count + more))
        return false;
    memcpy(output->vertices.items + output->vertices.count, vertices + 1, more * sizeof *vertices);
    output->vertices.count += more;
    return true;
}

bool copy_pieces(const struct workspace *work, const struct piece_store *store,
                 struct polylines *output)
{
    bool good = polylines_append(work, output, all_polylines(&store->rings));
    for (uint32_t i = 0; good && i < store->count; i++) {
        struct boundary_piece *const first = piece_at(store, i);
        if (first->copied)
            continue;
        good = polyline_add(work, output, piece_end(first, !first->upwards));
        for (struct boundary_piece *piece = first; good && piece != NULL && !piece->copied;
             piece = piece->next) {
            piece->copied = true;
            good = piece->fragment != NULL ? copy_fragment(work, piece->fragment, output)
                                           : copy_body(work, piece, output);
            piece = piece->fragment != NULL ? piece->fragment->last : piece;
            good = good && copy_link(work, piece, piece->next != first, output);
        }
        good = good && polyline_end(work, output);
    }
    return good;
}

static bool add_fragment(const struct workspace *work, struct piece_store *store,
                         struct boundary_piece *first)
{
    struct polylines *const copy = &store->fragment_vertices;
    const uint32_t start = copy->vertices.count;
    bool good = true;
    struct boundary_piece *piece = first;
    for (; good && piece->next != NULL; piece = piece->next) {
        piece->copied = true;
        good = copy_body(work, piece, copy) && copy_link(work, piece, true, copy);
    }
    piece->copied = true;
    return good && copy_body(work, piece, copy) &&
           ARRAY_APPEND(work->arena, copy->ends, work->error, copy->vertices.count) &&
           ARRAY_APPEND(work->arena, store->fragments, work->error,
                        (struct ring_fragment){first, piece, copy, start, copy->vertices.count});
}

bool copy_in_advance(const struct workspace *work, struct piece_store *store)
{
    for (uint32_t i = 0; i < store->count; i++)
        if (!piece_at(store, i)->has_previous && !add_fragment(work, store, piece_at(store, i)))
            return false;
    struct polylines rings = {0};
    const bool good = copy_pieces(work, store, &rings);
    store->rings = rings;
    for (uint32_t i = 0; i < store->fragments.count; i++) {
        const struct ring_fragment *const fragment = &store->fragments.items[i];
        fragment->first->fragment = fragment;
        fragment->first->copied = false;
    }
    return good;
}
