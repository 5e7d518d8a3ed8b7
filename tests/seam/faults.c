#include "faults.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Nothing here may allocate, since malloc() asks. */

static bool find(const char *name, char path[PATH_MAX])
{
    const char *const directory = getenv("RADIALD_SEAM");
    return directory != NULL && snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX;
}

bool fault_is_armed(const char *name)
{
    char path[PATH_MAX];
    return find(name, path) && access(path, F_OK) == 0;
}

bool fault_strikes(const char *name)
{
    char path[PATH_MAX];
    const int file = find(name, path) ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    struct stat status;
    const bool spared = flock(file, LOCK_EX) != 0 || fstat(file, &status) != 0 ||
                        (status.st_size > 0 && ftruncate(file, status.st_size - 1) == 0);
    const bool strikes = !spared && unlink(path) == 0;
    close(file);
    return strikes;
}
