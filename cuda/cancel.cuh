/* Lets a running kernel end early. CUDA has no way to stop one from outside. */
#ifndef CUDA_CANCEL_CUH
#define CUDA_CANCEL_CUH

#include <cstdint>

/* Both are in pinned host memory. */
struct cancel_signal {
    const volatile uint32_t *cancelled;
    volatile uint32_t *heartbeat;
};

/* One thread's. It goes by the clock, so no estimate of the work has to be right, and a short
 * kernel never reads across the bus. */
class cancel_poll
{
  public:
    __device__ explicit cancel_poll(const cancel_signal &signal) : signal_(signal), polled_(now())
    {
    }

    /* Belongs in every loop that can run long. Not for a kernel with barriers. */
    __device__ __forceinline__ void exit_if_cancelled()
    {
        constexpr uint32_t INTERVAL_CYCLES = 1 << 19; /* about 0.3 ms */
        if (now() - polled_ < INTERVAL_CYCLES)
            return;
        polled_ = now();
        *signal_.heartbeat = polled_;
        if (*signal_.cancelled != 0)
            asm volatile("exit;");
    }

  private:
    __device__ static uint32_t now()
    {
        return static_cast<uint32_t>(clock());
    }

    const cancel_signal &signal_;
    uint32_t polled_;
};

#endif
