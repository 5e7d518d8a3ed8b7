/* The GPU as a whole: whether it still works, and the pinned blocks that files are made of. */
#ifndef CUDA_GPU_CUH
#define CUDA_GPU_CUH

#include <atomic>
#include <cuda_runtime.h>
#include <mutex>
#include <pthread.h>
#include <semaphore.h>

#include "memory.cuh"
#include "radial/backend.h"

struct released_block;

struct gpu {
    backend base;
    int device, multiprocessors;
    std::atomic<bool> lost;
    /* Pinned. Kernels that run long keep changing it, which tells a busy GPU from a hung one. */
    volatile uint32_t *heartbeat;
    device_memory memory;

    /* The rest belongs to gpu.cu. */
    std::atomic<int> waiting_threads;
    std::mutex probe_lock;
    cudaStream_t probe_stream;
    std::mutex released_lock;
    released_block *released;

    pthread_t watchdog;
    sem_t wake_watchdog;
    std::atomic<bool> closing;
    std::atomic<int64_t> round_began_ns; /* 0 while the watchdog sleeps */
    std::atomic<uint32_t> round_heartbeat;
};

/* Fills `base.blocks` and starts the watchdog thread, for a `device` that is selected. */
bool gpu_start(gpu *owner, error *error);
/* Frees `owner`, unless a thread may be stuck in the driver with it. */
void gpu_stop(gpu *owner);

/* Makes no CUDA call, so it is safe on any thread, and answers when the driver does not. */
bool gpu_is_lost(const gpu *owner);

/* Turns a CUDA status into an error. After any but a lack of memory, a test launch decides whether
 * the GPU is lost. */
bool check(gpu *owner, cudaError_t status, const char *doing, error *error);

/* As cudaStreamSynchronize(), but a GPU that hangs is lost, and gives cudaErrorTimeout. */
cudaError_t wait_for_stream(gpu *owner, cudaStream_t stream);

template <typename T> cudaError_t allocate_pinned(T **memory, size_t bytes)
{
    void *allocated = nullptr;
    const cudaError_t status = cudaHostAlloc(&allocated, bytes, cudaHostAllocMapped);
    *memory = static_cast<T *>(allocated);
    return status;
}

#endif
