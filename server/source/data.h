/* The first step of a source: its bytes are decoded, with no knowledge of a canvas or a formula. */
#ifndef SERVER_SOURCE_DATA_H
#define SERVER_SOURCE_DATA_H

#include "source/options.h"

/* It lies in one arena, has no pointer into the upload, and never changes. */
struct source_data {
    union {
        struct point_list points;
        struct drawing drawing;
        struct mask_data mask;
        struct labels_data labels;
    };
};

/* `data` starts as all zeros. Safe from any thread. */
bool source_decode(const struct input *input, const struct decode_options *options,
                   const struct resources *resources, struct source_data *data,
                   struct error *error);

#endif
