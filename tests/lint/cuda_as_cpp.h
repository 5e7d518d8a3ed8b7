/* Lets clang-tidy read the CUDA files as plain C++, since it cannot parse CUDA 13. To a host
 * compiler, the toolkit's own headers blank the qualifiers; this adds the device built-ins.
 * A kernel that uses a new built-in needs its declaration here. */
#ifndef CUDA_AS_CPP_H
#define CUDA_AS_CPP_H
#pragma clang system_header

#include <ctime>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#undef __shared__
#define __shared__ static
#undef __grid_constant__
#define __grid_constant__
#undef __noinline__
#define __noinline__
#undef __launch_bounds__
#define __launch_bounds__(...)

void __syncthreads();
int __syncthreads_or(int predicate);
int __syncthreads_and(int predicate);
int __syncthreads_count(int predicate);
void __syncwarp(unsigned mask = ~0U);
void __threadfence();
void __nanosleep(unsigned nanoseconds);
void __trap();

unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate);
int __any_sync(unsigned mask, int predicate);
template <class T> unsigned __match_any_sync(unsigned mask, T value);
template <class T> T __shfl_sync(unsigned mask, T value, int lane, int width = 32);
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T> T __shfl_xor_sync(unsigned mask, T value, int lanes, int width = 32);

template <class T, class U> T atomicAdd(T *address, U value);
template <class T, class U> T atomicAnd(T *address, U value);
template <class T, class U> T atomicOr(T *address, U value);
template <class T, class U> T atomicXor(T *address, U value);
template <class T, class U> T atomicMin(T *address, U value);
template <class T, class U> T atomicMax(T *address, U value);
template <class T, class U> T atomicExch(T *address, U value);
template <class T> T __ldg(const T *address);
template <class T> T min(T a, T b);
template <class T> T max(T a, T b);

int __double2hiint(double value);
int __clz(unsigned bits);
int __ffs(unsigned bits);
int __ffsll(unsigned long long bits);
int __popc(unsigned bits);
unsigned __brev(unsigned bits);
unsigned __byte_perm(unsigned low, unsigned high, unsigned selector);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
unsigned __dp4a(unsigned a, unsigned b, unsigned sum);
unsigned __vsub4(unsigned a, unsigned b);
unsigned __umulhi(unsigned a, unsigned b);
unsigned __vcmpeq4(unsigned a, unsigned b);

#endif
