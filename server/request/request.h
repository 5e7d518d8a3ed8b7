/* From what a caller sent to a job, in two steps: a cheap one that checks the parameters, and one
 * that reads the uploads. A request is for one thread at a time. */
#ifndef SERVER_REQUEST_REQUEST_H
#define SERVER_REQUEST_REQUEST_H

#include <jansson.h>

#include "base/resources.h"
#include "formula/formula.h"
#include "radial/job.h"
#include "request/arguments.h"
#include "request/limits.h"
#include "request/options/source.h"
#include "request/uploads/uploads.h"

enum purpose {
    PURPOSE_RENDER,
    PURPOSE_INSPECT,
    PURPOSE_EACH, /* one file for each frame, so that any format can have frames */
};

struct request {
    struct job job;
    char *formula; /* as it was read, fully bracketed; only for PURPOSE_INSPECT, else NULL */
    struct uploads uploads; /* once it is prepared */
    json_t *columns; /* of the points or the table, to inspect or to explain a refusal; else NULL */
    json_t *cells;   /* of the points, with cells=true; else NULL */

    /* The rest is private. */
    enum purpose purpose;
    struct arguments *arguments; /* NULL once it is prepared */
    bool lists_cells;
    struct limits limits;
    struct upload_options options;
    struct job_arrays *arrays;
};

/* Checks all that can be checked without reading an upload, limits included, and fills all of the
 * job but what comes from uploads. Takes over `arguments`, on failure too, when it returns NULL. */
struct request *request_new(struct arguments *arguments, enum purpose purpose,
                            const struct limits *limits, struct error *error);

/* Reads the uploads, finishes the job and frees the arguments. The job can then be drawn until the
 * arena is cleared or the uploads are released. After a failure, the request is as it was, and can
 * be prepared again. */
bool request_prepare(struct request *request, const struct resources *resources,
                     struct error *error);

/* What request_prepare() would take now. Its cost is 0 only where there are no uploads. */
struct effort request_prepare_effort(const struct request *request);

void request_free(struct request *request);

/* The request's own bytes. The arguments, the uploads and the arena are charged to the budget
 * separately. */
size_t request_memory(const struct request *request);

#endif
