/* What the rest of the program needs to know about each file format. */
#ifndef SERVER_IMAGE_FORMAT_H
#define SERVER_IMAGE_FORMAT_H

#include "base/text.h"
#include "radial/error.h"
#include "radial/job.h"

struct writer;

struct format_info {
    const char *name;  /* as the parameter spells it; also the file name's extension */
    const char *alias; /* another spelling, or NULL */
    const char *media_type;
    const struct writer *writer;
    const struct writer *small_writer, *stb_writer; /* for those values of `encoder`, or NULL */
    const struct writer *grey_writer;               /* for one channel, if `writer` is not */
    bool floats;                                    /* stores values, not levels */
    bool frames;                                    /* can hold more than one frame */
    bool alpha;
    bool sixteen_bits;     /* can hold levels of 16 bits as well as of 8 */
    const char *extension; /* one more that a file's name may have, or NULL */
};

/* Indexed by enum format. */
extern const struct format_info formats[FORMAT_COUNT];

/* By its name or alias in any letter case, or NULL. `is_extension` also allows `extension`. */
const struct format_info *format_find(struct text name, bool is_extension);

/* Returns false, with ERROR_TOO_LARGE, for a job whose format or encoder cannot hold its size. */
bool format_check_size(const struct job *job, struct error *error);

#endif
