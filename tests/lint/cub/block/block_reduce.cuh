/* Stands for CUB under clang-tidy: the real headers hold PTX, which no host compiler reads. */
#pragma once

namespace cub
{
template <class T, int threads, auto... options> struct BlockReduce {
    struct TempStorage {
    };
    explicit BlockReduce(TempStorage &storage);
    T Sum(T value);
};
} // namespace cub
