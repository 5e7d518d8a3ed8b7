/* One worker's stream and buffers. */
#ifndef CUDA_CONTEXT_CUH
#define CUDA_CONTEXT_CUH

#include "cancel.cuh"
#include "gpu.cuh"
#include "search/found.cuh"

struct slice_report;

struct cuda_context : worker_memory {
    gpu *owner;
    cudaStream_t stream;
    uint32_t *cancelled; /* pinned; follows the cancel token during a pass */
    cancel_relay *relay_dev;
    uint64_t passes;

    scene loaded;           /* the job's, with pointers to device memory */
    struct distances found; /* for the job's whole window, or all zeros where each pass searches */

    /* Pinned; kernels write their small results straight into these. */
    stats *stats_result; /* PASS_MAX_FRAMES of them */
    slice_report *reports;

    /* Two lists of chunk sizes. Each launch of the coder fills list `turn`, and zeroes the other
     * for the next launch. */
    uint32_t *sizes_dev;
    uint32_t turn;
};

inline cancel_signal cancel_signal_of(const cuda_context *context)
{
    return {context->cancelled, context->owner->heartbeat, context->relay_dev, context->passes};
}

/* The buffer's contents are lost when it grows. */
bool reserve(cuda_context *context, buffer *buffer, size_t bytes, error *error);

/* Queues a copy from pageable memory, which is free again when the call returns. */
bool upload(cuda_context *context, void *to_dev, const void *from, size_t bytes, error *error);

/* Waits for the worker's stream. Every pass ends with this, even one that failed. */
bool finish(cuda_context *context, error *error);

template <typename Arguments>
bool launch(cuda_context *context, void (*kernel)(Arguments), dim3 grid, dim3 block,
            Arguments arguments, error *error)
{
    void *pointers[] = {&arguments};
    return check(context->owner,
                 cudaLaunchKernel(reinterpret_cast<const void *>(kernel), grid, block, pointers, 0,
                                  context->stream),
                 "launching a kernel", error);
}

/* Marks the worker as busy, and copies to the device those of the scene's arrays that are not
 * there. */
bool load_job(cuda_context *context, const scene &scene, error *error);

#endif
