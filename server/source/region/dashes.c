#include "source/region/dashes.h"

/* A place in the pattern. Even entries are dashes, and odd ones are gaps. */
struct dash_phase {
    uint32_t entry;
    double left; /* of the entry's length */
};

struct dasher {
    struct path *output;
    const double *lengths;
    uint32_t count;
    double scale; /* from the pattern's lengths to the path's */
    struct dash_phase start;
};

static uint32_t next_entry(const struct dasher *dasher, uint32_t entry)
{
    return entry + 1 < dasher->count ? entry + 1 : 0;
}

/* The length of the true path from the vertex before. An arc is longer than its chord by a share
 * that is a 24th of its turn squared. */
static double edge_length(const struct path_vertex *to)
{
    const struct point turn = minus(to->arriving, to[-1].leaving);
    return norm(minus(to->at, to[-1].at)) * (1 + dot(turn, turn) / 24);
}

static struct path_vertex vertex_along(const struct path_vertex *to, double share)
{
    const struct path_vertex *const from = to - 1;
    const struct point tangent =
        unit_vector(plus(from->leaving, times(minus(to->arriving, from->leaving), share)));
    return (struct path_vertex){plus(from->at, times(minus(to->at, from->at), share)), tangent,
                                tangent};
}

/* Adds to the open dash, unless the vertex lies where that ends already. */
static bool extend_dash(struct path *output, struct path_vertex vertex)
{
    if (norm(minus(vertex.at, ARRAY_LAST(output->vertices).at)) > output->negligible)
        return path_add_vertex(output, vertex);
    ARRAY_LAST(output->vertices).leaving = vertex.leaving;
    return true;
}

/* Joins the open dash, which has reached the start of a closed subpath, to the one that left from
 * there. */
static bool join_dashes(struct path *output, uint32_t first_dash)
{
    const struct subpath first = output->subpaths.items[first_dash];
    const bool is_whole = first_dash == output->subpaths.count - 1;
    output->subpaths.items[first_dash].closed = is_whole;
    output->subpaths.items[first_dash].count = is_whole ? first.count : 0;
    for (uint32_t i = 0; !is_whole && i < first.count; i++)
        if (!extend_dash(output, output->vertices.items[first.first + i]))
            return false;
    return true;
}

static bool dash_subpath(const struct dasher *dasher, const struct path_vertex *vertices,
                         struct subpath subpath)
{
    struct path *const output = dasher->output;
    const uint32_t first_dash = output->subpaths.count;
    struct dash_phase phase = dasher->start;
    bool good = phase.entry % 2 == 1 || path_start_subpath(output, vertices[0]);
    for (const struct path_vertex *to = vertices + 1; good && to < vertices + subpath.count; to++) {
        const double length = edge_length(to);
        double done = 0;
        /* An entry that ends at a vertex, to within rounding, is ended on the next edge if it is a
         * gap, so that no dash starts with a join or at the very end. */
        while (good &&
               phase.left + (phase.entry % 2 == 1 ? 1 : -1) * output->negligible < length - done) {
            done = MIN(done + MAX(phase.left, 0), length);
            const struct path_vertex vertex = vertex_along(to, length > 0 ? done / length : 0);
            good = phase.entry % 2 == 0 ? extend_dash(output, vertex)
                                        : path_start_subpath(output, vertex);
            phase.entry = next_entry(dasher, phase.entry);
            phase.left = dasher->lengths[phase.entry] * dasher->scale;
        }
        phase.left -= length - done;
        good = good && (phase.entry % 2 == 1 || extend_dash(output, *to));
    }
    return good && (!subpath.closed || phase.entry % 2 == 1 || dasher->start.entry % 2 == 1 ||
                    join_dashes(output, first_dash));
}

bool dash_path(const struct path *path, const struct stroke *stroke, const double *lengths,
               struct path *dashed)
{
    double total = 0, period = 0;
    for (uint32_t i = 0; i < path->subpaths.count; i++)
        for (uint32_t k = 1; k < path->subpaths.items[i].count; k++)
            total += edge_length(&path->vertices.items[path->subpaths.items[i].first + k]);
    for (uint32_t i = 0; i < stroke->dash_count; i++)
        period += lengths[i];
    struct dasher dasher = {dashed, lengths, stroke->dash_count,
                            stroke->path_length > 0 && total > 0 ? total / stroke->path_length : 1};

    double offset = fmod(stroke->dash_offset, period);
    offset += offset < 0 ? period : 0;
    uint32_t entry = 0;
    for (; offset > 0 && offset >= lengths[entry]; entry = next_entry(&dasher, entry))
        offset -= lengths[entry];
    dasher.start = (struct dash_phase){entry, (lengths[entry] - offset) * dasher.scale};

    path_reset(dashed, path->tolerance, path->half_width);
    bool good = check_segment_count(path->work, total / (period * dasher.scale) * dasher.count / 2);
    for (uint32_t i = 0; good && i < path->subpaths.count; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        good = dash_subpath(&dasher, path->vertices.items + subpath.first, subpath);
    }
    return good;
}
