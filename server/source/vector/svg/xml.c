#include "source/vector/svg/xml.h"

#define XML_DTD /* which declares the limits on entities */
#include <expat.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "source/vector/scanner.h"
#include "source/vector/svg/css.h"

/* Entities may expand a file by this factor, or to this size. Illustrator names namespaces and
 * styles by entities, which needs only a little room. */
enum { MAX_EXPANSION = 4, FREE_EXPANSION_BYTES = 256 << 10 };

/* expat's work for each element grows with these, whatever the element's own size. */
enum { MAX_DECLARED_ATTRIBUTES = 64, MAX_NAMESPACE_BYTES = 256 };

/* expat recurses once for each entity that is named inside another, and before 2.7 it could run
 * out of stack (CVE-2024-8176). No chain is longer than the number of entities that name others. */
enum { MAX_NESTED_ENTITIES = 64 };

/* This takes the place of the file's own declaration. In a file that is not standalone, expat
 * would take an undefined entity for one of the external DTD's, and silently leave it out. */
static const char standalone[] = "<?xml version='1.0' standalone='yes'?>";

struct xml_reader {
    struct document *document;
    XML_Parser parser;
    const char *text;
    size_t bytes_left;                /* for attributes, which a DOCTYPE's defaults can multiply */
    uint32_t open[MAX_ELEMENT_DEPTH]; /* the elements that have started and not ended */
    uint32_t depth, declared_attributes, nested_entities;
    uint32_t sheet; /* where in the strings the open <style> starts */
    bool stopped;   /* the error is filled. expat may still call a few handlers */
};

/* expat gives its allocator no context. */
static _Thread_local struct xml_reader *allocating_for;

static void *reallocate(void *memory, size_t bytes)
{
    struct xml_reader *const reader = allocating_for;
    const struct document *const document = reader->document;
    if (reader->stopped)
        return NULL;
    memory = cancel_check(document->cancel, document->error)
                 ? arena_realloc(document->arena, memory, bytes, 1, document->error)
                 : NULL;
    reader->stopped = memory == NULL;
    return memory;
}

static void *allocate(size_t bytes)
{
    return reallocate(NULL, bytes);
}

static void release(void *memory)
{
    arena_free(allocating_for->document->arena, memory);
}

/* A handler cannot return a failure, so it passes its result to this. */
static void stop_unless(struct xml_reader *reader, bool succeeded)
{
    if (!succeeded) {
        reader->stopped = true;
        XML_StopParser(reader->parser, XML_FALSE);
    }
}

static const char *parser_place(const struct xml_reader *reader)
{
    return reader->text +
           MAX(XML_GetCurrentByteIndex(reader->parser) - (XML_Index)strlen(standalone), 0);
}

static bool refuse_expansion(const struct xml_reader *reader)
{
    return fail_at(reader->document->error, reader->document->input, parser_place(reader),
                   "the DOCTYPE's entities or defaults swell the file more than %d times. Save it "
                   "as plain SVG.",
                   MAX_EXPANSION);
}

/* `format` has one %d, for the limit. */
#define REFUSE_PAST(reader, format, limit)                                                         \
    fail_too_large_at((reader)->document->error, (reader)->document->input, parser_place(reader),  \
                      format, limit)

/* A name with no namespace, or with SVG's, without it. Any other is empty. */
static struct text local_name(const char *name)
{
    const char *const end = strrchr(name, ' ');
    if (end == NULL)
        return (struct text){name, strlen(name)};
    const bool ours =
        equals_ignoring_case(name, (size_t)(end - name), "http://www.w3.org/2000/svg");
    return (struct text){end + 1, ours ? strlen(end + 1) : 0};
}

static char *add_string(struct document *document, const char *bytes, size_t length)
{
    if (!ARRAY_RESERVE(document->arena, document->strings, document->error,
                       document->strings.count + length))
        return NULL;
    document->strings.count += (uint32_t)length;
    return memcpy(document->strings.items + document->strings.count - length, bytes, length);
}

static bool add_attribute(struct xml_reader *reader, const char *name, const char *value)
{
    struct document *const document = reader->document;
    const size_t bytes = strlen(value) + 1;
    if (bytes > reader->bytes_left)
        return refuse_expansion(reader);
    reader->bytes_left -= bytes;
    const bool is_xlink = strcasecmp(name, "http://www.w3.org/1999/xlink href") == 0;
    const enum attribute attribute =
        is_xlink ? ATTRIBUTE_HREF : attribute_named((struct text){name, strlen(name)});
    if (attribute == ATTRIBUTE_COUNT || svg_attributes[attribute].scope == SCOPE_CSS_ONLY)
        return true;
    const struct svg_span span = {document->strings.count, (uint32_t)bytes - 1};
    char *const copy = add_string(document, value, bytes);
    if (copy == NULL)
        return false;
    switch (attribute) {
    case ATTRIBUTE_ID:
        ARRAY_LAST(document->elements).id = span;
        return ARRAY_APPEND(document->arena, document->ids.entries, document->error,
                            (struct entry){span, document->elements.count - 1});
    case ATTRIBUTE_CLASS:
        ARRAY_LAST(document->elements).classes = span;
        return true;
    case ATTRIBUTE_STYLE:
        return css_read_style(document, copy);
    default:
        return document_declare(
            document,
            (struct declaration){(uint8_t)attribute, is_xlink ? RANK_XLINK : RANK_ATTRIBUTE}, copy);
    }
}

