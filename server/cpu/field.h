/* The rows of a frame, evaluating as few pixels as its symmetry allows. */
#ifndef SERVER_CPU_FIELD_H
#define SERVER_CPU_FIELD_H

#include "base/thread_pool.h"
#include "cpu/evaluate.h"
#include "radial/backend.h"

/* One thread's. */
struct field_scratch {
    struct evaluator evaluator;
    alignas(64) double folded_values[JOB_MAX_SIDE + BATCH_STEP];
    alignas(64) double values[JOB_MAX_SIDE];
    alignas(64) uint8_t folded_pixels[BLOCK_BYTES];
};

struct field {
    const struct pass *pass;
    const struct bessel *bessel;
    struct fold columns, rows;
    const double *offsets; /* of each entry of `columns` from the centre */

    /* A frame that repeats itself is drawn ahead: a row for each entry of `rows`, and in it a pixel
     * for each entry of `columns`. Other frames are drawn row by row, as they are asked for. */
    struct image_view quadrant; /* has no pieces unless the frame is drawn ahead */
    bool diagonal;              /* the quadrant is its own mirror image, too */
    struct store store;
};

/* Evaluates nothing, and holds nothing that needs closing. The field borrows `offsets`. */
struct field field_of(const struct pass *pass, const struct bessel *bessel,
                      double offsets[JOB_MAX_SIDE + BATCH_STEP]);

/* Draws the quadrant, where that pays. The thread pool's scratch must start with a field_scratch.
 * Call field_close() afterwards, whatever the result. */
bool field_draw_ahead(struct field *field, struct thread_pool *threads,
                      struct field_scratch *scratch, struct error *error);
void field_close(struct field *field);
size_t field_memory_bound(const struct scene *scene);

/* Adds to the job's progress the share of the entries `first` to `end` of `rows`. */
void field_report(const struct field *field, uint32_t first, uint32_t end);

/* These are safe from several threads, and fail only if the job was stopped. */
const double *field_values(const struct field *field, uint32_t row, struct field_scratch *scratch);
bool field_pixels(const struct field *field, uint32_t row, struct field_scratch *scratch,
                  uint8_t *pixels);

#endif
