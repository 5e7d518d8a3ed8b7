/* One step of reading an upload, whose result is taken from the cache or else made and put there.
 */
#ifndef SERVER_REQUEST_UPLOADS_STEPS_H
#define SERVER_REQUEST_UPLOADS_STEPS_H

#include "request/uploads/origin.h"

struct reading_step {
    enum parameter upload;
    bool has_key; /* or else its result is never shared */
    struct digest key;
};

/* The steps of one request. */
struct step_runner {
    const struct arguments *arguments;
    const struct resources *resources; /* the job's own */
    struct error *error;
    bool has_missed;
};

/* NULL if the result has yet to be made. The caller releases it. */
struct cache_entry *step_find(const struct arguments *arguments, const struct reading_step *step);
bool step_is_kept(const struct arguments *arguments, const struct reading_step *step);

/* A result that is being made: the caller fills `entry->value`, which starts as `bytes` zeros, with
 * the help of `resources`. `held_bytes` is the memory of what it is made from. */
bool step_begin(struct step_runner *runner, const struct reading_step *step, size_t bytes,
                size_t held_bytes, struct cache_entry **entry, struct resources *resources);

/* Shares the result, or else the runner's error if every try would end in it. Returns `made`. */
bool step_end(const struct step_runner *runner, const struct reading_step *step,
              struct cache_entry *entry, bool made);

/* Fails with the error that was kept in place of a result, if there is one. */
bool step_check(const struct cache_entry *entry, struct error *error);

#endif
