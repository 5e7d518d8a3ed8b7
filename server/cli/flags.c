#include "cli/flags.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"

static bool read_whole(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                       struct error *error)
{
    char *end = NULL;
    *value = strtoull(text, &end, 10);
    if (isdigit((unsigned char)text[0]) && *end == '\0' && *value >= least && *value <= most)
        return true;
    return fail(error, ERROR_BAD_PARAMETER, "must be a whole number from %llu to %llu",
                (unsigned long long)least, (unsigned long long)most);
}

static bool read_count(const char *text, uint32_t least, uint32_t most, uint32_t *count,
                       struct error *error)
{
    uint64_t value = 0;
    const bool good = read_whole(text, least, most, &value, error);
    *count = (uint32_t)value;
    return good;
}

/* Returns the index of `text` among the three, or -1. */
static int read_choice(const char *text, const char *const choices[3], struct error *error)
{
    for (int i = 0; i < 3; i++)
        if (strcasecmp(text, choices[i]) == 0)
            return i;
    fail(error, ERROR_BAD_PARAMETER, "must be %s, %s or %s", choices[0], choices[1], choices[2]);
    return -1;
}

static bool read_listen(const char *text, struct options *options, struct error *error)
{
    return address_parse(text, &options->settings.listen, error);
}

static bool read_output(const char *text, struct options *options, struct error *error)
{
    options->output = strcmp(text, "-") == 0 ? NULL : text;
    return text[0] != '\0' || fail(error, ERROR_BAD_PARAMETER, "must name a file");
}

static bool read_backend(const char *text, struct options *options, struct error *error)
{
    static const char *const names[] = {
        [BACKEND_AUTO] = "auto", [BACKEND_CUDA] = "cuda", [BACKEND_CPU] = "cpu"};
    const int choice = read_choice(text, names, error);
    options->settings.engine.backend = choice;
    return choice >= 0;
}

static bool read_device(const char *text, struct options *options, struct error *error)
{
    uint32_t device = 0;
    const bool good = read_count(text, 0, 255, &device, error);
    options->settings.engine.device = (int)device;
    return good;
}

static bool read_workers(const char *text, struct options *options, struct error *error)
{
    return read_count(text, 1, 1024, &options->settings.workers, error);
}

static bool read_queue(const char *text, struct options *options, struct error *error)
{
    return read_count(text, 0, 1000000, &options->settings.queue, error);
}

