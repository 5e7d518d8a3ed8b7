/* Lets other threads cancel a running job, and see its progress. */
#ifndef RADIAL_CANCEL_H
#define RADIAL_CANCEL_H

#include "radial/error.h"

C_INTERFACE_BEGIN

/* Starts as all zeros. Every function here is safe from any thread, and costs about one load. */
struct cancel_token {
    int stop_code;
    bool flag_locked;
    uint32_t *flag; /* see cancel_forward() */
    uint64_t rows_done, rows_planned;
};

/* Makes the job fail soon with `code`: ERROR_TIMEOUT, or ERROR_UNAVAILABLE where nobody waits for
 * it any more. The first call wins. */
void cancel_job(struct cancel_token *cancel, enum error_code code);

/* From now on, `*flag` is nonzero once the job is cancelled. That is for a GPU, which cannot read
 * the token. A NULL `flag` ends the forwarding, and the old flag is never written afterwards. */
void cancel_forward(struct cancel_token *cancel, uint32_t *flag);

/* From 0 to 1. */
double progress_fraction(const struct cancel_token *cancel);

/* For the job itself. cancel_check() returns false, and fills `error`, once the job is stopped. */
bool is_cancelled(const struct cancel_token *cancel);
bool cancel_check(const struct cancel_token *cancel, struct error *error);
void progress_plan(struct cancel_token *cancel, uint64_t rows);
void progress_advance(struct cancel_token *cancel, uint64_t rows);

C_INTERFACE_END

#endif
