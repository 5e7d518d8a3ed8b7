/* Stands for CUB under clang-tidy: the real headers hold PTX, which no host compiler reads. */
#pragma once

namespace cub
{
enum BlockScanAlgorithm { BLOCK_SCAN_WARP_SCANS };

template <class T, int threads, auto... options> struct BlockScan {
    struct TempStorage {
    };
    explicit BlockScan(TempStorage &storage);
    template <class... Arguments> void ExclusiveSum(Arguments &&...arguments);
};
} // namespace cub
