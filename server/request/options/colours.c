#include "request/options/colours.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/colour.h"
#include "table/cell.h"

enum { MAP_ENTRIES = 256, MAX_WRITTEN_STOPS = 64 };

static const struct colour_map {
    const char *name;
    double rgb[MAP_ENTRIES * 3];
} maps[] = {
#include "request/options/colours_maps.inc"
};

static struct text trimmed(const char *start, const char *end)
{
    return text_trimmed((struct text){start, (size_t)(end - start)});
}

static const struct colour_map *find_map(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (equals_ignoring_case(name.bytes, name.length, maps[i].name))
            return &maps[i];
    return NULL;
}

static bool read_position(struct text text, double *position)
{
    const struct cell cell = cell_read(text.bytes, text_end(text));
    *position = cell.value;
    return cell.kind == CELL_NUMBER && *position >= 0 && *position <= 1;
}

static bool refuse_colour(struct text colour, struct error *error)
{
    if (find_map(colour))
        return fail(error, ERROR_BAD_PARAMETER,
                    "colors: \"%.*s\" is a whole map and cannot be a stop. Give it alone.",
                    QUOTED(colour.bytes, colour.length));

    /* CSS puts a space between a colour and its place. */
    const char *const end = colour.bytes + colour.length;
    const char *const space = memchr(colour.bytes, ' ', colour.length);
    double rgba[4], position;
    if (space != NULL && colour_read(trimmed(colour.bytes, space), rgba) > 0 &&
        read_position(trimmed(space, end), &position))
        return fail(error, ERROR_BAD_PARAMETER,
                    "colors: a position follows an @ here. Write \"%.*s\" as %.*s@%g.",
                    QUOTED(colour.bytes, colour.length), QUOTED(colour.bytes, space - colour.bytes),
                    position);

    struct guess guess = {.text = colour.bytes, .bytes = colour.length};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        guess_offer(&guess, maps[i].name, strlen(maps[i].name));
    colour_offer_names(&guess);
    const bool near = guess.word != NULL;
    return fail(error, ERROR_BAD_PARAMETER,
                "colors: \"%.*s\" is not a colour%s%s. Give a map (viridis, magma, inferno, "
                "plasma, cividis, turbo, twilight or coolwarm), or CSS names or hex stops such as "
                "black,f80@0.3,ff880080. In a URL, leave out the #.",
                QUOTED(colour.bytes, colour.length), near ? "; the nearest name is " : "",
                near ? guess.word : "");
}

/* A stop with no position gets NaN. `channels` rises to 4 if it has alpha. */
static bool read_stop(const char *start, const char *end, struct stop *stop, uint32_t *channels,
                      struct error *error)
{
    const char *const at = memchr(start, '@', (size_t)(end - start));
    const struct text colour = trimmed(start, at ? at : end);
    const uint32_t written = colour_read(colour, stop->rgba);
    if (written == 0)
        return refuse_colour(colour, error);
    *channels = MAX(*channels, written);

    stop->position = NAN;
    return !at || read_position(trimmed(at + 1, end), &stop->position) ||
           fail(error, ERROR_BAD_PARAMETER,
                "colors: the position in \"%.*s\" must be a number from 0 to 1, as in red@0.25.",
                QUOTED(start, end - start));
}

/* As in CSS: the ends default to 0 and 1, and the rest are spaced evenly between those given. */
static bool spread_positions(struct stop *stops, uint32_t count, struct error *error)
{
    if (isnan(stops[0].position))
        stops[0].position = 0;
    if (isnan(stops[count - 1].position))
        stops[count - 1].position = 1;

    for (uint32_t from = 0, to = 1; to < count; to++) {
        if (isnan(stops[to].position))
            continue;
        const double gap = stops[to].position - stops[from].position;
        if (gap < 0)
            return fail(error, ERROR_BAD_PARAMETER,
                        "colors: position %g comes after %g. List the stops in rising order.",
                        stops[to].position, stops[from].position);
        for (uint32_t i = from + 1; i < to; i++)
            stops[i].position = stops[from].position + gap * (i - from) / (to - from);
        from = to;
    }
    return true;
}

