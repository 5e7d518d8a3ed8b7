#include "source/place.h"

#include <float.h>

#include "source/earth/grid.h"
#include "source/index/bins.h"

/* For one sample, fitted to timings. The search slows with the sites that share a sample, until
 * each sample has its own, and with those that a patch faces from afar. */
static double search_cost_ns(const struct job *job, double sites)
{
    const double samples = (double)job->x.canvas * job->y.canvas * job->samples * job->samples;
    return 2 + MIN(150 * sites / samples, 600) + sqrt(sites) / 60;
}

/* A row of samples visits every column. Only a mask has a tree that bounds this. */
static double mask_cost_ns(const struct job *job, const struct mask *mask)
{
    const double cost = 8 + 4.0 * mask->width / job->x.count;
    if (mask->run_count == 0)
        return MIN(cost, 408);
    return (job->tape->reads & (READS_LABEL | READS_SECOND)) != 0 ? 4 * cost : cost;
}

/* Lets `r <= reach` be tested with no root, and still as the formula would see it. */
static double greatest_square_within(double reach)
{
    double square = MIN(reach * reach, DBL_MAX);
    while (sqrt(square) > reach)
        square = nextafter(square, 0);
    while (square < INFINITY && sqrt(nextafter(square, INFINITY)) <= reach)
        square = nextafter(square, INFINITY);
    return square;
}

static bool place_combined_points(const struct resources *resources, struct job *job,
                                  struct error *error)
{
    struct source *const source = &job->source;
    const double pixels = (double)job->x.count * job->y.count;
    source->points_per_pixel = (double)count_reached_pixels(job) / pixels;
    source->search_cost_ns =
        1 + source->points_per_pixel + 300 * (source->sites.point_count / pixels);
    return bins_build(job, resources, error);
}

bool source_place(const struct sites *sites, const struct resources *resources, struct job *job,
                  struct error *error)
{
    struct source *const source = &job->source;
    source->sites = *sites;
    /* Labels are searched as a mask is, and a smooth edge as a shape. */
    if (source->kind >= SOURCE_MASK)
        source->kind = sites->edge_count > 0 ? SOURCE_SHAPE : SOURCE_MASK;
    if (source->combine != COMBINE_NEAREST)
        source->reach_squared = greatest_square_within(source->reach);
    if (measures_on_earth(&job->georeference))
        return earth_place(job, resources, error);
    if (source->combine != COMBINE_NEAREST)
        return place_combined_points(resources, job, error);
    if (source->kind == SOURCE_MASK)
        source->search_cost_ns = mask_cost_ns(job, &sites->mask);
    else if (source->kind == SOURCE_SHAPE)
        source->search_cost_ns =
            (is_msdf(source) ? 100 : 0) + 3 * search_cost_ns(job, sites->edge_count);
    else
        source->search_cost_ns = search_cost_ns(job, sites->point_count);
    return true;
}
