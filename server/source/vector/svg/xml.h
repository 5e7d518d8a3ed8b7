/* Reads an SVG file's XML, with expat. Nothing is fetched. */
#ifndef SERVER_SOURCE_VECTOR_SVG_XML_H
#define SERVER_SOURCE_VECTOR_SVG_XML_H

#include "source/vector/svg/document.h"

enum { ENCODING_CAPACITY = 41 };

/* Copies the encoding that an XML declaration at the start of `bytes` names, or returns false. */
bool xml_find_encoding(struct text bytes, char encoding[ENCODING_CAPACITY]);

/* Reads the document's input, which is UTF-8 whatever it declares. On success the first element is
 * the root, an <svg>. */
bool xml_read(struct document *document);

#endif
