#include "memory.cuh"

#include <array>
#include <new>
#include <utility>

#include "base/clock.h"

namespace
{

constexpr int64_t STALE_AFTER = 20 * SECOND;
constexpr size_t MIN_BUFFER_BYTES = 1 << 20;

using holding = const std::lock_guard<std::mutex>;

std::array<buffer *, 5> buffers_of(worker_memory *worker)
{
    return {&worker->arrays, &worker->pixels, &worker->scratch, &worker->distances,
            &worker->divisors};
}

/* A failure shows in the watchdog's probe, if it matters. */
bool free_buffer(device_memory *memory, buffer taken)
{
    if (taken.data_dev == nullptr)
        return false;
    cudaFree(taken.data_dev);
    memory->bytes -= taken.bytes;
    return true;
}

void let_go(void *copy)
{
    auto *const sites = static_cast<kept_sites *>(copy);
    if (sites->has_one_holder.exchange(true))
        delete sites;
}

/* The next two detach one buffer, which the caller frees, or return an empty one. */

/* From any idle worker, or else `only` from that one. */
buffer take_idle_buffer(device_memory *memory, int64_t needed_before_ns,
                        const worker_memory *only = nullptr)
{
    holding hold(memory->lock);
    for (worker_memory *worker = memory->workers; worker != nullptr; worker = worker->next)
        for (buffer *const each : buffers_of(worker))
            if (!worker->is_busy && (only == nullptr || worker == only) &&
                each->data_dev != nullptr && each->needed_ns < needed_before_ns)
                return std::exchange(*each, {});
    return {};
}

/* From sites that have been released or, with `any_idle`, from any that no job is using. */
buffer take_kept_sites(device_memory *memory, bool any_idle)
{
    holding hold(memory->lock);
    for (kept_sites **link = &memory->kept; *link != nullptr;) {
        kept_sites *const sites = *link;
        const bool is_released = sites->has_one_holder;
        buffer taken = {};
        if (is_released || (any_idle && sites->users == 0)) {
            taken = std::exchange(sites->arrays, {});
            sites->is_filled = false;
        }
        if (is_released) {
            *link = sites->next;
            let_go(sites);
        } else {
            link = &sites->next;
        }
        if (taken.data_dev != nullptr)
            return taken;
    }
    return {};
}

bool free_all_idle(device_memory *memory)
{
    bool freed = false;
    while (free_buffer(memory, take_idle_buffer(memory, INT64_MAX)) ||
           free_buffer(memory, take_kept_sites(memory, true)))
        freed = true;
    return freed;
}

/* Most sites are drawn only once, and to keep them would only cost an allocation. So the first job
 * just marks them, and the second copies them. A job that comes during that makes a copy for
 * itself. */
kept_sites *claim_sites(device_memory *memory, backend_slot *slot)
{
    auto *const sites = static_cast<kept_sites *>(slot->copy);
    if (sites != nullptr && (sites->is_filled || sites->users == 0)) {
        sites->users++;
        return sites;
    }
    if (auto *const marked = sites == nullptr ? new (std::nothrow) kept_sites{} : nullptr) {
        marked->next = std::exchange(memory->kept, marked);
        *slot = {marked, let_go};
    }
    return nullptr;
}

} // namespace

void memory_add_worker(device_memory *memory, worker_memory *worker)
{
    holding hold(memory->lock);
    worker->next = std::exchange(memory->workers, worker);
}

void memory_remove_worker(device_memory *memory, worker_memory *worker, bool is_lost)
{
    while (!is_lost && free_buffer(memory, take_idle_buffer(memory, INT64_MAX, worker))) {
    }
    holding hold(memory->lock);
    worker_memory **link = &memory->workers;
    while (*link != worker)
        link = &(*link)->next;
    *link = worker->next;
}

void memory_begin_job(device_memory *memory, worker_memory *worker, backend_slot *slot)
{
    /* Under a steady load the watchdog might never find this worker idle. */
    while (free_buffer(memory, take_idle_buffer(memory, clock_now() - STALE_AFTER, worker))) {
    }
    holding hold(memory->lock);
    worker->is_busy = true;
    worker->sites = slot != nullptr ? claim_sites(memory, slot) : nullptr;
}

void memory_end_job(device_memory *memory, worker_memory *worker)
{
    {
        holding hold(memory->lock);
        worker->is_busy = false;
        if (worker->sites != nullptr)
            std::exchange(worker->sites, nullptr)->users--;
    }
    if (std::exchange(worker->ran_short, false))
        free_all_idle(memory);
}

cudaError_t memory_reserve(device_memory *memory, worker_memory *worker, buffer *buffer,
                           size_t bytes)
{
    if (bytes > buffer->bytes) {
        /* Freeing stalls the whole device, so a worker's buffer grows seldom and by much. */
        const bool is_kept = worker->sites != nullptr && buffer == &worker->sites->arrays;
        size_t grown = is_kept ? bytes : MAX(bytes, MAX(2 * buffer->bytes, MIN_BUFFER_BYTES));
        free_buffer(memory, std::exchange(*buffer, {}));
        /* So that the copies never add up to more than what their owners keep. */
        while (is_kept && free_buffer(memory, take_kept_sites(memory, false))) {
        }
        void *data_dev = nullptr;
        cudaError_t status = cudaMalloc(&data_dev, grown);
        if (status == cudaErrorMemoryAllocation && free_all_idle(memory))
            status = cudaMalloc(&data_dev, grown = bytes);
        if (status != cudaSuccess) {
            worker->ran_short |= status == cudaErrorMemoryAllocation;
            return status;
        }
        *buffer = {static_cast<uint8_t *>(data_dev), grown, 0};
        memory->bytes += grown;
    }
    if (buffer->bytes <= MAX(4 * bytes, MIN_BUFFER_BYTES))
        buffer->needed_ns = clock_now();
    return cudaSuccess;
}

bool memory_free_one_stale(device_memory *memory)
{
    return free_buffer(memory, take_kept_sites(memory, false)) ||
           free_buffer(memory, take_idle_buffer(memory, clock_now() - STALE_AFTER));
}

void memory_close(device_memory *memory)
{
    free_all_idle(memory);
    while (memory->kept != nullptr)
        let_go(std::exchange(memory->kept, memory->kept->next));
}
