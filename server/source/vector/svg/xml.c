#include "source/vector/svg/xml.h"

#define XML_DTD /* which declares the limits on entities */
#include <expat.h>
#include <string.h>

#include "source/vector/scanner.h"
#include "source/vector/svg/css.h"

/* Illustrator names namespaces and styles by entities, which needs only a little room. */
enum { MAX_SWELLING = 4, FREE_SWELLING_BYTES = 256 << 10 };

/* expat's work for each element grows with these, whatever the element's own size. */
enum { MAX_DECLARED_ATTRIBUTES = 64, MAX_NAMESPACE_BYTES = 256 };

struct builder {
    struct document *document;
    XML_Parser parser;
    const char *text;
    size_t bytes_left;          /* for attributes, which a DOCTYPE's defaults can multiply */
    uint32_t open[MAX_NESTING]; /* the elements that have started and not ended */
    uint32_t depth, declared_attributes;
    uint32_t sheet; /* where in the strings the open <style> starts */
};

/* expat gives its allocator no context. */
static _Thread_local struct reading *allocating_for;

static void *reallocate(void *memory, size_t bytes)
{
    struct reading *const reading = allocating_for;
    if (!may_go_on(reading))
        return NULL;
    memory = arena_realloc(reading->resources->arena, memory, bytes, 1, reading->error);
    reading->failed = memory == NULL;
    return memory;
}

static void *allocate(size_t bytes)
{
    return reallocate(NULL, bytes);
}

static void release(void *memory)
{
    arena_free(allocating_for->resources->arena, memory);
}

/* Points the reading at the parser's place. Stops the parser, if the reading has failed. */
static bool follow_parser(const struct builder *builder)
{
    struct reading *const reading = builder->document->reading;
    reading->at = builder->text + MAX(XML_GetCurrentByteIndex(builder->parser), 0);
    return may_go_on(reading) || (XML_StopParser(builder->parser, XML_FALSE), false);
}

static void refuse_swelling(struct reading *reading)
{
    reading_fail(
        reading, ERROR_BAD_SHAPE,
        "the DOCTYPE's entities or defaults swell the file more than %d times. Save it as plain "
        "SVG.",
        MAX_SWELLING);
}

/* A name with no namespace, or with this one, without it. Any other is empty. */
static struct text local_name(const char *name, const char *space)
{
    const char *const end = strrchr(name, ' ');
    if (end == NULL)
        return (struct text){name, strlen(name)};
    const bool ours = equals_ignoring_case(name, (size_t)(end - name), space);
    return (struct text){end + 1, ours ? strlen(end + 1) : 0};
}

static char *add_string(struct document *document, const char *bytes, size_t length)
{
    if (!RESERVE(document->reading, document->strings, document->strings.count + length))
        return NULL;
    document->strings.count += (uint32_t)length;
    return memcpy(document->strings.items + document->strings.count - length, bytes, length);
}

static void add_attribute(struct builder *builder, const char *name, const char *value)
{
    struct document *const document = builder->document;
    const size_t bytes = strlen(value) + 1;
    if (bytes > builder->bytes_left)
        refuse_swelling(document->reading);
    builder->bytes_left -= bytes;
    const enum attribute attribute =
        attribute_named(local_name(name, "http://www.w3.org/1999/xlink"));
    char *const copy = attribute < ATTRIBUTE_COUNT ? add_string(document, value, bytes) : NULL;
    if (copy == NULL)
        return;
    if (attribute == ATTRIBUTE_STYLE)
        css_read_style(document, copy);
    else if (attribute == ATTRIBUTE_ID)
        APPEND(document->reading, document->ids.entries,
               (struct entry){{(uint32_t)(copy - document->strings.items), (uint32_t)bytes - 1},
                              document->elements.count});
    else if (svg_attributes[attribute].scope != SCOPE_CSS_ONLY)
        document_declare(document, attribute, RANK_ATTRIBUTE, copy);
}

static void XMLCALL start_element(void *context, const char *name, const char **attributes)
{
    struct builder *const builder = context;
    struct document *const document = builder->document;
    struct reading *const reading = document->reading;
    if (!follow_parser(builder))
        return;
    const enum tag tag = tag_named(local_name(name, "http://www.w3.org/2000/svg"));
    if (builder->depth == 0 && tag != TAG_SVG)
        reading_fail(
            reading, ERROR_BAD_SHAPE,
            "the XML's root is not SVG's <svg>. Put the elements in one, or convert the file.");
    if (builder->depth == MAX_NESTING)
        reading_fail(reading, ERROR_TOO_LARGE,
                     "elements are nested more than %d deep. Ungroup them.", MAX_NESTING);
    const uint32_t first = document->declarations.count;
    for (; attributes[0] != NULL && !reading->failed; attributes += 2)
        add_attribute(builder, attributes[0], attributes[1]);
    APPEND(reading, document->elements,
           (struct element){tag, 1, reading->at, {first, document->declarations.count - first}});
    if (reading->failed)
        return;
    builder->open[builder->depth++] = document->elements.count - 1;
    builder->sheet = document->strings.count;
}

