#include "image/unit.h"

#include <math.h>

const struct unit_info units[] = {
    [UNIT_NM] = {"nm", 1e9}, [UNIT_UM] = {"um", 1e6},    [UNIT_MM] = {"mm", 1e3},
    [UNIT_M] = {"m", 1},     [UNIT_ARCSEC] = {"arcsec"}, [UNIT_ARCMIN] = {"arcmin"},
    [UNIT_DEG] = {"deg"},
};

static bool is_near(double stored, double exact)
{
    return fabs(stored / exact - 1) <= 0.01;
}

uint32_t png_pixels_per_metre(enum unit unit, double pitch)
{
    const double exact = units[unit].per_metre / pitch;
    return round(exact) <= INT32_MAX && is_near(round(exact), exact) ? (uint32_t)round(exact) : 0;
}

/* The last convergent of the continued fraction that fits. */
struct fraction tiff_pixels_per_centimetre(enum unit unit, double pitch)
{
    const double exact = units[unit].per_metre / 100 / pitch;
    struct fraction earlier = {0, 1}, best = {1, 0};
    for (double rest = exact;;) {
        const double whole = floor(rest);
        const double numerator = whole * best.numerator + earlier.numerator;
        const double denominator = whole * best.denominator + earlier.denominator;
        if (!(numerator <= UINT32_MAX && denominator <= UINT32_MAX))
            break;
        earlier = best;
        best = (struct fraction){(uint32_t)numerator, (uint32_t)denominator};
        rest = 1 / (rest - whole);
    }
    return is_near((double)best.numerator / best.denominator, exact) ? best : (struct fraction){0};
}
