/* What masks, filters and the other effects on an element mean for its outline. */
#ifndef SERVER_SOURCE_VECTOR_SVG_EFFECTS_H
#define SERVER_SOURCE_VECTOR_SVG_EFFECTS_H

#include "source/vector/drawing.h"
#include "source/vector/svg/style.h"

/* The rectangle outside which a <mask> hides everything. With `fits_box`, it is in fractions of the
 * masked element's bounding box. */
bool read_mask_area(const struct style *mask, bool fits_box, struct bounds *area);

/* A mask is open where its level, a luminance or an alpha, is above one half, and is closed
 * elsewhere. These are bounds on the levels that its paint so far may have made. */
struct mask_levels {
    bool by_alpha;
    double most_closed, least_open, most;
    /* The `group` of the last paint that opened or closed any of the mask. */
    const struct element *acting_group;
};

bool mask_levels_start(const struct style *user, const struct style *mask,
                       struct mask_levels *levels);

/* Gives each paint of a mask's node its effect: to open the mask, to close it, or neither. Refuses
 * a paint whose effect would vary from place to place. `group` is the outermost element with an
 * `opacity` that holds the node, or NULL. */
bool mask_levels_lay(const struct style *style, const struct element *group,
                     struct mask_levels *levels, struct drawing_node *node);

/* Refuses an effect that would move the element's outline and is not drawn. */
bool check_other_effects(const struct style *style);

#endif
