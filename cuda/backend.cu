/* The C interface of the CUDA back end: opening the GPU, its contexts and its pinned blocks. */
#include <cstdio>
#include <new>

#include "field.cuh"
#include "passes.cuh"
#include "slice.cuh"

namespace
{

/* For calls whose failure there is nobody to tell of, though it may show that the GPU is lost. */
void note(gpu *owner, cudaError_t status)
{
    error ignored;
    check(owner, status, "cleaning up", &ignored);
}

template <typename T> cudaError_t allocate_pinned(T **memory, size_t bytes)
{
    return cudaHostAlloc(reinterpret_cast<void **>(memory), bytes, cudaHostAllocMapped);
}

void *allocate_block(void *context)
{
    auto *const owner = static_cast<gpu *>(context);
    uint8_t *block = nullptr;
    const cudaError_t status = allocate_pinned(&block, BLOCK_BYTES);
    note(owner, status);
    return status == cudaSuccess ? block : nullptr;
}

/* Any thread may free a file, and would start a context on GPU 0 if it had chosen none. */
void release_block(void *context, void *block)
{
    auto *const owner = static_cast<gpu *>(context);
    note(owner, cudaSetDevice(owner->device));
    note(owner, cudaFreeHost(block));
}

void close_backend(backend *base)
{
    delete reinterpret_cast<gpu *>(base);
}

bool is_lost(const backend *base)
{
    return reinterpret_cast<const gpu *>(base)->lost;
}

size_t no_host_scratch(const scene * /*scene*/)
{
    return 0;
}

void close_context(context *context)
{
    gpu *const owner = context->owner;
    note(owner, cudaSetDevice(owner->device));
    for (const buffer &buffer : {context->arrays, context->pixels, context->scratch})
        note(owner, cudaFree(buffer.data_dev));
    note(owner, cudaFree(context->sizes_dev));
    note(owner, cudaFreeHost(context->reports));
    note(owner, cudaFreeHost(context->stats_result));
    if (context->blocking_event != nullptr)
        note(owner, cudaEventDestroy(context->blocking_event));
    if (context->stream != nullptr)
        note(owner, cudaStreamDestroy(context->stream));
    delete context;
}

bool init_context(context *context, error *error)
{
    const auto ok = [&](cudaError_t status) {
        return check(context->owner, status, "setting up a worker", error);
    };
    constexpr size_t SIZES_BYTES = 2 * MAX_SLICES * sizeof(uint32_t);
    return ok(cudaSetDevice(context->owner->device)) &&
           ok(cudaStreamCreateWithFlags(&context->stream, cudaStreamNonBlocking)) &&
           ok(cudaEventCreateWithFlags(&context->blocking_event,
                                       cudaEventBlockingSync | cudaEventDisableTiming)) &&
           ok(allocate_pinned(&context->stats_result, sizeof(stats))) &&
           ok(allocate_pinned(&context->reports, MAX_SLICES * sizeof(slice_report))) &&
           ok(cudaMalloc(&context->sizes_dev, SIZES_BYTES)) &&
           ok(cudaMemsetAsync(context->sizes_dev, 0, SIZES_BYTES, context->stream)) &&
           finish(context, error);
}

context *open_context(backend *base, error *error)
{
    auto *const opened = new (std::nothrow) context{};
    if (opened == nullptr) {
        fail_out_of_memory(error);
        return nullptr;
    }
    opened->owner = reinterpret_cast<gpu *>(base);
    if (init_context(opened, error))
        return opened;
    close_context(opened);
    return nullptr;
}

const backend_calls calls = {close_backend, is_lost,       no_host_scratch,
                             open_context,  close_context, load_job,
                             cuda_measure,  cuda_draw,     cuda_encode};

bool find_device(int device, cudaDeviceProp *properties, error *error)
{
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    /* With no driver at all, the runtime says that it is too old. */
    if (status == cudaErrorInsufficientDriver)
        return fail(error, ERROR_UNAVAILABLE, "no NVIDIA driver for CUDA %d was found",
                    CUDART_VERSION / 1000);
    if (status == cudaSuccess && (device < 0 || device >= count))
        return fail(error, ERROR_UNAVAILABLE, "there is no GPU %d: CUDA sees %d, numbered from 0",
                    device, count);
    if (status == cudaSuccess)
        status = cudaSetDevice(device);
    if (status == cudaSuccess)
        status = cudaGetDeviceProperties(properties, device);
    if (status == cudaSuccess)
        status = probe_field_kernel();
    return status == cudaSuccess ||
           fail(error, ERROR_UNAVAILABLE, "GPU %d cannot be used: %s (CUDA error %d)", device,
                cudaGetErrorString(status), static_cast<int>(status));
}

} // namespace

backend *cuda_backend_open(int device, error *error)
{
    cudaDeviceProp properties = {};
    if (!find_device(device, &properties, error))
        return nullptr;
    auto *const owner = new (std::nothrow) gpu{};
    if (owner == nullptr) {
        fail_out_of_memory(error);
        return nullptr;
    }
    owner->device = device;
    owner->base = {&calls, "cuda", "", {allocate_block, release_block, owner}, 0};
    snprintf(owner->base.device, sizeof owner->base.device, "%s", properties.name);
    return &owner->base;
}
