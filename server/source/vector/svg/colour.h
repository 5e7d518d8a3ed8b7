/* CSS's colours: names, hex, rgb(), hsl(), oklab(), oklch(), color() and light-dark(). */
#ifndef SERVER_SOURCE_VECTOR_SVG_COLOUR_H
#define SERVER_SOURCE_VECTOR_SVG_COLOUR_H

#include "radial/portable.h"

/* Gives sRGB as 0xRRGGBB, and an alpha from 0 to 1. Returns false if `text` is no such colour. */
bool css_colour_read(const char *text, uint32_t *rgb, double *alpha);

#endif
