#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "http/daemon.h"

static int report(const struct error *error)
{
    fprintf(stderr, "radiald: %s\n", error->detail);
    return error->code <= ERROR_NO_RESULT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

static bool (*const commands[COMMAND_COUNT])(const struct options *, struct error *) = {
    [COMMAND_RENDER] = command_render,
    [COMMAND_INSPECT] = command_inspect,
    [COMMAND_SIGN] = command_sign,
    [COMMAND_HEALTH] = command_health,
};

int main(int argc, char **argv)
{
    struct options options;
    struct error error;
    if (!options_read(argc, argv, &options, &error))
        return report(&error);

    if (options.help)
        command_help(options.command);
    else if (options.version)
        puts("radiald " RADIALD_VERSION);
    else if (options.command == COMMAND_SERVE)
        return daemon_run(&options.settings) ? EXIT_SUCCESS : EXIT_FAILURE;
    else if (!commands[options.command](&options, &error))
        return report(&error);
    return EXIT_SUCCESS;
}
