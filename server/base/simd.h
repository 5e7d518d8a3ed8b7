/* How the hot loops get the processor's widest instructions without -march=native. */
#ifndef SERVER_BASE_SIMD_H
#define SERVER_BASE_SIMD_H

/* Compiles a function once for each generation of x86-64; the loader picks one. Its resolver would
 * run before ThreadSanitizer has started. */
#if !defined(__x86_64__) || defined(__clang__) || defined(__SANITIZE_THREAD__)
#define VECTORISED
#elif __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#endif

/* Values are worked on in batches that stay in the first-level cache. A batch is padded to whole
 * vectors: a scalar tail would call other code in libm, and a tile would differ from the whole. */
enum { BATCH = 512, BATCH_STEP = 8 };

/* A loop over `i` whose passes do not depend on one another. To clang-tidy, any two OpenMP loops
 * look the same. */
#ifdef __clang_analyzer__
#define INDEPENDENT
#define REDUCING(...)
#else
#define INDEPENDENT   _Pragma("omp simd")
#define PRAGMA(...)   _Pragma(#__VA_ARGS__)
/* The same but for a reduction, such as `min : least`. */
#define REDUCING(...) PRAGMA(omp simd reduction(__VA_ARGS__))
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FOR_EACH(i, count) INDEPENDENT for (size_t i = 0; i < (count); i++)

#endif
