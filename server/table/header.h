/* Tells a sheet's data from the titles above it, and finds the lines that name its columns. */
#ifndef SERVER_TABLE_HEADER_H
#define SERVER_TABLE_HEADER_H

#include "table/sheet.h"

/* Sets `data` and `header` of an open sheet, and gives the columns copies of their names. */
bool header_read(struct sheet *sheet, struct error *error);

#endif