static bool read_stops(struct text text, struct stop *stops, struct shading *shading,
                       struct error *error)
{
    const char *const end = text.bytes + text.length;
    uint32_t count = 0;
    for (const char *start = text.bytes; start;) {
        if (count == MAX_WRITTEN_STOPS)
            return fail(error, ERROR_BAD_PARAMETER, "colors takes at most %d stops.",
                        MAX_WRITTEN_STOPS);
        const char *const comma = memchr(start, ',', (size_t)(end - start));
        if (!read_stop(start, comma ? comma : end, &stops[count++], &shading->channels, error))
            return false;
        start = comma ? comma + 1 : NULL;
    }
    if (count < 2)
        return fail(error, ERROR_BAD_PARAMETER,
                    "colors needs 2 to %d stops, such as colors=black,%.*s.", MAX_WRITTEN_STOPS,
                    QUOTED(text.bytes, text.length));
    shading->stop_count = count;
    return spread_positions(stops, count, error);
}

/* Writes the arguments of CSS's rgb() or rgba() as hex, if they are plain numbers or percentages.
 */
static bool css_as_hex(const char *arguments, char hex[sizeof "rrggbbaa"])
{
    size_t count = 0;
    for (const char *at = arguments; *(at += strspn(at, " ,/")) != ')'; count++) {
        char *end;
        const double number = strtod(at, &end);
        const double level = *end == '%' ? number * 255 / 100 : count == 3 ? number * 255 : number;
        if (end == at || count == 4 || !(level >= 0 && level <= 255))
            return false;
        snprintf(hex + 2 * count, 3, "%02x", (uint8_t)lround(level));
        at = end + (*end == '%');
    }
    return count >= 3;
}

/* `bracket` is that of a CSS function, whose commas would be taken to separate stops. */
static bool refuse_function(struct text text, const char *bracket, struct error *error)
{
    const char *name = bracket;
    while (name > text.bytes && isalpha((unsigned char)name[-1]))
        name--;
    char call[64], hex[sizeof "rrggbbaa"];
    snprintf(call, sizeof call, "%.*s", (int)MIN(text.bytes + text.length - name, 63), name);
    const char *const open = strchr(call, '(');
    if (open != NULL && strncasecmp(call, "rgb", 3) == 0 && css_as_hex(open + 1, hex))
        return fail(error, ERROR_BAD_PARAMETER,
                    "colors takes names or hex, and no CSS functions. Write %.*s) as %s.",
                    (int)strcspn(call, ")"), call, hex);
    return fail(error, ERROR_BAD_PARAMETER,
                "colors takes no CSS functions such as %.*s(). List names or hex stops, as in "
                "colors=black,ff8800@0.25,ffffff80. A formula for each channel goes in f, as in "
                "f=rgb(u,1-u,0.5).",
                QUOTED(name, bracket - name));
}

bool colours_read(const char *text, size_t bytes, struct stop stops[JOB_MAX_STOPS],
                  struct shading *shading, struct error *error)
{
    const struct text whole = trimmed(text, text + bytes);
    const struct colour_map *const map = find_map(whole);
    const char *const bracket = memchr(whole.bytes, '(', whole.length);
    if (bracket != NULL)
        return refuse_function(whole, bracket, error);
    shading->channels = 3;
    if (!map)
        return read_stops(whole, stops, shading, error);

    for (size_t i = 0; i < MAP_ENTRIES; i++) {
        const double *const rgb = &map->rgb[i * 3];
        stops[i] = (struct stop){(double)i / (MAP_ENTRIES - 1), {rgb[0], rgb[1], rgb[2], 1}};
    }
    shading->stop_count = MAP_ENTRIES;
    return true;
}
