/* Stands for CUB under clang-tidy: the real headers hold PTX, which no host compiler reads. */
#pragma once

namespace cub
{
template <class T, int threads, auto... options> struct BlockScan {
    struct TempStorage {
    };
    explicit BlockScan(TempStorage &storage);
    template <class... Arguments> void ExclusiveSum(Arguments &&...arguments);
    template <class... Arguments> void InclusiveSum(Arguments &&...arguments);
    template <class... Arguments> void ExclusiveScan(Arguments &&...arguments);
    template <class... Arguments> void InclusiveScan(Arguments &&...arguments);
};

template <class T, int threads, auto... options> struct BlockReduce {
    struct TempStorage {
    };
    explicit BlockReduce(TempStorage &storage);
    T Sum(T value);
    template <class Operation> T Reduce(T value, Operation operation);
};

struct DeviceScan {
    template <class... Arguments> static cudaError_t ExclusiveSum(Arguments &&...arguments);
};
} // namespace cub
