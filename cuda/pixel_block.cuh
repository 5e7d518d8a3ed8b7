/* What the kernels that work on a grid of pixels share. */
#ifndef CUDA_PIXEL_BLOCK_CUH
#define CUDA_PIXEL_BLOCK_CUH

constexpr int BLOCK_SIDE = 16, BLOCK_THREADS = BLOCK_SIDE * BLOCK_SIDE;

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

#endif
