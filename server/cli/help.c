#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

#include "request/parameters.h"

static const char *const introductions[COMMAND_COUNT] = {
    [COMMAND_SERVE] = "Usage: radiald [serve] [FLAG]...\n"
                      "       radiald render NAME=VALUE... [-o FILE] [FLAG]...\n"
                      "       radiald inspect NAME=VALUE... [FLAG]...\n"
                      "       radiald sign NAME=VALUE... [expires=UNIX_SECONDS] [FLAG]...\n"
                      "       radiald health [--listen HOST:PORT]\n"
                      "       radiald [COMMAND] --help | --version\n"
                      "\n"
                      "Serves images of radial functions over HTTP:\n"
                      "  curl -o blob.png 'localhost:8080/v1/render?width=512&f=exp(-(r/120)^2)'\n",
    [COMMAND_RENDER] = "Usage: radiald render NAME=VALUE... [-o FILE] [FLAG]...\n"
                       "\n"
                       "Draws one image, with no server:\n"
                       "  radiald render width=512 'f=exp(-(r/120)^2)' -o blob.png\n"
                       "  radiald render width=6000 height=4000 table=@falloff.csv -o flat.tiff\n"
                       "  radiald render width=64 margin=8 shape=@icon.svg f=0.75-d/8 -o sdf.png\n"
                       "  radiald render width=1920 frames=50 f=@lens.txt --each lens%03d.bmp\n",
    [COMMAND_INSPECT] = "Usage: radiald inspect NAME=VALUE... [FLAG]...\n"
                        "\n"
                        "Prints what /v1/inspect tells of an image, with no server:\n"
                        "  radiald inspect width=512 'f=exp(-(r/120)^2)'\n",
    [COMMAND_SIGN] = "Usage: radiald sign NAME=VALUE... [expires=UNIX_SECONDS] [FLAG]...\n"
                     "\n"
                     "Prints the path and query of an image that opens without the token:\n"
                     "  radiald sign width=512 f=1-u --signing-key-file key.txt\n",
    [COMMAND_HEALTH] = "Usage: radiald health [--listen HOST:PORT]\n"
                       "\n"
                       "Asks a running daemon's /readyz, and prints the answer.\n",
};

/* Prints the rest of an entry whose heading took `indent` columns. */
static void print_meaning(int indent, const char *help, const char *fallback)
{
    enum { COLUMN = 27, WIDTH = 80 - COLUMN };
    char text[256];
    if (fallback != NULL)
        snprintf(text, sizeof text, "%s (default: %s)", help, fallback);
    else
        snprintf(text, sizeof text, "%s", help);
    if (indent > COLUMN - 2) {
        putchar('\n');
        indent = 0;
    }
    for (const char *rest = text; *rest != '\0'; indent = 0) {
        const char *const space = strlen(rest) > WIDTH ? memrchr(rest, ' ', WIDTH + 1) : NULL;
        const int bytes = (int)(space != NULL ? (size_t)(space - rest) : strlen(rest));
        printf("%*s%.*s\n", COLUMN - indent, "", bytes, rest);
        rest += bytes + (space != NULL);
    }
}

static void print_flag(const struct flag *flag)
{
    int indent = printf("  ");
    if (flag->letter != '\0')
        indent += printf("-%c, ", flag->letter);
    indent += printf("--%s %s", flag->name, flag->value);
    print_meaning(indent, flag->help, flag->fallback);
}

static void print_parameters(void)
{
    puts("\nParameters:");
    const struct parameter_info *const end = parameters + PARAMETER_COUNT;
    for (const struct parameter_info *each = parameters; each < end; each++)
        print_meaning(printf("  %s=%s", each->name, each->forms), each->help, each->fallback);
    fputs("\nNAME=@FILE reads a file, and NAME=@- standard input, for:\n  f", stdout);
    for (const struct parameter_info *each = parameters; each < end; each++)
        if (each->kind == KIND_UPLOAD)
            printf(", %s", each->name);
    putchar('\n');
}

void command_help(enum command command)
{
    fputs(introductions[command], stdout);
    if (command_takes_parameters(command))
        print_parameters();
    puts("\nFlags:");
    for (const struct flag *flag = flags; flag->name != NULL; flag++)
        if (flag_applies(flag, command))
            print_flag(flag);
    puts("\nA flag can also be set in the environment: --max-pixels as RADIALD_MAX_PIXELS.\n"
         "The exit status is 0 for success, 1 for a failure and 2 for bad input.");
}
