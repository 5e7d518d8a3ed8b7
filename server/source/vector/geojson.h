/* GeoJSON's geometries, features and collections, taken as lying on a plane. */
#ifndef SERVER_SOURCE_VECTOR_GEOJSON_H
#define SERVER_SOURCE_VECTOR_GEOJSON_H

#include "source/region/painter.h"

/* Paints `text`, which lies in the reading's own. */
void geojson_read(struct painter *painter, const char *text);

#endif
