/* The faults of the GPU. Each strikes once, and each is the runtime's own failure:
 *   device-allocation, pinned-allocation   ask for more than any machine has
 *   launch                                 a kernel is given an impossible block
 *   trap                                   a kernel traps in its place, which is a sticky error */
#include <cuda_runtime.h>

#include "faults.h"

static const size_t impossible_bytes = size_t{1} << 50;

static __global__ void trap_kernel()
{
    asm volatile("trap;");
}

extern "C" {

cudaError_t __real_cudaMalloc(void **memory_dev, size_t bytes);
cudaError_t __real_cudaHostAlloc(void **memory, size_t bytes, unsigned flags);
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

cudaError_t __wrap_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream)
{
    if (fault_strikes("trap"))
        return __real_cudaLaunchKernel(reinterpret_cast<const void *>(trap_kernel), 1, 1, nullptr,
                                       0, stream);
    return __real_cudaLaunchKernel(kernel, grid, fault_strikes("launch") ? dim3(64, 64) : block,
                                   arguments, shared_bytes, stream);
}
}
