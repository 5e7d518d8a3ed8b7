/* An immutable value in an arena of its own, which is freed when its last user lets go of it. */
#ifndef SERVER_BASE_COUNTED_H
#define SERVER_BASE_COUNTED_H

#include "base/arena.h"

struct counted {
    struct arena arena; /* holds the value, and all that it points to */
    void *value;
    void (*finish)(void *value); /* if set, is called before the arena is freed */
    atomic_uint users;
};

/* Has one user, who fills the value of `bytes` zeros. `budget` may be NULL. */
struct counted *counted_new(size_t bytes, struct budget *budget, struct error *error);
/* Safe on NULL, and from any thread. */
void counted_release(struct counted *counted);

static inline size_t counted_bytes(const struct counted *counted)
{
    return counted != NULL ? counted->arena.reservation.bytes : 0;
}

#endif
