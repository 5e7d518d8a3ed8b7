/* Every operation of the formula language, listed once. The lists yield the opcodes, the names that
 * the parser knows, their help text and all the evaluators. */
#ifndef RADIAL_OPS_H
#define RADIAL_OPS_H

#include "radial/maths.h"

/* clang-format off */

/* What a step can read of the point being evaluated: see input_at() in pixel.h. */
#define INPUT_OPS(OP) \
    OP(X)  /* x, in units of the pitch */ \
    OP(Y) \
    OP(R2) /* x*x + y*y */ \
    OP(D2) /* the same in pixels, for u */ \
    OP(T)

/* Operations that are written as symbols, or that only the compiler makes.
 *     opcode      arity  meaning */
#define OPERATOR_OPS(OP) \
    OP(COPY,       1, a) \
    OP(NEGATE,     1, -a) \
    OP(NOT,        1, truth(a == 0)) \
    OP(ADD,        2, a + b) \
    OP(SUBTRACT,   2, a - b) \
    OP(MULTIPLY,   2, a * b) \
    OP(DIVIDE,     2, a / b) \
    OP(LESS,       2, truth(a < b)) \
    OP(LESS_EQUAL, 2, truth(a <= b)) \
    OP(EQUAL,      2, truth(a == b)) \
    OP(UNEQUAL,    2, truth(a != b)) \
    OP(AND,        2, truth(a != 0) * truth(b != 0)) \
    OP(OR,         2, truth(truth(a != 0) + truth(b != 0) != 0)) \
    OP(POWER_WHOLE, 2, power_whole(a, (int)b)) /* b is a whole constant in -64..64 */

/* Operations that are called by name. The name is the usage up to its bracket.
 *     opcode      arity  meaning            usage                help */
