#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const char *path, struct error *error)
{
    return fail(error, ERROR_INTERNAL, "Cannot write %s: %s.",
                path != NULL ? path : "to standard output", strerror(errno));
}

/* A device or a pipe, which must be written and never replaced. */
static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool is_terminal(const char *path)
{
    if (path == NULL)
        return isatty(STDOUT_FILENO);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode))
        return false;
    const int device = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    const bool terminal = device >= 0 && isatty(device);
    if (device >= 0)
        close(device);
    return terminal;
}

bool output_check(const char *path, struct error *error)
{
    if (is_terminal(path))
        return fail(error, ERROR_BAD_PARAMETER,
                    "An image is not written to a terminal. Add -o FILE, or redirect the output.");
    if (path == NULL || access(path, W_OK) == 0)
        return true;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return (errno == ENOENT && access(dirname(copy), W_OK) == 0) || fail_to_write(path, error);
}

/* Closes `out`, which may be NULL. On failure, errno says why. */
static bool write_and_close(FILE *out, const struct file *file)
{
    if (out == NULL)
        return false;
    bool good = true;
    for (const struct span *span = file->spans; good && span < file->spans + file->span_count;
         span++)
        good = fwrite(span->data, 1, span->bytes, out) == span->bytes;
    return fclose(out) == 0 && good;
}

static mode_t mode_for(const char *path)
{
    struct stat older;
    if (stat(path, &older) == 0)
        return older.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool replace(const char *path, const struct file *file, struct error *error)
{
    /* A link stays, and what it points to is replaced. */
    char target[PATH_MAX];
    if (realpath(path, target) == NULL)
        snprintf(target, sizeof target, "%s", path);
    const char *const slash = strrchr(target, '/');
    char temporary[PATH_MAX + sizeof ".radiald-XXXXXX"];
    snprintf(temporary, sizeof temporary, "%.*s.radiald-XXXXXX",
             slash != NULL ? (int)(slash + 1 - target) : 0, target);

    const int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return fail_to_write(path, error);
    fchmod(descriptor, mode_for(target));
    if (write_and_close(fdopen(descriptor, "w"), file) && rename(temporary, target) == 0)
        return true;
    fail_to_write(path, error);
    unlink(temporary);
    return false;
}

bool output_write(const char *path, const struct file *file, struct error *error)
{
    signal(SIGXFSZ, SIG_IGN);
    if (path == NULL || is_special(path))
        return write_and_close(path != NULL ? fopen(path, "w") : stdout, file) ||
               fail_to_write(path, error);

    /* An interruption now would leave the temporary file behind. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const bool good = replace(path, file, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return good;
}
