#include "context.cuh"

#include <cstring>

bool reserve(cuda_context *context, buffer *buffer, size_t bytes, error *error)
{
    return check(context->owner, memory_reserve(&context->owner->memory, context, buffer, bytes),
                 "allocating memory", error);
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

namespace
{

/* Smaller sites take hardly longer to copy than to look up. */
constexpr size_t MIN_KEPT_BYTES = 256 << 10;

/* Lays arrays out in a device buffer, each at a multiple of 16 bytes. The short ones at its start
 * are gathered into one copy, since a copy takes a few microseconds however small it is. */
struct array_placer {
    cuda_context *context;
    uint8_t *data_dev;
    bool copies; /* or else they are there already */
    struct error *error;
    bool ok = true;
    size_t placed = 0, gathered = 0;
    uint8_t gather[16384];

    array_placer(cuda_context *owner, const buffer &buffer, bool to_copy, struct error *failure)
        : context(owner), data_dev(buffer.data_dev), copies(to_copy), error(failure)
    {
    }

    /* Makes `array` point to its copy. An empty one is null, as it is on the host. */
    template <typename T> void add(T *&array, size_t count)
    {
        const size_t bytes = count * sizeof(T);
        if (copies && placed == gathered && gathered + bytes <= sizeof gather) {
            if (bytes > 0)
                memcpy(gather + gathered, array, bytes);
            gathered += ROUND_UP(bytes, 16);
        } else if (copies) {
            ok = ok && upload(context, data_dev + placed, array, bytes, error);
        }
        array = bytes > 0 ? reinterpret_cast<T *>(data_dev + placed) : nullptr;
        placed += ROUND_UP(bytes, 16);
    }

    bool flush() const
    {
        return ok && upload(context, data_dev, gather, gathered, error);
    }
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define PLUS_SIZE(member, count) +ROUND_UP((count) * sizeof *loaded.member, 16)
#define PLACE(member, count)     placer.add(loaded.member, count);

bool load_kept_sites(cuda_context *context, size_t bytes, error *error)
{
    scene &loaded = context->loaded;
    kept_sites *const kept = context->sites;
    const bool fills = !kept->is_filled;
    if (fills && !reserve(context, &kept->arrays, bytes, error))
        return false;
    array_placer placer(context, kept->arrays, fills, error);
    SITES_ARRAYS(PLACE, loaded)
    /* Other streams may read them from now on, so the copies must have arrived. */
    if (fills)
        kept->is_filled = placer.flush() && finish(context, error);
    return kept->is_filled;
}

} // namespace

bool load_job(cuda_context *context, const scene &scene, error *error)
{
    struct scene &loaded = context->loaded = scene;
    context->found = {};
    const size_t job_bytes = 0 JOB_ARRAYS(PLUS_SIZE, loaded);
    const size_t sites_bytes = 0 SITES_ARRAYS(PLUS_SIZE, loaded);
    if (!check(context->owner, cudaSetDevice(context->owner->device), "being selected", error))
        return false;
    memory_begin_job(&context->owner->memory, context,
                     sites_bytes >= MIN_KEPT_BYTES ? scene.source.sites.slot : nullptr);
    const bool is_kept = context->sites != nullptr;
    if ((is_kept && !load_kept_sites(context, sites_bytes, error)) ||
        !reserve(context, &context->arrays, job_bytes + (is_kept ? 0 : sites_bytes), error))
        return false;

    array_placer placer(context, context->arrays, true, error);
    JOB_ARRAYS(PLACE, loaded)
    if (!is_kept) {
        SITES_ARRAYS(PLACE, loaded)
    }
    return placer.flush();
}
