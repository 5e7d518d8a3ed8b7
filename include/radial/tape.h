/* A compiled formula: a flat list of steps with no pointers in it, which the GPU takes as it is.
 *
 * Each step reads up to three operands and leaves a result. The next step can read that as
 * OPERAND_LAST, which costs no memory access on a GPU; a result that a later step needs is also
 * kept in a slot. A step may keep its result in a slot that it reads. The formula's values are
 * operands that are read after the last step. A single one is always OPERAND_LAST, so a tape is
 * never empty: a constant formula is one OP_COPY. */
#ifndef RADIAL_TAPE_H
#define RADIAL_TAPE_H

#include "radial/portable.h"

enum {
    TAPE_MAX_SLOTS = 128,
    TAPE_MAX_RESULTS = 4,
    /* The longest formula, of 4,096 bytes, needs fewer than these. */
    TAPE_MAX_STEPS = 4352,
    TAPE_MAX_CONSTANTS = 2304,
};

/* An operand below OPERAND_LAST is a slot; OPERAND_CONSTANT + i is `constants[i]`. */
enum { OPERAND_LAST = TAPE_MAX_SLOTS, OPERAND_CONSTANT };

enum { KEEP_NOWHERE = TAPE_MAX_SLOTS };

/* What an operation's result depends on, as bits. */
enum reads {
    READS_OPERANDS = 0,      /* nothing else, so that with constant operands it is a constant */
    READS_JOB = 1 << 0,      /* the frame or an upload, which are the same at every pixel */
    READS_DISTANCE = 1 << 1, /* the same in every direction */
    READS_OFFSET = 1 << 2,   /* depends on the direction */
    READS_PLACE = 1 << 3,    /* depends on the place on the canvas */
    READS_SECOND = 1 << 4,   /* the second-nearest point or object, which is looked for only then */
    READS_LABEL = 1 << 5,    /* the nearest object of a label image, likewise */
};

struct step {
    uint8_t op;           /* enum op */
    uint8_t keep;         /* a slot, or KEEP_NOWHERE */
    uint16_t operands[3]; /* OPERAND_LAST past the operation's arity */
};

struct tape {
    uint32_t step_count, constant_count;
    uint32_t slot_count;   /* the steps use only the slots below this */
    uint32_t reads;        /* the union of the steps' enum reads */
    double cost_ns;        /* the sum of their costs */
    uint32_t result_count; /* 1, or the 3 or 4 channels of rgb() or rgba() */
    uint16_t results[TAPE_MAX_RESULTS];
    struct step steps[TAPE_MAX_STEPS];
    double constants[TAPE_MAX_CONSTANTS];
};

#endif
