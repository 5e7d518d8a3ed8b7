#include "request/options/crs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "source/earth/grid.h"

enum { MAX_ZOOM = 24, MIN_EPSG_CODE = 1024, MAX_EPSG_CODE = 32766 };

static bool is_geographic(double code)
{
    static const uint16_t ranges[][2] = {
#include "request/options/crs_geographic.inc"
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

/* The Mercators of the world and of the Pacific, with Web Mercator's unofficial codes, and the
 * world's equidistant cylindrical maps. */
static bool is_world_cylinder(double code)
{
    static const uint32_t codes[] = {3349, 3395,  3785,  3786,  3832,   3857,   4087,
                                     4088, 32662, 32663, 54004, 102100, 102113, 900913};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (code == codes[i])
            return true;
    return false;
}

/* Takes a code alone or after its authority, and the names that GeoJSON gives to WGS 84. */
static bool parse_code(struct text text, double *code)
{
    static const char *const authorities[] = {"urn:ogc:def:crs:", "OGC:1.3", "OGC", "EPSG"};
    for (size_t i = 0; i < COUNT_OF(authorities); i++) {
        size_t length = strlen(authorities[i]);
        if (strncasecmp(text.bytes, authorities[i], length) != 0)
            continue;
        length += strspn(text.bytes + length, ": ");
        text = (struct text){text.bytes + length, text.length - length};
    }
    *code = EPSG_WGS84;
    return is_listed(text.bytes, text.length, "wgs84 crs84") ||
           equals_ignoring_case(text.bytes, text.length, "WGS 84") ||
           (strspn(text.bytes, "0123456789") == text.length && parse_whole(text, code));
}

static bool read_code(const struct reader *reader, uint32_t *epsg)
{
    double code = EPSG_NONE;
    if (value_is(reader, PARAMETER_CRS, "none"))
        return true;
    if (!parse_code(value_of(reader, PARAMETER_CRS), &code))
        return refuse_form(reader, PARAMETER_CRS);
    if (is_world_cylinder(code))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_CRS,
                            "stretches the world, so its units are not distances on the ground. "
                            "Send longitudes and latitudes, with crs=EPSG:4326 or, for a web map, "
                            "with tile=Z/X/Y and no crs.");
    if (code != EPSG_WGS84 && is_geographic(code))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_CRS,
                            "is not projected, so its units are not distances on the ground. Use "
                            "crs=EPSG:4326. NAD83, ETRS89 and GDA are within about 2 m of that; "
                            "convert others first, as with ogr2ogr -t_srs EPSG:4326.");
    if (code < MIN_EPSG_CODE || code > MAX_EPSG_CODE)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_CRS,
                            "is no code of EPSG's, which run from %d to %d. For longitudes and "
                            "latitudes write crs=EPSG:4326.",
                            MIN_EPSG_CODE, MAX_EPSG_CODE);
    *epsg = (uint32_t)code;
    return true;
}

static bool check_options_suit_map(const struct reader *reader, const struct georeference *frame)
{
    const bool on_earth = measures_on_earth(frame), is_tile = frame->epsg == EPSG_WEB_MERCATOR;
    const char *const metres = "cannot go with crs=EPSG:4326 or tile, where r is metres on the "
                               "ground. Leave it out, and scale in f: r/1000 is kilometres.";
    const char *const whole = "cannot go with tile, which gives the whole canvas its place. Leave "
                              "it out, or use crs=EPSG:4326 in place of tile.";
    const struct {
        enum parameter parameter;
        bool conflicts;
        const char *why;
    } options[] = {
        {PARAMETER_PITCH, on_earth, metres},
        {PARAMETER_PITCH, !value_is(reader, PARAMETER_PITCH, "view"),
         "cannot go with crs, where r is in that system's units. Leave it out, and scale in f."},
        {PARAMETER_UNIT, on_earth, metres},
        {PARAMETER_PERIODIC, on_earth,
         "cannot go with crs=EPSG:4326 or tile, since the Earth has no edges to join. Leave it "
         "out."},
        {PARAMETER_VIEW, is_tile, whole},
        {PARAMETER_MARGIN, is_tile, whole},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].conflicts &&
            !value_is(reader, options[i].parameter, parameters[options[i].parameter].fallback))
            return refuse_value(reader, ERROR_BAD_PARAMETER, options[i].parameter, "%s",
                                options[i].why);
    return true;
}

