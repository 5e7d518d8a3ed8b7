/* What a search leaves for the field kernel. */
#ifndef CUDA_SEARCH_FOUND_CUH
#define CUDA_SEARCH_FOUND_CUH

#include <cuda_runtime.h>

#include "radial/labels.h"

/* An entry for each sample of a grid, row by row. */
struct distances {
    uint32_t columns;
    double2 *offsets_dev;
    int32_t *tags_dev;        /* for points the index, or -1; otherwise 1 inside and 0 outside */
    double *second2_dev;      /* null unless the tape reads it */
    uint32_t left, top;       /* the canvas's pixel at which the grid starts */
    label_answer *labels_dev; /* null unless labels are searched */
};

__device__ __forceinline__ void read_distance(const distances &found, source_kind kind,
                                              uint32_t column, uint32_t row, sample &at)
{
    const uint32_t entry = row * found.columns + column;
    const double2 offset = found.offsets_dev[entry];
    const int32_t tag = found.tags_dev[entry];
    at.dx = offset.x;
    at.dy = offset.y;
    at.sign = kind != SOURCE_POINTS && tag != 0 ? -1 : 1;
    at.index = tag >= 0 ? tag : NAN;
    if (found.labels_dev != nullptr) {
        const uint32_t label = found.labels_dev[entry].label;
        at.index = label != 0 ? static_cast<double>(label) : NAN;
    }
    at.second2 = found.second2_dev != nullptr ? found.second2_dev[entry] : INFINITY;
}

#endif
