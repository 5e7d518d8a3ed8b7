/* Neighbouring pixels mostly lie between the same two stops, and can be blended over vectors. */
#include "cpu/gradient.h"

#include <stdalign.h>

#include "radial/shade.h"

enum { RUN = 32 };

HOST_DEVICE bool run_lies_between(const double *places, double low, double high)
{
    int64_t between = 0;
    for (size_t i = 0; i < RUN; i++)
        between += (places[i] > low) & (places[i] < high);
    return between == RUN;
}

/* The run from `first` on. Fails unless it lies between two stops, or if a colour is fully
 * transparent, since that may come from any stop. */
HOST_DEVICE bool blend_run(const struct scene *scene, const double *places, size_t first,
                           double rgba[4][BATCH])
{
    const uint32_t reached = stops_reached(scene, unit_interval(places[first]));
    if (reached == 0 || reached == scene->shading.stop_count)
        return false;
    const struct stop from = scene->stops[reached - 1], to = scene->stops[reached];
    if (!run_lies_between(places + first, from.position, to.position))
        return false;

    double *const alphas = rgba[3] + first;
    alignas(64) double shares[RUN];
    FOR_EACH (i, RUN) {
        shares[i] = stop_share(&from, &to, places[first + i]);
        alphas[i] = blend(from.rgba[3], to.rgba[3], shares[i]);
    }
    if (!run_lies_between(alphas, 0, INFINITY))
        return false;
    if (from.rgba[3] != to.rgba[3])
        FOR_EACH (i, RUN)
            shares[i] = shares[i] * to.rgba[3] / alphas[i];
    FOR_EACH (i, RUN) {
        for (int c = 0; c < 3; c++)
            rgba[c][first + i] = blend(from.rgba[c], to.rgba[c], shares[i]);
    }
    return true;
}

/* Where the picture is flat or clipped, a colour is worked out once. */
HOST_DEVICE void blend_singly(const struct scene *scene, const double *places, size_t first,
                              size_t end, double rgba[4][BATCH])
{
    double colour[4] = {0};
    double previous = NAN;
    for (size_t i = first; i < end; i++) {
        const double place = unit_interval(places[i]);
        if (place != previous)
            colour_at(scene, place, colour);
        previous = place;
        for (int c = 0; c < 4; c++)
            rgba[c][i] = colour[c];
    }
}

VECTORISED
void gradient_colours(const struct scene *scene, const double *places, size_t count,
                      double rgba[4][BATCH])
{
    /* A copy, which the compiler knows that `rgba` cannot overwrite. */
    const struct scene copy = {.shading = scene->shading, .stops = scene->stops};
    for (size_t first = 0; first < count; first += RUN) {
        if (first + RUN > count || !blend_run(&copy, places, first, rgba))
            blend_singly(&copy, places, first, MIN(first + RUN, count), rgba);
    }
}
