/* What msdf() and mtsdf() ask of the rest of a request. */
#ifndef SERVER_REQUEST_OPTIONS_MSDF_H
#define SERVER_REQUEST_OPTIONS_MSDF_H

#include "request/options/values.h"

/* Refuses what cannot go with a multi-channel field, if the job is one. */
bool check_msdf(const struct reader *reader, const struct job *job);

#endif
