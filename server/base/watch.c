#include "radial/watch.h"

/* The struct is shared with C++, which has no _Atomic, hence the compiler's built-ins. */

void watch_stop(struct watch *watch, enum error_code code)
{
    int running = ERROR_NONE;
    __atomic_compare_exchange_n(&watch->stop_code, &running, (int)code, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
}

double watch_progress(const struct watch *watch)
{
    const uint64_t planned = __atomic_load_n(&watch->rows_planned, __ATOMIC_RELAXED);
    const uint64_t done = __atomic_load_n(&watch->rows_done, __ATOMIC_RELAXED);
    return planned == 0 ? 0 : (double)LESSER(done, planned) / (double)planned;
}

bool watch_stopped(const struct watch *watch)
{
    return __atomic_load_n(&watch->stop_code, __ATOMIC_RELAXED) != ERROR_NONE;
}

bool watch_check(const struct watch *watch, struct error *error)
{
    const enum error_code code = __atomic_load_n(&watch->stop_code, __ATOMIC_RELAXED);
    if (code == ERROR_NONE)
        return true;
    if (code == ERROR_TIMEOUT)
        return fail(error, code, "The job ran out of time. Ask for fewer pixels or samples.");
    return fail(error, code, "The job was stopped before it finished.");
}

void watch_plan(struct watch *watch, uint64_t rows)
{
    __atomic_store_n(&watch->rows_planned, rows, __ATOMIC_RELAXED);
}

void watch_advance(struct watch *watch, uint64_t rows)
{
    __atomic_fetch_add(&watch->rows_done, rows, __ATOMIC_RELAXED);
}
