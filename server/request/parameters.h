/* Every parameter of a request, listed once for the query, forms, JSON, the command line's help and
 * the check of the OpenAPI description. */
#ifndef SERVER_REQUEST_PARAMETERS_H
#define SERVER_REQUEST_PARAMETERS_H

#include "base/text.h"

/* A kind says what a raw `+` means in a URL, and whether JSON may send an array. */
enum parameter_kind {
    KIND_WHOLE,     /* a whole number */
    KIND_KEYWORD,   /* one of `forms`, which are in the order of their enum */
    KIND_FORMULA,   /* one formula */
    KIND_CONSTANTS, /* a list of constant formulas, or a keyword */
    KIND_LIST,      /* a list of anything else */
    KIND_UPLOAD,    /* a file's bytes, which are neither trimmed nor copied */
};

/* clang-format off */
/*        name         alias        kind       default  forms, and help */
#define PARAMETERS(P) \
    P(WIDTH,     "width",     NULL,        WHOLE,     NULL,     "N", \
      "pixels across; required") \
    P(HEIGHT,    "height",    NULL,        WHOLE,     NULL,     "N", \
      "pixels down; the width unless given") \
    P(F,         "f",         NULL,        FORMULA,   NULL,     "FORMULA", \
      "the radial function; table(r) if only a table is given") \
    P(CENTER,    "center",    "centre",    CONSTANTS, "floor(w/2),floor(h/2)", "X,Y|middle|fft", \
      "where r is 0, in pixels") \
    P(PITCH,     "pitch",     NULL,        CONSTANTS, "1",      "P|PX,PY", \
      "units of r, x and y per pixel") \
    P(RANGE,     "range",     NULL,        CONSTANTS, "0,1",    "LO,HI|auto", \
      "the values of the lowest and the highest level") \
    P(DEPTH,     "depth",     NULL,        WHOLE,     NULL,     "8|16|32|64", \
      "bits per sample: 8, or 16 in a PNG; 32, or 64, in float formats") \
    P(ENCODER,   "encoder",   NULL,        KEYWORD,   "fast",   "fast|small|stb", \
      "how a PNG is compressed") \
    P(FORMAT,    "format",    NULL,        KEYWORD,   "png",    "png|jpeg|tga|bmp|npy|tiff|fits", \
      "the kind of file; npy, tiff and fits hold floats") \
    P(QUALITY,   "quality",   NULL,        WHOLE,     "90",     "N", \
      "of a JPEG, from 1 to 100") \
    P(SAMPLES,   "samples",   NULL,        WHOLE,     "1",      "N", \
      "a pixel is the mean of N x N points; up to 32") \
    P(NORMALIZE, "normalize", "normalise", KEYWORD,   "none",   "none|sum|peak", \
      "scales each frame so that its sum, or its peak, is 1") \
    P(WRAP,      "wrap",      NULL,        FORMULA,   "none",   "PERIOD|none", \
      "draws the value's place within a period, such as 2*pi") \
    P(LEVELS,    "levels",    NULL,        WHOLE,     NULL,     "N", \
      "with wrap, the grey level of one whole period; 2^depth unless given") \
    P(COLORS,    "colors",    "colours",   LIST,      "grey",   "grey|MAP|STOP,STOP,...", \
      "a map such as viridis, or colours such as black,f80@0.7,white") \
    P(DITHER,    "dither",    NULL,        KEYWORD,   "false",  "false|true|0|1", \
      "hides the bands between levels") \
    P(TABLE,     "table",     NULL,        UPLOAD,    NULL,     "TEXT", \
      "a measured profile, which f reads as table(v)") \
    P(COLUMNS,   "columns",   NULL,        LIST,      NULL,     "R,V|V", \
      "the table's radius and value columns, by number or header") \
    P(INTERP,    "interp",    NULL,        KEYWORD,   "linear", "linear|pchip", \
      "how the table is read between its rows") \
    P(FRAMES,    "frames",    NULL,        WHOLE,     "1",      "N", \
      "an animation or a stack, with t = frame/N") \
    P(FPS,       "fps",       NULL,        WHOLE,     "25",     "N", \
      "frames a second in an animated PNG, from 1 to 100") \
    P(WINDOW,    "window",    NULL,        LIST,      "all",    "X,Y,W,H|all", \
      "draws only that part of the canvas")
/* clang-format on */

#define PARAMETER_ENUMERATOR(id, ...) PARAMETER_##id,
enum parameter { PARAMETERS(PARAMETER_ENUMERATOR) PARAMETER_COUNT };
#undef PARAMETER_ENUMERATOR

struct parameter_info {
    const char *name;
    const char *alias; /* another spelling, or NULL */
    enum parameter_kind kind;
    const char *fallback; /* the default, as a caller would write it; NULL if it is not fixed */
    const char *forms;    /* how a value is written, with `|` between the ways */
    const char *help;
};

/* Indexed by enum parameter. */
extern const struct parameter_info parameters[PARAMETER_COUNT];

/* PARAMETER_COUNT for an unknown name. */
enum parameter parameter_named(struct text name);

#endif
