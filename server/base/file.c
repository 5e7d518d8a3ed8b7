#include "radial/file.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_FILE_BYTES = BLOCK_BYTES / 8 };

size_t file_memory(const struct file *file)
{
    const size_t data = file->packed != NULL ? file->bytes : file->store.block_count * BLOCK_BYTES;
    return data + file->span_capacity * sizeof *file->spans;
}

void file_free(struct file *file)
{
    store_close(&file->store);
    free(file->spans);
    free(file->packed);
    *file = (struct file){0};
}

bool file_add_span(struct file *file, const uint8_t *data, size_t bytes, struct error *error)
{
    if (file->span_count > 0) {
        struct span *const last = &file->spans[file->span_count - 1];
        if (last->data + last->bytes == data) {
            last->bytes += bytes;
            file->bytes += bytes;
            return true;
        }
    }
    if (file->span_count == file->span_capacity) {
        const size_t capacity = MAX(16, 2 * file->span_capacity);
        struct span *const spans = realloc(file->spans, capacity * sizeof *spans);
        if (spans == NULL)
            return fail_out_of_memory(error);
        file->spans = spans;
        file->span_capacity = capacity;
    }
    file->spans[file->span_count++] = (struct span){data, bytes};
    file->bytes += bytes;
    return true;
}

bool file_add_stored(struct file *file, size_t place, size_t bytes, struct error *error)
{
    for (const size_t end = place + bytes; place < end;) {
        const size_t offset = place % BLOCK_BYTES;
        const size_t part = MIN(end - place, BLOCK_BYTES - offset);
        if (!file_add_span(file, file->store.blocks[place / BLOCK_BYTES] + offset, part, error))
            return false;
        place += part;
    }
    return true;
}

bool file_write(struct file *file, const void *data, size_t bytes, struct error *error)
{
    size_t place = 0;
    if (!store_grow(&file->store, bytes, &place, error))
        return false;
    store_copy(&file->store, place, data, bytes);
    return file_add_stored(file, place, bytes, error);
}

struct file_mark file_position(const struct file *file)
{
    return (struct file_mark){file->bytes, file->store.bytes};
}

void file_rewind(struct file *file, struct file_mark mark)
{
    while (file->bytes > mark.bytes) {
        struct span *const last = &file->spans[file->span_count - 1];
        const size_t cut = MIN(last->bytes, file->bytes - mark.bytes);
        last->bytes -= cut;
        file->bytes -= cut;
        file->span_count -= last->bytes == 0;
    }
    store_shrink(&file->store, mark.store_bytes);
}

bool file_finish(struct file *file, struct error *error)
{
    if (file->bytes > SHORT_FILE_BYTES)
        return true;
    file->packed = malloc(file->bytes);
    if (file->packed == NULL)
        return fail_out_of_memory(error);

    uint8_t *next = file->packed;
    for (size_t i = 0; i < file->span_count; i++)
        next = mempcpy(next, file->spans[i].data, file->spans[i].bytes);
    file->spans[0] = (struct span){file->packed, file->bytes};
    file->span_count = 1;
    store_close(&file->store);
    return true;
}