#define FUNCTION_OPS(OP) \
    OP(ABS,        1, fabs(a),              "abs(v)",            "magnitude") \
    OP(SIGN,       1, sign_of(a),           "sign(v)",           "-1, 0 or 1") \
    OP(SQRT,       1, sqrt(a),              "sqrt(v)",           "square root") \
    OP(CBRT,       1, cbrt(a),              "cbrt(v)",           "cube root") \
    OP(EXP,        1, exp(a),               "exp(v)",            "e to the power v") \
    OP(LOG,        1, log(a),               "log(v)",            "natural logarithm, also ln(v)") \
    OP(LOG2,       1, log2(a),              "log2(v)",           "logarithm to base 2") \
    OP(LOG10,      1, log10(a),             "log10(v)",          "logarithm to base 10") \
    OP(POW,        2, pow(a, b),            "pow(a,b)",          "a^b") \
    OP(HYPOT,      2, hypotenuse(a, b),     "hypot(a,b)",        "sqrt(a^2+b^2), without overflow") \
    OP(SIN,        1, sin(a),               "sin(v)",            "sine of radians") \
    OP(COS,        1, cos(a),               "cos(v)",            "cosine of radians") \
    OP(TAN,        1, tan(a),               "tan(v)",            "tangent of radians") \
    OP(ASIN,       1, asin(a),              "asin(v)",           "inverse sine") \
    OP(ACOS,       1, acos(a),              "acos(v)",           "inverse cosine") \
    OP(ATAN,       1, atan(a),              "atan(v)",           "inverse tangent") \
    OP(ATAN2,      2, atan2(a, b),          "atan2(y,x)",        "angle of a point, -pi to pi") \
    OP(SINH,       1, sinh(a),              "sinh(v)",           "hyperbolic sine") \
    OP(COSH,       1, cosh(a),              "cosh(v)",           "hyperbolic cosine") \
    OP(TANH,       1, tanh(a),              "tanh(v)",           "hyperbolic tangent") \
    OP(FLOOR,      1, floor(a),             "floor(v)",          "round down") \
    OP(CEIL,       1, ceil(a),              "ceil(v)",           "round up") \
    OP(ROUND,      1, round_away(a),        "round(v)",          "nearest whole number, halves away from zero") \
    OP(TRUNC,      1, trunc(a),             "trunc(v)",          "round towards zero") \
    OP(FRACT,      1, a - floor(a),         "fract(v)",          "v - floor(v)") \
    OP(MOD,        2, modulo(a, b),         "mod(a,b)",          "remainder, with the sign of b") \
    OP(MIN,        2, least(a, b),          "min(a,b,...)",      "the least; passes NaN on") \
    OP(MAX,        2, greatest(a, b),       "max(a,b,...)",      "the greatest; passes NaN on") \
    OP(CLAMP,      3, clamp(a, b, c),       "clamp(v,lo,hi)",    "v held between lo and hi") \
    OP(MIX,        3, a * (1 - c) + b * c,  "mix(a,b,p)",        "a at p = 0, b at p = 1") \
    OP(STEP,       2, truth(!(b < a)),      "step(edge,v)",      "0 below the edge, 1 from it on") \
    OP(SMOOTHSTEP, 3, smoothstep(a, b, c),  "smoothstep(a,b,v)", "eases from 0 at a to 1 at b") \
    OP(ERF,        1, erf(a),               "erf(v)",            "error function") \
    OP(ERFC,       1, erfc(a),              "erfc(v)",           "1 - erf(v)") \
    OP(GAMMA,      1, tgamma(a),            "gamma(v)",          "gamma function") \
    OP(J0,         1, j0(a),                "j0(v)",             "Bessel function of order 0") \
    OP(J1,         1, j1(a),                "j1(v)",             "Bessel function of order 1") \
    OP(JN,         2, bessel_n((int)a, b),  "jn(n,v)",           "Bessel function of a constant order n, 0 to 64") \
    OP(SINC,       1, sinc(a),              "sinc(v)",           "sin(pi*v)/(pi*v), 1 at 0") \
    OP(JINC,       1, jinc(a),              "jinc(v)",           "2*j1(v)/v, 1 at 0; its square is the Airy pattern") \
    OP(SRGB,       1, srgb(a),              "srgb(v)",           "encodes linear light as sRGB") \
    OP(IF,         3, a != 0 ? b : c,       "if(c,a,b)",         "a where c is not 0, else b") \
    OP(TABLE,      1, table_at(table, a),   "table(v)",          "the uploaded table, interpolated at v")

/* clang-format on */

#define OP_ENUMERATOR(name, ...) OP_##name,
#define OP_INPUT(name)           OP_##name,
enum op { INPUT_OPS(OP_INPUT) OPERATOR_OPS(OP_ENUMERATOR) FUNCTION_OPS(OP_ENUMERATOR) OP_COUNT };
#undef OP_INPUT
#undef OP_ENUMERATOR

/* Calls OP(opcode, arity, meaning, ...) for each operation that takes operands. */
#define COMPUTED_OPS(OP)         OPERATOR_OPS(OP) FUNCTION_OPS(OP)
#define OP_MEANING(meaning, ...) (meaning)

/* How many operands `op` takes: none for an input. */
HOST_DEVICE int op_arity(enum op op)
{
    switch (op) {
#define OP_CASE(name, arity, ...)                                                                  \
    case OP_##name:                                                                                \
        return arity;
        COMPUTED_OPS(OP_CASE) /* NOLINT(bugprone-branch-clone) */
#undef OP_CASE
    default:
        return 0;
    }
}

/* One operation on scalars, ignoring the operands past its arity. Only OP_TABLE reads `table`. */
HOST_DEVICE double op_apply(enum op op, double a, double b, double c, const struct table *table)
{
    switch (op) {
#define OP_CASE(name, arity, ...)                                                                  \
    case OP_##name:                                                                                \
        return OP_MEANING(__VA_ARGS__, );
        COMPUTED_OPS(OP_CASE)
#undef OP_CASE
    default:
        return NAN;
    }
}

#endif
