#include "request/arguments.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/spelling.h"

struct arguments *arguments_new(struct budget *budget)
{
    static const struct cancel_token never;
    struct arguments *const arguments = malloc(sizeof *arguments);
    if (arguments != NULL)
        *arguments = (struct arguments){.arena.reservation.budget = budget, .cancel = &never};
    return arguments;
}

void arguments_free(struct arguments *arguments)
{
    if (arguments == NULL)
        return;
    for (int i = 0; i < PARAMETER_COUNT; i++)
        if (arguments->given[i].origin != NULL && arguments->given[i].origin->is_file)
            folder_close_file(&arguments->given[i].origin->file);
    arena_clear(&arguments->arena);
    free(arguments->body);
    reservation_set(&arguments->body_memory, 0);
    free(arguments);
}

void arguments_adopt(struct arguments *arguments, void *body, struct reservation *memory)
{
    arguments->body = body;
    arguments->body_memory = *memory;
    memory->bytes = 0;
}

/* NULL if no parameter has `name` as a synonym or is near it in spelling. */
static const char *nearest_parameter(struct text name)
{
    struct guess guess = {name.bytes, name.length};
    for (const struct parameter_info *each = parameters; each < parameters + PARAMETER_COUNT;
         each++) {
        if (each->synonyms != NULL && is_listed(name.bytes, name.length, each->synonyms))
            return each->name;
        guess_offer(&guess, each->name, strlen(each->name));
    }
    return guess.word;
}

/* A field that is named for no upload, or the start of an XML, PNG or npy file sent as a form. */
static bool looks_like_file(struct text name)
{
    const int first = name.length > 0 ? (unsigned char)name.bytes[0] : 0;
    return is_listed(name.bytes, name.length, "file upload") || first == '<' || first == 0x89 ||
           first == 0x93;
}

static bool refuse_unknown(struct text name, struct error *error)
{
    const char *const nearest = nearest_parameter(name);
    char shown[SHOWN_CAPACITY];
    show_text(name, shown);
    if (looks_like_file(name))
        fail(error, ERROR_BAD_PARAMETER,
             "There is no parameter \"%s\". A file is the value of table, points, shape or mask, "
             "as in curl -F mask=@FILE.",
             shown);
    else if (nearest != NULL)
        fail(error, ERROR_BAD_PARAMETER, "There is no parameter \"%s\". The nearest is %s.", shown,
             nearest);
    else
        fail(error, ERROR_BAD_PARAMETER,
             "There is no parameter \"%s\". All are listed in /openapi.json, and by radiald render "
             "--help.",
             shown);
    return error_set_parameter(error, shown);
}

static bool copy_trimmed(struct text value, struct arena *arena, struct argument *argument,
                         struct error *error)
{
    const struct text trimmed = text_trimmed(value);
    char *const copy = arena_alloc(arena, trimmed.length + 1, 1, error);
    if (copy == NULL)
        return false;
    memcpy(copy, trimmed.bytes, trimmed.length);
    copy[trimmed.length] = '\0';
    *argument = (struct argument){{copy, trimmed.length}};
    for (const char *at = value.bytes; at < trimmed.bytes; at++)
        argument->indent += (*at & 0xc0) != 0x80; /* characters, not bytes */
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
    struct argument *const argument = &arguments->given[parameter];
    if (argument->text.bytes != NULL) {
        fail(error, ERROR_BAD_PARAMETER, "%s is repeated. Give it only once.", info->name);
        return error_set_parameter(error, info->name);
    }
    if ((info->is_binary ? whole : text_trimmed(whole)).length == 0) {
        fail(error, ERROR_BAD_PARAMETER, "%s is empty. Write %s=%s, or leave it out.", info->name,
             info->name, info->forms);
        return error_set_parameter(error, info->name);
    }
    if (info->kind != KIND_UPLOAD)
        return copy_trimmed(whole, &arguments->arena, argument, error);
    if (info->most > 0 && whole.length > info->most) {
        fail(error, ERROR_TOO_LARGE,
             "%s is over its limit of %u MiB (%u bytes). Send fewer rows or digits.", info->name,
             info->most >> 20, info->most);
        return error_set_parameter(error, info->name);
    }
    argument->text = whole;
    return true;
}

bool arguments_have(const struct arguments *arguments, const char *name)
{
    const enum parameter parameter = parameter_named((struct text){name, strlen(name)});
    return parameter != PARAMETER_COUNT && arguments->given[parameter].text.bytes != NULL;
}

void arguments_digest(const struct arguments *arguments, const char *salt,
                      char digest[DIGEST_CHARACTERS + 1])
{
    /* A hash of hashes, so that no byte can move from one value to the next unseen. */
    XXH128_hash_t hashes[PARAMETER_COUNT + 1] = {{0}};
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        const struct text value = arguments->given[i].text;
        const struct origin *const origin = arguments->given[i].origin;
        if (origin != NULL && origin->is_file)
            hashes[i] =
                XXH3_128bits_withSeed(&origin->fingerprint.digest, sizeof(struct digest), 1);
        else if (value.bytes != NULL)
            hashes[i] = XXH3_128bits(value.bytes, value.length);
    }
    hashes[PARAMETER_COUNT] = XXH3_128bits(salt, strlen(salt));
    const XXH128_hash_t hash = XXH3_128bits(hashes, sizeof hashes);
    snprintf(digest, DIGEST_CHARACTERS + 1, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}
