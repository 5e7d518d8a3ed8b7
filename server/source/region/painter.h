/* Places paths on the canvas, and gathers what they paint into an outline. */
#ifndef SERVER_SOURCE_REGION_PAINTER_H
#define SERVER_SOURCE_REGION_PAINTER_H

#include "source/outline.h"
#include "source/region/reading.h"
#include "source/region/stroke.h"
#include "source/region/sweep.h"

struct painter {
    struct reading *reading;
    const struct placement *placement;
    enum fill fill;

    struct view view;
    struct mapping mapping;     /* from the source to the canvas */
    double tolerance;           /* of curves, in pixels */
    bool measuring;             /* only `bounds` is wanted */
    struct bounds bounds;       /* of what is painted, in the source's coordinates */
    struct transform transform; /* from `path` to the source */
    struct path path;

    uint32_t segments;             /* so far, before crossings */
    struct polylines traced, part; /* the path's, in its own coordinates and on the canvas */
    struct polylines polygon;      /* its rings so far */
    struct polylines rings, lines; /* all that is painted */
    struct sweep sweep;
};

struct painter painter_new(struct reading *reading, const struct placement *placement,
                           enum fill fill);

/* Has `draw` paint the source in `view`. To fit the view, it first has it paint for the bounds. */
void painter_draw(struct painter *painter, struct view view,
                  void (*draw)(struct painter *painter, void *source), void *source);

/* Empties `path`, which the caller then builds and paints in one of the ways below. */
void painter_begin(struct painter *painter, struct transform transform, double stroke_width);

/* FILL_NONE is no fill. The request's `fill` overrides a rule, or leaves only the lines. */
void paint_path(struct painter *painter, enum fill rule, const struct stroke *stroke);

/* With no width. */
void paint_lines(struct painter *painter);

/* A polygon's first ring is painted, less those that follow it. */
void paint_ring(struct painter *painter, bool first, bool last);

/* Frees the painter's memory too. */
bool painter_finish(struct painter *painter, struct outline *outline);

#endif
