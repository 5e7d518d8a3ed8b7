#include "source/vector/svg/background.h"

#include <stdio.h>
#include <string.h>

#include "source/outline.h"

#define FULL_SHARE 0.95 /* of the frame, for paint to count as covering it */
#define HELD_SHARE 0.99 /* of the white, for it to count as lying within the other colour */

enum { WHITE = 0xffffff, LEAST_WHITE_LEVEL = 250 };

/* An ink is a number that is the same for all paints that count as one colour. */
#define NO_INK UINT64_MAX

static uint64_t ink_of(const struct paint *paint)
{
    const uint32_t rgb = paint->colour;
    const bool is_white = MIN(MIN(rgb >> 16, rgb >> 8 & 0xff), rgb & 0xff) >= LEAST_WHITE_LEVEL;
    return paint->gradient != 0 ? (uint64_t)paint->gradient << 24 : is_white ? WHITE : rgb;
}

/* Steps through the paints of the picture in their order, and passes over those of its clips. */
struct paint_cursor {
    struct drawing *drawing;
    uint32_t next; /* twice the index of a node, plus 1 for its upper paint */
    struct drawing_node *node;
    struct paint *paint;
};

static bool next_paint(struct paint_cursor *cursor)
{
    while (cursor->next / 2 < cursor->drawing->nodes.count) {
        struct drawing_node *const node = cursor->node =
            &cursor->drawing->nodes.items[cursor->next / 2];
        cursor->paint = cursor->next % 2 == node->stroke_first ? &node->fill : &node->stroke;
        cursor->next += node->kind == NODE_CLIP ? 2 * (1 + node->descendants) : 1;
        if (cursor->paint->opacity > 0)
            return true;
    }
    return false;
}

struct palette {
    struct paint *first;
    uint32_t count; /* of the inks, up to 3 */
    uint64_t inks[3];
};

static struct palette palette_of(struct drawing *drawing)
{
    struct palette palette = {0};
    for (struct paint_cursor at = {drawing};
         palette.count < COUNT_OF(palette.inks) && next_paint(&at);) {
        const uint64_t ink = ink_of(at.paint);
        bool is_new = true;
        for (uint32_t i = 0; i < palette.count; i++)
            is_new &= ink != palette.inks[i];
        if (is_new &&
            (at.paint == &at.node->stroke || path_may_have_area(drawing, at.node->path))) {
            palette.first = palette.count == 0 ? at.paint : palette.first;
            palette.inks[palette.count++] = ink;
        }
    }
    return palette;
}

/* Makes paint of this ink erase, and all other paint add. Returns whether any adds. */
static bool erase_ink(struct drawing *drawing, uint64_t ink)
{
    bool added = false;
    for (struct paint_cursor at = {drawing}; next_paint(&at);) {
        const bool adds = ink_of(at.paint) != ink, erases = added && at.paint->opacity >= 0.5;
        at.paint->effect = adds ? EFFECT_ADD : erases ? EFFECT_ERASE : EFFECT_NONE;
        added |= adds;
    }
    return added;
}

/* Makes all paint of this ink add, and takes the effect from the rest. */
static void keep_only(struct drawing *drawing, uint64_t ink)
{
    for (struct paint_cursor at = {drawing}; next_paint(&at);)
        at.paint->effect = ink_of(at.paint) == ink ? EFFECT_ADD : EFFECT_NONE;
}

/* What the measurements of one drawing share. They leave its effects changed. */
struct survey {
    struct drawing *drawing;
    const struct resources *resources;
    struct error *error;
    struct bounds frame;
};

static bool measure_bounds(const struct survey *survey, struct bounds *bounds)
{
    return outline_bounds(survey->drawing, FILL_AUTO, &(struct placement){256, 256},
                          survey->resources, bounds, survey->error);
}

static double area_of(struct bounds bounds)
{
    return fmax(bounds.max.x - bounds.min.x, 0) * fmax(bounds.max.y - bounds.min.y, 0);
}

/* A plot has a margin, so its bounds mostly settle this, and its marks need not be united. */
static bool covers_frame(const struct survey *survey, bool *covers)
{
    const double least = FULL_SHARE * area_of(survey->frame);
    struct bounds bounds;
    double area = 0;
    const bool measured =
        !(least > 0) ||
        (outline_uncut_bounds(survey->drawing, survey->frame, survey->resources, &bounds,
                              survey->error) &&
         (area_of(bounds) < least || outline_area(survey->drawing, NULL, survey->frame,
                                                  survey->resources, &area, survey->error)));
    *covers = area > 0 && area >= least;
    return measured;
}

