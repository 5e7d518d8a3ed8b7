#include "base/counted.h"

#include <stdlib.h>

struct counted *counted_new(size_t bytes, struct budget *budget, struct error *error)
{
    struct counted *const counted = calloc(1, sizeof *counted + bytes);
    if (counted == NULL)
        fail_out_of_memory(error);
    else
        *counted = (struct counted){{{budget}}, counted + 1, .users = 1};
    return counted;
}

void counted_release(struct counted *counted)
{
    if (counted == NULL || --counted->users > 0)
        return;
    if (counted->finish != NULL)
        counted->finish(counted->value);
    arena_clear(&counted->arena);
    free(counted);
}
