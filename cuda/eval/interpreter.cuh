/* Runs a tape in one thread, for a few samples at once. */
#ifndef CUDA_EVAL_INTERPRETER_CUH
#define CUDA_EVAL_INTERPRETER_CUH

#include "cancel.cuh"
#include "pixel_block.cuh"
#include "radial/ops.h"

static __device__ __noinline__ double apply_called(op op, double a, double b, double c,
                                                   const scene *band)
{
    return op_apply(op, a, b, c, band);
}

/* `slots` lie outside the struct, since an array that is indexed at run time would move all of it
 * from registers to memory. Without CALLS it runs only INLINED operations, in fewer registers. */
template <int WIDTH, bool CALLS = true> struct thread_interpreter {
    const scene &band;
    double (*slots)[WIDTH];
    cancel_poll poll;
    double last[WIDTH];

    __device__ __forceinline__ void fetch(uint32_t operand, double *into) const
    {
        if (operand == OPERAND_LAST) {
            UNROLLED (i, WIDTH)
                into[i] = last[i];
        } else if (operand > OPERAND_LAST) {
            const double constant = __ldg(&band.constants[operand - OPERAND_CONSTANT]);
            UNROLLED (i, WIDTH)
                into[i] = constant;
        } else {
            UNROLLED (i, WIDTH)
                into[i] = slots[operand][i];
        }
    }

    __device__ __forceinline__ void run_called(step step)
    {
        double a[WIDTH], b[WIDTH], c[WIDTH];
        poll.exit_if_cancelled();
        /* Terms come by the dozen, and most are shorter than a call. */
        if (step.op == OP_ZERNIKE) {
            double spare[WIDTH];
            fetch(step.operands[0], a);
            fetch(step.operands[1], b);
            fetch(step.operands[2], c);
            zernike_each(static_cast<int>(a[0]), b, c, WIDTH, last, spare);
            return;
        }
        /* One sample at a time, so that few values have to outlive each call. */
        UNROLLED (i, WIDTH) {
            fetch(step.operands[0], a);
            fetch(step.operands[1], b);
            fetch(step.operands[2], c);
            last[i] = apply_called(static_cast<op>(step.op), a[i], b[i], c[i], &band);
        }
    }

    /* NOLINTNEXTLINE(readability-function-size): the list of operations expands to it. */
    __device__ __forceinline__ void run_step(step step, const sample *samples)
    {
        double a[WIDTH], b[WIDTH], c[WIDTH];
        switch (step.op) {
#define OP_CASE(name, ...)                                                                         \
    case OP_##name:                                                                                \
        UNROLLED (i, WIDTH)                                                                        \
            last[i] = op_input(OP_##name, &band, &samples[i]);                                     \
        return;
            INPUT_OPS(OP_CASE)
#undef OP_CASE
#define OP_CASE(name, arity, reads, cost, kernel, ...)                                             \
    case OP_##name:                                                                                \
        if (KERNEL_##kernel == KERNEL_CALLED)                                                      \
            break;                                                                                 \
        fetch(step.operands[0], a);                                                                \
        fetch((arity) >= 2 ? step.operands[1] : uint32_t{OPERAND_LAST}, b);                        \
        fetch((arity) == 3 ? step.operands[2] : uint32_t{OPERAND_LAST}, c);                        \
        UNROLLED (i, WIDTH)                                                                        \
            last[i] = op_apply(OP_##name, a[i], b[i], c[i], &band);                                \
        return;
            COMPUTED_OPS(OP_CASE)
#undef OP_CASE
        default:
            break;
        }
        if (CALLS)
            run_called(step);
    }

    __device__ __forceinline__ void run_tape(const sample *samples)
    {
        for (uint32_t s = 0; s < band.step_count; s++) {
            const uint2 word = __ldg(reinterpret_cast<const uint2 *>(band.steps) + s);
            step step;
            memcpy(&step, &word, sizeof step);
            run_step(step, samples);
            if (step.keep != KEEP_NOWHERE)
                UNROLLED (i, WIDTH)
                    slots[step.keep][i] = last[i];
        }
    }

    /* Leaves sample_value() of a tape with one result in `last`. Both this and the next are loops,
     * so that a kernel holds one copy of the tape's code. */
    __device__ __forceinline__ void run(sample *samples)
    {
        for (bool first = true, again = true; again; first = false) {
            run_tape(samples);
            again = false;
            UNROLLED (i, WIDTH)
                again |= first && sample_retry(&band, last[i], &samples[i]);
        }
    }

    /* sample_value() of one sample, for any tape. */
    __device__ __forceinline__ void run(sample sample, double values[TAPE_MAX_RESULTS])
    {
        static_assert(WIDTH == 1);
        const auto results = static_cast<int>(band.result_count);
        for (bool first = true, again = true; again; first = false) {
            run_tape(&sample);
            double any_nan = 0;
            UNROLLED (c, TAPE_MAX_RESULTS) {
                if (c < results && (first || isnan(values[c])))
                    fetch(band.results[c], &values[c]);
                any_nan = c < results && isnan(values[c]) ? NAN : any_nan;
            }
            again = first && sample_retry(&band, any_nan, &sample);
        }
    }
};

#endif
