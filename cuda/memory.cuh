/* The back end's device memory: each worker's buffers, and the copies of sites that stay between
 * jobs. Every function is safe from any thread that has selected the device. */
#ifndef CUDA_MEMORY_CUH
#define CUDA_MEMORY_CUH

#include <atomic>
#include <cuda_runtime.h>
#include <mutex>

#include "radial/source.h"

/* It grows as jobs need, so that a steady stream of them allocates nothing. */
struct buffer {
    uint8_t *data_dev;
    size_t bytes;
    int64_t needed_ns; /* when a job last used much of it */
};

/* What a struct backend_slot points to. The slot and the back end each hold it, and whichever lets
 * go last deletes it. */
struct kept_sites {
    buffer arrays;
    std::atomic<bool> is_filled, has_one_holder;
    uint32_t users;
    kept_sites *next;
};

struct worker_memory {
    buffer arrays, pixels, scratch, distances, divisors;
    bool is_busy;      /* with a job, and then no other thread touches its buffers */
    bool ran_short;    /* an allocation failed during that job */
    kept_sites *sites; /* that the job uses, or null */
    worker_memory *next;
};

/* Starts as all zeros. The lock guards both lists, and is never held during a CUDA call. */
struct device_memory {
    std::mutex lock;
    worker_memory *workers;
    kept_sites *kept;
    std::atomic<size_t> bytes;
};

void memory_add_worker(device_memory *memory, worker_memory *worker);
/* The worker's buffers are freed unless `is_lost`, when the driver might never return. */
void memory_remove_worker(device_memory *memory, worker_memory *worker, bool is_lost);

/* With a `slot`, this may set `worker->sites`. If those are not filled, the caller fills them. */
void memory_begin_job(device_memory *memory, worker_memory *worker, backend_slot *slot);
void memory_end_job(device_memory *memory, worker_memory *worker);

/* Gives a buffer of a busy worker, or of its sites, at least `bytes`. Its contents are lost if it
 * grows. Where the GPU is full, this frees all that no job is using, and tries again. */
cudaError_t memory_reserve(device_memory *memory, worker_memory *worker, buffer *buffer,
                           size_t bytes);

/* Frees one copy of sites that their owner has released, or one buffer that no job has needed for a
 * while. Returns false if there is none. */
bool memory_free_one_stale(device_memory *memory);

/* For a back end whose workers have all been removed. */
void memory_close(device_memory *memory);

#endif
