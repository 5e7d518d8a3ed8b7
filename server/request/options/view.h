/* The parameter `view`, and what follows from it: the height, pitch=view and a file's coordinates.
 */
#ifndef SERVER_REQUEST_OPTIONS_VIEW_H
#define SERVER_REQUEST_OPTIONS_VIEW_H

#include "request/options/values.h"
#include "source/view.h"

bool read_view(const struct reader *reader, struct view *view);

/* The aspect, as height over width, that a canvas with no `height` keeps inside its margin. It is 1
 * unless the view's edges are given. The reader's scope must be that of a square canvas. */
bool read_view_aspect(const struct reader *reader, double *aspect);

/* Whether r is in the source's own units. */
bool pitch_follows_view(const struct reader *reader);

/* Gives the job what depends on the view, once that is resolved: at once if the request gives its
 * edges, and otherwise when the source has been read. */
bool apply_view(const struct reader *reader, const struct placement *placement, struct view view,
                struct job *job);

#endif
