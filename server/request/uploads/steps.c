#include "request/uploads/steps.h"

#include <string.h>

struct cache_entry *step_find(const struct arguments *arguments, const struct reading_step *step)
{
    return step->has_key ? cache_find(&arguments->library->cache, step->key) : NULL;
}

bool step_is_kept(const struct arguments *arguments, const struct reading_step *step)
{
    return step->has_key && cache_has(&arguments->library->cache, step->key);
}

bool step_begin(struct step_runner *runner, const struct reading_step *step, size_t bytes,
                size_t held_bytes, struct cache_entry **entry, struct resources *resources)
{
    static const struct cancel_token never;
    const struct arena *const job = runner->resources->arena;
    const bool is_file = upload_is_file(runner->arguments, step->upload);
    runner->has_missed = true;
    *entry = cache_entry_new(job->reservation.budget, runner->error);
    if (*entry == NULL)
        return false;

    /* A file is read for all the requests that will name it, so its reading knows nothing of this
     * one's memory or deadline. Otherwise one that takes longer than --timeout could never be had.
     */
    struct arena *const arena = &(*entry)->arena;
    arena->related_bytes = held_bytes + (is_file ? 0 : job->related_bytes);
    arena->advance = job->advance;
    const bool outlasts =
        is_file && step->has_key && runner->arguments->library->cache.capacity > 0;
    *resources = (struct resources){arena, outlasts ? &never : runner->resources->cancel,
                                    runner->resources->threads, .unlimited = is_file};
    (*entry)->value = arena_alloc(arena, 1, bytes, runner->error);
    return (*entry)->value != NULL && memset((*entry)->value, 0, bytes);
}

/* Whether the error follows from the step's key alone. An upload that is too large for the budget
 * may be so only beside the rest of its request. */
static bool is_lasting(const struct step_runner *runner, const struct reading_step *step)
{
    const enum error_code code = runner->error->code;
    return code == parameters[step->upload].code ||
           (code == ERROR_TOO_LARGE && upload_is_file(runner->arguments, step->upload));
}

bool step_end(const struct step_runner *runner, const struct reading_step *step,
              struct cache_entry *entry, bool made)
{
    entry->arena.advance = NULL;
    if (!step->has_key || !(made || is_lasting(runner, step)))
        return made;
    if (!made) {
        entry->failure = *runner->error;
        /* Only the refusal of a table or of points needs what was read, to list its columns. */
        if (entry->failure.code != ERROR_BAD_TABLE && entry->failure.code != ERROR_BAD_POINTS)
            cache_entry_empty(entry);
    }
    cache_add(&runner->arguments->library->cache, entry, step->key);
    return made;
}

bool step_check(const struct cache_entry *entry, struct error *error)
{
    if (entry->failure.code != ERROR_NONE)
        *error = entry->failure;
    return entry->failure.code == ERROR_NONE;
}