bool read_crs(struct reader *reader, struct job *job)
{
    struct georeference *const frame = &job->georeference;
    const bool is_tile = is_given(reader, PARAMETER_TILE);
    if (!read_code(reader, &frame->epsg))
        return false;
    reader->on_map = frame->epsg != EPSG_NONE || is_tile;
    if (!reader->on_map)
        return true;
    if (is_tile && frame->epsg != EPSG_NONE && frame->epsg != EPSG_WGS84)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_CRS,
                            "cannot go with tile, whose source is in longitudes and latitudes. "
                            "Convert it to EPSG:4326, or give a view in place of tile.");
    if (job->source.kind != SOURCE_POINTS && job->source.kind != SOURCE_SHAPE)
        return refuse_value(reader, ERROR_BAD_PARAMETER, is_tile ? PARAMETER_TILE : PARAMETER_CRS,
                            "needs points, or GeoJSON as shape: a centre, a mask or labels have no "
                            "place on a map. Send one of those, as in points=13.4,52.5.");
    frame->epsg = is_tile ? EPSG_WEB_MERCATOR : frame->epsg;
    return check_options_suit_map(reader, frame);
}

/* Whether `text` is three whole numbers with slashes between. */
static bool parse_tile(struct text text, double numbers[3])
{
    const char *at = text.bytes;
    for (int i = 0; i < 3; i++) {
        const size_t digits = strspn(at, "0123456789");
        if (digits == 0 || (i < 2 ? at[digits] != '/' : at + digits != text.bytes + text.length))
            return false;
        numbers[i] = strtod(at, NULL);
        at += digits + 1;
    }
    return true;
}

static bool read_tile(const struct reader *reader, struct job *job, struct view *view)
{
    double numbers[3];
    if (!parse_tile(value_of(reader, PARAMETER_TILE), numbers))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_TILE,
                            "is not valid. Write three whole numbers, as in tile=5/16/9; a map "
                            "puts them in for {z}/{x}/{y}. For a part of a canvas, use window.");
    const double zoom = numbers[0], x = numbers[1], y = numbers[2], side = exp2(zoom);
    if (zoom > MAX_ZOOM)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_TILE,
                            "does not exist. In Z/X/Y the zoom comes first, and runs from 0 to %d.",
                            MAX_ZOOM);
    if (x >= side || y >= side)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_TILE,
                            "does not exist. In Z/X/Y at zoom %.0f, X and Y run from 0 to %.0f.",
                            zoom, side - 1);
    if (job->y.canvas != job->x.canvas)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_HEIGHT,
                            "cannot go with tile, which is square. Give its size as width alone.");
    const double step = 2 / side / job->x.canvas * MERCATOR_HALF_WORLD;
    job->georeference.corner = (struct point){(2 * x / side - 1) * MERCATOR_HALF_WORLD,
                                              (1 - 2 * y / side) * MERCATOR_HALF_WORLD};
    job->georeference.step = (struct point){step, -step};
    const struct point top_left = canvas_degrees(&job->georeference, -0.5, -0.5);
    const struct point bottom_right =
        canvas_degrees(&job->georeference, job->x.canvas - 0.5, job->y.canvas - 0.5);
    *view = (struct view){VIEW_GIVEN, top_left.x, top_left.y, bottom_right.x, bottom_right.y};
    return true;
}

bool read_map_view(const struct reader *reader, struct placement *placement, struct job *job)
{
    const struct view view = placement->view;
    if (job->georeference.epsg == EPSG_WEB_MERCATOR)
        return read_tile(reader, job, &placement->view);
    if (!reader->on_map)
        return true;
    if (view.kind != VIEW_GIVEN) {
        placement->view.kind = VIEW_FIT;
        placement->north_up = true;
        return true;
    }
    if (view.top < view.bottom)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_VIEW,
                            "has its TOP below its BOTTOM, as a bounding box has. The order is "
                            "LEFT,TOP,RIGHT,BOTTOM with north up: view=%.15g,%.15g,%.15g,%.15g.",
                            view.left, view.bottom, view.right, view.top);
    if (view.right < view.left)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_VIEW,
                            "has its RIGHT west of its LEFT. Swap them%s.",
                            measures_on_earth(&job->georeference)
                                ? " or, for a view over 180 degrees, add 360 to RIGHT"
                                : "");
    return true;
}