/* Whether the outer outline of the other ink holds the white. */
static bool holds_white(const struct survey *survey, uint64_t other, bool *holds)
{
    struct drawing outer = *survey->drawing;
    outer.nodes.items = arena_alloc(survey->resources->arena, outer.nodes.count,
                                    sizeof *outer.nodes.items, survey->error);
    if (outer.nodes.items == NULL)
        return false;
    memcpy(outer.nodes.items, survey->drawing->nodes.items,
           outer.nodes.count * sizeof *outer.nodes.items);
    keep_only(&outer, other);
    keep_only(survey->drawing, WHITE);
    double all = 0, held = 0;
    const bool measured = outline_area(survey->drawing, NULL, survey->frame, survey->resources,
                                       &all, survey->error) &&
                          outline_area(survey->drawing, &outer, survey->frame, survey->resources,
                                       &held, survey->error);
    arena_free(survey->resources->arena, outer.nodes.items);
    *holds = all > 0 && held >= HELD_SHARE * all;
    return measured;
}

static struct background background_of(const struct paint *paint)
{
    return (struct background){paint->gradient != 0 ? BACKGROUND_FIRST : BACKGROUND_COLOUR,
                               paint->colour};
}

static bool refuse_full_frame(const struct input *input, const struct paint *first,
                              struct error *error)
{
    char name[BACKGROUND_CAPACITY];
    background_name(background_of(first), name);
    fail_at(error, input, NULL,
            "its colours fill the frame, as a flag's do, so the background is not known. Add "
            "background=%s to take the first paint for it, or another of its colours, or "
            "background=none for the outline of it all.",
            name);
    error_offer(error, "background", "%s", name);
    return error_offer(error, "background", "none");
}

/* The rules of background=auto, in the order of docs/shapes.md. */
static bool choose_background(struct survey *survey, const struct input *input,
                              const struct palette *palette, struct background *background)
{
    *background = (struct background){BACKGROUND_NONE};
    if (palette->count < 2)
        return true;
    if (survey->frame.min.x > survey->frame.max.x && !measure_bounds(survey, &survey->frame))
        return false;

    bool is_page = false, is_full;
    keep_only(survey->drawing, NO_INK);
    palette->first->effect = EFFECT_ADD;
    if ((palette->inks[0] == WHITE || palette->count == 2) && !covers_frame(survey, &is_page))
        return false;
    erase_ink(survey->drawing, is_page ? palette->inks[0] : NO_INK);
    if (!covers_frame(survey, &is_full))
        return false;
    if (is_full)
        return refuse_full_frame(input, palette->first, survey->error);
    if (is_page) {
        *background = background_of(palette->first);
        return true;
    }

    bool holds = false;
    if (palette->count == 2 && (palette->inks[0] == WHITE || palette->inks[1] == WHITE) &&
        !holds_white(survey, palette->inks[palette->inks[0] == WHITE], &holds))
        return false;
    if (holds)
        *background = (struct background){BACKGROUND_COLOUR, WHITE};
    return true;
}

bool background_apply(struct drawing *drawing, struct background background,
                      const struct input *input, const struct resources *resources,
                      struct error *error)
{
    const struct palette palette = palette_of(drawing);
    struct survey survey = {drawing, resources, error, drawing->frame};
    if (background.kind == BACKGROUND_AUTO &&
        !choose_background(&survey, input, &palette, &background))
        return false;
    drawing->background = background;
    const uint64_t ink =
        background.kind == BACKGROUND_COLOUR ? ink_of(&(struct paint){.colour = background.colour})
        : background.kind == BACKGROUND_FIRST && palette.count > 0 ? palette.inks[0]
                                                                   : NO_INK;
    return erase_ink(drawing, ink) || palette.count == 0 ||
           fail_at(error, input, NULL,
                   "it paints nothing but its background. Choose another, or background=none.");
}

void background_name(struct background background, char name[BACKGROUND_CAPACITY])
{
    if (background.kind == BACKGROUND_COLOUR)
        snprintf(name, BACKGROUND_CAPACITY, "%06x", background.colour & WHITE);
    else
        snprintf(name, BACKGROUND_CAPACITY, "%s",
                 background.kind == BACKGROUND_FIRST ? "first" : "none");
}
