#include "request/uploads/origin.h"

#include <time.h>

#include "source/raster/raster.h"

static struct input input_of(enum parameter upload, struct text bytes)
{
    return (struct input){parameters[upload].name, parameters[upload].code, bytes};
}

static bool open_file(const struct arguments *arguments, enum parameter upload, struct text name,
                      struct origin *origin, struct error *error)
{
    if (arguments->folder == NULL)
        return fail(error, ERROR_BAD_PARAMETER,
                    "%s=source:%.*s needs a folder of sources, and radiald was started without "
                    "--sources DIR. Add that, or send the file itself.",
                    parameters[upload].name, QUOTED(name.bytes, name.length));
    origin->is_file = folder_open_file(arguments->folder, name, &origin->file, error);
    if (origin->is_file && origin->file.status.st_size == 0)
        return fail(error, parameters[upload].code, "The source \"%s\" is empty.",
                    origin->file.name);
    return origin->is_file;
}

static bool recall(const struct arguments *arguments, enum parameter upload, struct origin *origin)
{
    origin->is_identified =
        origin->is_identified ||
        (origin->is_file && arguments->library != NULL &&
         library_recall(arguments->library, &origin->file, upload, &origin->fingerprint));
    return origin->is_identified;
}

bool origins_open(struct arguments *arguments, struct error *error)
{
    /* With no cache, the bytes in a request are never compared with any others. */
    const bool keeps = arguments->library != NULL && arguments->library->cache.capacity > 0;
    for (enum parameter upload = 0; upload < PARAMETER_COUNT; upload++) {
        struct argument *const argument = &arguments->given[upload];
        if (parameters[upload].kind != KIND_UPLOAD || argument->text.bytes == NULL ||
            argument->origin != NULL)
            continue;
        struct text name;
        const bool is_named = is_source_reference(argument->text, &name);
        if (!is_named && !keeps)
            continue;
        argument->origin = arena_alloc(&arguments->arena, 1, sizeof *argument->origin, error);
        if (argument->origin == NULL)
            return false;
        *argument->origin = (struct origin){0};
        if (is_named && !open_file(arguments, upload, name, argument->origin, error))
            return error_set_parameter(error, parameters[upload].name);
        recall(arguments, upload, argument->origin);
    }
    return true;
}

struct effort origins_identify_effort(const struct arguments *arguments)
{
    struct effort effort = {0};
    for (enum parameter upload = 0; upload < PARAMETER_COUNT; upload++) {
        const struct origin *const origin = arguments->given[upload].origin;
        if (origin == NULL || origin->is_identified)
            continue;
        /* A processor with instructions for SHA-256 hashes about a byte in a nanosecond. */
        effort.cost_ns += (double)upload_bytes(arguments, upload);
        if (origin->is_file)
            effort.key = origin->file.status.st_ino;
    }
    return effort;
}

static bool identify_file(const struct arguments *arguments, enum parameter upload,
                          struct origin *origin, const struct resources *resources,
                          struct error *error)
{
    struct fingerprint *const fingerprint = &origin->fingerprint;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct input input = input_of(upload, (struct text){0});
    if (!folder_read_file(&origin->file, resources, &input.text, error))
        return false;
    if (parameters[upload].is_binary)
        raster_size(&input, &fingerprint->width, &fingerprint->height, &fingerprint->refusal);
    if (arguments->library != NULL) {
        if (!digest_file(input.text, resources, &fingerprint->digest, error))
            return false;
        library_remember(arguments->library, &origin->file, upload, fingerprint, now);
    }
    upload_unload(arguments, upload, resources->arena, &input);
    return true;
}

bool origins_identify(struct arguments *arguments, struct thread_pool *threads, struct error *error)
{
    const struct resources resources = {&arguments->arena, arguments->cancel, threads};
    for (enum parameter upload = 0; upload < PARAMETER_COUNT; upload++) {
        struct origin *const origin = arguments->given[upload].origin;
        if (origin == NULL || recall(arguments, upload, origin))
            continue;
        origin->is_identified = origin->is_file
                                    ? identify_file(arguments, upload, origin, &resources, error)
                                    : digest_file(arguments->given[upload].text, &resources,
                                                  &origin->fingerprint.digest, error);
        if (!origin->is_identified)
            return error_set_parameter(error, parameters[upload].name);
    }
    return true;
}

bool upload_is_file(const struct arguments *arguments, enum parameter upload)
{
    return arguments->given[upload].origin != NULL && arguments->given[upload].origin->is_file;
}

size_t upload_bytes(const struct arguments *arguments, enum parameter upload)
{
    const struct argument *const argument = &arguments->given[upload];
    return upload_is_file(arguments, upload) ? (size_t)argument->origin->file.status.st_size
                                             : argument->text.length;
}

bool upload_image_size(const struct arguments *arguments, enum parameter upload, uint32_t *width,
                       uint32_t *height, struct error *error)
{
    if (!upload_is_file(arguments, upload)) {
        const struct input input = input_of(upload, arguments->given[upload].text);
        return raster_size(&input, width, height, error);
    }
    const struct fingerprint *const fingerprint = &arguments->given[upload].origin->fingerprint;
    *width = fingerprint->width;
    *height = fingerprint->height;
    *error = fingerprint->refusal;
    return error->code == ERROR_NONE;
}

bool upload_load(const struct arguments *arguments, enum parameter upload,
                 const struct resources *resources, struct input *input, struct error *error)
{
    *input = input_of(upload, arguments->given[upload].text);
    if (!upload_is_file(arguments, upload))
        return true;
    const struct origin *const origin = arguments->given[upload].origin;
    if (!folder_read_file(&origin->file, resources, &input->text, error))
        return false;
    if (arguments->library == NULL)
        return true;
    /* A writer can put a file's times back, so only the digest proves that these are its bytes. */
    struct digest digest;
    return digest_file(input->text, resources, &digest, error) &&
           (same_digest(digest, origin->fingerprint.digest) ||
            refuse_changing_file(&origin->file, error));
}

void upload_unload(const struct arguments *arguments, enum parameter upload, struct arena *arena,
                   const struct input *input)
{
    if (upload_is_file(arguments, upload))
        arena_free(arena, (void *)input->text.bytes);
}
