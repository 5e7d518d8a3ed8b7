/* The parameters that say what r is measured to: points, shape, mask, and their options. */
#ifndef SERVER_REQUEST_SOURCE_H
#define SERVER_REQUEST_SOURCE_H

#include "radial/job.h"
#include "request/parameters.h"
#include "source/outline.h"
#include "source/raster/mask_cells.h"
#include "table/columns.h"

struct reader;

/* What the reader of a source needs to know. */
struct source_options {
    struct placement placement;
    enum fill fill;
    struct mask_options mask;
    struct mask_outline_options mask_outline;
};

/* How a source was read. */
struct source_facts {
    struct view view; /* of points or a shape */
    uint32_t xy[2];   /* the columns of the points' position, from 0 */
    struct mask_facts mask;
    struct columns table_columns, point_columns;
};

/* The parameter that gives a source of this kind. */
enum parameter source_parameter(enum source_kind kind);

/* Sets the kind of source. It is called before read_canvas(), as a mask can set the canvas's size.
 */
bool choose_source(const struct reader *reader, struct job *job);
/* Reads the source's options, after read_canvas(). */
bool read_source(const struct reader *reader, struct job *job, struct source_options *options);

#endif
