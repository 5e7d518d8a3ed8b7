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

struct parser {
    struct path *path;
    const char *at;
    bool in_text;
    char previous;        /* the command before, in upper case */
    struct point control; /* its last control point */
};

static bool refuse_data(const struct parser *parser, const char *expected)
{
    if (parser->in_text)
        parser->path->reading->at = parser->at;
    if (*parser->at == '\0')
        return reading_fail(parser->path->reading, ERROR_BAD_SHAPE,
                            "the path data ends where it needs %s.", expected);
    return reading_fail(parser->path->reading, ERROR_BAD_SHAPE,
                        "the path data has \"%.16s\" where it needs %s.", parser->at, expected);
}

/* Makes the coordinates absolute. A flag is one digit, which needs no separator after it. */
static bool scan_arguments(struct parser *parser, const char *kinds, struct point origin,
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
static struct point mirrored_control(const struct parser *parser, const char *commands)
{
    const struct point pen = parser->path->pen;
    return strchr(commands, parser->previous) != NULL ? plus(pen, minus(pen, parser->control))
                                                      : pen;
}

static void add_cubic(struct parser *parser, struct point first, struct point second,
                      struct point to)
{
    parser->control = second;
    path_cubic(parser->path, first, second, to);
}

static void add_quadratic(struct parser *parser, struct point control, struct point to)
{
    const struct point from = parser->path->pen;
    parser->control = control;
    path_cubic(parser->path, plus(from, times(minus(control, from), 2.0 / 3)),
               plus(to, times(minus(control, to), 2.0 / 3)), to);
}

static void add_command(struct parser *parser, char command, const double v[MAX_ARGUMENTS])
{
    struct path *const path = parser->path;
    const struct point a = {v[0], v[1]}, b = {v[2], v[3]}, c = {v[4], v[5]};
    switch (command) {
    case 'M':
        path_move(path, a);
        break;
    case 'L':
        path_line(path, a);
        break;
    case 'H':
        path_line(path, (struct point){v[0], path->pen.y});
        break;
    case 'V':
        path_line(path, (struct point){path->pen.x, v[0]});
        break;
    case 'C':
        add_cubic(parser, a, b, c);
        break;
    case 'S':
        add_cubic(parser, mirrored_control(parser, "CS"), a, b);
        break;
    case 'Q':
        add_quadratic(parser, a, b);
        break;
    case 'T':
        add_quadratic(parser, mirrored_control(parser, "QT"), a);
        break;
    case 'A':
        path_arc(path, a, v[2], v[3] != 0, v[4] != 0, (struct point){v[5], v[6]});
        break;
    default:
        path_close(path);
    }
    parser->previous = command;
}

void path_add_data(struct path *path, const char *data, bool in_text)
{
    struct parser parser = {path, skip_space(data), in_text};
    if (*parser.at != '\0' && *parser.at != 'M' && *parser.at != 'm')
        refuse_data(&parser,
                    in_text ? "M. Send path data such as M2 2H9V9Z, an SVG file or GeoJSON" : "M");
    char command = 'Z';
    bool relative = false;
    while (*parser.at != '\0' && !path->reading->failed) {
        const int letter = toupper((unsigned char)*parser.at);
        if (letter < (int)COUNT_OF(arguments_of) && arguments_of[letter] != NULL) {
            command = (char)letter;
            relative = *parser.at != command;
            parser.at = skip_separator(parser.at + 1);
        } else if (command == 'Z' || isalpha(letter)) {
            refuse_data(&parser, "a command, one of M L H V C S Q T A Z");
        } else if (command == 'M') {
            command = 'L';
        }
        double values[MAX_ARGUMENTS] = {0};
        const struct point origin = relative ? path->pen : (struct point){0, 0};
        if (scan_arguments(&parser, arguments_of[(int)command], origin, values))
            add_command(&parser, command, values);
    }
}
