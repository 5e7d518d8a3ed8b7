/* Decides which two columns of a list of points are x and y. */
#ifndef SERVER_SOURCE_POINTS_POSITION_H
#define SERVER_SOURCE_POINTS_POSITION_H

#include "table/names.h"
#include "table/sheet.h"

/* `xy` is that parameter, or empty. On the Earth, longitude and latitude come before x and y. */
bool position_choose(const struct sheet *sheet, struct text xy, bool on_earth,
                     struct column_match position[2], struct error *error);

/* Whether the column is one of SExtractor's, such as XWIN_IMAGE, which count pixels from 1. */
bool position_counts_from_one(const struct column *column);

#endif
