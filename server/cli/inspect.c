#include "cli/commands.h"

#include <stdlib.h>

#include "cli/output.h"
#include "cli/runner.h"
#include "cli/words.h"
#include "http/inspection.h"

/* Frees `json`. */
static bool print_json(json_t *json, struct error *error)
{
    char *const text = json_dumps(json, 0);
    json_decref(json);
    const bool good = text != NULL ? output_print_line(text, error) : fail_out_of_memory(error);
    free(text);
    return good;
}

bool command_inspect(const struct options *options, struct error *error)
{
    struct arguments *const arguments = words_read(options, error);
    struct request *const request =
        arguments != NULL
            ? request_new(arguments, PURPOSE_INSPECT, &options->settings.limits, error)
            : NULL;
    if (request == NULL)
        return false;
    struct runner runner;
    struct inspection inspection;
    bool good = runner_open(&runner, request, options->settings.engine, error) &&
                render_inspect(runner.renderer, &request->job, &runner.cancel, &inspection, error);
    progress_stop(&runner.progress);
    good = good && print_json(inspection_as_json(request, &inspection), error);
    runner_close(&runner);
    request_free(request);
    return good;
}
