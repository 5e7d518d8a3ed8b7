/* What the program does besides serving. */
#ifndef SERVER_CLI_COMMANDS_H
#define SERVER_CLI_COMMANDS_H

#include "cli/options.h"

bool command_render(const struct options *options, struct error *error);
bool command_inspect(const struct options *options, struct error *error);
bool command_sign(const struct options *options, struct error *error);
bool command_health(const struct options *options, struct error *error);
void command_help(enum command command);

#endif
