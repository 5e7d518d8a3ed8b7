#include "radial/cancel.h"

#include <sched.h>

/* The struct is shared with C++, which has no _Atomic, hence the compiler's built-ins. */

static void lock_flag(struct cancel_token *cancel)
{
    while (__atomic_test_and_set(&cancel->flag_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void update_and_unlock_flag(struct cancel_token *cancel)
{
    if (cancel->flag != NULL)
        *cancel->flag = is_cancelled(cancel);
    __atomic_clear(&cancel->flag_locked, __ATOMIC_RELEASE);
}

void cancel_forward(struct cancel_token *cancel, uint32_t *flag)
{
    lock_flag(cancel);
    cancel->flag = flag;
    update_and_unlock_flag(cancel);
}

void cancel_job(struct cancel_token *cancel, enum error_code code)
{
    int running = ERROR_NONE;
    __atomic_compare_exchange_n(&cancel->stop_code, &running, (int)code, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    lock_flag(cancel);
    update_and_unlock_flag(cancel);
}

double progress_fraction(const struct cancel_token *cancel)
{
    const uint64_t planned = __atomic_load_n(&cancel->rows_planned, __ATOMIC_RELAXED);
    const uint64_t done = __atomic_load_n(&cancel->rows_done, __ATOMIC_RELAXED);
    return planned == 0 ? 0 : (double)MIN(done, planned) / (double)planned;
}

bool is_cancelled(const struct cancel_token *cancel)
{
    return __atomic_load_n(&cancel->stop_code, __ATOMIC_RELAXED) != ERROR_NONE;
}

bool cancel_check(const struct cancel_token *cancel, struct error *error)
{
    const enum error_code code = __atomic_load_n(&cancel->stop_code, __ATOMIC_RELAXED);
    if (code == ERROR_NONE)
        return true;
    if (code == ERROR_TIMEOUT)
        return fail(error, code, "The job ran out of time. Ask for fewer pixels or samples.");
    return fail(error, code, "The job was stopped before it finished.");
}

void progress_plan(struct cancel_token *cancel, uint64_t rows)
{
    __atomic_store_n(&cancel->rows_planned, rows, __ATOMIC_RELAXED);
}

void progress_advance(struct cancel_token *cancel, uint64_t rows)
{
    __atomic_fetch_add(&cancel->rows_done, rows, __ATOMIC_RELAXED);
}
