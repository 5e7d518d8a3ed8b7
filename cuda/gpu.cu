#include "gpu.cuh"

#include <sched.h>

#include "base/clock.h"

/* Blocks that wait to be freed form a list, whose links lie in the blocks themselves. */
struct released_block {
    released_block *next;
};

namespace
{

constexpr int64_t PROBE_INTERVAL = 5 * SECOND;
/* For a stream that does not finish while no kernel shows a heartbeat. */
constexpr int64_t STREAM_TIMEOUT = 10 * SECOND;
/* For a call that does not return. It is longer, since the driver may be compiling a kernel. */
constexpr int64_t CALL_TIMEOUT = 60 * SECOND;

__global__ void probe_kernel()
{
}

/* Most waits are shorter than a sleep, so it spins at first. It does not when many threads wait,
 * since the GPU is then busy anyway, and the cores are better left to other work. */
cudaError_t poll_stream(gpu *owner, cudaStream_t stream)
{
    constexpr int64_t SPIN = 5 * MILLISECOND, SLEEP = MILLISECOND / 25;
    constexpr int MAX_SPINNING_THREADS = 8;
    const int64_t spin_until = clock_now() + SPIN;
    uint32_t heartbeat = 0;
    for (int64_t silent_ns = 0; silent_ns < STREAM_TIMEOUT && !owner->lost;) {
        const int64_t now = clock_now();
        if (now < spin_until && owner->waiting_threads <= MAX_SPINNING_THREADS) {
            sched_yield();
        } else {
            clock_sleep(SLEEP);
            /* Time in which this process was suspended is not the GPU's fault. */
            silent_ns += MIN(clock_now() - now, 100 * SLEEP);
            if (heartbeat != *owner->heartbeat) {
                heartbeat = *owner->heartbeat;
                silent_ns = 0;
            }
        }
        const cudaError_t status = cudaStreamQuery(stream);
        if (status != cudaErrorNotReady)
            return status;
    }
    owner->lost = true;
    return cudaErrorTimeout;
}

void probe(gpu *owner)
{
    const std::lock_guard<std::mutex> hold(owner->probe_lock);
    if (owner->lost)
        return;
    cudaError_t status = cudaSetDevice(owner->device);
    if (status == cudaSuccess)
        status = cudaLaunchKernel(reinterpret_cast<const void *>(probe_kernel), 1, 1, nullptr, 0,
                                  owner->probe_stream);
    if (status == cudaSuccess)
        status = wait_for_stream(owner, owner->probe_stream);
    if (status != cudaSuccess && status != cudaErrorMemoryAllocation)
        owner->lost = true;
}

void *take_released(gpu *owner)
{
    const std::lock_guard<std::mutex> hold(owner->released_lock);
    released_block *const block = owner->released;
    if (block != nullptr)
        owner->released = block->next;
    return block;
}

void *allocate_block(void *user_data)
{
    auto *const owner = static_cast<gpu *>(user_data);
    void *block = take_released(owner);
    if (block != nullptr)
        return block;
    error ignored;
    cudaError_t status = cudaSetDevice(owner->device);
    if (status == cudaSuccess)
        status = allocate_pinned(&block, BLOCK_BYTES);
    return check(owner, status, "allocating memory", &ignored) ? block : nullptr;
}

/* cudaFreeHost() waits for every kernel, which would stall the caller. So the watchdog calls it. */
void release_block(void *user_data, void *memory)
{
    auto *const owner = static_cast<gpu *>(user_data);
    auto *const block = static_cast<released_block *>(memory);
    const std::lock_guard<std::mutex> hold(owner->released_lock);
    block->next = owner->released;
    owner->released = block;
    if (block->next == nullptr)
        sem_post(&owner->wake_watchdog);
}

void begin_round(gpu *owner)
{
    owner->round_heartbeat = *owner->heartbeat;
    owner->round_began_ns = clock_now();
}

/* A failure to free shows in the probe, if it matters. */
void *run_watchdog(void *user_data)
{
    auto *const owner = static_cast<gpu *>(user_data);
    for (bool last_round = false; !last_round && !owner->lost; owner->round_began_ns = 0) {
        const timespec limit = clock_time_limit(PROBE_INTERVAL);
        sem_timedwait(&owner->wake_watchdog, &limit);
        last_round = owner->closing;
        begin_round(owner);
        probe(owner);
        for (void *block; !owner->lost && (block = take_released(owner)) != nullptr;) {
            begin_round(owner);
            cudaFreeHost(block);
        }
        while (!owner->lost && memory_free_one_stale(&owner->memory))
            begin_round(owner);
    }
    return nullptr;
}

} // namespace

bool gpu_start(gpu *owner, error *error)
{
    owner->base.blocks = {allocate_block, release_block, owner};
    cudaError_t status = allocate_pinned(&owner->heartbeat, sizeof *owner->heartbeat);
    if (status == cudaSuccess)
        status = cudaStreamCreateWithFlags(&owner->probe_stream, cudaStreamNonBlocking);
    if (status != cudaSuccess)
        return fail(error, ERROR_UNAVAILABLE, "GPU %d cannot be used: %s (CUDA error %d)",
                    owner->device, cudaGetErrorString(status), static_cast<int>(status));
    *owner->heartbeat = 0;
    sem_init(&owner->wake_watchdog, 0, 0);
    return pthread_create(&owner->watchdog, nullptr, run_watchdog, owner) == 0 ||
           fail(error, ERROR_INTERNAL, "Cannot start a thread.");
}

void gpu_stop(gpu *owner)
{
    owner->closing = true;
    sem_post(&owner->wake_watchdog);
    const timespec limit = clock_time_limit(gpu_is_lost(owner) ? 0 : SECOND);
    if (pthread_timedjoin_np(owner->watchdog, nullptr, &limit) != 0 || owner->lost)
        return;
    memory_close(&owner->memory);
    cudaStreamDestroy(owner->probe_stream);
    cudaFreeHost(const_cast<uint32_t *>(owner->heartbeat));
    sem_destroy(&owner->wake_watchdog);
    delete owner;
}

bool gpu_is_lost(const gpu *owner)
{
    const int64_t began_ns = owner->round_began_ns;
    return owner->lost || (began_ns != 0 && clock_now() - began_ns > CALL_TIMEOUT &&
                           *owner->heartbeat == owner->round_heartbeat);
}

bool check(gpu *owner, cudaError_t status, const char *doing, error *error)
{
    if (status == cudaSuccess)
        return true;
    if (status != cudaErrorMemoryAllocation)
        probe(owner);
    const error_code code = owner->lost                           ? ERROR_UNAVAILABLE
                            : status == cudaErrorMemoryAllocation ? ERROR_OVERLOADED
                                                                  : ERROR_INTERNAL;
    return fail(error, code, "The GPU failed while %s: %s (CUDA error %d).", doing,
                cudaGetErrorString(status), static_cast<int>(status));
}

cudaError_t wait_for_stream(gpu *owner, cudaStream_t stream)
{
    owner->waiting_threads++;
    const cudaError_t status = poll_stream(owner, stream);
    owner->waiting_threads--;
    return status;
}
