#include "source/vector/svg/names.h"

#define AS_TAG_TRAITS(tag, name, role, remedy)      {name, ROLE_##role, remedy},
#define AS_ATTRIBUTE_TRAITS(attribute, name, scope) {name, SCOPE_##scope},

const struct tag_traits svg_tags[] = {SVG_TAGS(AS_TAG_TRAITS){"", ROLE_NONE, NULL}};
const struct attribute_traits svg_attributes[] = {SVG_ATTRIBUTES(AS_ATTRIBUTE_TRAITS)};

/* The first letter tells most names apart. */
static bool is_named(struct text text, const char *name)
{
    return text.length > 0 && (text.bytes[0] | 0x20) == name[0] &&
           equals_ignoring_case(text.bytes, text.length, name);
}

enum tag tag_named(struct text name)
{
    enum tag tag = 0;
    while (tag < TAG_OTHER && !is_named(name, svg_tags[tag].name))
        tag++;
    return tag;
}

enum attribute attribute_named(struct text name)
{
    enum attribute attribute = 0;
    while (attribute < ATTRIBUTE_COUNT && !is_named(name, svg_attributes[attribute].name))
        attribute++;
    return attribute;
}
