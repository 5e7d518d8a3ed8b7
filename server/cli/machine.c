#include "cli/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Field `index` of the file's first line. "max", -1 and a missing file all mean no limit. */
static double read_limit(const char *directory, const char *name, int index)
{
    char path[2 * PATH_MAX];
    char line[128] = "";
    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *const file = fopen(path, "r");
    if (file == NULL)
        return INFINITY;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    double value = 0;
    for (int i = 0; rest != NULL && i <= index; i++)
        value = strtod(rest, &rest);
    return value > 0 ? value : INFINITY;
}

/* Each of these knows the files of both versions of cgroups. With no quota the division is infinity
 * over infinity, and fmin() ignores that NaN. */
static double cores_of_group(const char *group)
{
    return fmin(read_limit(group, "cpu.max", 0) / read_limit(group, "cpu.max", 1),
                read_limit(group, "cpu.cfs_quota_us", 0) /
                    read_limit(group, "cpu.cfs_period_us", 0));
}

static double memory_of_group(const char *group)
{
    return fmin(read_limit(group, "memory.max", 0), read_limit(group, "memory.limit_in_bytes", 0));
}

/* Takes a line of /proc/self/cgroup, such as "0::/a/b" or "4:memory:/a/b". The limits of parent
 * groups apply too, and a container may see only the top of the path. */
static double min_limit_on_path(const char *root, char *line, double (*limit_of)(const char *group))
{
    strsep(&line, ":");
    const char *const controllers = strsep(&line, ":");
    char *const path = strsep(&line, "\n");
    double least = INFINITY;
    for (char *end = path != NULL ? strchr(path, '\0') : NULL; end != NULL;
         end = strrchr(path, '/')) {
        *end = '\0';
        char group[PATH_MAX];
        snprintf(group, sizeof group, "%s/sys/fs/cgroup/%s%s", root, controllers, path);
        least = fmin(least, limit_of(group));
    }
    return least;
}

static double min_limit(const char *root, double (*limit_of)(const char *group))
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *const groups = fopen(line, "r");
    if (groups == NULL)
        return INFINITY;
    double least = INFINITY;
    while (fgets(line, sizeof line, groups) != NULL)
        least = fmin(least, min_limit_on_path(root, line, limit_of));
    fclose(groups);
    return least;
}

uint32_t machine_cores(const char *root)
{
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)fmax(1, fmin((double)cores, ceil(min_limit(root, cores_of_group))));
}

size_t machine_memory_limit(const char *root)
{
    const double bytes = min_limit(root, memory_of_group);
    return bytes < 0x1p62 ? (size_t)bytes : SIZE_MAX;
}
