#include "context.cuh"

#include <cstring>

bool reserve(context *context, buffer *buffer, size_t bytes, error *error)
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

bool finish(context *context, error *error)
{
    return check(context->owner, wait_for_stream(context->owner, context->stream), "rendering",
                 error);
}

namespace
{

/* Each array starts at a multiple of 16 bytes. */
constexpr size_t padded(size_t bytes)
{
    return ROUND_UP(bytes, 16);
}

/* Lays arrays end to end in a device buffer. Short ones are gathered first, since a copy costs the
 * same few microseconds whatever its size. */
class uploader
{
  public:
    uploader(context *context, error *error) : context_(context), error_(error)
    {
    }

    /* Makes `array` point to its copy. */
    template <typename T> void add(T *&array, size_t count)
    {
        const size_t bytes = count * sizeof(T);
        uint8_t *const array_dev = context_->arrays.data_dev + placed_;
        if (placed_ == gathered_ && gathered_ + bytes <= sizeof gather_) {
            if (bytes > 0)
                memcpy(gather_ + gathered_, array, bytes);
            gathered_ += padded(bytes);
        } else {
            copy(array_dev, array, bytes);
        }
        placed_ += padded(bytes);
        array = reinterpret_cast<T *>(array_dev);
    }

    bool flush()
    {
        copy(context_->arrays.data_dev, gather_, gathered_);
        return ok_;
    }

  private:
    /* From pageable memory, so the source is free again when the call returns. */
    void copy(void *to_dev, const void *from, size_t bytes)
    {
        ok_ = ok_ && (bytes == 0 || check(context_->owner,
                                          cudaMemcpyAsync(to_dev, from, bytes,
                                                          cudaMemcpyHostToDevice, context_->stream),
                                          "loading the job", error_));
    }

    context *context_;
    error *error_;
    size_t placed_ = 0, gathered_ = 0;
    bool ok_ = true;
    uint8_t gather_[16384];
};

} // namespace

bool load_job(context *context, const scene *scene, error *error)
{
    struct scene &loaded = context->loaded = *scene;
    size_t bytes = 0;
#define ADD_SIZE(member, count) bytes += padded((count) * sizeof *loaded.member);
    SCENE_ARRAYS(ADD_SIZE, loaded)
#undef ADD_SIZE
    if (!check(context->owner, cudaSetDevice(context->owner->device), "being selected", error) ||
        !reserve(context, &context->arrays, bytes, error))
        return false;

    uploader upload(context, error);
#define UPLOAD(member, count) upload.add(loaded.member, count);
    SCENE_ARRAYS(UPLOAD, loaded)
#undef UPLOAD
    return upload.flush();
}
