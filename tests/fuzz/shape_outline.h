/* What the fuzzers of shapes share. */
#ifndef TESTS_FUZZ_SHAPE_OUTLINE_H
#define TESTS_FUZZ_SHAPE_OUTLINE_H

#include "source/vector/shape.h"

enum { CANVAS_SIDE = 16, PROBE_COUNT = 36 };

/* Places all over the canvas, on no line that short numbers are likely to give. */
struct point probe(int index);

/* What `segment` adds to the winding number round `point`. */
int winding_of(struct segment segment, struct point point);

double distance_to(struct segment segment, struct point point);

/* Decodes and traces, with a check of the outline or the refusal. Memory is scarce, which keeps
 * large shapes short and makes allocations fail at every step. */
bool read_checked_shape(struct text text, enum fill fill, struct view view, struct arena *arena,
                        struct drawing *drawing, struct outline *outline);

/* Reads a file with a fill and a view that its size chooses. */
void check_shape_file(const uint8_t *data, size_t size);

#endif
