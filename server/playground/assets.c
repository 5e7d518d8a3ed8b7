#include "playground/assets.h"

#include <string.h>

#include "formula/built_ins.h"
#include "formula/functions.h"
#include "request/parameters.h"

const struct asset *asset_find(const char *path)
{
    const struct asset *asset = assets;
    while (asset->path != NULL && strcmp(asset->path, path) != 0)
        asset++;
    return asset->path != NULL ? asset : NULL;
}

static json_t *list_parameters(void)
{
    json_t *const list = json_array();
    for (const struct parameter_info *each = parameters; each < parameters + PARAMETER_COUNT;
         each++)
        json_array_append_new(
            list, json_pack("{s:s, s:s?, s:s?, s:s, s:b, s:s}", "name", each->name, "alias",
                            each->alias, "default", each->fallback, "forms", each->forms, "keyword",
                            each->kind == KIND_KEYWORD || each->kind == KIND_BOOLEAN, "help",
                            each->help));
    return list;
}

static json_t *list_terms(const struct formula_term *(*term_at)(size_t index))
{
    json_t *const list = json_array();
    const struct formula_term *term;
    for (size_t i = 0; (term = term_at(i)) != NULL; i++)
        json_array_append_new(list,
                              json_pack("{s:s, s:s}", "usage", term->usage, "help", term->help));
    return list;
}

json_t *playground_reference(void)
{
    return json_pack("{s:o, s:o, s:o}", "parameters", list_parameters(), "functions",
                     list_terms(function_term), "names", list_terms(built_in_term));
}
