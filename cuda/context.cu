#include "context.cuh"

#include <cstring>

bool reserve(cuda_context *context, buffer *buffer, size_t bytes, error *error)
{
    if (bytes <= buffer->bytes)
        return true;
    /* Freeing stalls the whole device, so a buffer grows seldom and by much. */
    const size_t grown = MAX(bytes, MAX(2 * buffer->bytes, size_t{1} << 20));
    void *const old_dev = buffer->data_dev;
    *buffer = {};
    void *data_dev = nullptr;
    if (!check(context->owner, cudaFree(old_dev), "freeing memory", error) ||
        !check(context->owner, cudaMalloc(&data_dev, grown), "allocating memory", error))
        return false;
    *buffer = {static_cast<uint8_t *>(data_dev), grown};
    return true;
}

bool finish(cuda_context *context, error *error)
{
    return check(context->owner, wait_for_stream(context->owner, context->stream), "rendering",
                 error);
}

bool upload(cuda_context *context, void *to_dev, const void *from, size_t bytes, error *error)
{
    return bytes == 0 ||
           check(context->owner,
                 cudaMemcpyAsync(to_dev, from, bytes, cudaMemcpyHostToDevice, context->stream),
                 "loading the job", error);
}

/* The arrays lie in one device buffer, each at a multiple of 16 bytes. The short ones at its start
 * are gathered into one copy, since a copy takes a few microseconds however small it is. */
bool load_job(context *opaque, const scene *scene, error *error)
{
    auto *const context = reinterpret_cast<cuda_context *>(opaque);
    struct scene &loaded = context->loaded = *scene;
    size_t all_bytes = 0;
#define ADD_SIZE(member, count) all_bytes += ROUND_UP((count) * sizeof *loaded.member, 16);
    SCENE_ARRAYS(ADD_SIZE, loaded)
#undef ADD_SIZE
    bool ok =
        check(context->owner, cudaSetDevice(context->owner->device), "being selected", error) &&
        reserve(context, &context->arrays, all_bytes, error);

    uint8_t gather[16384];
    size_t placed = 0, gathered = 0;
    /* Copies the array to the device, and returns where it lies there. */
    const auto place = [&](const void *array, size_t bytes) -> void * {
        uint8_t *const array_dev = context->arrays.data_dev + placed;
        if (placed == gathered && gathered + bytes <= sizeof gather) {
            if (bytes > 0)
                memcpy(gather + gathered, array, bytes);
            gathered += ROUND_UP(bytes, 16);
        } else {
            ok = ok && upload(context, array_dev, array, bytes, error);
        }
        placed += ROUND_UP(bytes, 16);
        return array_dev;
    };
#define PLACE(member, count)                                                                       \
    loaded.member = static_cast<decltype(loaded.member)>(                                          \
        place(loaded.member, (count) * sizeof *loaded.member));
    SCENE_ARRAYS(PLACE, loaded)
#undef PLACE
    return ok && upload(context, context->arrays.data_dev, gather, gathered, error);
}
