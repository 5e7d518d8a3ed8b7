/* The line between a running job and other threads: they can stop it, and see how far it is. */
#ifndef RADIAL_WATCH_H
#define RADIAL_WATCH_H

#include "radial/error.h"

C_INTERFACE_BEGIN

/* Starts as all zeros. Every function here is safe from any thread, and costs about one load. */
struct watch {
    int stop_code;
    uint64_t rows_done, rows_planned;
};

/* Makes the job fail soon with `code`: ERROR_TIMEOUT, or ERROR_UNAVAILABLE where nobody waits for
 * it any more. The first call wins. */
void watch_stop(struct watch *watch, enum error_code code);

/* From 0 to 1. */
double watch_progress(const struct watch *watch);

/* For the job itself. watch_check() returns false, and fills `error`, once the job is stopped. */
bool watch_stopped(const struct watch *watch);
bool watch_check(const struct watch *watch, struct error *error);
void watch_plan(struct watch *watch, uint64_t rows);
void watch_advance(struct watch *watch, uint64_t rows);

C_INTERFACE_END

#endif
