#ifndef SERVER_CPU_PIXELS_CONSTANT_SIZE_H
#define SERVER_CPU_PIXELS_CONSTANT_SIZE_H

/* Runs `statement` with `size` as the constant `bytes`, so that its copies are single moves. */
#define WITH_SIZE_CASE(constant, statement)                                                        \
    case constant: {                                                                               \
        const size_t bytes = constant;                                                             \
        statement;                                                                                 \
    } break;
#define WITH_CONSTANT_SIZE(size, statement)                                                        \
    switch (size) {                                                                                \
        WITH_SIZE_CASE(1, statement)                                                               \
        WITH_SIZE_CASE(2, statement)                                                               \
        WITH_SIZE_CASE(3, statement)                                                               \
        WITH_SIZE_CASE(4, statement)                                                               \
        WITH_SIZE_CASE(6, statement)                                                               \
        WITH_SIZE_CASE(8, statement)                                                               \
    default: {                                                                                     \
        const size_t bytes = size;                                                                 \
        statement;                                                                                 \
    }                                                                                              \
    }

#endif
