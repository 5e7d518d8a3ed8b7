/* The operator's folder of sources, whose files a request names as source:NAME. No error shows the
 * folder's path. Safe from any thread. */
#ifndef SERVER_REQUEST_UPLOADS_FOLDER_H
#define SERVER_REQUEST_UPLOADS_FOLDER_H

#include <limits.h>
#include <sys/stat.h>

#include "base/resources.h"
#include "base/text.h"

/* It stays the same file when another takes its name. */
struct folder_file {
    char name[NAME_MAX + 1];
    int descriptor;
    struct stat status; /* when it was opened */
};

/* Whether an upload's value is source:NAME. `name` may be NULL. A file whose title starts with
 * "Source:" is not, since it has more lines. */
bool is_source_reference(struct text value, struct text *name);

/* Fails with ERROR_BAD_PARAMETER for what is no plain file name, and with ERROR_NOT_FOUND for all
 * but a regular file in the folder, or a link to one in or below it. */
bool folder_open_file(const char *folder, struct text name, struct folder_file *file,
                      struct error *error);
void folder_close_file(const struct folder_file *file);

/* Reads all of it into the arena. Fails with ERROR_OVERLOADED, which invites another try, if it has
 * been written to since it was opened. */
bool folder_read_file(const struct folder_file *file, const struct resources *resources,
                      struct text *bytes, struct error *error);

/* Fails in the same way. Returns false. */
bool refuse_changing_file(const struct folder_file *file, struct error *error);

/* Whether two states of a file have the same content, as far as the file system tells. */
bool is_same_version(const struct stat *first, const struct stat *second);

/* Calls `visit` for each file that can be opened, in the order of their names. */
bool folder_list(const char *folder, void (*visit)(void *context, const struct folder_file *file),
                 void *context, struct error *error);

#endif
