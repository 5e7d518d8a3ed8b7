#include "request/arguments.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/spelling.h"

#define ROW(id, name, alias, kind, ...) {name, alias, KIND_##kind, __VA_ARGS__},
const struct parameter_info parameters[PARAMETER_COUNT] = {PARAMETERS(ROW)};
#undef ROW

static const char no_break_space[2] = "\xc2\xa0";

enum parameter parameter_named(struct text name)
{
    name = text_trimmed(name);
    enum parameter found = 0;
    while (found < PARAMETER_COUNT &&
           !equals_ignoring_case(name.bytes, name.length, parameters[found].name) &&
           !equals_ignoring_case(name.bytes, name.length, parameters[found].alias))
        found++;
    return found;
}

struct arguments *arguments_new(void)
{
    return calloc(1, sizeof(struct arguments));
}

void arguments_free(struct arguments *arguments)
{
    for (int i = 0; arguments != NULL && i < PARAMETER_COUNT; i++)
        free(arguments->given[i].bytes);
    free(arguments);
}

static bool refuse_unknown(struct text name, struct error *error)
{
    struct guess guess = {name.bytes, name.length};
    for (int i = 0; i < PARAMETER_COUNT; i++)
        guess_offer(&guess, parameters[i].name, strlen(parameters[i].name));

    char shown[SHOWN_CAPACITY];
    show_text(name, shown);
    fail(error, ERROR_BAD_PARAMETER, "There is no parameter \"%s\". The nearest is %s.", shown,
         guess.word);
    return error_set_parameter(error, shown);
}

static bool keep(struct argument *argument, struct text value, const char *untrimmed)
{
    *argument = (struct argument){malloc(value.length + 1), value.length};
    if (argument->bytes == NULL)
        return false;
    memcpy(argument->bytes, value.bytes, value.length);
    argument->bytes[value.length] = '\0';
    for (; untrimmed < value.bytes; untrimmed++)
        argument->indent += *untrimmed != no_break_space[1];
    return true;
}

bool arguments_add(struct arguments *arguments, const char *name, size_t name_bytes,
                   const char *value, size_t value_bytes, struct error *error)
{
    const struct text bare_name = text_trimmed((struct text){name, name_bytes});
    if (equals_ignoring_case(bare_name.bytes, bare_name.length, "_"))
        return true;
    const enum parameter parameter = parameter_named(bare_name);
    if (parameter == PARAMETER_COUNT)
        return refuse_unknown(bare_name, error);

    const struct parameter_info *const info = &parameters[parameter];
    const struct text whole = {value_bytes > 0 ? value : "", value_bytes};
    const struct text trimmed = text_trimmed(whole);
    if (arguments->given[parameter].bytes != NULL)
        fail(error, ERROR_BAD_PARAMETER, "%s is repeated. Give it only once.", info->name);
    else if (trimmed.length == 0)
        fail(error, ERROR_BAD_PARAMETER, "%s is empty. Write %s=%s, or leave it out.", info->name,
             info->name, info->forms);
    else
        return keep(&arguments->given[parameter], info->kind == KIND_TABLE ? whole : trimmed,
                    value) ||
               fail_out_of_memory(error);
    return error_set_parameter(error, info->name);
}

bool arguments_have(const struct arguments *arguments, const char *name)
{
    const enum parameter parameter = parameter_named((struct text){name, strlen(name)});
    return parameter != PARAMETER_COUNT && arguments->given[parameter].bytes != NULL;
}

__extension__ typedef unsigned __int128 uint128;

/* FNV-1a, of the length and then the bytes, so that no byte can move to the next value unseen. */
static uint128 hash_text(uint128 hash, const char *bytes, size_t length)
{
    const uint128 prime = (uint128)1 << 88 | 0x13b;
    for (int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ (uint8_t)(length >> shift)) * prime;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * prime;
    return hash;
}

void arguments_digest(const struct arguments *arguments, const char *salt,
                      char digest[DIGEST_CHARACTERS + 1])
{
    const uint128 offset_basis = (uint128)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    uint128 hash = hash_text(offset_basis, salt, strlen(salt));
    for (int i = 0; i < PARAMETER_COUNT; i++)
        hash = hash_text(hash, arguments->given[i].bytes, arguments->given[i].length);
    snprintf(digest, DIGEST_CHARACTERS + 1, "%016" PRIx64 "%016" PRIx64, (uint64_t)(hash >> 64),
             (uint64_t)hash);
}
