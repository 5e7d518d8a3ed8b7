/* The error for a character that a formula cannot have, with what to write in its place. */
#ifndef SERVER_FORMULA_CHARACTERS_H
#define SERVER_FORMULA_CHARACTERS_H

#include "base/text.h"
#include "radial/error.h"

/* `character` is what character_at() found at `at`. Returns false; the caller sets the column. */
bool refuse_character(struct character character, const char *at, struct error *error);

#endif
