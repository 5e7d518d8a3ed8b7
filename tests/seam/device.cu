/* The faults of the GPU. These strike once, and each is the runtime's own failure:
 *   device-allocation, pinned-allocation   ask for more than any machine has
 *   launch                                 a job's kernel is given an impossible block
 *   trap                                   a kernel traps in its place, which is a sticky error
 *   hang                                   a kernel spins for 15 s in its place
 * While `error-N` is armed, every launch fails with CUDA error N.
 *
 * The program also aborts if an HTTP thread frees pinned memory. */
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <pthread.h>

#include "faults.h"

static const size_t impossible_bytes = size_t{1} << 50;

static __global__ void trap_kernel()
{
    asm volatile("trap;");
}

static __global__ void hang_kernel()
{
    for (int ms = 0; ms < 15000; ms++)
        __nanosleep(1000000);
}

extern "C" {

cudaError_t __real_cudaMalloc(void **memory_dev, size_t bytes);
cudaError_t __real_cudaHostAlloc(void **memory, size_t bytes, unsigned flags);
cudaError_t __real_cudaFreeHost(void *memory);
cudaError_t __real_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream);

cudaError_t __wrap_cudaMalloc(void **memory_dev, size_t bytes)
{
    return __real_cudaMalloc(memory_dev,
                             fault_strikes("device-allocation") ? impossible_bytes : bytes);
}

cudaError_t __wrap_cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    return __real_cudaHostAlloc(
        memory, fault_strikes("pinned-allocation") ? impossible_bytes : bytes, flags);
}

cudaError_t __wrap_cudaFreeHost(void *memory)
{
    char thread[16] = "";
    pthread_getname_np(pthread_self(), thread, sizeof thread);
    if (strcmp(thread, "http") == 0)
        abort();
    return __real_cudaFreeHost(memory);
}

cudaError_t __wrap_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream)
{
    static const int codes[] = {46, 220, 709, 999};
    for (const int code : codes) {
        char fault[16];
        snprintf(fault, sizeof fault, "error-%d", code);
        if (fault_is_armed(fault))
            return static_cast<cudaError_t>(code);
    }
    if (fault_strikes("hang"))
        return __real_cudaLaunchKernel(reinterpret_cast<const void *>(hang_kernel), 1, 1, nullptr,
                                       0, stream);
    if (fault_strikes("trap"))
        return __real_cudaLaunchKernel(reinterpret_cast<const void *>(trap_kernel), 1, 1, nullptr,
                                       0, stream);
    const bool is_probe = block.x == 1;
    return __real_cudaLaunchKernel(kernel, grid,
                                   !is_probe && fault_strikes("launch") ? dim3(64, 64) : block,
                                   arguments, shared_bytes, stream);
}
}
