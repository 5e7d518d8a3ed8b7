/* Colours as CSS names them, or writes them in hex. Channels run from 0 to 1. */
#ifndef SERVER_BASE_COLOUR_H
#define SERVER_BASE_COLOUR_H

#include "base/spelling.h"

/* These return how many channels are written, 3 or 4, or 0 for text that is no such colour. Alpha
 * is 1 unless it is written. */
uint32_t colour_from_hex(struct text digits, double rgba[4]);
uint32_t colour_from_name(struct text name, double rgba[4]);
/* A name, or hex with a # or without. */
uint32_t colour_read(struct text text, double rgba[4]);

void colour_offer_names(struct guess *guess);

/* As 0xRRGGBB, with each channel clamped. */
uint32_t colour_pack(const double rgb[3]);

#endif
