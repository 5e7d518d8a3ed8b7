#include "cli/options.h"

#include <ctype.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/machine.h"

static const char *const command_names[COMMAND_COUNT] = {"serve", "render", "inspect", "sign",
                                                         "health"};

enum {
    SERVE = 1 << COMMAND_SERVE,
    RENDER = 1 << COMMAND_RENDER,
    HEALTH = 1 << COMMAND_HEALTH,
    SIGN = 1 << COMMAND_SIGN,
    DRAWING = SERVE | RENDER | 1 << COMMAND_INSPECT,
    READING = DRAWING | SIGN, /* all that read requests */
};

#define INTO(member) offsetof(struct options, member), sizeof(((struct options *)NULL)->member)

/* clang-format off */
const struct flag flags[] = {
    {"listen", "HOST:PORT", "127.0.0.1:8080", SERVE | HEALTH, flag_address, INTO(settings.listen),
     "the daemon's address, or [IPV6]:PORT; port 0 picks one",
     .note = "The first line of the log shows the port."},
    {"output", "FILE", NULL, RENDER, flag_path, INTO(output),
     "its extension picks the format (default: standard output)", .letter = 'o',
     .note = "An image is never written to a terminal."},
    {"each", "PATTERN", NULL, RENDER, flag_path, INTO(each),
     "in place of -o: a file for each frame, such as lens%03d.bmp",
     .note = "The one %d or %0Nd becomes the frame's number, from 0. Any format will do."},
    {"backend", "auto|cuda|cpu", "auto", DRAWING, flag_choice, INTO(settings.engine.backend),
     "auto takes the GPU if there is one; cuda insists on it",
     .note = "A daemon logs why it did not take the GPU. A command leaves the GPU alone if the CPU "
             "would finish before CUDA had started."},
    {"device", "N", "0", DRAWING, flag_whole, INTO(settings.engine.device),
     "which GPU", 0, 255},
    {"workers", "N", NULL, SERVE, flag_whole, INTO(settings.workers),
     "jobs that run at once (default: the CPU quota; with a GPU, up to 8)", 1, 1024},
    {"queue", "N", "256", SERVE, flag_whole, INTO(settings.queue),
     "jobs that may wait", 0, 1000000, .note = "The next gets 503."},
    {"memory", "SIZE", NULL, SERVE, flag_size, INTO(settings.memory_bytes),
     "for bodies, jobs and unsent replies (default: 4G, or half the cgroup's limit)",
     1 << 20, UINT64_C(1) << 50, .note = "A size is written like 512M or 2G."},
    {"cache", "SIZE", NULL, SERVE, flag_size, INTO(settings.cache_bytes),
     "how much of --memory keeps what uploads were read into (default: a quarter)",
     0, UINT64_C(1) << 50, .note = "0 keeps nothing. The cache gives way before a job is refused."},
    {"sources", "DIR", NULL, READING, flag_folder, INTO(settings.sources),
     "offers the files of this folder as the value source:NAME of any upload",
     .note = "They are held to --memory alone, and not to --max-body or the limits on counts."},
    {"timeout", "SECONDS", "30", SERVE, flag_seconds, INTO(settings.timeout_ns),
     "for a job, waiting included", .most = 86400},
    {"max-pixels", "N", "268435456", READING, flag_whole, INTO(settings.limits.max_pixels),
     "the most pixels of one job, over all its frames", 1, INT64_MAX},
    {"max-work", "N", "274877906944", READING, flag_whole, INTO(settings.limits.max_work),
     "the most points times operations of one job", 1, INT64_MAX},
    {"max-body", "SIZE", "32M", READING, flag_size, INTO(settings.max_body_bytes),
     "the largest body of a request, or file of NAME=@FILE", 1, 1 << 30,
     .note = "A table may have 4M at most."},
    {"token-file", "FILE", NULL, SERVE, flag_secret_file, INTO(settings.token),
     "holds the bearer token that /v1/* then needs; or set RADIALD_TOKEN", 1,
     .secret = "RADIALD_TOKEN", .noun = "token",
     .note = "Callers send it as Authorization: Bearer TOKEN."},
    {"signing-key-file", "FILE", NULL, SERVE | SIGN, flag_secret_file, INTO(settings.signing_key),
     "holds the key of signed URLs; or set RADIALD_SIGNING_KEY", 16,
     .secret = "RADIALD_SIGNING_KEY", .noun = "key",
     .note = "It has at least 16 characters. /v1/* then needs a signature, or the token."},
    {"cors", "ORIGIN|*", NULL, SERVE, flag_origin, INTO(settings.cors),
     "lets pages from this origin call the daemon", .note = "* means any."},
    {"log", "text|json|off", NULL, SERVE, flag_choice, INTO(settings.log),
     "a line per request on standard error (default: text on a terminal, else json)"},
    {NULL},
};
/* clang-format on */

