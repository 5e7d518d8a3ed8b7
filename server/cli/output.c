#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *path)
{
    return path == NULL || strcmp(path, "-") == 0;
}

static bool fail_to_write(const char *path, struct error *error)
{
    return fail(error, ERROR_INTERNAL, "Cannot write %s: %s.",
                is_standard_output(path) ? "to standard output" : path, strerror(errno));
}

bool output_number(const char *pattern, uint32_t number, char path[PATH_MAX], struct error *error)
{
    const char *const percent = strchrnul(pattern, '%');
    char *end = (char *)percent + (*percent == '%');
    const unsigned long width = *end == '0' ? strtoul(end, &end, 10) : 0;
    if (*end != 'd' || width > NAME_MAX || strchr(end, '%') != NULL)
        return fail(error, ERROR_BAD_PARAMETER,
                    "--each is \"%.200s\", but must have just one %%d or %%0Nd and no other %%, as "
                    "in lens%%03d.bmp.",
                    pattern);
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%.*s%0*u%s", (int)(percent - pattern), pattern, (int)width,
                    number, end + 1) < PATH_MAX ||
           fail_to_write(pattern, error);
}

/* The open descriptor that a link such as /dev/stdout or /dev/fd/3 leads to, or -1. Its file must
 * be neither replaced nor opened anew, which would lose the position and the append mode. */
static int descriptor_of(const char *path)
{
    if (is_standard_output(path))
        return STDOUT_FILENO;
    struct stat named;
    if (lstat(path, &named) != 0 || !S_ISLNK(named.st_mode) || stat(path, &named) != 0)
        return -1;
    for (int descriptor = STDOUT_FILENO; descriptor < FD_SETSIZE; descriptor++) {
        struct stat opened;
        if (fstat(descriptor, &opened) == 0 && opened.st_dev == named.st_dev &&
            opened.st_ino == named.st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return descriptor;
    }
    return -1;
}

/* The file that is replaced: a link stays, and leads to the new one. */
static void resolve(const char *path, char target[PATH_MAX])
{
    if (realpath(path, target) == NULL)
        snprintf(target, PATH_MAX, "%s", path);
}

/* A device or a pipe, which must be written and never replaced. */
static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool is_terminal(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode))
        return false;
    const int device = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    const bool terminal = device >= 0 && isatty(device);
    if (device >= 0)
        close(device);
    return terminal;
}

/* On failure, errno says why. */
static bool is_writable(const char *path)
{
    struct stat status;
    if (path[strlen(path) - 1] == '/' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode))) {
        errno = EISDIR;
        return false;
    }
    char target[PATH_MAX];
    resolve(path, target);
    return (access(path, W_OK) == 0 || errno == ENOENT) &&
           (is_special(path) || access(dirname(target), W_OK) == 0);
}

bool output_check(const char *path, struct error *error)
{
    const int descriptor = descriptor_of(path);
    if (descriptor >= 0 ? isatty(descriptor) : is_terminal(path))
        return fail(error, ERROR_BAD_PARAMETER,
                    "An image is not written to a terminal. Add -o FILE, or redirect the output.");
    return descriptor >= 0 || is_writable(path) || fail_to_write(path, error);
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
    char target[PATH_MAX];
    resolve(path, target);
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
    const int descriptor = descriptor_of(path);
    if (descriptor >= 0 || is_special(path))
        return write_and_close(descriptor >= 0 ? fdopen(dup(descriptor), "w") : fopen(path, "w"),
                               file) ||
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

bool output_print_line(const char *line, struct error *error)
{
    return (puts(line) >= 0 && fflush(stdout) == 0) || fail_to_write(NULL, error);
}
