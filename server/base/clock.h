/* Moments and spans of time, in nanoseconds of a clock that never steps back. */
#ifndef SERVER_BASE_CLOCK_H
#define SERVER_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND      (1000 * MILLISECOND)

static inline int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static inline double in_milliseconds(int64_t span_ns)
{
    return (double)span_ns / MILLISECOND;
}

static inline struct timespec as_timespec(int64_t span_ns)
{
    const struct timespec span = {span_ns / SECOND, span_ns % SECOND};
    return span;
}

static inline void clock_sleep(int64_t span_ns)
{
    const struct timespec span = as_timespec(span_ns);
    nanosleep(&span, NULL);
}

/* The time of day after `span_ns`, which is how POSIX takes a time limit. */
static inline struct timespec clock_time_limit(int64_t span_ns)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return as_timespec(now.tv_sec * SECOND + now.tv_nsec + span_ns);
}

#endif
