#include "formula/names.h"

#include <string.h>

#include "formula/built_ins.h"

struct definition *definition_named(const struct names *names, const struct token *name)
{
    for (uint32_t i = names->count; i-- > 0;) {
        const struct token *const known = names->definitions[i].name;
        if (known->bytes == name->bytes && known->text[0] == name->text[0] &&
            memcmp(known->text, name->text, name->bytes) == 0)
            return &names->definitions[i];
    }
    return NULL;
}

bool names_is_value(const struct names *names, const struct token *name)
{
    return definition_named(names, name) != NULL || is_built_in(name);
}

bool names_value(struct names *names, struct formula_context *context, const struct token *name,
                 struct value *value)
{
    struct definition *const definition = definition_named(names, name);
    if (definition == NULL)
        return built_in_value(context, name, value);
    definition->used = true;
    *value = definition->value;
    return true;
}

bool names_check_unused(const struct names *names, struct error *error)
{
    for (uint32_t i = 0; i < names->count; i++) {
        const struct token *const name = names->definitions[i].name;
        if (!names->definitions[i].used && (token_is(name, "x") || token_is(name, "y")))
            return refuse(error, name,
                          "This definition of %.*s is never used, and it does not change r, u or "
                          "theta. For an ellipse, set pitch=PX,PY; to move it, set center=X,Y.",
                          QUOTED_TOKEN(name));
    }
    return true;
}
