#include "base/budget.h"

#include "base/clock.h"

#define SHORTAGE_DURATION (5 * SECOND)

size_t budget_ceiling(const struct budget *budget)
{
    const size_t for_one_small_job = MIN(2 << 20, budget->limit / 4);
    return budget->limit - MAX(budget->limit / 16, for_one_small_job);
}

bool budget_is_short(const struct budget *budget)
{
    return clock_now() < budget->short_until;
}

void budget_add(struct budget *budget, ptrdiff_t bytes)
{
    budget->used += (size_t)bytes;
}

bool reservation_resize(struct reservation *reservation, size_t bytes, bool small,
                        struct error *error)
{
    struct budget *const budget = reservation->budget;
    const size_t ceiling = small ? budget->limit : budget_ceiling(budget);
    size_t used = budget->used;
    do {
        while (bytes > reservation->bytes && used - reservation->bytes + bytes > ceiling) {
            const size_t shortfall = used - reservation->bytes + bytes - ceiling;
            const bool reclaimed =
                budget->reclaim != NULL && budget->reclaim(budget->reclaim_context, shortfall);
            /* Another thread may have emptied the cache first, and left enough. */
            const size_t before = used;
            used = budget->used;
            if (reclaimed || used < before)
                continue;
            budget->short_until = clock_now() + SHORTAGE_DURATION;
            return fail(error, ERROR_OVERLOADED,
                        "Other requests are using the server's memory. Try again shortly.");
        }
    } while (
        !atomic_compare_exchange_weak(&budget->used, &used, used - reservation->bytes + bytes));
    reservation->bytes = bytes;
    return true;
}

void reservation_set(struct reservation *reservation, size_t bytes)
{
    if (bytes != reservation->bytes)
        budget_add(reservation->budget, (ptrdiff_t)bytes - (ptrdiff_t)reservation->bytes);
    reservation->bytes = bytes;
}
