/* Hands a request's uploads to their readers, and puts what they find in the job. */
#ifndef SERVER_REQUEST_UPLOADS_H
#define SERVER_REQUEST_UPLOADS_H

#include "base/resources.h"
#include "request/source.h"
#include "request/values.h"

/* Does nothing for a request with no table and no source. */
bool read_uploads(const struct reader *reader, const struct resources *resources,
                  const struct formula_facts *formula, const struct source_options *options,
                  struct job *job, struct source_facts *found);

/* Refuses a table that is drawn unscaled although its values leave 0 to 1. Raw counts would
 * otherwise give a plain white picture, and no hint of the cause. */
bool check_table_is_visible(const struct reader *reader, const struct job *job);

#endif
