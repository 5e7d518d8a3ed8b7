/* Every operation of the formula language, listed once. The lists yield the opcodes, the names that
 * the parser knows, their help text and all the evaluators. The columns are:
 *
 *   opcode, arity
 *   reads    what the result depends on: see enum reads. That decides folding and symmetry
 *   cost     about the nanoseconds that one value takes on one CPU core
 *   kernel   INLINED on the GPU, if it is short or most formulas use it; else CALLED
 *   meaning  in terms of the operands a, b and c, the `scene` and, for an input, the `sample` */
#ifndef RADIAL_OPS_H
#define RADIAL_OPS_H

#include "radial/disc.h"
#include "radial/maths.h"
#include "radial/normal.h"
#include "radial/optics.h"
#include "radial/sample.h"

/* clang-format off */

#define INPUT_OPS(OP) \
    OP(X,           0, OFFSET,   0.5, INLINED, sample->dx * scene->x.pitch) \
    OP(Y,           0, OFFSET,   0.5, INLINED, sample->dy * scene->y.pitch) \
    OP(ABS_X,       0, DISTANCE, 0.5, INLINED, fabs(sample->dx * scene->x.pitch)) \
    OP(ABS_Y,       0, DISTANCE, 0.5, INLINED, fabs(sample->dy * scene->y.pitch)) \
    OP(R2,          0, DISTANCE, 0.5, INLINED, squared_distance(scene, sample->dx, sample->dy)) \
    OP(PIXELS2,     0, DISTANCE, 0.5, INLINED, sample->dx * sample->dx + sample->dy * sample->dy) \
    OP(D,           0, DISTANCE, 1.5, INLINED, sample->sign * sqrt(squared_distance(scene, sample->dx, sample->dy)) + 0.0) \
    OP(INDEX,       0, DISTANCE, 0.5, INLINED, sample->index) \
    OP(SECOND,      0, SECOND,   3,   INLINED, second_distance(scene, sample)) \
    OP(LABEL,       0, LABEL,    0.5, INLINED, sample->index) \
    OP(COLUMN,      0, PLACE,    0.5, INLINED, sample->column) \
    OP(ROW,         0, PLACE,    0.5, INLINED, sample->row) \
    OP(FRAME,       0, JOB,      0.5, INLINED, sample->frame) \
    OP(T,           0, JOB,      0.5, INLINED, sample->frame / scene->frames)

/* Operations that are written as symbols, or that the compiler makes of a call that it has checked.
 * An operand that is cast to int is a whole constant. Only DISC reads ABS_X and ABS_Y, and it treats
 * them alike. The cost of a polynomial is that of one stage of its recurrence. */
#define OPERATOR_OPS(OP) \
    OP(COPY,        1, OPERANDS, 0.5, INLINED, a) \
    OP(NEGATE,      1, OPERANDS, 0.5, INLINED, -a) \
    OP(NOT,         1, OPERANDS, 0.5, INLINED, truth(a == 0)) \
    OP(ADD,         2, OPERANDS, 0.5, INLINED, a + b) \
    OP(SUBTRACT,    2, OPERANDS, 0.5, INLINED, a - b) \
    OP(MULTIPLY,    2, OPERANDS, 0.5, INLINED, a * b) \
    OP(DIVIDE,      2, OPERANDS, 1,   INLINED, a / b) \
    OP(LESS,        2, OPERANDS, 0.5, INLINED, truth(a < b)) \
    OP(LESS_EQUAL,  2, OPERANDS, 0.5, INLINED, truth(a <= b)) \
    OP(EQUAL,       2, OPERANDS, 0.5, INLINED, truth(a == b)) \
    OP(UNEQUAL,     2, OPERANDS, 0.5, INLINED, truth(a != b)) \
    OP(AND,         2, OPERANDS, 0.5, INLINED, truth(a != 0) * truth(b != 0)) \
    OP(OR,          2, OPERANDS, 0.5, INLINED, truth(truth(a != 0) + truth(b != 0) != 0)) \
    OP(POINT_COLUMN, 2, JOB,     2,   CALLED,  point_column(&scene->source, a, b)) \
    OP(IMAGE,       3, JOB,      3,   CALLED,  image_at(&scene->image, a, b, (int)c)) \
    OP(NORMAL,      3, JOB,      1,   CALLED,  outline_normal(&scene->source, a, b, (int)c)) \
    OP(LONGITUDE,   1, JOB,      2,   CALLED,  meridian_at(&scene->source.grid, a)->degrees) \
    OP(LATITUDE,    1, JOB,      2,   CALLED,  parallel_at(&scene->source.grid, a)->degrees) \
    OP(POWER_WHOLE, 2, OPERANDS, 2,   INLINED, power_whole(a, (int)b)) \
    OP(JN,          2, OPERANDS, 400, CALLED,  bessel_n((int)a, b)) \
    OP(LAGUERRE,    3, OPERANDS, 1,   CALLED,  laguerre((int)a, b, c)) \
    OP(ZERNIKE,     3, OPERANDS, 1,   CALLED,  zernike((int)a, b, c)) \
    OP(DISC,        3, JOB,      2,   CALLED,  disc_share(sample_area_of(scene), a, b, c)) \
    OP(TABLE,       2, JOB,      6,   CALLED,  table_at(&scene->table, (int)b, a))

