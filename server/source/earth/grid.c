#include "source/earth/grid.h"

#include "radial/earth/search.h"
#include "radial/sample.h"
#include "source/earth/degrees.h"

/* No degree of latitude is shorter, nor one of longitude at the equator. */
#define METRES_PER_DEGREE 110574

/* A canvas may go round the Earth a hundred times each way. */
#define MAX_CANVAS_DEGREES 36000.0

static double longitude_at(const struct georeference *frame, double column)
{
    const double x = frame->corner.x + (column + 0.5) * frame->step.x;
    return frame->epsg == EPSG_WEB_MERCATOR ? x / MERCATOR_HALF_WORLD * 180 : x;
}

static double latitude_at(const struct georeference *frame, double row)
{
    const double y = frame->corner.y + (row + 0.5) * frame->step.y;
    return frame->epsg == EPSG_WEB_MERCATOR ? atan(sinh(y / EQUATORIAL_RADIUS)) / RADIANS_PER_DEGREE
                                            : y;
}

struct point canvas_degrees(const struct georeference *frame, double column, double row)
{
    return (struct point){longitude_at(frame, column), latitude_at(frame, row)};
}

static double row_at(const struct georeference *frame, double latitude)
{
    const double radians = MAX(-90.0, MIN(latitude, 90.0)) * RADIANS_PER_DEGREE;
    const double y =
        frame->epsg == EPSG_WEB_MERCATOR ? asinh(tan(radians)) * EQUATORIAL_RADIUS : latitude;
    return (y - frame->corner.y) / frame->step.y - 0.5;
}

/* How much of the window's columns or rows lies between two places. */
static double overlap(const struct axis *axis, double low, double high)
{
    return fmax(fmin(high, axis->first + axis->count - 0.5) - fmax(low, axis->first - 0.5), 0);
}

/* The window's pixels in the longitudes and latitudes that a point at `degrees` reaches. */
static double pixels_in_reach(const struct job *job, struct point degrees)
{
    const struct earth_grid *const grid = &job->source.grid;
    const double reach = fmin(job->source.reach / METRES_PER_DEGREE, 180);
    const double rows = overlap(&job->y, row_at(&job->georeference, degrees.y + reach),
                                row_at(&job->georeference, degrees.y - reach));
    if (fabs(degrees.y) + reach >= 90)
        return rows * job->x.count;
    const double half =
        asin(sin(reach * RADIANS_PER_DEGREE) / cos(degrees.y * RADIANS_PER_DEGREE)) /
        RADIANS_PER_DEGREE;
    const double turn = 360 / grid->pixel_degrees, span = 2 * half / grid->pixel_degrees;
    const double start = (degrees.x - half - grid->west) / grid->pixel_degrees - 0.5;
    double columns = 0;
    for (int i = (int)floor((job->x.first - start - span) / turn);
         start + i * turn < job->x.first + job->x.count; i++)
        columns += overlap(&job->x, start + i * turn, start + i * turn + span);
    return rows * columns;
}

/* An estimate of the sum of pixels_in_reach() over the points below `node`. One point stands for
 * all in a box that is small beside the reach or the window, so it visits a few thousand at most.
 */
static double count_pairs(const struct job *job, const struct ball *window, uint32_t node,
                          uint32_t height)
{
    const struct earth_tree *const tree = &job->source.sites.earth.tree;
    const struct oriented_box *const box = &tree->boxes[node];
    if (box_chord2(box, window->centre) > chord2_within(window->radius + job->source.reach))
        return 0;
    const double size = box->halves[0] + box->halves[1] + box->halves[2];
    if (height > 0 && size > fmax(job->source.reach / 4, window->radius / 8))
        return count_pairs(job, window, 2 * node, height - 1) +
               count_pairs(job, window, 2 * node + 1, height - 1);
    const uint32_t first = first_site(tree, node << height);
    const uint32_t count = first_site(tree, (node + 1) << height) - first;
    return count * pixels_in_reach(job, degrees_of(tree->points[first + count / 2].place));
}

static void estimate_costs(struct job *job)
{
    struct source *const source = &job->source;
    const struct earth_tree *const tree = &source->sites.earth.tree;
    const struct earth_grid *const grid = &source->grid;
    source->search_cost_ns = 20 + 4.0 * tree->depth;
    if (source->combine == COMBINE_NEAREST || tree->point_count == 0)
        return;
    const struct ball window =
        ball_round(grid->meridians, grid->meridian_count, grid->parallels, grid->parallel_count);
    source->points_per_pixel =
        count_pairs(job, &window, 1, tree->depth) / job->x.count / job->y.count;
    source->search_cost_ns += 10 * source->points_per_pixel;
}

static bool check_longitudes(const struct job *job, struct error *error)
{
    const double west = longitude_at(&job->georeference, -0.5);
    const double east = longitude_at(&job->georeference, job->x.canvas - 0.5);
    if (fmax(-west, east) <= MAX_CANVAS_DEGREES && east - west > 1e-100)
        return true;
    fail(error, ERROR_BAD_PARAMETER,
         "view puts the canvas from %.9g to %.9g, which are no longitudes to draw between. With "
         "crs=EPSG:4326, give it in degrees of longitude and latitude; for projected data, give "
         "its own crs.",
         west, east);
    return error_set_parameter(error, "view");
}

bool earth_place(struct job *job, const struct resources *resources, struct error *error)
{
    if (!check_longitudes(job, error))
        return false;
    const struct georeference *const frame = &job->georeference;
    const struct sample_axis columns = {job->x.first, job->x.count, job->samples};
    const struct sample_axis rows = {job->y.first, job->y.count, job->samples};
    struct meridian *const meridians =
        arena_alloc(resources->arena, sample_count(&columns), sizeof *meridians, error);
    struct parallel *const parallels =
        meridians ? arena_alloc(resources->arena, sample_count(&rows), sizeof *parallels, error)
                  : NULL;
    if (parallels == NULL)
        return false;
    for (uint32_t i = 0; i < sample_count(&columns); i++)
        meridians[i] = meridian_of(longitude_at(frame, sample_place(&columns, i)));
    for (uint32_t i = 0; i < sample_count(&rows); i++)
        parallels[i] = parallel_of(latitude_at(frame, sample_place(&rows, i)));

    const bool is_tile = frame->epsg == EPSG_WEB_MERCATOR;
    job->source.grid = (struct earth_grid){
        .west = longitude_at(frame, -0.5),
        .pixel_degrees = is_tile ? frame->step.x / MERCATOR_HALF_WORLD * 180 : frame->step.x,
        .first_column = job->x.first,
        .first_row = job->y.first,
        .samples = job->samples,
        .meridian_count = sample_count(&columns),
        .parallel_count = sample_count(&rows),
        .meridians = meridians,
        .parallels = parallels};
    estimate_costs(job);
    return true;
}
