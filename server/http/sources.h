/* GET /v1/sources, which lists the files that source:NAME can name. */
#ifndef SERVER_HTTP_SOURCES_H
#define SERVER_HTTP_SOURCES_H

#include "http/exchange.h"

void answer_sources(struct exchange *exchange);

#endif