enum { FLAG_COUNT = sizeof flags / sizeof flags[0] - 1 };

bool flag_applies(const struct flag *flag, enum command command)
{
    return (flag->commands >> command & 1) != 0;
}

bool command_takes_parameters(enum command command)
{
    return command != COMMAND_SERVE && command != COMMAND_HEALTH;
}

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
static bool split_arguments(char **words, struct options *options, const char *given[FLAG_COUNT],
                            struct error *error)
{
    options->words = words;
    for (; *words != NULL; words++) {
        char *const word = *words;
        options->help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
        options->version = strcmp(word, "--version") == 0;
        if (options->help || options->version)
            return true;
        if (word[0] != '-' && command_takes_parameters(options->command)) {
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
static bool apply_flag(const struct flag *flag, const char *given, char *member,
                       struct error *error)
{
    char variable[32];
    snprintf(variable, sizeof variable, "RADIALD_%s", flag->name);
    for (char *letter = variable; *letter != '\0'; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    const char *text = given != NULL ? given : getenv(variable);
    /* An empty variable counts as unset, unless that would leave the API open. */
    if (given == NULL && (text == NULL || (text[0] == '\0' && flag->secret == NULL)))
        text = flag->fallback;
    if (text != NULL)
        return flag->read(flag, text, member, error) ||
               fail(error, ERROR_BAD_PARAMETER, "%s%s is \"%.200s\", but %s.",
                    given != NULL ? "--" : "", given != NULL ? flag->name : variable, text,
                    error->detail);

    /* A secret itself has no flag, since other users can read a process's command line. */
    const char *const secret = flag->secret != NULL ? getenv(flag->secret) : NULL;
    return secret == NULL || flag_secret(flag, secret, strlen(secret), member, error) ||
           fail(error, ERROR_BAD_PARAMETER, "%s is set, but %s.", flag->secret, error->detail);
}

bool options_read(int argc, char **argv, struct options *options, struct error *error)
{
    *options = (struct options){.command = COMMAND_SERVE};
    const char *given[FLAG_COUNT] = {NULL};
    if (!split_arguments(argv + read_command(argc, argv, options), options, given, error))
        return false;
    if (options->help || options->version)
        return true;

    struct settings *const settings = &options->settings;
    settings->engine.threads = machine_cores("");
    settings->memory_bytes = MIN((size_t)4 << 30, machine_memory_limit("") / 2);
    settings->cache_bytes = SIZE_MAX;
    settings->log = isatty(STDERR_FILENO) ? LOG_TEXT : LOG_JSON;
    for (int i = 0; i < FLAG_COUNT; i++)
        if (flag_applies(&flags[i], options->command) &&
            !apply_flag(&flags[i], given[i], (char *)options + flags[i].offset, error))
            return false;
    settings->engine.idle_bytes = settings->memory_bytes / 8;
    if (settings->cache_bytes == SIZE_MAX)
        settings->cache_bytes = settings->memory_bytes / 4;
    return settings->cache_bytes <= settings->memory_bytes ||
           fail(error, ERROR_BAD_PARAMETER,
                "--cache lies inside --memory, which is only %zu bytes. Raise that, or lower "
                "--cache.",
                settings->memory_bytes);
}
