/* The parameters that say what r is measured to: points, shape, mask, and their options. */
#ifndef SERVER_REQUEST_OPTIONS_SOURCE_H
#define SERVER_REQUEST_OPTIONS_SOURCE_H

#include "radial/job.h"
#include "request/parameters.h"
#include "source/options.h"

struct reader;

/* The parameter that gives a source of this kind. */
enum parameter source_parameter(enum source_kind kind);

/* Sets the kind of source. It is called before read_canvas(), as a mask can set the canvas's size.
 */
bool choose_source(const struct reader *reader, struct job *job);
/* Reads the source's options, after read_canvas(). */
bool read_source(const struct reader *reader, struct job *job, struct decode_options *decode,
                 struct index_options *index);

#endif