static struct element *open_element(const struct builder *builder)
{
    return &builder->document->elements.items[builder->open[builder->depth - 1]];
}

static void XMLCALL add_text(void *context, const char *text, int length)
{
    const struct builder *const builder = context;
    if (builder->document->reading->failed)
        return;
    struct element *const element = open_element(builder);
    if (element->tag == TAG_STYLE)
        add_string(builder->document, text, (size_t)length);
    element->has_text |= text_trimmed((struct text){text, (size_t)length}).length > 0;
}

static void XMLCALL end_element(void *context, const char *name)
{
    (void)name;
    struct builder *const builder = context;
    struct document *const document = builder->document;
    if (!follow_parser(builder))
        return;
    struct element *const element = open_element(builder);
    element->size = document->elements.count - builder->open[--builder->depth];
    if (builder->depth > 0)
        open_element(builder)->has_text |= element->has_text;
    document->reading->at = element->at;
    if (element->tag == TAG_STYLE && element->size == 1 && add_string(document, "", 1) != NULL)
        css_read_sheet(document, document->strings.items + builder->sheet);
}

static void refuse_fetch(const struct builder *builder, const char *what)
{
    if (follow_parser(builder))
        reading_fail(builder->document->reading, ERROR_BAD_SHAPE,
                     "%s is in another file, and nothing is fetched. Put its content in this one.",
                     what);
}

static int XMLCALL refuse_entity(XML_Parser parser, const char *context, const char *base,
                                 const char *system_id, const char *public_id)
{
    (void)context, (void)base, (void)system_id, (void)public_id;
    refuse_fetch(XML_GetUserData(parser), "an entity");
    return XML_STATUS_ERROR;
}

static void XMLCALL check_instruction(void *context, const char *target, const char *data)
{
    (void)data;
    if (strcmp(target, "xml-stylesheet") == 0)
        refuse_fetch(context, "the xml-stylesheet");
}

static void XMLCALL count_declaration(void *context, const char *element, const char *attribute,
                                      const char *type, const char *value, int is_required)
{
    (void)element, (void)attribute, (void)type, (void)value, (void)is_required;
    struct builder *const builder = context;
    if (follow_parser(builder) && ++builder->declared_attributes > MAX_DECLARED_ATTRIBUTES)
        reading_fail(builder->document->reading, ERROR_TOO_LARGE,
                     "the DOCTYPE declares more than %d attributes. Save it as plain SVG.",
                     MAX_DECLARED_ATTRIBUTES);
}

static void XMLCALL check_namespace(void *context, const char *prefix, const char *name)
{
    (void)prefix;
    const struct builder *const builder = context;
    if (follow_parser(builder) && name != NULL && strlen(name) > MAX_NAMESPACE_BYTES)
        reading_fail(builder->document->reading, ERROR_TOO_LARGE,
                     "a namespace's name has more than %d bytes. Save it as plain SVG.",
                     MAX_NAMESPACE_BYTES);
}

/* All that matters here is ASCII, so any other encoding may pass for Latin-1. */
static const char *encoding_of(const char *text, const char *end)
{
    for (uint32_t bytes; text < end; text += bytes) {
        bytes = (*text & 0x80) == 0 ? 1 : character_at(text, end).bytes;
        if (bytes == 0)
            return "ISO-8859-1";
    }
    return "UTF-8";
}

bool xml_read(struct document *document, const char *text)
{
    static const XML_Memory_Handling_Suite memory = {allocate, reallocate, release};
    struct reading *const reading = allocating_for = document->reading;
    const size_t length = strlen(text);
    XML_Parser parser = XML_ParserCreate_MM(encoding_of(text, text + length), &memory, " ");
    struct builder builder = {document, parser, text, MAX_SWELLING * length + FREE_SWELLING_BYTES};
    if (parser != NULL) {
        XML_SetUserData(parser, &builder);
        XML_SetElementHandler(parser, start_element, end_element);
        XML_SetCharacterDataHandler(parser, add_text);
        XML_SetExternalEntityRefHandler(parser, refuse_entity);
        XML_SetProcessingInstructionHandler(parser, check_instruction);
        XML_SetAttlistDeclHandler(parser, count_declaration);
        XML_SetStartNamespaceDeclHandler(parser, check_namespace);
        XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, MAX_SWELLING);
        XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, FREE_SWELLING_BYTES);
        if (XML_Parse(parser, text, (int)length, XML_TRUE) != XML_STATUS_OK &&
            follow_parser(&builder)) {
            if (XML_GetErrorCode(parser) == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
                refuse_swelling(reading);
            reading_fail(reading, ERROR_BAD_SHAPE,
                         "the XML is broken: %s. Send the whole SVG file.",
                         XML_ErrorString(XML_GetErrorCode(parser)));
        }
        XML_ParserFree(parser);
    }
    allocating_for = NULL;
    if (!reading->failed)
        document_sort(document);
    return !reading->failed;
}
