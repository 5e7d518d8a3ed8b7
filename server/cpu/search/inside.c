#include "cpu/search/inside.h"

#include <string.h>

#include "radial/inside.h"
#include "radial/nearest.h"

struct scanlines {
    const struct sites *sites;
    struct sample_axis columns;
    uint32_t rows, *bits;
    double ys[TALL_PATCH_ROWS];
};

static void flip_rows(const struct scanlines *lines, const struct edge *edge)
{
    const double top = MIN(edge->from.y, edge->to.y), bottom = MAX(edge->from.y, edge->to.y);
    for (size_t row = 0; row < lines->rows && lines->ys[row] < bottom; row++) {
        if (lines->ys[row] < top)
            continue;
        const uint32_t sample = flipped_sample(&lines->columns, edge, lines->ys[row]);
        if (sample < sample_count(&lines->columns))
            lines->bits[row * inside_words(&lines->columns) + sample / 32] ^= 1U << sample % 32;
    }
}

static void flip_below(const struct scanlines *lines, uint32_t node)
{
    const struct box_tree *const tree = &lines->sites->tree;
    if (!box_may_flip(&tree->boxes[node], &lines->columns, lines->ys[0],
                      lines->ys[lines->rows - 1]))
        return;
    if (node >> tree->depth == 0) {
        flip_below(lines, 2 * node);
        flip_below(lines, 2 * node + 1);
        return;
    }
    const struct site_range range = sites_of_node(tree, node, 0);
    for (uint32_t i = range.first; i < range.end; i++)
        if (tree->order[i] < lines->sites->ring_edge_count)
            flip_rows(lines, &lines->sites->edges[tree->order[i]]);
}

void find_inside(const struct scene *scene, const struct patch *strip, uint32_t *bits)
{
    struct scanlines lines = {&scene->source.sites, window_columns(scene), strip->rows, bits};
    const size_t words = inside_words(&lines.columns);
    memset(bits, 0, strip->rows * words * sizeof *bits);
    for (uint32_t row = 0; row < strip->rows; row++)
        lines.ys[row] = patch_y(scene, strip, row);
    if (lines.sites->ring_edge_count > 0)
        flip_below(&lines, 1);
    for (uint32_t row = 0; row < strip->rows; row++)
        accumulate_flips(bits + row * words, (uint32_t)words);
}

VECTORISED
void read_inside(const struct scene *scene, const uint32_t *bits, const struct patch *patch,
                 struct sample_batch *batch)
{
    const struct sample_axis columns = window_columns(scene);
    const size_t count = patch->columns, first = patch->left / 32,
                 last = (patch->left + count - 1) / 32;
    for (size_t row = 0; row < patch->rows; row++) {
        const uint32_t *const words = bits + row * inside_words(&columns);
        double *const sign = batch->sign + row * count;
        if (!patch->adjacent) {
            for (uint32_t i = 0; i < count; i++)
                sign[i] =
                    is_inside(words, (patch->left + i) * columns.samples + patch->across) ? -1 : 1;
            continue;
        }
        const uint64_t inside = ((uint64_t)words[last] << 32 | words[first]) >> patch->left % 32;
        FOR_EACH (i, inside != 0 ? count : 0)
            sign[i] = (inside >> i & 1) != 0 ? -1 : 1;
    }
}

_Static_assert(PATCH_COLUMNS <= 32, "a row of adjacent samples lies in two words");
