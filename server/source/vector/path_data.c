#include "source/vector/path_data.h"

#include <ctype.h>
#include <string.h>

#include "source/vector/scanner.h"

enum { MAX_ARGUMENTS = 7 };

/* One letter for each argument: an x or y coordinate, another number, or a flag. */
static const char *const arguments_of[128] = {
    ['M'] = "xy",   ['L'] = "xy",   ['H'] = "x",  ['V'] = "y",       ['C'] = "xyxyxy",
    ['S'] = "xyxy", ['Q'] = "xyxy", ['T'] = "xy", ['A'] = "nnnffxy", ['Z'] = "",
};

struct path_parser {
    struct drawing_builder *builder;
    const struct input *input;
    const char *place, *at;
    struct point current, start; /* the current point, and the start of its subpath */
    char previous;               /* the command before, in upper case */
    struct point control;        /* its last control point */
};

static bool refuse_data(const struct path_parser *parser, const char *expected)
{
    const char *const place = parser->place != NULL ? parser->place : parser->at;
    if (*parser->at == '\0')
        return fail_at(parser->builder->error, parser->input, place,
                       "the path data ends where it needs %s.", expected);
    return fail_at(parser->builder->error, parser->input, place,
                   "the path data has \"%.16s\" where it needs %s.", parser->at, expected);
}

/* Makes the coordinates absolute. A flag is one digit, which needs no separator after it. */
static bool scan_arguments(struct path_parser *parser, const char *kinds, struct point origin,
                           double *values)
{
    for (; *kinds != '\0'; kinds++, values++) {
        if (*kinds == 'f' && *parser->at != '0' && *parser->at != '1')
            return refuse_data(parser, "an arc's flag, 0 or 1");
        if (*kinds == 'f')
            *values = *parser->at++ - '0';
        else if (!scan_number(&parser->at, values))
            return refuse_data(parser, "a number");
        *values += *kinds == 'x' ? origin.x : *kinds == 'y' ? origin.y : 0;
        parser->at = skip_separator(parser->at);
    }
    return true;
}

/* The first control point of S and T mirrors the last one of a curve of the same degree. */
static struct point mirrored_control(const struct path_parser *parser, const char *commands)
{
    return strchr(commands, parser->previous) != NULL
               ? plus(parser->current, minus(parser->current, parser->control))
               : parser->current;
}

static struct path_command cubic(struct path_parser *parser, struct point first,
                                 struct point second, struct point to)
{
    parser->control = second;
    return (struct path_command){VERB_CUBIC, to, .controls = {first, second}};
}

static struct path_command quadratic(struct path_parser *parser, struct point control,
                                     struct point to)
{
    const struct point from = parser->current;
    parser->control = control;
    return (struct path_command){VERB_CUBIC, to,
                                 .controls = {plus(from, times(minus(control, from), 2.0 / 3)),
                                              plus(to, times(minus(control, to), 2.0 / 3))}};
}

static struct path_command command_of(struct path_parser *parser, char letter,
                                      const double v[MAX_ARGUMENTS])
{
    const struct point a = {v[0], v[1]}, b = {v[2], v[3]}, c = {v[4], v[5]};
    switch (letter) {
    case 'M':
        parser->start = a;
        return (struct path_command){VERB_MOVE, a};
    case 'L':
        return (struct path_command){VERB_LINE, a};
    case 'H':
        return (struct path_command){VERB_LINE, {v[0], parser->current.y}};
    case 'V':
        return (struct path_command){VERB_LINE, {parser->current.x, v[0]}};
    case 'C':
        return cubic(parser, a, b, c);
    case 'S':
        return cubic(parser, mirrored_control(parser, "CS"), a, b);
    case 'Q':
        return quadratic(parser, a, b);
    case 'T':
        return quadratic(parser, mirrored_control(parser, "QT"), a);
    case 'A':
        return (struct path_command){
            VERB_ARC, {v[5], v[6]}, .arc = {a, v[2], v[3] != 0, v[4] != 0}};
    default:
        return (struct path_command){VERB_CLOSE, parser->start};
    }
}

bool path_data_read(struct drawing_builder *builder, const char *data, const struct input *input,
                    const char *place)
{
    struct path_parser parser = {builder, input, place, skip_space(data), .previous = 'Z'};
    if (*parser.at != '\0' && *parser.at != 'M' && *parser.at != 'm')
        return refuse_data(
            &parser,
            place == NULL ? "M. Send path data such as M2 2H9V9Z, an SVG file or GeoJSON" : "M");
    for (bool relative = false; *parser.at != '\0';) {
        int letter = toupper((unsigned char)*parser.at);
        if (letter < (int)COUNT_OF(arguments_of) && arguments_of[letter] != NULL) {
            relative = *parser.at != letter;
            parser.at = skip_separator(parser.at + 1);
        } else if (parser.previous == 'Z' || isalpha(letter)) {
            return refuse_data(&parser, "a command, one of M L H V C S Q T A Z");
        } else {
            letter = parser.previous == 'M' ? 'L' : parser.previous;
        }
        double values[MAX_ARGUMENTS] = {0};
        const struct point origin = relative ? parser.current : (struct point){0, 0};
        if (!scan_arguments(&parser, arguments_of[letter], origin, values))
            return false;
        const struct path_command command = command_of(&parser, (char)letter, values);
        parser.current = command.to;
        parser.previous = (char)letter;
        if (!drawing_add_command(builder, &command))
            return false;
    }
    return true;
}
