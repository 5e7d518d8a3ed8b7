/* A formula's limits, what the compiler is told of the request, and what it reports back. */
#ifndef SERVER_FORMULA_SCOPE_H
#define SERVER_FORMULA_SCOPE_H

#include "base/text.h"

enum { FORMULA_MAX_BYTES = 4096, FORMULA_MAX_DEPTH = 64, FORMULA_MAX_POINT_NAMES = 16 };

/* What r is measured to. */
enum formula_source {
    FORMULA_CENTRE,
    FORMULA_NEAREST_POINT,
    FORMULA_EACH_POINT, /* combine=sum, max or min */
    FORMULA_OUTLINE,    /* of a shape or a mask */
    FORMULA_LABELS,
};

/* What a formula can know of its image. */
struct formula_scope {
    double width, height;
    double corner; /* NaN while the centre is still to be found */
    bool has_table, has_image;
    uint32_t table_columns; /* how many columns of values the table has */
    uint32_t frames;
    enum formula_source source;
    bool on_earth; /* distances are metres on the ellipsoid, and no multiple of pixels */
};

static inline bool scope_has_points(const struct formula_scope *scope)
{
    return scope->source == FORMULA_NEAREST_POINT || scope->source == FORMULA_EACH_POINT;
}

static inline bool scope_has_outline(const struct formula_scope *scope)
{
    return scope->source == FORMULA_OUTLINE || scope->source == FORMULA_LABELS;
}

/* Describes the formula as it is written, before anything is folded, shared or dropped. */
struct formula_facts {
    uint32_t operations; /* operators and calls */
    bool reads_height;   /* as h, half or corner */
    double msdf_range;   /* the RANGE of msdf() or mtsdf(), or 0 */
    bool uses_table, uses_image;
    bool table_reads_only_r; /* it is used, and each call reads it at the built-in r */

    /* The NAME of each distinct point.NAME, which the caller looks up in the points' header. The
     * tape reads the column of point_names[k] as the point's value k. They point into the text. */
    uint32_t point_name_count;
    struct text point_names[FORMULA_MAX_POINT_NAMES];
    /* The column of the formula at which each name first appears, for an error. */
    uint32_t point_name_columns[FORMULA_MAX_POINT_NAMES];
};

struct formula_term {
    const char *usage; /* the name, then a function's arguments in brackets */
    const char *help;
};

#endif
