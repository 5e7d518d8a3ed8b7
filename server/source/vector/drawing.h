/* The display tree that SVG, path data and GeoJSON are decoded into, after the model of usvg:
 * styles, units and `use` are resolved, and curves are not yet flattened. A drawing knows no
 * canvas. Once it is built it never changes, so any number of threads may read it. */
#ifndef SERVER_SOURCE_VECTOR_DRAWING_H
#define SERVER_SOURCE_VECTOR_DRAWING_H

#include "base/array.h"
#include "source/region/stroke.h"

/* The commands M, L, C, A and Z of SVG, in absolute coordinates. As in SVG, a subpath that is only
 * a move draws nothing, so a point is a move and then a line to the same place. */
enum verb { VERB_MOVE, VERB_LINE, VERB_CUBIC, VERB_ARC, VERB_CLOSE };

struct path_command {
    enum verb verb;
    struct point to; /* unused by VERB_CLOSE */
    union {
        struct point controls[2]; /* of a cubic */
        struct {
            struct point radii;
            double degrees;
            bool large, positive;
        } arc;
    };
};

/* A run of the drawing's verbs and of their points. Several nodes may share one. A move or a line
 * has one point, a cubic or an arc has three, and a close has none. */
struct path_range {
    uint32_t first_verb, verb_count, first_point;
};

/* What a fill or a stroke does to the region that has been painted before it. */
enum effect { EFFECT_NONE, EFFECT_ADD, EFFECT_ERASE };

/* Only `effect` bears on tracing. The decoder chooses it from the rest, and from the background. */
struct paint {
    enum effect effect;
    uint32_t colour;   /* 0xRRGGBB */
    uint32_t gradient; /* a number for each gradient or pattern, or 0 for a plain colour */
    float opacity;     /* the product of all that apply to it */
};

enum node_kind {
    NODE_PATH,    /* is filled, stroked or both. The fill closes every subpath */
    NODE_POLYGON, /* fills its first subpath less its later ones, each by the even-odd rule */
    NODE_LINES,   /* lines and points with no width */
    NODE_CLIP,    /* a clip path or a mask, which paints nothing itself */
};

/* Nodes are in paint order. The descendants of a clip follow it, and paint a region of their own
 * that starts empty. Every node, a clip too, acts only inside the region of the one that its `clip`
 * names. So nested groups form a chain of clips, and the members of a group name the same one. */
struct drawing_node {
    enum node_kind kind;
    uint32_t clip;        /* 1 + the index of an earlier NODE_CLIP, or 0 for none */
    uint32_t descendants; /* how many nodes to pass over to reach the next of the same list */
    struct path_range path;
    uint32_t transform; /* 1 + an index of `transforms`, or 0 for the identity */
    uint32_t pen;       /* 1 + an index of `strokes`, or 0 for no stroke */
    struct paint fill, stroke;
    bool evenodd;      /* the fill rule, which is otherwise nonzero */
    bool stroke_first; /* the stroke lies under the fill */
};

/* What an SVG file is seen against. BACKGROUND_FIRST is its first paint, be that a gradient. */
struct background {
    enum { BACKGROUND_AUTO, BACKGROUND_NONE, BACKGROUND_COLOUR, BACKGROUND_FIRST } kind;
    uint32_t colour; /* 0xRRGGBB */
};

/* Starts as all zeros but for `format` and `frame`. Its arrays lie in an arena. */
struct drawing {
    enum drawing_format { DRAWING_PATH_DATA, DRAWING_SVG, DRAWING_GEOJSON } format;
    /* An SVG file's viewBox or size, or the bounds of GeoJSON's positions. It may be empty. */
    struct bounds frame;
    struct background background; /* as it was chosen; BACKGROUND_AUTO in the other formats */
    ARRAY(struct drawing_node) nodes;
    ARRAY(uint8_t) verbs;
    ARRAY(struct point) points;
    ARRAY(struct transform) transforms; /* each from a path's coordinates to those of the frame */
    ARRAY(struct stroke) strokes;
    ARRAY(double) dashes;
};

static inline struct transform node_transform(const struct drawing *drawing,
                                              const struct drawing_node *node)
{
    return node->transform > 0 ? drawing->transforms.items[node->transform - 1]
                               : IDENTITY_TRANSFORM;
}

static inline bool same_transform(const struct transform *a, const struct transform *b)
{
    return same_point(a->x, b->x) && same_point(a->y, b->y) && same_point(a->origin, b->origin);
}

/* Takes the first command off `path`. Returns false if it has none. */
static inline bool path_next(const struct drawing *drawing, struct path_range *path,
                             struct path_command *command)
{
    if (path->verb_count == 0)
        return false;
    path->verb_count--;
    command->verb = (enum verb)drawing->verbs.items[path->first_verb++];
    if (command->verb == VERB_CUBIC || command->verb == VERB_ARC) {
        const struct point first = drawing->points.items[path->first_point++];
        const struct point second = drawing->points.items[path->first_point++];
        if (command->verb == VERB_CUBIC) {
            command->controls[0] = first;
            command->controls[1] = second;
        } else {
            command->arc.radii = first;
            command->arc.degrees = second.x;
            command->arc.large = second.y >= 2;
            command->arc.positive = second.y == 1 || second.y == 3;
        }
    }
    if (command->verb != VERB_CLOSE)
        command->to = drawing->points.items[path->first_point++];
    return true;
}

/* False for a path of straight lines that enclose nothing. In SVG such a path has a fill too, black
 * by default, which nobody sees. */
bool path_may_have_area(const struct drawing *drawing, struct path_range path);

/* Adds to a drawing. The functions that return bool fail only for want of memory. */
struct drawing_builder {
    struct drawing *drawing;
    struct arena *arena;
    struct error *error;
    struct path_range path; /* the commands since the last path was ended */
};

bool drawing_add_command(struct drawing_builder *builder, const struct path_command *command);

/* For VERB_MOVE, VERB_LINE and VERB_CLOSE. */
static inline bool drawing_add_verb(struct drawing_builder *builder, enum verb verb,
                                    struct point to)
{
    return drawing_add_command(builder, &(struct path_command){verb, to});
}

/* Returns the path of the commands added since the last call. If they repeat those of `earlier`,
 * which may be NULL, they are dropped and that path is returned. */
struct path_range drawing_end_path(struct drawing_builder *builder,
                                   const struct path_range *earlier);

/* Sets the node's `transform` and `pen` from the two arguments, either of which may be NULL. */
bool drawing_add_node(struct drawing_builder *builder, struct drawing_node node,
                      const struct transform *transform, const struct stroke *stroke);

/* Gives back the spare room of a drawing that is complete. */
void drawing_trim(struct drawing *drawing, struct arena *arena);

#endif
