/* The C interface of the CUDA back end: opening the GPU and its contexts. */
#include <cstdio>
#include <new>

#include "deflate/slice.cuh"
#include "eval/field.cuh"
#include "passes.cuh"
#include "search/distance.cuh"

namespace
{

/* Frames that share a pass are one band, even at 32 bytes a pixel. */
constexpr uint32_t PASS_PIXELS = 1 << 19;

void close_backend(backend *base)
{
    gpu_stop(reinterpret_cast<gpu *>(base));
}

bool is_lost(const backend *base)
{
    return gpu_is_lost(reinterpret_cast<const gpu *>(base));
}

size_t no_host_scratch(const scene * /*scene*/)
{
    return 0;
}

/* The distances lie in device memory. */
size_t no_host_distances(const scene * /*scene*/, uint32_t /*passes*/)
{
    return 0;
}

size_t device_bytes(const backend *base)
{
    return reinterpret_cast<const gpu *>(base)->memory.bytes;
}

/* There is nobody to tell of a failure here, and a lost GPU might never return from these calls. */
void close_context(context *opaque)
{
    auto *const context = reinterpret_cast<cuda_context *>(opaque);
    const bool lost = gpu_is_lost(context->owner);
    if (!lost)
        cudaSetDevice(context->owner->device);
    memory_remove_worker(&context->owner->memory, context, lost);
    if (!lost) {
        cudaFree(context->sizes_dev);
        cudaFree(context->relay_dev);
        cudaFreeHost(context->reports);
        cudaFreeHost(context->stats_result);
        cudaFreeHost(context->cancelled);
        if (context->stream != nullptr)
            cudaStreamDestroy(context->stream);
    }
    delete context;
}

/* Its scratch is on the device, where the watchdog frees it once it goes unused. */
void trim_nothing(context * /*context*/)
{
}

bool init_context(cuda_context *context, error *error)
{
    const auto ok = [&](cudaError_t status) {
        return check(context->owner, status, "setting up a worker", error);
    };
    constexpr size_t SIZES_BYTES = 2 * MAX_SLICES * sizeof(uint32_t);
    return ok(cudaSetDevice(context->owner->device)) &&
           ok(cudaStreamCreateWithFlags(&context->stream, cudaStreamNonBlocking)) &&
           ok(allocate_pinned(&context->cancelled, sizeof *context->cancelled)) &&
           ok(allocate_pinned(&context->stats_result, PASS_MAX_FRAMES * sizeof(stats))) &&
           ok(allocate_pinned(&context->reports, MAX_SLICES * sizeof(slice_report))) &&
           ok(cudaMalloc(&context->sizes_dev, SIZES_BYTES)) &&
           ok(cudaMemsetAsync(context->sizes_dev, 0, SIZES_BYTES, context->stream)) &&
           ok(cudaMalloc(&context->relay_dev, sizeof(cancel_relay))) &&
           ok(cudaMemsetAsync(context->relay_dev, 0, sizeof(cancel_relay), context->stream)) &&
           finish(context, error);
}

context *open_context(backend *base, error *error)
{
    auto *const opened = new (std::nothrow) cuda_context{};
    if (opened == nullptr) {
        fail_out_of_memory(error);
        return nullptr;
    }
    opened->owner = reinterpret_cast<gpu *>(base);
    memory_add_worker(&opened->owner->memory, opened);
    if (init_context(opened, error))
        return reinterpret_cast<context *>(opened);
    close_context(reinterpret_cast<context *>(opened));
    return nullptr;
}

/* A cancelled kernel leaves its work half done, so the pass fails even if every call succeeded. */
template <auto PASS, typename... Results>
bool cancellable(context *opaque, const pass *pass, Results... results, error *error)
{
    auto *const context = reinterpret_cast<cuda_context *>(opaque);
    context->passes++;
    cancel_forward(pass->cancel, context->cancelled);
    const bool done = PASS(context, pass, results..., error);
    cancel_forward(pass->cancel, nullptr);
    return done && cancel_check(pass->cancel, error);
}

bool cuda_load(cuda_context *context, const pass *pass, uint32_t passes, error *error)
{
    return load_job(context, pass->scene, error) &&
           (passes == 1 || !has_nearest_search(&pass->scene.source) ||
            search_window(context, error));
}

void unload(context *opaque)
{
    auto *const context = reinterpret_cast<cuda_context *>(opaque);
    memory_end_job(&context->owner->memory, context);
}

const backend_calls calls = {
    close_backend,
    is_lost,
    device_bytes,
    no_host_scratch,
    no_host_distances,
    open_context,
    close_context,
    trim_nothing,
    cancellable<cuda_load, uint32_t>,
    unload,
    cancellable<cuda_measure, stats *>,
    cancellable<cuda_draw, const image_view *>,
    cancellable<cuda_encode, chunk_run *, file *>,
};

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
    owner->multiprocessors = properties.multiProcessorCount;
    owner->base = {&calls, "cuda", "", {}, PASS_PIXELS, 0};
    snprintf(owner->base.device, sizeof owner->base.device, "%s", properties.name);
    if (gpu_start(owner, error))
        return &owner->base;
    delete owner;
    return nullptr;
}
