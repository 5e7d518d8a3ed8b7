/* Reads an SVG file's XML, with expat. Nothing is fetched. */
#ifndef SERVER_SOURCE_VECTOR_SVG_XML_H
#define SERVER_SOURCE_VECTOR_SVG_XML_H

#include "source/vector/svg/document.h"

/* `text` lies in the reading's own. On success the first element is the root, an <svg>. */
bool xml_read(struct document *document, const char *text);

#endif
