#include "source/points/place.h"

#include <stdio.h>

#include "table/names.h"

static const struct input points_parameter = {"points", ERROR_BAD_POINTS};

enum { POINTS_PER_TASK = 1 << 16 };

struct point_mapper {
    const struct point_list *list;
    struct mapping mapping;
    struct point *positions;
};

static bool map_some(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct point_mapper mapper = *(struct point_mapper *)context;
    const struct point_list *const list = mapper.list;
    const uint32_t end = MIN(list->count, (index + 1) * POINTS_PER_TASK);
    for (uint32_t i = index * POINTS_PER_TASK; i < end; i++)
        mapper.positions[i] = map_point(&mapper.mapping, (struct point){list->x[i], list->y[i]});
    return true;
}

bool points_place(const struct point_list *list, const struct placement *placement,
                  const struct resources *resources, struct point **positions, struct view *view,
                  struct error *error)
{
    *view = placement->view;
    if (view->kind == VIEW_AUTO && placement->margin > 0) {
        fail(error, ERROR_BAD_PARAMETER,
             "margin needs a view for points, which are otherwise in pixels of the canvas. Add "
             "view=fit.");
        return error_set_parameter(error, "margin");
    }
    if (view->kind == VIEW_FIT)
        *view = view_fit(placement, list->bounds, placement->north_up);
    struct mapping mapping = IDENTITY_MAPPING;
    if (view->kind == VIEW_AUTO) {
        const double first = list->counts_from_one, edge = first - 0.5;
        mapping.origin = (struct point){first, first};
        *view = (struct view){VIEW_GIVEN, edge, edge, edge + placement->width,
                              edge + placement->height};
    } else {
        mapping = view_mapping(placement, *view);
    }
    if (list->count > 0 &&
        !(check_near_canvas(placement, map_point(&mapping, list->bounds.min), error) &&
          check_near_canvas(placement, map_point(&mapping, list->bounds.max), error)))
        return error_set_parameter(error, points_parameter.name);

    *positions = arena_alloc(resources->arena, list->count, sizeof **positions, error);
    return *positions != NULL && thread_pool_run(resources->threads, map_some,
                                                 &(struct point_mapper){list, mapping, *positions},
                                                 DIVIDE_UP(list->count, POINTS_PER_TASK), NULL);
}

bool points_gather(const struct point_list *list, const struct text *names, const uint32_t *places,
                   uint32_t count, struct arena *arena, double **values, struct error *error)
{
    const struct columns *const columns = &list->columns;
    *values = arena_alloc(arena, list->count, count * sizeof **values, error);
    /* An empty JSON array has no header that a name could be missing from. */
    for (uint32_t k = 0; k < count && columns->list.count > 0 && *values != NULL; k++) {
        char label[SHOWN_CAPACITY + sizeof "point."];
        snprintf(label, sizeof label, "point.%.*s", SHOWN(names[k]));
        const struct chooser chooser = {{label, ERROR_BAD_FORMULA}, NAME_WITH_UNIT};
        const struct cell name = cell_read(names[k].bytes, text_end(names[k]));
        struct column_match match;
        if (!columns_choose(columns, &chooser, &name, &match, error)) {
            error->column = places[k];
            return false;
        }
        if (!column_check(columns, match.column, &points_parameter, error))
            return false;
        for (uint32_t i = 0; i < list->count; i++)
            (*values)[(size_t)i * count + k] = columns->list.items[match.column].values[i];
    }
    return *values != NULL;
}