/* A <style> for other media, or in another language, becomes an element that means nothing. */
static bool check_sheet_applies(struct document *document, const char **attributes)
{
    bool applies = true;
    for (; attributes[0] != NULL && applies; attributes += 2) {
        if (strcasecmp(attributes[0], "type") == 0)
            applies = attributes[1][0] == '\0' || strcasestr(attributes[1], "css") != NULL;
        if (strcasecmp(attributes[0], "media") == 0 &&
            !css_match_media(document, attributes[1], &applies))
            return false;
    }
    ARRAY_LAST(document->elements).tag = applies ? TAG_STYLE : TAG_OTHER;
    return true;
}

static bool add_element(struct xml_reader *reader, const char *name, const char **attributes)
{
    struct document *const document = reader->document;
    const struct element element = {tag_named(local_name(name)), 1, parser_place(reader),
                                    reader->depth > 0 ? reader->open[reader->depth - 1] : 0};
    if (reader->depth == 0 && element.tag != TAG_SVG)
        return fail_at(
            document->error, document->input, element.at,
            "the XML's root is not SVG's <svg>. Put the elements in one, or convert the file.");
    if (reader->depth == MAX_ELEMENT_DEPTH)
        return REFUSE_PAST(reader, "elements are nested more than %d deep. Ungroup them.",
                           MAX_ELEMENT_DEPTH);
    reader->open[reader->depth++] = document->elements.count;
    if (!ARRAY_APPEND(document->arena, document->elements, document->error, element) ||
        (element.tag == TAG_STYLE && !check_sheet_applies(document, attributes)))
        return false;
    const uint32_t first = document->declarations.count;
    for (; attributes[0] != NULL; attributes += 2)
        if (!add_attribute(reader, attributes[0], attributes[1]))
            return false;
    ARRAY_LAST(document->elements).declarations =
        (struct svg_span){first, document->declarations.count - first};
    reader->sheet = document->strings.count;
    return cancel_check(document->cancel, document->error);
}

static void XMLCALL start_element(void *context, const char *name, const char **attributes)
{
    struct xml_reader *const reader = context;
    stop_unless(reader, !reader->stopped && add_element(reader, name, attributes));
}

static struct element *open_element(const struct xml_reader *reader)
{
    return &reader->document->elements.items[reader->open[reader->depth - 1]];
}

static void XMLCALL add_text(void *context, const char *text, int length)
{
    struct xml_reader *const reader = context;
    if (reader->stopped)
        return;
    struct element *const element = open_element(reader);
    element->has_text |= text_trimmed((struct text){text, (size_t)length}).length > 0;
    if (element->tag == TAG_STYLE)
        stop_unless(reader, add_string(reader->document, text, (size_t)length) != NULL);
}

static void XMLCALL end_element(void *context, const char *name)
{
    (void)name;
    struct xml_reader *const reader = context;
    struct document *const document = reader->document;
    if (reader->stopped)
        return;
    struct element *const element = open_element(reader);
    element->size = document->elements.count - reader->open[--reader->depth];
    if (reader->depth > 0)
        open_element(reader)->has_text |= element->has_text;
    if (element->tag == TAG_STYLE && element->size == 1)
        stop_unless(reader, add_string(document, "", 1) != NULL &&
                                css_read_sheet(document, document->strings.items + reader->sheet));
}

static bool refuse_fetch(const struct xml_reader *reader, const char *what)
{
    return fail_at(reader->document->error, reader->document->input, parser_place(reader),
                   "%s is in another file, and nothing is fetched. Put its content in this one.",
                   what);
}

static void XMLCALL check_entity(void *context, const char *name, int is_parameter,
                                 const char *value, int length, const char *base,
                                 const char *system_id, const char *public_id, const char *notation)
{
    (void)name, (void)base, (void)system_id, (void)public_id, (void)notation;
    struct xml_reader *const reader = context;
    if (value == NULL)
        stop_unless(reader, refuse_fetch(reader, "an entity"));
    else if (is_parameter)
        stop_unless(reader,
                    fail_at(reader->document->error, reader->document->input, parser_place(reader),
                            "a parameter entity is not expanded. Save the file as plain SVG."));
    else if (memchr(value, '&', (size_t)length) != NULL &&
             ++reader->nested_entities > MAX_NESTED_ENTITIES)
        stop_unless(reader, REFUSE_PAST(reader,
                                        "the DOCTYPE has more than %d entities that name another "
                                        "entity. Save it as plain SVG.",
                                        MAX_NESTED_ENTITIES));
}

