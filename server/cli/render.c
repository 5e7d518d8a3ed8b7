#include "cli/commands.h"

#include <limits.h>
#include <string.h>

#include "cli/output.h"
#include "cli/runner.h"
#include "cli/words.h"
#include "image/format.h"

/* NULL where the path has none. */
static const char *extension_of(const char *path)
{
    const char *const dot = path != NULL ? strrchr(path, '.') : NULL;
    return dot != NULL && strchr(dot, '/') == NULL ? dot + 1 : NULL;
}

static bool add_format(struct arguments *arguments, const struct format_info *format,
                       const char *extension, struct error *error)
{
    if (format == NULL)
        return fail(error, ERROR_BAD_PARAMETER,
                    "No format has the extension .%.20s. Use one such as .png, or add format=png.",
                    extension);
    return arguments_add(arguments, "format", strlen("format"), format->name, strlen(format->name),
                         error);
}

static struct request *read_request(const struct options *options, struct error *error)
{
    struct arguments *const arguments = words_read(options, error);
    if (arguments == NULL)
        return NULL;
    const char *const extension =
        extension_of(options->each != NULL ? options->each : options->output);
    const struct format_info *const named =
        extension != NULL ? format_find((struct text){extension, strlen(extension)}, true) : NULL;
    if (extension != NULL && !arguments_have(arguments, "format") &&
        !add_format(arguments, named, extension, error)) {
        arguments_free(arguments);
        return NULL;
    }

    struct request *const request =
        request_new(arguments, options->each != NULL ? PURPOSE_EACH : PURPOSE_RENDER,
                    &options->settings.limits, error);
    if (request == NULL || named == NULL || named == &formats[request->job.format])
        return request;
    fail(error, ERROR_BAD_PARAMETER, "format=%s and the extension .%s disagree. Leave one out.",
         formats[request->job.format].name, extension);
    request_free(request);
    return NULL;
}

static bool check_outputs(const struct options *options, uint32_t frames, struct error *error)
{
    if (options->each == NULL)
        return output_check(options->output, error);
    char path[PATH_MAX];
    for (uint32_t frame = 0; frame < frames; frame++)
        if (!output_number(options->each, frame, path, error) || !output_check(path, error))
            return false;
    return true;
}

static bool write_frame(const void *pattern, uint32_t frame, const struct file *file,
                        struct error *error)
{
    char path[PATH_MAX];
    return output_number(pattern, frame, path, error) && output_write(path, file, error);
}

static bool draw(struct runner *runner, const struct job *job, const struct options *options,
                 struct error *error)
{
    if (options->each != NULL)
        return render_each_frame(runner->renderer, job, &runner->cancel, write_frame, options->each,
                                 error);
    struct file file;
    if (!render_image(runner->renderer, job, &runner->cancel, &file, error))
        return false;
    progress_stop(&runner->progress);
    const bool written = output_write(options->output, &file, error);
    file_free(&file);
    return written;
}

bool command_render(const struct options *options, struct error *error)
{
    if (options->each != NULL && options->output != NULL)
        return fail(error, ERROR_BAD_PARAMETER, "--each takes the place of -o. Leave one out.");
    struct request *const request = read_request(options, error);
    bool good = request != NULL && check_outputs(options, request->job.frames, error);
    if (good) {
        struct runner runner;
        good = runner_open(&runner, request, options->settings.engine, error) &&
               draw(&runner, &request->job, options, error);
        runner_close(&runner);
    }
    request_free(request);
    return good;
}
