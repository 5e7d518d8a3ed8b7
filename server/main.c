#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "http/daemon.h"

static int report(const struct error *error)
{
    fprintf(stderr, "radiald: %s\n", error->detail);
    return error->code <= ERROR_NO_RESULT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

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
    else if (options.command == COMMAND_RENDER)
        return command_render(&options, &error) ? EXIT_SUCCESS : report(&error);
    else if (options.command == COMMAND_HEALTH)
        return command_health(&options, &error) ? EXIT_SUCCESS : report(&error);
    else
        return daemon_run(&options.settings) ? EXIT_SUCCESS : EXIT_FAILURE;
    return EXIT_SUCCESS;
}
