#include "request/colours.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "table/number.h"

enum { MAP_ENTRIES = 256, MAX_WRITTEN_STOPS = 64 };

static const struct colour_map {
    const char *name;
    double rgb[MAP_ENTRIES * 3];
} maps[] = {
#include "request/colours_maps.inc"
};

static const struct {
    const char *name, *hex;
} names[] = {
#include "request/colours_names.inc"
};

struct span {
    const char *start;
    size_t bytes;
};

static struct span trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return (struct span){start, (size_t)(end - start)};
}

static const struct colour_map *find_map(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (equals_ignoring_case(name.start, name.bytes, maps[i].name))
            return &maps[i];
    return NULL;
}

static struct span as_hex(struct span colour)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (equals_ignoring_case(colour.start, colour.bytes, names[i].name))
            return (struct span){names[i].hex, strlen(names[i].hex)};
    const size_t hash = colour.bytes > 0 && colour.start[0] == '#';
    return (struct span){colour.start + hash, colour.bytes - hash};
}

static int hex_digit(char c)
{
    return c <= '9' ? c - '0' : tolower((unsigned char)c) - 'a' + 10;
}

/* Returns how many channels are written, 3 or 4, or 0 if this is not a colour. */
static uint32_t read_colour(struct span colour, double rgba[4])
{
    const struct span hex = as_hex(colour);
    if (hex.bytes != 3 && hex.bytes != 4 && hex.bytes != 6 && hex.bytes != 8)
        return 0;
    for (size_t i = 0; i < hex.bytes; i++)
        if (!isxdigit((unsigned char)hex.start[i]))
            return 0;

    const size_t digits = hex.bytes > 4 ? 2 : 1;
    const size_t channels = hex.bytes / digits;
    rgba[3] = 1;
    for (size_t i = 0; i < channels; i++) {
        const char *const channel = hex.start + i * digits;
        rgba[i] = (hex_digit(channel[0]) * 16 + hex_digit(channel[digits - 1])) / 255.0;
    }
    return (uint32_t)channels;
}

static bool read_position(struct span text, double *position)
{
    char copy[NUMERAL_MAX_BYTES + 1] = "";
    struct numeral numeral;
    if (text.bytes >= sizeof copy)
        return false;
    memcpy(copy, text.start, text.bytes);
    if (numeral_scan(copy, &numeral) != copy + text.bytes)
        return false;
    *position = numeral_value(&numeral);
    return *position >= 0 && *position <= 1;
}

static bool refuse_colour(struct span colour, struct error *error)
{
    if (find_map(colour))
        return fail(error, ERROR_BAD_PARAMETER,
                    "colors: \"%.*s\" is a whole map and cannot be a stop. Give it alone.",
                    QUOTED(colour.start, colour.bytes));

    struct guess guess = {.text = colour.start, .bytes = colour.bytes};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        guess_offer(&guess, maps[i].name, strlen(maps[i].name));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        guess_offer(&guess, names[i].name, strlen(names[i].name));
    const bool near = guess.word && guess.distance <= ONE_EDIT;
    return fail(error, ERROR_BAD_PARAMETER,
                "colors: \"%.*s\" is not a colour%s%s. Give a map (viridis, magma, inferno, "
                "plasma, turbo or twilight), or CSS names or hex stops such as "
                "black,f80@0.3,ff880080. In a URL, leave out the #.",
                QUOTED(colour.start, colour.bytes), near ? "; the nearest name is " : "",
                near ? guess.word : "");
}

/* A stop with no position gets NaN. `channels` rises to 4 if it has alpha. */
static bool read_stop(const char *start, const char *end, struct stop *stop, uint32_t *channels,
                      struct error *error)
{
    const char *const at = memchr(start, '@', (size_t)(end - start));
    const struct span colour = trimmed(start, at ? at : end);
    const uint32_t written = read_colour(colour, stop->rgba);
    if (written == 0)
        return refuse_colour(colour, error);
    *channels = MAX(*channels, written);

    stop->position = NAN;
    return !at || read_position(trimmed(at + 1, end), &stop->position) ||
           fail(error, ERROR_BAD_PARAMETER,
                "colors: the position in \"%.*s\" must be a number from 0 to 1, as in red@0.25.",
                QUOTED(start, end - start));
}

/* As in CSS: the ends default to 0 and 1, and the rest share the room between their neighbours. */
static bool spread_positions(struct stop *stops, uint32_t count, struct error *error)
{
    if (isnan(stops[0].position))
        stops[0].position = 0;
    if (isnan(stops[count - 1].position))
        stops[count - 1].position = 1;

    for (uint32_t from = 0, to = 1; to < count; to++) {
        if (isnan(stops[to].position))
            continue;
        const double room = stops[to].position - stops[from].position;
        if (room < 0)
            return fail(error, ERROR_BAD_PARAMETER,
                        "colors: position %g comes after %g. List the stops in rising order.",
                        stops[to].position, stops[from].position);
        for (uint32_t i = from + 1; i < to; i++)
            stops[i].position = stops[from].position + room * (i - from) / (to - from);
        from = to;
    }
    return true;
}

static bool read_stops(struct span text, struct stop *stops, struct shading *shading,
                       struct error *error)
{
    const char *const end = text.start + text.bytes;
    uint32_t count = 0;
    for (const char *start = text.start; start;) {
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
                    QUOTED(text.start, text.bytes));
    shading->stop_count = count;
    return spread_positions(stops, count, error);
}

bool colours_read(const char *text, size_t bytes, struct stop stops[JOB_MAX_STOPS],
                  struct shading *shading, struct error *error)
{
    const struct span whole = trimmed(text, text + bytes);
    const struct colour_map *const map = find_map(whole);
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
