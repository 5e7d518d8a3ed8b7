/* The pixels of a job, one at a time and with every point and edge tried for each sample. */
#ifndef TESTS_UNIT_REFERENCE_H
#define TESTS_UNIT_REFERENCE_H

#include "radial/job.h"

/* Of the first frame, before `normalize` and `range=auto`. The caller frees them. */
uint8_t *reference_pixels(const struct job *job);

#endif
