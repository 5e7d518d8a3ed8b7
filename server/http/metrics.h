/* Counters for Prometheus. They start as all zeros, and are safe from any thread. */
#ifndef SERVER_HTTP_METRICS_H
#define SERVER_HTTP_METRICS_H

#include <stdatomic.h>
#include <stdio.h>

#include "http/exchange.h"

enum { METRICS_MAX_ROUTES = 12, METRICS_LOWEST_STATUS = 200, METRICS_STATUSES = 400 };
enum { HISTOGRAM_BOUNDS = 17 };

struct histogram {
    _Atomic uint64_t counts[HISTOGRAM_BOUNDS + 1]; /* not cumulative; the last has no bound */
    _Atomic uint64_t sum_ns;
};

struct metrics {
    _Atomic uint64_t requests[METRICS_MAX_ROUTES][METRICS_STATUSES];
    struct histogram queue, read, render, request;
    _Atomic uint64_t pixels, bytes;
};

void metrics_count(struct metrics *metrics, const struct request_record *record);

/* Writes the counters and the service's present state in Prometheus's text format. */
void metrics_write(const struct service *service, const struct route *routes, FILE *out);

#endif
