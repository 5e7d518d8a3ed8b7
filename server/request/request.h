/* From what a caller sent to a job, in two steps: a cheap one that checks the parameters, and one
 * that reads the uploads. A request is for one thread at a time. */
#ifndef SERVER_REQUEST_REQUEST_H
#define SERVER_REQUEST_REQUEST_H

#include "base/resources.h"
#include "formula/formula.h"
#include "radial/job.h"
#include "request/arguments.h"
#include "source/mask.h"
#include "source/outline.h"

struct limits {
    uint64_t max_pixels, max_work;
};

enum purpose {
    PURPOSE_RENDER,
    PURPOSE_INSPECT,
    PURPOSE_EACH, /* one file for each frame, so that any format can have frames */
};

/* What the reader of a source needs to know. */
struct source_options {
    struct placement placement;
    enum fill fill;
    struct mask_options mask;
};

struct request {
    struct job job;
    char *formula; /* as it was read, fully bracketed; only for PURPOSE_INSPECT, else NULL */

    /* How the source was read, once the request is prepared. */
    struct view view; /* of points or a shape */
    struct mask_facts mask;

    /* The rest is private. */
    enum purpose purpose;
    struct arguments *arguments; /* NULL once it is prepared */
    struct limits limits;
    struct formula_facts facts;
    struct source_options options;
    struct job_arrays *arrays;
};

/* Checks all that can be checked without reading an upload, limits included, and fills all of the
 * job but what comes from uploads. Takes over `arguments`, on failure too, when it returns NULL. */
struct request *request_new(struct arguments *arguments, enum purpose purpose,
                            const struct limits *limits, struct error *error);

/* Reads the uploads, finishes the job and frees the arguments. The job can then be drawn until the
 * arena is cleared. After a failure, the request is as it was, and can be prepared again. */
bool request_prepare(struct request *request, const struct resources *resources,
                     struct error *error);

/* About how many nanoseconds request_prepare() will take. */
double request_prepare_cost(const struct request *request);

/* The parameter that gives a source of this kind. */
enum parameter source_parameter(enum source_kind kind);

void request_free(struct request *request);

/* Without what the arguments and the arena count for themselves. */
size_t request_memory(const struct request *request);

#endif
