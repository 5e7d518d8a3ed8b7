/* Stands in for cuda/ in a build without nvcc. */
#include "radial/backend.h"

#ifndef RADIALD_HAVE_CUDA
struct backend *cuda_backend_open(int device, struct error *error)
{
    (void)device;
    fail(error, ERROR_UNAVAILABLE, "this program was built without CUDA");
    return NULL;
}
#endif
