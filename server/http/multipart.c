#include "http/multipart.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The post processor's own buffer, which bounds the length of a part's header line. */
enum { PROCESSOR_BYTES = 2048 };

struct multipart {
    struct MHD_PostProcessor *processor;
    struct arguments *arguments;
    struct error error;

    /* The field that is being collected, which arrives in pieces. */
    bool has_field;
    char name[128];
    char *value;
    size_t value_bytes;
};

static bool add_field(struct multipart *multipart)
{
    return arguments_add(multipart->arguments, multipart->name, strlen(multipart->name),
                         multipart->value, multipart->value_bytes, &multipart->error);
}

static bool begin_field(struct multipart *multipart, const char *name)
{
    if (multipart->has_field && !add_field(multipart))
        return false;
    if (name == NULL)
        return fail(&multipart->error, ERROR_BAD_BODY,
                    "A part of the form has no name in quotes, as in "
                    "Content-Disposition: form-data; name=\"width\".");
    snprintf(multipart->name, sizeof multipart->name, "%s", name);
    multipart->has_field = true;
    multipart->value += multipart->value_bytes;
    multipart->value_bytes = 0;
    return true;
}

static enum MHD_Result take_piece(void *context, enum MHD_ValueKind kind, const char *name,
                                  const char *file_name, const char *media_type,
                                  const char *encoding, const char *data, uint64_t offset,
                                  size_t bytes)
{
    (void)kind, (void)file_name, (void)media_type, (void)encoding;
    struct multipart *const multipart = context;
    if (offset == 0 && !begin_field(multipart, name))
        return MHD_NO;
    memcpy(multipart->value + multipart->value_bytes, data, bytes);
    multipart->value_bytes += bytes;
    return MHD_YES;
}

struct multipart *multipart_new(struct MHD_Connection *http, struct error *error)
{
    struct multipart *const multipart = calloc(1, sizeof *multipart);
    if (multipart == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    multipart->processor = MHD_create_post_processor(http, PROCESSOR_BYTES, take_piece, multipart);
    if (multipart->processor != NULL)
        return multipart;
    free(multipart);
    fail(error, ERROR_BAD_BODY,
         "The Content-Type of the form names no boundary. Let your HTTP library set that header.");
    return NULL;
}

bool multipart_read(struct multipart *multipart, char *body, size_t bytes,
                    struct arguments *arguments, struct error *error)
{
    multipart->arguments = arguments;
    /* Each piece has been copied out of the body already, so values can collect at its start. */
    multipart->value = body;
    const bool parsed = MHD_post_process(multipart->processor, body, bytes) == MHD_YES;
    const bool ended = MHD_destroy_post_processor(multipart->processor) == MHD_YES;
    multipart->processor = NULL;

    if (parsed && ended && multipart->has_field && add_field(multipart))
        return true;
    if (multipart->error.code == ERROR_NONE)
        return fail(error, ERROR_BAD_BODY,
                    "The multipart form is malformed, cut short or empty. With curl, send a "
                    "formula by --form-string, as -F gives ( and ; meanings of its own.");
    *error = multipart->error;
    return false;
}

void multipart_free(struct multipart *multipart)
{
    if (multipart != NULL && multipart->processor != NULL)
        MHD_destroy_post_processor(multipart->processor);
    free(multipart);
}
