#include "source/vector/svg/colour.h"

#include <math.h>

#include "base/colour.h"
#include "source/vector/scanner.h"

/* Three components, an optional alpha and the closing bracket, with commas or without. `wholes`
 * gives what 100% is for each component, or 0 for a hue, which is returned in radians. */
static bool scan_components(const char **at, const double wholes[3], double values[4])
{
    values[3] = 1;
    for (int i = 0; i < 4; i++) {
        *at = skip_separator(*at);
        if (i == 3 && **at == ')')
            break;
        *at = skip_space(*at + (i == 3 && **at == '/'));
        const double whole = i == 3 ? 1 : wholes[i];
        if (scan_word(at, "none"))
            values[i] = 0;
        else if (!(whole == 0 ? scan_angle(at, &values[i]) : scan_number(at, &values[i])))
            return false;
        else if (whole != 0 && scan_word(at, "%"))
            values[i] *= whole / 100;
    }
    *at = skip_space(*at);
    return scan_word(at, ")");
}

static void from_hsl(double colour[3])
{
    const double twelfths = colour[0] * (6 / M_PI), lightness = colour[2] / 100;
    const double spread = fmin(fmax(colour[1] / 100, 0), 1) * fmin(lightness, 1 - lightness);
    for (int i = 0; i < 3; i++) {
        const double k = fmod(fmod(twelfths + 8 * i, 12) + 12, 12);
        colour[i] = lightness - spread * fmax(-1, fmin(fmin(k - 3, 9 - k), 1));
    }
}

static void multiply(const double matrix[3][3], double colour[3])
{
    const double a = colour[0], b = colour[1], c = colour[2];
    for (int i = 0; i < 3; i++)
        colour[i] = matrix[i][0] * a + matrix[i][1] * b + matrix[i][2] * c;
}

static void from_linear(double colour[3])
{
    for (int i = 0; i < 3; i++)
        colour[i] =
            colour[i] > 0.0031308 ? 1.055 * pow(colour[i], 1 / 2.4) - 0.055 : 12.92 * colour[i];
}

static void from_display_p3(double colour[3])
{
    static const double to_srgb[3][3] = {
        {1.22494, -0.22494, 0}, {-0.042057, 1.042057, 0}, {-0.019638, -0.078636, 1.098274}};
    for (int i = 0; i < 3; i++)
        colour[i] = colour[i] > 0.04045 ? pow((colour[i] + 0.055) / 1.055, 2.4) : colour[i] / 12.92;
    multiply(to_srgb, colour);
    from_linear(colour);
}

static void from_oklab(double colour[3])
{
    static const double to_cones[3][3] = {
        {1, 0.39633778, 0.21580376}, {1, -0.10556135, -0.06385417}, {1, -0.08948418, -1.29148555}};
    static const double to_srgb[3][3] = {{4.07674166, -3.30771159, 0.23096993},
                                         {-1.268438, 2.6097574, -0.3413194},
                                         {-0.00419609, -0.70341861, 1.7076147}};
    multiply(to_cones, colour);
    for (int i = 0; i < 3; i++)
        colour[i] = colour[i] * colour[i] * colour[i];
    multiply(to_srgb, colour);
    from_linear(colour);
}

static void from_oklch(double colour[3])
{
    const double chroma = colour[1], hue = colour[2];
    colour[1] = chroma * cos(hue);
    colour[2] = chroma * sin(hue);
    from_oklab(colour);
}

static void from_levels(double colour[3])
{
    for (int i = 0; i < 3; i++)
        colour[i] /= 255;
}

static bool scan_colour(const char **at, double rgba[4])
{
    static const struct {
        const char *start;
        double wholes[3];
        void (*to_srgb)(double colour[3]);
    } functions[] = {
        {"rgb(", {255, 255, 255}, from_levels}, {"rgba(", {255, 255, 255}, from_levels},
        {"hsl(", {0, 100, 100}, from_hsl},      {"hsla(", {0, 100, 100}, from_hsl},
        {"oklab(", {1, 0.4, 0.4}, from_oklab},  {"oklch(", {1, 0.4, 0}, from_oklch},
        {"color(srgb ", {1, 1, 1}, NULL},       {"color(display-p3 ", {1, 1, 1}, from_display_p3},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!scan_word(at, functions[i].start))
            continue;
        if (!scan_components(at, functions[i].wholes, rgba))
            return false;
        if (functions[i].to_srgb != NULL)
            functions[i].to_srgb(rgba);
        return true;
    }
    const bool is_hex = scan_word(at, "#");
    return (is_hex ? colour_from_hex : colour_from_name)(scan_identifier(at), rgba) > 0;
}

bool css_colour_read(const char *text, uint32_t *rgb, double *alpha)
{
    double rgba[4];
    const bool has_themes = scan_word(&text, "light-dark(");
    text = skip_space(text);
    if (!scan_colour(&text, rgba))
        return false;
    *rgb = colour_pack(rgba);
    *alpha = fmin(fmax(rgba[3], 0), 1);
    /* The colour for a dark theme, or SVG 1.1's for a printer's profile, is not needed. */
    text = skip_space(text);
    return has_themes ? *text == ',' : *text == '\0' || scan_word(&text, "icc-color(");
}
