/* A test arms a fault by making a file of its name in the directory $RADIALD_SEAM. */
#ifndef TESTS_SEAM_FAULTS_H
#define TESTS_SEAM_FAULTS_H

#include "radial/portable.h"

C_INTERFACE_BEGIN

/* For a fault that lasts until the test removes its file. */
bool fault_is_armed(const char *name);

/* For a fault that strikes once. As many calls as the file has bytes are spared first, and then the
 * file is removed, which tells the test that the fault has struck. */
bool fault_strikes(const char *name);

C_INTERFACE_END

#endif
