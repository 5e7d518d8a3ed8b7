#include "source/vector/drawing.h"

#include <string.h>

bool path_may_have_area(const struct drawing *drawing, struct path_range path)
{
    struct point start = {0, 0}, previous = start;
    for (struct path_command command; path_next(drawing, &path, &command);) {
        if (command.verb == VERB_CLOSE)
            continue;
        start = command.verb == VERB_MOVE ? command.to : start;
        if (command.verb == VERB_CUBIC || command.verb == VERB_ARC ||
            cross(minus(previous, start), minus(command.to, start)) != 0)
            return true;
        previous = command.to;
    }
    return false;
}

static bool add_point(struct drawing_builder *builder, struct point point)
{
    return ARRAY_APPEND(builder->arena, builder->drawing->points, builder->error, point);
}

bool drawing_add_command(struct drawing_builder *builder, const struct path_command *command)
{
    const enum verb verb = command->verb;
    if (verb == VERB_CUBIC &&
        !(add_point(builder, command->controls[0]) && add_point(builder, command->controls[1])))
        return false;
    if (verb == VERB_ARC &&
        !(add_point(builder, command->arc.radii) &&
          add_point(builder, (struct point){command->arc.degrees,
                                            2 * command->arc.large + command->arc.positive})))
        return false;
    builder->path.verb_count++;
    return (verb == VERB_CLOSE || add_point(builder, command->to)) &&
           ARRAY_APPEND(builder->arena, builder->drawing->verbs, builder->error, (uint8_t)verb);
}

struct path_range drawing_end_path(struct drawing_builder *builder,
                                   const struct path_range *earlier)
{
    struct drawing *const drawing = builder->drawing;
    struct path_range path = builder->path;
    const uint8_t *const verbs = drawing->verbs.items;
    const void *const points = drawing->points.items;
    const size_t bytes = (drawing->points.count - path.first_point) * sizeof(struct point);
    if (earlier != NULL && earlier->verb_count == path.verb_count && bytes > 0 &&
        memcmp(verbs + earlier->first_verb, verbs + path.first_verb, path.verb_count) == 0 &&
        memcmp((const char *)points + earlier->first_point * sizeof(struct point),
               (const char *)points + path.first_point * sizeof(struct point), bytes) == 0) {
        drawing->verbs.count = path.first_verb;
        drawing->points.count = path.first_point;
        path = *earlier;
    }
    builder->path = (struct path_range){drawing->verbs.count, 0, drawing->points.count};
    return path;
}

static bool same_stroke(const struct stroke *a, const struct stroke *b)
{
    return a->width == b->width && a->cap == b->cap && a->join == b->join &&
           a->miter_limit == b->miter_limit && a->dash_count == 0 && b->dash_count == 0;
}

/* Neighbouring nodes mostly have the same transform and stroke, and then share them. */
bool drawing_add_node(struct drawing_builder *builder, struct drawing_node node,
                      const struct transform *transform, const struct stroke *stroke)
{
    struct drawing *const drawing = builder->drawing;
    if (transform != NULL &&
        (drawing->transforms.count == 0 ||
         !same_transform(&ARRAY_LAST(drawing->transforms), transform)) &&
        !ARRAY_APPEND(builder->arena, drawing->transforms, builder->error, *transform))
        return false;
    if (stroke != NULL &&
        (drawing->strokes.count == 0 || !same_stroke(&ARRAY_LAST(drawing->strokes), stroke)) &&
        !ARRAY_APPEND(builder->arena, drawing->strokes, builder->error, *stroke))
        return false;
    node.transform = transform != NULL ? drawing->transforms.count : 0;
    node.pen = stroke != NULL ? drawing->strokes.count : 0;
    return ARRAY_APPEND(builder->arena, drawing->nodes, builder->error, node);
}

void drawing_trim(struct drawing *drawing, struct arena *arena)
{
    ARRAY_TRIM(arena, drawing->nodes);
    ARRAY_TRIM(arena, drawing->verbs);
    ARRAY_TRIM(arena, drawing->points);
    ARRAY_TRIM(arena, drawing->transforms);
}
