#include "cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/flags.h"
#include "cli/machine.h"

static const char *const command_names[COMMAND_COUNT] = {"serve", "render", "health"};

/* Returns how many words of `argv` come before the command's own. */
static int read_command(int argc, char **argv, struct options *options)
{
    for (int command = 0; argc > 1 && command < COMMAND_COUNT; command++) {
        if (strcmp(argv[1], command_names[command]) == 0) {
            options->command = command;
            return 2;
        }
    }
    return 1;
}

static int find_flag(enum command command, const char *word, size_t bytes)
{
    for (int i = 0; i < FLAG_COUNT; i++) {
        const struct flag *const flag = &flags[i];
        const bool by_name = bytes == 2 + strlen(flag->name) && word[1] == '-' &&
                             strncmp(word + 2, flag->name, bytes - 2) == 0;
        if (flag_applies(flag, command) && (by_name || (bytes == 2 && word[1] == flag->letter)))
            return i;
    }
    return -1;
}

static bool refuse_word(enum command command, const char *word, struct error *error)
{
    /* Only up to the `=`, since a mistyped flag may carry a secret. */
    const int bytes = (int)strcspn(word, "=");
    if (word[0] != '-' && word[bytes] == '=')
        return fail(error, ERROR_BAD_PARAMETER,
                    "Parameters such as %.*s go after `radiald render`.", bytes, word);
    const char *const name = command_names[command];
    return fail(error, ERROR_BAD_PARAMETER, "radiald %s takes no %.*s. See `radiald %s --help`.",
                name, bytes, word, name);
}

/* Collects the flags' texts in `given`, and the other words at the start of `words`. */
static bool sort_words(char **words, struct options *options, const char *given[FLAG_COUNT],
                       struct error *error)
{
    options->words = words;
    for (; *words != NULL; words++) {
        char *const word = *words;
        options->help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
        options->version = strcmp(word, "--version") == 0;
        if (options->help || options->version)
            return true;
        if (word[0] != '-' && options->command == COMMAND_RENDER) {
            options->words[options->word_count++] = word;
            continue;
        }
        const size_t bytes = strcspn(word, "=");
        const int flag = word[0] == '-' ? find_flag(options->command, word, bytes) : -1;
        if (flag < 0)
            return refuse_word(options->command, word, error);
        given[flag] = word[bytes] == '=' ? word + bytes + 1 : *++words;
        if (given[flag] == NULL)
            return fail(error, ERROR_BAD_PARAMETER, "%s needs a value: %s", word,
                        flags[flag].value);
    }
    return true;
}

/* The command line wins over the environment, and that over the default. */
static bool apply_flag(const struct flag *flag, const char *given, struct options *options,
                       struct error *error)
{
    char variable[FLAG_VARIABLE_BYTES];
    flag_variable(flag, variable);
    const char *text = given != NULL ? given : getenv(variable);
    if (given == NULL && (text == NULL || text[0] == '\0'))
        text = flag->fallback;
    if (text == NULL || flag->read(text, options, error))
        return true;
    return fail(error, ERROR_BAD_PARAMETER, "%s%s is \"%.200s\", but %s.",
                given != NULL ? "--" : "", given != NULL ? flag->name : variable, text,
                error->detail);
}

/* The token has no flag, since other users can read a process's command line. */
static bool apply_token_variable(struct options *options, struct error *error)
{
    const char *const token = getenv("RADIALD_TOKEN");
    if (options->command != COMMAND_SERVE || options->settings.token[0] != '\0' || token == NULL)
        return true;
    return read_token(token, strlen(token), &options->settings, error) ||
           fail(error, ERROR_BAD_PARAMETER, "RADIALD_TOKEN is set, but %s.", error->detail);
}

bool options_read(int argc, char **argv, struct options *options, struct error *error)
{
    *options = (struct options){.command = COMMAND_SERVE};
    const char *given[FLAG_COUNT] = {NULL};
    if (!sort_words(argv + read_command(argc, argv, options), options, given, error))
        return false;
    if (options->help || options->version)
        return true;

    struct settings *const settings = &options->settings;
    settings->engine.threads = machine_cores("");
    settings->memory_bytes = MIN((size_t)4 << 30, machine_memory_limit("") / 2);
    settings->log = isatty(STDERR_FILENO) ? LOG_TEXT : LOG_JSON;
    for (int i = 0; i < FLAG_COUNT; i++)
        if (flag_applies(&flags[i], options->command) &&
            !apply_flag(&flags[i], given[i], options, error))
            return false;
    settings->engine.idle_bytes = settings->memory_bytes / 8;
    return apply_token_variable(options, error);
}
