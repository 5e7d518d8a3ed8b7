/* Neighbouring pixels mostly lie between the same two stops, and can be blended over vectors. */
#include "cpu/pixels/gradient.h"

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

/* A run of a colour map crosses several stops. But those are opaque and evenly spaced, so each
 * place tells its own two. Fails where it does not. Short loops let the processor overlap their
 * passes. */
HOST_DEVICE bool blend_evenly(const struct scene *scene, const double *given, size_t first,
                              double rgba[4][BATCH])
{
    const struct stop *const stops = scene->stops;
    const int32_t last = (int32_t)scene->shading.stop_count - 1;
    alignas(64) double places[RUN], lows[RUN], highs[RUN], shares[RUN];
    alignas(64) int32_t from[RUN], to[RUN];
    FOR_EACH (i, RUN) {
        places[i] = unit_interval(given[first + i]);
        from[i] = (int32_t)(places[i] * last);
        to[i] = MIN(from[i] + 1, last);
        rgba[3][first + i] = 1;
    }
    for (size_t i = 0; i < RUN; i++)
        lows[i] = stops[from[i]].position, highs[i] = stops[to[i]].position;
    int64_t right = 0;
    for (size_t i = 0; i < RUN; i++) {
        const double share = (places[i] - lows[i]) / (highs[i] - lows[i]);
        shares[i] = places[i] == 1 ? 0 : share;
        right += (lows[i] <= places[i]) & ((places[i] < highs[i]) | (places[i] == 1));
    }
    if (right < RUN)
        return false;
    for (size_t i = 0; i < RUN; i++)
        for (int c = 0; c < 3; c++)
            rgba[c][first + i] = blend(stops[from[i]].rgba[c], stops[to[i]].rgba[c], shares[i]);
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

/* Fails if neither way suits the run from `first` on. */
HOST_DEVICE bool blend_over_vectors(const struct scene *scene, const double *places, size_t first,
                                    double rgba[4][BATCH])
{
    if (blend_run(scene, places, first, rgba))
        return true;
    const bool is_opaque = scene->shading.channels == 3;
    const bool looks_flat = unit_interval(places[first]) == unit_interval(places[first + RUN - 1]);
    return is_opaque && !looks_flat && blend_evenly(scene, places, first, rgba);
}

VECTORISED
void gradient_colours(const struct scene *scene, const double *places, size_t count,
                      double rgba[4][BATCH])
{
    /* A copy, which the compiler knows that `rgba` cannot overwrite. */
    const struct scene copy = {.shading = scene->shading, .stops = scene->stops};
    for (size_t first = 0; first < count; first += RUN) {
        if (first + RUN > count || !blend_over_vectors(&copy, places, first, rgba))
            blend_singly(&copy, places, first, MIN(first + RUN, count), rgba);
    }
}