static void XMLCALL check_instruction(void *reader, const char *target, const char *data)
{
    (void)data;
    if (strcmp(target, "xml-stylesheet") == 0)
        stop_unless(reader, refuse_fetch(reader, "the xml-stylesheet"));
}

static void XMLCALL count_declaration(void *context, const char *element, const char *attribute,
                                      const char *type, const char *value, int is_required)
{
    (void)element, (void)attribute, (void)type, (void)value, (void)is_required;
    struct xml_reader *const reader = context;
    if (++reader->declared_attributes > MAX_DECLARED_ATTRIBUTES)
        stop_unless(
            reader,
            REFUSE_PAST(reader,
                        "the DOCTYPE declares more than %d attributes. Save it as plain SVG.",
                        MAX_DECLARED_ATTRIBUTES));
}

static void XMLCALL check_namespace(void *context, const char *prefix, const char *name)
{
    (void)prefix;
    struct xml_reader *const reader = context;
    if (name != NULL && strlen(name) > MAX_NAMESPACE_BYTES)
        stop_unless(reader,
                    REFUSE_PAST(reader,
                                "a namespace's name has more than %d bytes. Save it as plain SVG.",
                                MAX_NAMESPACE_BYTES));
}

static bool refuse_syntax(const struct xml_reader *reader, const char *end)
{
    const struct document *const document = reader->document;
    const enum XML_Error code = XML_GetErrorCode(reader->parser);
    const char *const place = parser_place(reader);
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
        return refuse_expansion(reader);
    if (code == XML_ERROR_UNDEFINED_ENTITY)
        return fail_at(document->error, document->input, place,
                       "an entity here is not defined in the file. Write its character, as &#160; "
                       "in place of &nbsp;.");
    if (place < end && (*place & 0x80) != 0 && character_at(place, end).bytes == 0)
        return fail_at(document->error, document->input, place,
                       "this is not UTF-8, which XML is unless it declares another encoding. Save "
                       "the file as UTF-8.");
    return fail_at(document->error, document->input, place,
                   "the XML is broken: %s. Send the whole SVG file.", XML_ErrorString(code));
}

bool xml_find_encoding(struct text bytes, char encoding[ENCODING_CAPACITY])
{
    char start[256], declaration[256];
    snprintf(start, sizeof start, "%.*s", (int)MIN(bytes.length, sizeof start), bytes.bytes);
    const char *const name =
        sscanf(start, " <?xml %255[^>]", declaration) == 1 ? strstr(declaration, "encoding") : NULL;
    return name != NULL && sscanf(name, "encoding = %*['\"]%40[A-Za-z0-9._-]", encoding) == 1;
}

static struct text without_declaration(struct text text)
{
    const size_t start = strlen("<?xml");
    const bool has_one = text.length > start && memcmp(text.bytes, "<?xml", start) == 0 &&
                         is_space(text.bytes[start]);
    const char *const end = has_one ? memchr(text.bytes, '>', text.length) : NULL;
    return end != NULL ? (struct text){end + 1, text.length - (size_t)(end + 1 - text.bytes)}
                       : text;
}

bool xml_read(struct document *document)
{
    static const XML_Memory_Handling_Suite memory = {allocate, reallocate, release};
    const struct text text = without_declaration(text_trimmed(document->input->text));
    struct xml_reader reader = {document, NULL, text.bytes,
                                MAX_EXPANSION * text.length + FREE_EXPANSION_BYTES};
    allocating_for = &reader;
    XML_Parser parser = reader.parser = XML_ParserCreate_MM("UTF-8", &memory, " ");
    bool read = parser != NULL;
    if (read) {
        XML_SetUserData(parser, &reader);
        XML_SetElementHandler(parser, start_element, end_element);
        XML_SetCharacterDataHandler(parser, add_text);
        XML_SetEntityDeclHandler(parser, check_entity);
        XML_SetProcessingInstructionHandler(parser, check_instruction);
        XML_SetAttlistDeclHandler(parser, count_declaration);
        XML_SetStartNamespaceDeclHandler(parser, check_namespace);
        XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, MAX_EXPANSION);
        XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, FREE_EXPANSION_BYTES);
        read = add_string(document, "", 1) != NULL;
        reader.stopped = !read;
        read = read &&
               XML_Parse(parser, standalone, (int)strlen(standalone), XML_FALSE) == XML_STATUS_OK &&
               XML_Parse(parser, text.bytes, (int)text.length, XML_TRUE) == XML_STATUS_OK;
        read = !reader.stopped && (read || refuse_syntax(&reader, text.bytes + text.length));
        XML_ParserFree(parser);
    }
    allocating_for = NULL;
    if (read)
        document_sort(document);
    return read;
}
