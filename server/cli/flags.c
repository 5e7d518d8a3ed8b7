#include "cli/flags.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/address.h"
#include "base/clock.h"
#include "base/text.h"

bool flag_whole(const struct flag *flag, const char *text, void *member, struct error *error)
{
    char *end = NULL;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0' || value < flag->least ||
        value > flag->most)
        return fail(error, ERROR_BAD_PARAMETER, "must be a whole number from %llu to %llu",
                    (unsigned long long)flag->least, (unsigned long long)flag->most);
    if (flag->bytes == sizeof(uint32_t))
        *(uint32_t *)member = (uint32_t)value;
    else
        *(uint64_t *)member = value;
    return true;
}

bool flag_choice(const struct flag *flag, const char *text, void *member, struct error *error)
{
    fail(error, ERROR_BAD_PARAMETER, "must be");
    const char *choice = flag->value;
    for (unsigned index = 0; *choice != '\0'; index++) {
        const size_t bytes = strcspn(choice, "|");
        if (equals_ignoring_case(choice, bytes, text)) {
            *(unsigned *)member = index;
            return true;
        }
        const bool last = choice[bytes] == '\0';
        const char *const joint = last ? " or" : ",";
        fail(error, ERROR_BAD_PARAMETER, "%s%s %.*s", error->detail, index > 0 ? joint : "",
             (int)bytes, choice);
        choice += last ? bytes : bytes + 1;
    }
    return false;
}

bool flag_size(const struct flag *flag, const char *text, void *member, struct error *error)
{
    char *unit = NULL;
    double bytes = strtod(text, &unit);
    bytes = unit == text ? -1 : bytes;
    unit += *unit == ' ';
    static const char prefixes[] = "KMGT";
    const char *const prefix = strchr(prefixes, toupper((unsigned char)*unit));
    if (prefix != NULL && *prefix != '\0') {
        bytes *= (double)(UINT64_C(1024) << 10 * (prefix - prefixes));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    unit += toupper((unsigned char)*unit) == 'B';
    if (*unit != '\0' || !(bytes >= (double)flag->least && bytes <= (double)flag->most))
        return fail(error, ERROR_BAD_PARAMETER,
                    "must be a size from %llu%s to %lluG, such as 512M or 1G",
                    (unsigned long long)(flag->least >> 20 > 0 ? flag->least >> 20 : flag->least),
                    flag->least >> 20 > 0 ? "M" : "", (unsigned long long)flag->most >> 30);
    *(size_t *)member = (size_t)bytes;
    return true;
}

bool flag_seconds(const struct flag *flag, const char *text, void *member, struct error *error)
{
    char *unit = NULL;
    const double seconds = strtod(text, &unit);
    unit += *unit == 's';
    if (*unit != '\0' || !(seconds >= 0.001 && seconds <= (double)flag->most))
        return fail(error, ERROR_BAD_PARAMETER, "must be a number of seconds from 0.001 to %llu",
                    (unsigned long long)flag->most);
    *(int64_t *)member = (int64_t)(seconds * SECOND);
    return true;
}

bool flag_address(const struct flag *flag, const char *text, void *member, struct error *error)
{
    (void)flag;
    return address_parse(text, member, error);
}

bool flag_path(const struct flag *flag, const char *text, void *member, struct error *error)
{
    (void)flag;
    *(const char **)member = text;
    return text[0] != '\0' || fail(error, ERROR_BAD_PARAMETER, "must name a file");
}

bool flag_folder(const struct flag *flag, const char *text, void *member, struct error *error)
{
    DIR *const folder = opendir(text);
    if (folder == NULL)
        return fail(error, ERROR_BAD_PARAMETER, "that folder cannot be read: %s", strerror(errno));
    closedir(folder);
    return flag_path(flag, text, member, error);
}

static bool is_visible(const char *text, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (!isgraph((unsigned char)text[i]))
            return false;
    return true;
}

bool flag_origin(const struct flag *flag, const char *text, void *member, struct error *error)
{
    /* An origin has no path, but an address bar shows it with a slash. */
    const char *const host = strstr(text, "://");
    const char *const end = strchrnul(host != NULL ? host + strlen("://") : text, '/');
    const size_t bytes = (size_t)(end - text);
    const bool is_origin = host != NULL && end > host + strlen("://") && strlen(end) <= 1 &&
                           strpbrk(text, "*,") == NULL && is_visible(text, bytes);
    if ((!is_origin && strcmp(text, "*") != 0) || bytes >= flag->bytes)
        return fail(error, ERROR_BAD_PARAMETER,
                    "must be * or one origin, such as https://example.com");
    memcpy(member, text, bytes);
    return true;
}

bool flag_secret(const struct flag *flag, const char *text, size_t bytes, char *member,
                 struct error *error)
{
    for (; bytes > 0 && isspace((unsigned char)text[0]); bytes--)
        text++;
    while (bytes > 0 && isspace((unsigned char)text[bytes - 1]))
        bytes--;
    /* An empty one is more likely a secret that went missing than a wish for none. */
    if (bytes < flag->least || bytes >= flag->bytes || !is_visible(text, bytes))
        return fail(error, ERROR_BAD_PARAMETER,
                    "the %s must be %llu to %zu ASCII characters, with no space among them",
                    flag->noun, (unsigned long long)flag->least, flag->bytes - 1);
    memcpy(member, text, bytes);
    return true;
}

bool flag_secret_file(const struct flag *flag, const char *text, void *member, struct error *error)
{
    if (text[0] == '\0')
        return fail(error, ERROR_BAD_PARAMETER, "must name the file that holds the %s", flag->noun);
    char contents[2048];
    FILE *const file = fopen(text, "r");
    const size_t bytes = file != NULL ? fread(contents, 1, sizeof contents, file) : 0;
    const bool good = file != NULL && !ferror(file);
    if (!good)
        fail(error, ERROR_BAD_PARAMETER, "cannot be read (%s)", strerror(errno));
    if (file != NULL)
        fclose(file);
    return good && flag_secret(flag, contents, bytes, member, error);
}
