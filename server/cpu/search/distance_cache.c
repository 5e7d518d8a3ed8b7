#include "cpu/search/distance_cache.h"

enum { MAX_PLANES = 5 };

/* The members of a batch that a search fills, as offsets. The cache has a plane for each. */
static size_t list_planes(const struct scene *scene, size_t members[MAX_PLANES])
{
    size_t count = 0;
    members[count++] = offsetof(struct sample_batch, dx);
    members[count++] = offsetof(struct sample_batch, dy);
    members[count++] = scene->source.kind == SOURCE_POINTS ? offsetof(struct sample_batch, index)
                                                           : offsetof(struct sample_batch, sign);
    if ((scene->reads & READS_LABEL) != 0)
        members[count++] = offsetof(struct sample_batch, index);
    if ((scene->reads & READS_SECOND) != 0)
        members[count++] = offsetof(struct sample_batch, second2);
    return count;
}

size_t distance_cache_bytes(const struct scene *scene, uint32_t passes)
{
    /* For each sample: to write it to fresh pages, and to read it back. */
    const double write_ns = 3, read_ns = 1;
    const double search_ns = scene->source.search_cost_ns;
    if (!has_nearest_search(&scene->source) ||
        search_ns + write_ns + passes * read_ns >= passes * search_ns)
        return 0;
    size_t members[MAX_PLANES];
    return list_planes(scene, members) * sizeof(double) * scene->x.count * scene->y.count *
           scene->samples * scene->samples;
}

/* Each row of samples has its planes side by side. Within a plane, the samples of a patch's row lie
 * together: in their own order if they are adjacent, and otherwise sorted by `across` first. */
VECTORISED
void distance_cache_exchange(const struct distance_cache *cache, const struct scene *scene,
                             const struct patch *patch, struct sample_batch *batch)
{
    size_t members[MAX_PLANES];
    const size_t planes = list_planes(scene, members), columns = patch->columns;
    const size_t width = (size_t)scene->x.count * scene->samples;
    const size_t left = (size_t)patch->across * scene->x.count + patch->left;
    const size_t step = patch->adjacent ? 1 : scene->samples;
    for (size_t row = 0; row < patch->rows; row++) {
        for (size_t k = 0; k < planes; k++) {
            double *const kept = cache->values +
                                 (((patch->top + row) * step + patch->down) * planes + k) * width +
                                 left;
            double *const member = (double *)((char *)batch + members[k]) + row * columns;
            const double *const from = cache->is_filled ? kept : member;
            double *const to = cache->is_filled ? member : kept;
            FOR_EACH (i, columns)
                to[i] = from[i];
        }
    }
    /* The sign of points lasts from the row's first patch, as in find_nearest(). */
    const size_t count = scene->source.kind == SOURCE_POINTS && patch->left == 0 ? batch->count : 0;
    FOR_EACH (i, count)
        batch->sign[i] = 1;
}