/* Operations that are called by name, with their usage and help. The name is the usage up to its
 * bracket. */
#define FUNCTION_OPS(OP) \
    OP(ABS,         1, OPERANDS, 0.5, INLINED, fabs(a),              "abs(v)",            "magnitude") \
    OP(SIGN,        1, OPERANDS, 0.5, INLINED, sign_of(a),           "sign(v)",           "-1, 0 or 1") \
    OP(SQRT,        1, OPERANDS, 1,   INLINED, sqrt(a),              "sqrt(v)",           "square root") \
    OP(CBRT,        1, OPERANDS, 4,   CALLED,  cbrt(a),              "cbrt(v)",           "cube root") \
    OP(EXP,         1, OPERANDS, 3,   INLINED, exp(a),               "exp(v)",            "e to the power v") \
    OP(LOG,         1, OPERANDS, 4,   CALLED,  log(a),               "log(v)",            "natural logarithm, also ln(v)") \
    OP(LOG2,        1, OPERANDS, 4,   CALLED,  log2(a),              "log2(v)",           "logarithm to base 2") \
    OP(LOG10,       1, OPERANDS, 4,   CALLED,  log10(a),             "log10(v)",          "logarithm to base 10") \
    OP(POW,         2, OPERANDS, 8,   CALLED,  pow(a, b),            "pow(a,b)",          "a^b") \
    OP(HYPOT,       2, OPERANDS, 3,   CALLED,  hypotenuse(a, b),     "hypot(a,b)",        "sqrt(a^2+b^2), without overflow") \
    OP(SIN,         1, OPERANDS, 4,   INLINED, sin(a),               "sin(v)",            "sine of radians") \
    OP(COS,         1, OPERANDS, 4,   INLINED, cos(a),               "cos(v)",            "cosine of radians") \
    OP(TAN,         1, OPERANDS, 4,   CALLED,  tan(a),               "tan(v)",            "tangent of radians") \
    OP(ASIN,        1, OPERANDS, 4,   CALLED,  asin(a),              "asin(v)",           "inverse sine") \
    OP(ACOS,        1, OPERANDS, 4,   CALLED,  acos(a),              "acos(v)",           "inverse cosine") \
    OP(ATAN,        1, OPERANDS, 4,   CALLED,  atan(a),              "atan(v)",           "inverse tangent") \
    OP(ATAN2,       2, OPERANDS, 6,   CALLED,  atan2(a, b),          "atan2(y,x)",        "angle of a point, -pi to pi") \
    OP(SINH,        1, OPERANDS, 4,   CALLED,  sinh(a),              "sinh(v)",           "hyperbolic sine") \
    OP(COSH,        1, OPERANDS, 4,   CALLED,  cosh(a),              "cosh(v)",           "hyperbolic cosine") \
    OP(TANH,        1, OPERANDS, 4,   CALLED,  tanh(a),              "tanh(v)",           "hyperbolic tangent") \
    OP(FLOOR,       1, OPERANDS, 0.5, INLINED, floor(a),             "floor(v)",          "round down") \
    OP(CEIL,        1, OPERANDS, 0.5, INLINED, ceil(a),              "ceil(v)",           "round up") \
    OP(ROUND,       1, OPERANDS, 0.5, INLINED, round_away(a),        "round(v)",          "nearest whole number, halves away from zero") \
    OP(TRUNC,       1, OPERANDS, 0.5, INLINED, trunc(a),             "trunc(v)",          "round towards zero") \
    OP(FRACT,       1, OPERANDS, 0.5, INLINED, a - floor(a),         "fract(v)",          "v - floor(v)") \
    OP(MOD,         2, OPERANDS, 3,   CALLED,  modulo(a, b),         "mod(a,b)",          "remainder, with the sign of b") \
    OP(MIN,         2, OPERANDS, 0.5, INLINED, least(a, b),          "min(a,b,...)",      "the least; passes NaN on") \
    OP(MAX,         2, OPERANDS, 0.5, INLINED, greatest(a, b),       "max(a,b,...)",      "the greatest; passes NaN on") \
    OP(CLAMP,       3, OPERANDS, 0.5, INLINED, clamp(a, b, c),       "clamp(v,lo,hi)",    "v held between lo and hi") \
    OP(MIX,         3, OPERANDS, 0.5, INLINED, a * (1 - c) + b * c,  "mix(a,b,p)",        "a at p = 0, b at p = 1") \
    OP(STEP,        2, OPERANDS, 0.5, INLINED, truth(!(b < a)),      "step(edge,v)",      "0 below the edge, 1 from it on") \
    OP(SMOOTHSTEP,  3, OPERANDS, 2,   INLINED, smoothstep(a, b, c),  "smoothstep(a,b,v)", "eases from 0 at a to 1 at b") \
    OP(ERF,         1, OPERANDS, 4,   CALLED,  erf(a),               "erf(v)",            "error function") \
    OP(ERFC,        1, OPERANDS, 4,   CALLED,  erfc(a),              "erfc(v)",           "1 - erf(v)") \
    OP(GAMMA,       1, OPERANDS, 50,  CALLED,  tgamma(a),            "gamma(v)",          "gamma function") \
    OP(J0,          1, OPERANDS, 8,   CALLED,  j0(a),                "j0(v)",             "Bessel function of order 0") \
    OP(J1,          1, OPERANDS, 8,   CALLED,  j1(a),                "j1(v)",             "Bessel function of order 1") \
    OP(SINC,        1, OPERANDS, 4,   CALLED,  sinc(a),              "sinc(v)",           "sin(pi*v)/(pi*v), 1 at 0") \
    OP(JINC,        1, OPERANDS, 8,   CALLED,  jinc(a),              "jinc(v)",           "2*j1(v)/v, 1 at 0; its square is the Airy pattern") \
    OP(SRGB,        1, OPERANDS, 8,   CALLED,  srgb(a),              "srgb(v)",           "encodes linear light as sRGB") \
    OP(LINEAR,      1, OPERANDS, 8,   CALLED,  linear_light(a),      "linear(v)",         "decodes sRGB to linear light") \
    OP(IF,          3, OPERANDS, 0.5, INLINED, a != 0 ? b : c,       "if(c,a,b)",         "a where c is not 0, else b")

