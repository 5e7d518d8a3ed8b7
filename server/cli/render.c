#include "cli/commands.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/output.h"
#include "cli/progress.h"
#include "http/body.h"
#include "image/format.h"

static bool add_table_file(struct arguments *arguments, const char *path, struct error *error)
{
    char *const text = arena_alloc(&arguments->arena, BODY_MAX_BYTES + 1, 1, error);
    if (text == NULL)
        return false;
    FILE *const file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    const size_t bytes = file != NULL ? fread(text, 1, BODY_MAX_BYTES + 1, file) : 0;
    bool good = false;
    if (file == NULL || ferror(file))
        fail(error, ERROR_BAD_TABLE, "table: Cannot read %s: %s.", path, strerror(errno));
    else if (bytes > BODY_MAX_BYTES)
        fail(error, ERROR_TOO_LARGE, "table: %s is over the limit of 4 MiB (%d bytes).", path,
             BODY_MAX_BYTES);
    else
        good = arguments_add(arguments, "table", strlen("table"), text, bytes, error);
    if (file != NULL)
        fclose(file);
    return good;
}

static bool add_word(struct arguments *arguments, const char *word, struct error *error)
{
    static const char table_file[] = "table=@";
    if (strncasecmp(word, table_file, strlen(table_file)) == 0)
        return add_table_file(arguments, word + strlen(table_file), error);
    const char *const equals = strchr(word, '=');
    if (equals == NULL)
        return fail(error, ERROR_BAD_PARAMETER,
                    "\"%.100s\" is not NAME=VALUE. Put a formula in quotes, and -o before a file.",
                    word);
    return arguments_add(arguments, word, (size_t)(equals - word), equals + 1, strlen(equals + 1),
                         error);
}

/* NULL where the path has none. */
static const char *extension_of(const char *path)
{
    const char *const dot = path != NULL ? strrchr(path, '.') : NULL;
    return dot != NULL && strchr(dot, '/') == NULL ? dot + 1 : NULL;
}

/* Takes over `arguments`. */
static struct request *read_request(const struct options *options, struct arguments *arguments,
                                    struct error *error)
{
    bool added = true;
    for (size_t i = 0; added && i < options->word_count; i++)
        added = add_word(arguments, options->words[i], error);

    const char *const extension = extension_of(options->output);
    const struct format_info *const named =
        extension != NULL ? format_find((struct text){extension, strlen(extension)}, true) : NULL;
    if (added && extension != NULL && !arguments_have(arguments, "format"))
        added = named != NULL
                    ? arguments_add(arguments, "format", strlen("format"), named->name,
                                    strlen(named->name), error)
                    : fail(error, ERROR_BAD_PARAMETER,
                           "No format has the extension .%.20s. Use one such as .png, or add "
                           "format=png.",
                           extension);
    if (!added) {
        arguments_free(arguments);
        return NULL;
    }

    struct request *const request =
        request_new(arguments, PURPOSE_RENDER, &options->settings.limits, error);
    if (request == NULL || named == NULL || named == &formats[request->job.format])
        return request;
    fail(error, ERROR_BAD_PARAMETER, "format=%s and the extension .%s disagree. Leave one out.",
         formats[request->job.format].name, extension);
    request_free(request);
    return NULL;
}

static bool render_to_output(struct renderer *renderer, const struct job *job, const char *output,
                             struct error *error)
{
    struct cancel_token cancel = {0};
    struct progress progress;
    struct file file;
    progress_start(&progress, &cancel);
    const bool rendered = render_image(renderer, job, &cancel, &file, error);
    progress_stop(&progress);
    if (!rendered)
        return false;
    const bool written = output_write(output, &file, error);
    file_free(&file);
    return written;
}

static bool draw(const struct options *options, const struct job *job, struct error *error)
{
    /* The engine's threads inherit this mask, and so leave signals to output_write(). */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    struct engine *const engine = engine_open(&options->settings.engine, error);
    struct renderer *const renderer = engine != NULL ? renderer_open(engine, error) : NULL;
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    const bool good = renderer != NULL && render_to_output(renderer, job, options->output, error);
    renderer_close(renderer);
    engine_close(engine);
    return good;
}

bool command_render(const struct options *options, struct error *error)
{
    struct arguments *const arguments = arguments_new(NULL);
    if (arguments == NULL)
        return fail_out_of_memory(error);
    struct request *const request = read_request(options, arguments, error);
    if (request == NULL)
        return false;
    struct arena arena = {0};
    const struct resources resources = {&arena, &(struct cancel_token){0}};
    const bool good = request_prepare(request, &resources, error) &&
                      output_check(options->output, error) && draw(options, &request->job, error);
    request_free(request);
    arena_clear(&arena);
    return good;
}
