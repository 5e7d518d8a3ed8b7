/* What a flag is, and how each type of value is read. The flags themselves are in options.c. */
#ifndef SERVER_CLI_FLAGS_H
#define SERVER_CLI_FLAGS_H

#include "radial/error.h"

struct flag;

/* Stores `text` in `member`. An error's detail must complete "--name is TEXT, but ...". */
typedef bool flag_type(const struct flag *flag, const char *text, void *member,
                       struct error *error);

struct flag {
    const char *name;
    const char *value;    /* how the help writes it; a choice's are in the order of their enum */
    const char *fallback; /* the default as a user would type it; NULL if it is not fixed */
    unsigned commands;    /* a bit for each enum command that takes the flag */
    flag_type *read;
    size_t offset, bytes; /* of its member in the options */
    const char *help;
    uint64_t least, most; /* for whole numbers and sizes */
    const char *secret;   /* for a secret file: the variable that may hold its contents instead */
    const char *noun;     /* for a secret file: what an error calls its contents */
    const char *note;     /* whole sentences that only the man page adds */
    char letter;          /* a short form, or 0 */
};

flag_type flag_whole;       /* into an integer of 32 or 64 bits */
flag_type flag_choice;      /* into an enum */
flag_type flag_size;        /* such as 512M, into a size_t */
flag_type flag_seconds;     /* into nanoseconds, as an int64_t */
flag_type flag_address;     /* into a struct address */
flag_type flag_path;        /* into a pointer */
flag_type flag_folder;      /* one that can be listed, into a pointer */
flag_type flag_origin;      /* into an array of char */
flag_type flag_secret_file; /* the file's contents, into an array of char */

/* Takes a secret from a file's or a variable's text. The error never quotes it. */
bool flag_secret(const struct flag *flag, const char *text, size_t bytes, char *member,
                 struct error *error);

#endif
