#include "request/parameters.h"

#include "radial/job.h"

#define BAR_AND_NAME(id, name, ...) "|" name
#define FORMAT_NAMES                (&FORMATS(BAR_AND_NAME)[1])

const struct parameter_info parameters[PARAMETER_COUNT] = {
#define PARAMETER(id, name, kind, ...) {name, KIND_##kind, __VA_ARGS__},
#include "request/parameters.inc"
#undef PARAMETER
};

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
