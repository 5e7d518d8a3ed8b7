#include "request/uploads/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The deadline is heeded between reads of this size. */
enum { READ_BYTES = 4 << 20 };

bool is_source_reference(struct text value, struct text *name)
{
    const size_t prefix = strlen("source:");
    if (value.length > PATH_MAX)
        return false;
    value = text_trimmed(value);
    if (!equals_ignoring_case(value.bytes, MIN(value.length, prefix), "source:") ||
        memchr(value.bytes, '\n', value.length) != NULL ||
        memchr(value.bytes, '\r', value.length) != NULL)
        return false;
    if (name != NULL)
        *name = (struct text){value.bytes + prefix, value.length - prefix};
    return true;
}

static bool is_plain_name(struct text name)
{
    return name.length > 0 && name.length <= NAME_MAX && name.bytes[0] != '.' &&
           memchr(name.bytes, '/', name.length) == NULL &&
           memchr(name.bytes, '\0', name.length) == NULL;
}

/* Links are followed, as Kubernetes makes one for each file of a ConfigMap, but not out of the
 * folder. That may be a link too, which an operator turns to a new set of files. */
static int open_inside(const char *folder, const char *name)
{
    char root[PATH_MAX], joined[PATH_MAX + NAME_MAX + 2], path[PATH_MAX];
    if (realpath(folder, root) == NULL)
        return -1;
    const int length = snprintf(joined, sizeof joined, "%s/", strcmp(root, "/") != 0 ? root : "");
    memcpy(joined + length, name, strlen(name) + 1);
    if (realpath(joined, path) == NULL)
        return -1;
    errno = ENOENT;
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    return strncmp(path, joined, (size_t)length) == 0
               ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK)
               : -1;
}

static bool refuse_file(const char *name, int cause, struct error *error)
{
    if (cause == EMFILE || cause == ENFILE || cause == ENOMEM)
        return fail(error, ERROR_OVERLOADED,
                    "The server has too many files open. Try again shortly.");
    if (cause == ENOENT)
        return fail(error, ERROR_NOT_FOUND,
                    "There is no source named \"%s\". GET /v1/sources lists those that there are.",
                    name);
    return fail(error, ERROR_NOT_FOUND, "The source \"%s\" cannot be read: %s.", name,
                strerror(cause));
}

bool folder_open_file(const char *folder, struct text name, struct folder_file *file,
                      struct error *error)
{
    if (!is_plain_name(name))
        return fail(error, ERROR_BAD_PARAMETER,
                    "source:%.*s is not valid. Write source:NAME with the plain name of a file, "
                    "which has no / and no leading dot.",
                    QUOTED(name.bytes, name.length));
    *(char *)mempcpy(file->name, name.bytes, name.length) = '\0';
    file->descriptor = open_inside(folder, file->name);
    if (file->descriptor < 0)
        return refuse_file(file->name, errno, error);
    if (fstat(file->descriptor, &file->status) == 0 && S_ISREG(file->status.st_mode))
        return true;
    folder_close_file(file);
    return refuse_file(file->name, ENOENT, error);
}

void folder_close_file(const struct folder_file *file)
{
    close(file->descriptor);
}

static bool is_same_time(struct timespec first, struct timespec second)
{
    return first.tv_sec == second.tv_sec && first.tv_nsec == second.tv_nsec;
}

bool is_same_version(const struct stat *first, const struct stat *second)
{
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino &&
           first->st_size == second->st_size && is_same_time(first->st_mtim, second->st_mtim) &&
           is_same_time(first->st_ctim, second->st_ctim);
}

bool refuse_changing_file(const struct folder_file *file, struct error *error)
{
    return fail(error, ERROR_OVERLOADED, "The source \"%s\" is being written. Try again shortly.",
                file->name);
}

bool folder_read_file(const struct folder_file *file, const struct resources *resources,
                      struct text *bytes, struct error *error)
{
    const size_t size = (size_t)file->status.st_size;
    char *const memory = arena_alloc(resources->arena, size, 1, error);
    if (memory == NULL)
        return false;
    *bytes = (struct text){memory, 0};
    for (ssize_t got = 1; got > 0 && bytes->length < size; bytes->length += (size_t)got) {
        if (!cancel_check(resources->cancel, error))
            return false;
        got = pread(file->descriptor, memory + bytes->length, MIN(size - bytes->length, READ_BYTES),
                    (off_t)bytes->length);
        if (got < 0)
            return refuse_file(file->name, errno, error);
    }

    /* Losing its name or a permission changes only its ctime, and leaves the content whole. */
    struct stat now;
    return (bytes->length == size && fstat(file->descriptor, &now) == 0 &&
            now.st_size == file->status.st_size &&
            is_same_time(now.st_mtim, file->status.st_mtim)) ||
           refuse_changing_file(file, error);
}

bool folder_list(const char *folder, void (*visit)(void *context, const struct folder_file *file),
                 void *context, struct error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return fail(error, ERROR_INTERNAL, "The folder of sources cannot be read: %s.",
                    strerror(errno));
    for (int i = 0; i < count; i++) {
        const struct text name = {entries[i]->d_name, strlen(entries[i]->d_name)};
        struct folder_file file;
        if (folder_open_file(folder, name, &file, error)) {
            visit(context, &file);
            folder_close_file(&file);
        }
        free(entries[i]);
    }
    free(entries);
    return true;
}
