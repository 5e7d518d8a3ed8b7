/* Memory straight from the kernel, which costs nothing until it is touched. */
#ifndef SERVER_BASE_PAGES_H
#define SERVER_BASE_PAGES_H

#include <stddef.h>

/* NULL on failure. */
void *pages_new(size_t bytes);
void pages_free(void *pages, size_t bytes);
/* Makes them as they were when new. */
void pages_discard(void *pages, size_t bytes);

/* For `bytes` from malloc() that will all be used. A large block comes fresh from the kernel, and
 * faulting it in by small pages can take longer than filling it. An arena does this itself. */
void advise_huge_pages(void *memory, size_t bytes);

#endif
