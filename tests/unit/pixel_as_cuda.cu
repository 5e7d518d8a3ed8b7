/* This is only compiled. It fails to if the plain definition of a pixel stops being valid CUDA. */
#include "radial/pixel.h"
#include "radial/shade.h"

__global__ void plain_pixel_kernel(const scene scene, uint64_t *word_dev)
{
    *word_dev = shade(&scene, pixel_value(&scene, pixel_middle(&scene, 0, 0), 0), 0, 0, 0);
}
