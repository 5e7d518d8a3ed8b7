#include "cli/words.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/input.h"

/* Stops once it has more than `limit` bytes, since a pipe or a device may never end. */
static bool read_stream(FILE *stream, size_t limit, struct arena *arena, struct text *text,
                        struct error *error)
{
    char *bytes = NULL;
    size_t length = 0;
    for (size_t capacity = 0; length == capacity && length <= limit;) {
        capacity = MIN(MAX(2 * capacity, 64 << 10), limit + 1);
        bytes = arena_realloc(arena, bytes, capacity, 1, error);
        if (bytes == NULL)
            return false;
        length += fread(bytes + length, 1, capacity - length, stream);
    }
    *text = (struct text){bytes, length};
    return true;
}

static bool refuse_size(const struct parameter_info *parameter, const char *path, size_t limit,
                        struct error *error)
{
    return fail(error, ERROR_TOO_LARGE, "%s: %s is over the limit of %.4g MiB (%zu bytes).%s",
                parameter->name, path, (double)limit / (1 << 20), limit,
                limit == parameter->most ? "" : " --max-body sets it.");
}

static bool read_file(const struct parameter_info *parameter, const char *path, size_t max_bytes,
                      struct arena *arena, struct text *text, struct error *error)
{
    const bool has_limit = parameter->kind == KIND_UPLOAD && parameter->most > 0;
    const size_t limit = has_limit ? MIN(parameter->most, max_bytes) : max_bytes;
    FILE *const file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (file == stdin && feof(stdin))
        return fail(error, ERROR_BAD_PARAMETER,
                    "%s: Standard input has been read already. Give @- only once.",
                    parameter->name);
    bool good = file != NULL && read_stream(file, limit, arena, text, error);
    if (file == NULL || ferror(file))
        good = fail(error, ERROR_BAD_PARAMETER, "%s: Cannot read %s: %s.", parameter->name, path,
                    strerror(errno));
    if (file != NULL && file != stdin)
        fclose(file);
    return good && (text->length <= limit || refuse_size(parameter, path, limit, error));
}

static bool add_word(struct arguments *arguments, const char *word, size_t max_bytes,
                     struct error *error)
{
    const char *const equals = strchr(word, '=');
    if (equals == NULL)
        return fail(error, ERROR_BAD_PARAMETER,
                    "\"%.100s\" is not NAME=VALUE. Put a formula in quotes, and -o before a file.",
                    word);
    const struct text name = {word, (size_t)(equals - word)};
    struct text value = {equals + 1, strlen(equals + 1)};
    const enum parameter id = parameter_named(name);
    if (value.bytes[0] == '@' && id != PARAMETER_COUNT &&
        (id == PARAMETER_F || parameters[id].kind == KIND_UPLOAD)) {
        if (!read_file(&parameters[id], value.bytes + 1, max_bytes, &arguments->arena, &value,
                       error))
            return false;
        /* The readers of uploads decode their own, since some are not text. */
        struct input file = {parameters[id].name, ERROR_BAD_FORMULA, value};
        if (id == PARAMETER_F && !input_decode(&file, NULL, &arguments->arena, error))
            return false;
        value = file.text;
    }
    return arguments_add(arguments, name.bytes, name.length, value.bytes, value.length, error);
}

struct arguments *words_read(const struct options *options, struct error *error)
{
    struct arguments *const arguments = arguments_new(NULL);
    if (arguments == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    arguments->folder = options->settings.sources;
    bool good = true;
    for (size_t i = 0; good && i < options->word_count; i++)
        good = add_word(arguments, options->words[i], options->settings.max_body_bytes, error);
    if (good)
        return arguments;
    arguments_free(arguments);
    return NULL;
}
