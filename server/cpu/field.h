/* The rows of a frame, evaluating as few pixels as its symmetry allows. */
#ifndef SERVER_CPU_FIELD_H
#define SERVER_CPU_FIELD_H

#include "base/thread_pool.h"
#include "cpu/evaluate.h"
#include "radial/backend.h"

/* One thread's scratch. */
struct field_scratch {
    struct evaluator evaluator;
    alignas(64) double unfolded_values[TAPE_MAX_RESULTS * JOB_MAX_SIDE];
    alignas(64) uint8_t folded_pixels[TAPE_MAX_RESULTS * sizeof(double) * JOB_MAX_SIDE];
};

/* What a worker keeps from one pass to the next, for all the threads that help it. */
struct field_setup {
    const struct bessel *bessel;
    struct distance_cache cache;
    alignas(64) double offsets[JOB_MAX_SIDE]; /* of each entry of the columns from the centre */
};

struct field {
    const struct pass *pass;
    const struct field_setup *setup;
    struct fold columns, rows;

    /* A frame that repeats itself is drawn ahead: a row for each entry of `rows`, and in it a pixel
     * for each entry of `columns`. Other frames are drawn row by row, as they are asked for. */
    struct image_view quadrant; /* has no pieces unless the frame is drawn ahead */
    bool diagonal;              /* the quadrant is its own mirror image, too */
    struct store store;
};

/* Evaluates nothing, and holds nothing that needs closing. It fills `setup->offsets`. */
struct field field_of(const struct pass *pass, struct field_setup *setup);

/* Draws the quadrant, where that pays. The thread pool's scratch must start with a field_scratch.
 * Call field_close() afterwards, whatever the result. */
bool field_draw_ahead(struct field *field, struct thread_pool *threads,
                      struct field_scratch *scratch, struct error *error);
void field_close(struct field *field);
size_t field_memory_bound(const struct scene *scene);

/* Adds to the job's progress the share of the entries `first` to `end` of `rows`. */
void field_report(const struct field *field, uint32_t first, uint32_t end);

/* Evaluates rows a strip at a time, as they are asked for in rising order. For one thread. */
struct row_reader {
    const struct field *field;
    struct field_scratch *scratch;
    struct strip strip;
    uint32_t end;
};

/* Reads the entries of `rows` before `end`, each from the entry `left` of the field's columns. */
struct row_reader row_reader_of(const struct field *field, const struct fold *rows, uint32_t end,
                                uint32_t left, struct field_scratch *scratch);

/* The values of all the pixels of entry `k`, until the next call. NULL if the job was cancelled. */
const double *read_unfolded_row(struct row_reader *reader, uint32_t k);

/* Draws `count` rows from `top` into `view`, from its row `view_top` on. Safe from several threads,
 * and fails only if the job was cancelled. */
bool field_draw(const struct field *field, uint32_t top, uint32_t count,
                struct field_scratch *scratch, const struct image_view *view, uint32_t view_top);

/* The same for one row that field_draw() also draws, so that it does not count as progress. */
bool field_redraw_row(const struct field *field, uint32_t row, struct field_scratch *scratch,
                      uint8_t *pixels);

#endif
