#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/machine.h"

static int make_root(void **root)
{
    *root = strdup("/tmp/radiald-machine-XXXXXX");
    return *root == NULL || mkdtemp(*root) == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_root(void **root)
{
    const int status = nftw(*root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*root);
    return status;
}

static void put(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *const file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static uint32_t allowed_cores(void)
{
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    return (uint32_t)CPU_COUNT(&allowed);
}

static void with_no_limit_the_affinity_decides(void **root)
{
    assert_int_equal(machine_cores(*root), allowed_cores());
    put(*root, "proc/self/cgroup", "0::/\n");
    put(*root, "sys/fs/cgroup/cpu.max", "max 100000\n");
    put(*root, "sys/fs/cgroup/memory.max", "max\n");
    assert_int_equal(machine_cores(*root), allowed_cores());
    assert_int_equal(machine_memory_limit(*root), SIZE_MAX);
}

static void a_quota_is_rounded_up_to_whole_cores(void **root)
{
    put(*root, "proc/self/cgroup", "0::/\n");
    put(*root, "sys/fs/cgroup/cpu.max", "25000 100000\n");
    assert_int_equal(machine_cores(*root), 1);
    put(*root, "sys/fs/cgroup/cpu.max", "55000 50000\n");
    assert_int_equal(machine_cores(*root), MIN(2, allowed_cores()));
}

static void the_tightest_group_on_the_path_binds(void **root)
{
    put(*root, "proc/self/cgroup", "0::/pods/one/main\n");
    put(*root, "sys/fs/cgroup/pods/memory.max", "9000000\n");
    put(*root, "sys/fs/cgroup/pods/one/memory.max", "5000000\n");
    put(*root, "sys/fs/cgroup/pods/one/main/memory.max", "max\n");
    put(*root, "sys/fs/cgroup/pods/two/memory.max", "1000000\n");
    assert_int_equal(machine_memory_limit(*root), 5000000);
}

static void version_1_is_read_where_a_container_sees_only_its_own_group(void **root)
{
    put(*root, "proc/self/cgroup", "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n");
    put(*root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(*root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put(*root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_int_equal(machine_memory_limit(*root), SIZE_MAX);
    assert_int_equal(machine_cores(*root), allowed_cores());

    put(*root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
    put(*root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
    assert_int_equal(machine_memory_limit(*root), 536870912);
    assert_int_equal(machine_cores(*root), 1);
}

#define TEST_WITH_ROOT(name) cmocka_unit_test_setup_teardown(name, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_WITH_ROOT(with_no_limit_the_affinity_decides),
        TEST_WITH_ROOT(a_quota_is_rounded_up_to_whole_cores),
        TEST_WITH_ROOT(the_tightest_group_on_the_path_binds),
        TEST_WITH_ROOT(version_1_is_read_where_a_container_sees_only_its_own_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
