#include "base/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void *pages_new(size_t bytes)
{
    void *const pages =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void pages_free(void *pages, size_t bytes)
{
    if (pages != NULL)
        munmap(pages, bytes);
}

void pages_discard(void *pages, size_t bytes)
{
    madvise(pages, bytes, MADV_DONTNEED);
}

void advise_huge_pages(void *memory, size_t bytes)
{
    enum { HUGE_PAGE_BYTES = 2 << 20 };
    if (bytes < HUGE_PAGE_BYTES)
        return;
    /* The advice covers malloc's whole mapping, as realloc() could not move one that it split. */
    const size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)memory - lead, lead + malloc_usable_size(memory), MADV_HUGEPAGE);
}
