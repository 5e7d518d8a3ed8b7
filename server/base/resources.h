/* What the reader of an upload works with. */
#ifndef SERVER_BASE_RESOURCES_H
#define SERVER_BASE_RESOURCES_H

#include "base/arena.h"
#include "base/thread_pool.h"
#include "radial/cancel.h"

struct resources {
    struct arena *arena;               /* for scratch and for the result */
    const struct cancel_token *cancel; /* to be checked every few milliseconds */
    struct thread_pool *threads;       /* NULL where the caller works alone */
    bool unlimited; /* the limits on counts do not apply, and only the budget does */
};

#endif