static bool read_memory(const char *text, struct options *options, struct error *error)
{
    char *unit = NULL;
    double bytes = strtod(text, &unit);
    unit += *unit == ' ';
    static const char prefixes[] = "KMGT";
    const char *const prefix = strchr(prefixes, toupper((unsigned char)*unit));
    if (prefix != NULL && *prefix != '\0') {
        bytes *= (double)(UINT64_C(1024) << 10 * (prefix - prefixes));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    unit += toupper((unsigned char)*unit) == 'B';
    if (*unit != '\0' || !(bytes >= 0x1p20 && bytes <= 0x1p50))
        return fail(error, ERROR_BAD_PARAMETER, "must be a size from 1M, such as 512M or 2G");
    options->settings.memory_bytes = (size_t)bytes;
    return true;
}

static bool read_timeout(const char *text, struct options *options, struct error *error)
{
    char *unit = NULL;
    const double seconds = strtod(text, &unit);
    unit += *unit == 's';
    if (*unit != '\0' || !(seconds >= 0.001 && seconds <= 86400))
        return fail(error, ERROR_BAD_PARAMETER, "must be a number of seconds from 0.001 to 86400");
    options->settings.timeout_ns = (int64_t)(seconds * SECOND);
    return true;
}

static bool read_max_pixels(const char *text, struct options *options, struct error *error)
{
    return read_whole(text, 1, INT64_MAX, &options->settings.limits.max_pixels, error);
}

static bool read_max_work(const char *text, struct options *options, struct error *error)
{
    return read_whole(text, 1, INT64_MAX, &options->settings.limits.max_work, error);
}

static bool is_visible(const char *text, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (!isgraph((unsigned char)text[i]))
            return false;
    return true;
}

bool read_token(const char *text, size_t bytes, struct settings *settings, struct error *error)
{
    for (; bytes > 0 && isspace((unsigned char)text[0]); bytes--)
        text++;
    while (bytes > 0 && isspace((unsigned char)text[bytes - 1]))
        bytes--;
    /* An empty one is more likely a secret that went missing than a wish for no token. */
    if (bytes == 0 || bytes >= sizeof settings->token || !is_visible(text, bytes))
        return fail(error, ERROR_BAD_PARAMETER,
                    "the token must be 1 to %zu ASCII characters, with no space among them",
                    sizeof settings->token - 1);
    memcpy(settings->token, text, bytes);
    return true;
}

static bool read_token_file(const char *path, struct options *options, struct error *error)
{
    char text[2 * sizeof options->settings.token];
    FILE *const file = fopen(path, "r");
    const size_t bytes = file != NULL ? fread(text, 1, sizeof text, file) : 0;
    const bool good = file != NULL && !ferror(file);
    if (!good)
        fail(error, ERROR_BAD_PARAMETER, "cannot be read (%s)", strerror(errno));
    if (file != NULL)
        fclose(file);
    return good && read_token(text, bytes, &options->settings, error);
}

static bool read_cors(const char *text, struct options *options, struct error *error)
{
    /* An origin has no path, but an address bar shows it with a slash. */
    const char *const host = strstr(text, "://");
    const char *const end = strchrnul(host != NULL ? host + strlen("://") : text, '/');
    const size_t bytes = (size_t)(end - text);
    const bool is_origin = host != NULL && end > host + strlen("://") && strlen(end) <= 1 &&
                           strpbrk(text, "*,") == NULL && is_visible(text, bytes);
    if ((!is_origin && strcmp(text, "*") != 0) || bytes >= sizeof options->settings.cors)
        return fail(error, ERROR_BAD_PARAMETER,
                    "must be * or one origin, such as https://example.com");
    memcpy(options->settings.cors, text, bytes);
    return true;
}

static bool read_log(const char *text, struct options *options, struct error *error)
{
    static const char *const names[] = {
        [LOG_TEXT] = "text", [LOG_JSON] = "json", [LOG_OFF] = "off"};
    const int choice = read_choice(text, names, error);
    options->settings.log = choice;
    return choice >= 0;
}

enum { SERVE = 1 << COMMAND_SERVE, RENDER = 1 << COMMAND_RENDER, HEALTH = 1 << COMMAND_HEALTH };

/* clang-format off */
const struct flag flags[] = {
    {"listen", "HOST:PORT", "127.0.0.1:8080",
     "the daemon's address, or [IPV6]:PORT; port 0 picks one", SERVE | HEALTH, read_listen},
    {"output", "FILE", NULL,
     "its extension picks the format (default: standard output)", RENDER, read_output, 'o'},
    {"backend", "auto|cuda|cpu", "auto",
     "auto takes the GPU if there is one; cuda insists on it", SERVE | RENDER, read_backend},
    {"device", "N", "0",
     "which GPU", SERVE | RENDER, read_device},
    {"workers", "N", NULL,
     "jobs that run at once (default: the CPU quota; with a GPU, up to 8)", SERVE, read_workers},
    {"queue", "N", "256",
     "jobs that may wait", SERVE, read_queue},
    {"memory", "SIZE", NULL,
     "for bodies, jobs and unsent replies (default: 4G, or half the cgroup's limit)", SERVE,
     read_memory},
    {"timeout", "SECONDS", "30",
     "for a job, waiting included", SERVE, read_timeout},
    {"max-pixels", "N", "268435456",
     "the most pixels of one job, over all its frames", SERVE | RENDER, read_max_pixels},
    {"max-work", "N", "274877906944",
     "the most points times operations of one job", SERVE | RENDER, read_max_work},
    {"token-file", "FILE", NULL,
     "holds the bearer token that /v1/* then needs; or set RADIALD_TOKEN", SERVE, read_token_file},
    {"cors", "ORIGIN|*", NULL,
     "lets pages from this origin call the daemon", SERVE, read_cors},
    {"log", "text|json|off", NULL,
     "a line per request on standard error (default: text on a terminal, else json)", SERVE,
     read_log},
};
/* clang-format on */

bool flag_applies(const struct flag *flag, enum command command)
{
    return (flag->commands >> command & 1) != 0;
}

void flag_variable(const struct flag *flag, char name[FLAG_VARIABLE_BYTES])
{
    snprintf(name, FLAG_VARIABLE_BYTES, "RADIALD_%s", flag->name);
    for (; *name != '\0'; name++)
        *name = (char)(*name == '-' ? '_' : toupper((unsigned char)*name));
}