/* clang-format on */

#define COMPUTED_OPS(OP) OPERATOR_OPS(OP) FUNCTION_OPS(OP)
#define ALL_OPS(OP)      INPUT_OPS(OP) COMPUTED_OPS(OP)

/* Takes the meaning from the columns that start with it. */
#define OP_MEANING(meaning, ...) (meaning)

#define OP_ENUMERATOR(name, ...) OP_##name,
enum op { ALL_OPS(OP_ENUMERATOR) OP_COUNT };
#undef OP_ENUMERATOR

enum kernel_code { KERNEL_INLINED, KERNEL_CALLED };

struct op_info {
    int arity; /* 0 for an input */
    enum reads reads;
    double cost_ns;
    enum kernel_code kernel;
};

static inline struct op_info op_traits(enum op op)
{
#define OP_ROW(name, arity, reads, cost, kernel, ...) {arity, READS_##reads, cost, KERNEL_##kernel},
    static const struct op_info traits[OP_COUNT] = {ALL_OPS(OP_ROW)};
#undef OP_ROW
    return traits[op];
}

#define OP_CASE(name, arity, reads, cost, kernel, ...)                                             \
    case OP_##name:                                                                                \
        return OP_MEANING(__VA_ARGS__, );

HOST_DEVICE bool op_is_input(enum op op)
{
    return op < OP_COPY; /* the first of COMPUTED_OPS */
}

HOST_DEVICE double op_input(enum op op, const struct scene *scene, const struct sample *sample)
{
    switch (op) {
        INPUT_OPS(OP_CASE) /* NOLINT(bugprone-branch-clone): a label travels as an index */
    default:
        return NAN;
    }
}

#undef OP_CASE
#define OP_CASE(name, arity, reads, cost, kernel, ...)                                             \
    case OP_##name:                                                                                \
        return READS_##reads == READS_OPERANDS || scene != NULL ? OP_MEANING(__VA_ARGS__, ) : NAN;

/* One of COMPUTED_OPS, ignoring the operands past its arity. Without a `scene`, one that reads
 * more than its operands gives NaN. */
HOST_DEVICE double op_apply(enum op op, double a, double b, double c, const struct scene *scene)
{
    switch (op) {
        COMPUTED_OPS(OP_CASE)
    default:
        return NAN;
    }
}

#undef OP_CASE

#endif
