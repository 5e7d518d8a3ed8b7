/* Judges a compiled formula, for the unit tests and the fuzzers. */
#ifndef TESTS_UNIT_TAPE_CHECK_H
#define TESTS_UNIT_TAPE_CHECK_H

#include "radial/ops.h"
#include "radial/tape.h"

/* The first promise of tape.h that `tape` breaks, or the first waste in it; NULL if it has none. */
const char *tape_fault(const struct tape *tape);

uint32_t tape_count(const struct tape *tape, enum op op);

/* The value of a tape with a pitch of 1, where table(v) is v held within 0 to 10. */
double tape_at(const struct tape *tape, double x, double y, double t);

#endif
