/* The most that one job may ask for. */
#ifndef SERVER_REQUEST_LIMITS_H
#define SERVER_REQUEST_LIMITS_H

#include <stdint.h>

struct limits {
    uint64_t max_pixels, max_work;
};

#endif
