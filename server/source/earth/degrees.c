#include "source/earth/degrees.h"

#include <stdlib.h>

/* Longitudes may run from 0 to 360, or go on past 180 so as not to jump. */
#define MAX_LONGITUDE 720

static double farthest_from_0(double low, double high)
{
    return -low > high ? low : high;
}

bool check_are_degrees(struct bounds bounds, const struct input *input, struct error *error)
{
    if (bounds.min.x > bounds.max.x)
        return true;
    const double longitude = farthest_from_0(bounds.min.x, bounds.max.x);
    const double latitude = farthest_from_0(bounds.min.y, bounds.max.y);
    const bool bad_latitude = fabs(latitude) > 90 + SEAM_DEGREES;
    if (!bad_latitude && fabs(longitude) <= MAX_LONGITUDE)
        return true;
    return fail_at(error, input, NULL,
                   "it has a %s of %.9g, which is past %d degrees. The order must be longitude, "
                   "then latitude: swap them if they are the other way round%s. If the data is "
                   "projected, give its own system, as in crs=EPSG:32633, or convert it to "
                   "degrees.",
                   bad_latitude ? "latitude" : "longitude", bad_latitude ? latitude : longitude,
                   bad_latitude ? 90 : MAX_LONGITUDE,
                   input->code == ERROR_BAD_POINTS ? ", with xy=LON,LAT" : "");
}

static int compare_latitudes(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void sort_latitudes(double *latitudes, size_t count)
{
    if (count > 0)
        qsort(latitudes, count, sizeof *latitudes, compare_latitudes);
}
