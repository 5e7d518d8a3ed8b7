/* The state of a walk through an SVG document, which follows `use`, clip paths and masks. */
#ifndef SERVER_SOURCE_VECTOR_SVG_WALK_H
#define SERVER_SOURCE_VECTOR_SVG_WALK_H

#include "source/outline.h"
#include "source/vector/svg/effects.h"
#include "source/vector/svg/frame.h"

enum { MAX_WALK_DEPTH = 256 };

/* A clip path as it was applied to an element. Plots give the same one to each of their marks. */
struct applied_clip {
    const struct element *element;
    struct transform transform;
    uint32_t outer, clip; /* as `clip` in a node, before it and after it */
};

struct instance;

struct svg {
    const struct resources *resources;
    struct document document;
    struct drawing_builder builder;
    struct frame frame;
    struct path_range *paths; /* the last path of each element, which its next `use` can share */
    struct applied_clip last_clip; /* in the list of nodes that is being added to */
    int depth;                     /* of the recursion */
    uint64_t repeated_commands;    /* of paths that are drawn again, as by `use` or in a mask */
    uint64_t allowance;            /* what is added to the limits on work and repeats */
    enum fill fill;
    /* Draws what is inside an instance. Clips are made of elements, and elements have clips. */
    bool (*draw_content)(struct svg *svg, struct instance *instance);
};

/* What elements are drawn for. */
struct svg_target {
    enum { FOR_PICTURE, FOR_CLIP_PATH, FOR_MASK, FOR_BOX } kind;
    struct mask_levels levels; /* of a mask */
    struct bounds box;         /* the bounding box, which counts unpainted paths and no strokes */
};

/* An element that is being drawn, within its parent or the element that refers to it. */
struct instance {
    struct instance *parent;
    struct svg_target *target;
    struct transform transform; /* to the root's coordinates */
    double opacity;             /* its own, times that of its ancestors */
    int uses;                   /* how many of it and its ancestors are a use */
    /* Set in the instance for the inside of a nested svg or a symbol. */
    const struct viewport *viewport;
    /* Clips are added only once there is paint for them to act on. */
    bool has_clip;
    uint32_t clip;
    struct style style;
};

/* The caller decrements `depth` when it has finished with the element. */
static inline bool enter(struct svg *svg, const struct element *element)
{
    return ++svg->depth <= MAX_WALK_DEPTH ||
           fail_too_large_at(svg->document.error, svg->document.input, element->at,
                             "groups, use, clip paths and masks are nested too deep. Ungroup them, "
                             "or unlink the clones.");
}

static inline bool check_no_cycle(const struct instance *referrer, enum attribute attribute,
                                  const struct element *target)
{
    for (const struct instance *ancestor = referrer; ancestor != NULL; ancestor = ancestor->parent)
        if (ancestor->style.element == target)
            return refuse_attribute(&referrer->style, attribute,
                                    "It leads back to itself. Remove it.");
    return true;
}

#endif
