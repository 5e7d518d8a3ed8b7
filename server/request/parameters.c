#include "request/parameters.h"

#define ROW(id, name, alias, kind, ...) {name, alias, KIND_##kind, __VA_ARGS__},
const struct parameter_info parameters[PARAMETER_COUNT] = {PARAMETERS(ROW)};
#undef ROW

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
