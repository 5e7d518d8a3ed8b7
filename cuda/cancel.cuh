/* Lets a running kernel end early. CUDA has no way to stop one from outside. */
#ifndef CUDA_CANCEL_CUH
#define CUDA_CANCEL_CUH

#include "radial/lanes.h"

/* Reads of host memory are slow and queue up. So each millisecond only one thread reads the flag,
 * and leaves the answer here, in device memory, for the others. It starts as all zeros. */
struct cancel_relay {
    uint32_t millisecond; /* of the last such read */
    uint64_t cancelled_pass;
};

struct cancel_signal {
    const volatile uint32_t *cancelled; /* both in pinned host memory */
    volatile uint32_t *heartbeat;
    cancel_relay *relay_dev;
    uint64_t pass; /* counts the context's passes from 1 */
};

/* Each thread has its own. It polls by the clock, so it needs no estimate of the work, and a short
 * kernel never reads the flag. */
class cancel_poll
{
  public:
    __device__ explicit cancel_poll(const cancel_signal &signal) : signal_(signal), polled_(now())
    {
    }

    /* Belongs in every loop that can run long. Not for a kernel with barriers. */
    __device__ __forceinline__ void exit_if_cancelled()
    {
        if (is_due() && is_cancelled())
            asm volatile("exit;");
    }

    /* The same for a warp whose lanes exchange values, and so must all end together. */
    __device__ __forceinline__ void exit_warp_if_cancelled()
    {
        if (lanes_any(is_due() && is_cancelled()))
            asm volatile("exit;");
    }

  private:
    __device__ __forceinline__ bool is_due() const
    {
        constexpr uint32_t INTERVAL_CYCLES = 1 << 19; /* about 0.3 ms */
        return now() - polled_ >= INTERVAL_CYCLES;
    }

    __device__ __forceinline__ bool is_cancelled()
    {
        volatile cancel_relay *const relay = signal_.relay_dev;
        const uint32_t millisecond = device_nanoseconds() >> 20;
        if (relay->millisecond != millisecond &&
            atomicExch(&signal_.relay_dev->millisecond, millisecond) != millisecond) {
            *signal_.heartbeat = polled_;
            if (*signal_.cancelled != 0)
                relay->cancelled_pass = signal_.pass;
        }
        const bool cancelled = relay->cancelled_pass == signal_.pass;
        polled_ = now();
        return cancelled;
    }

    __device__ static uint32_t now()
    {
        return static_cast<uint32_t>(clock());
    }

    /* Unlike the cycles of now(), these are the same on every multiprocessor. */
    __device__ static uint32_t device_nanoseconds()
    {
        uint32_t time = 0;
        asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(time));
        return time;
    }

    const cancel_signal &signal_;
    uint32_t polled_;
};

#endif
