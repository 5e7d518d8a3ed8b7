#include "cpu/eval/apply.h"

#include <stdalign.h>

#include "base/simd.h"
#include "cpu/eval/elementary.h"
#include "cpu/eval/libmvec.h"

struct operands {
    const double *a, *b, *c;
    double *out;
    size_t count;
};

/* For these, writing a constant out for each sample would take as long as the operation. */
#define IS_CHEAP_BINARY(arity, cost) ((arity) == 2 && (cost) <= 1)

/* `op` is a constant, and so is just one of `left` and `right`. */
HOST_DEVICE void loop_with_constant(enum op op, const struct operand *left,
                                    const struct operand *right, size_t count, double *out)
{
    const double constant = (left->values == NULL ? left : right)->constant;
    if (left->values == NULL)
        FOR_EACH (i, count)
            out[i] = op_apply(op, constant, right->values[i], 0, NULL);
    else
        FOR_EACH (i, count)
            out[i] = op_apply(op, left->values[i], constant, 0, NULL);
}

VECTORISED
static void apply_with_constant(enum op op, const struct operand *left, const struct operand *right,
                                size_t count, double *out)
{
    switch (op) {
#define OP_CASE(name, arity, reads, cost, ...)                                                     \
    case OP_##name:                                                                                \
        if (IS_CHEAP_BINARY(arity, cost))                                                          \
            loop_with_constant(OP_##name, left, right, count, out);                                \
        break;
        COMPUTED_OPS(OP_CASE)
#undef OP_CASE
    default:
        break;
    }
}

VECTORISED
static void apply_plainly(enum op op, const struct operands *in, const struct scene *scene)
{
    switch (op) {
#define OP_CASE(name, arity, reads, cost, kernel, ...)                                             \
    case OP_##name:                                                                                \
        FOR_EACH (i, in->count) {                                                                  \
            __attribute__((unused)) const double a = in->a[i], b = in->b[i], c = in->c[i];         \
            in->out[i] = OP_MEANING(__VA_ARGS__, );                                                \
        }                                                                                          \
        break;
        COMPUTED_OPS(OP_CASE)
#undef OP_CASE
    default:
        break;
    }
}

/* libmvec takes an argument that underflows aside, to slow scalar code, and most of a narrow
 * Gaussian does. In one loop, the compiler would give it those arguments all the same. */
VECTORISED
static void apply_exp(const struct operands *in)
{
    const double underflow = -746;
    FOR_EACH (i, in->count)
        in->out[i] = in->a[i] < underflow ? 0 : in->a[i];
    FOR_EACH (i, in->count) {
        const double power = exp(in->out[i]);
        in->out[i] = in->a[i] < underflow ? 0 : power;
    }
}

/* The multiplications of power_whole(), each over the batch. */
VECTORISED
static void apply_power_whole(const struct operands *in, int exponent)
{
    alignas(64) double base[BATCH];
    FOR_EACH (i, in->count) {
        base[i] = in->a[i];
        in->out[i] = 1;
    }
    for (int rest = exponent < 0 ? -exponent : exponent; rest != 0; rest >>= 1) {
        if (rest & 1)
            FOR_EACH (i, in->count)
                in->out[i] *= base[i];
        if (rest > 1)
            FOR_EACH (i, in->count)
                base[i] *= base[i];
    }
    if (exponent < 0)
        FOR_EACH (i, in->count)
            in->out[i] = 1 / in->out[i];
}

/* Returns false, having done nothing, if any pair needs fmod(). */
VECTORISED
static bool apply_quick_modulo(const struct operands *in)
{
    int64_t slow = 0;
    for (size_t i = 0; i < in->count; i++)
        slow |= modulo_is_quick(in->a[i], in->b[i]) ? 0 : 1;
    if (slow)
        return false;
    FOR_EACH (i, in->count)
        in->out[i] = quick_modulo(in->a[i], in->b[i]);
    return true;
}

/* The stages of laguerre(), each over the batch. */
VECTORISED
static void apply_laguerre(const struct operands *in, int degree)
{
    double *const current = in->out;
    alignas(64) double previous[BATCH];
    FOR_EACH (i, in->count) {
        current[i] = laguerre_first(in->b[i], in->c[i]);
        previous[i] = 0;
    }
    for (int k = 0; k < degree; k++)
        FOR_EACH (i, in->count) {
            const double next = laguerre_next(k, in->b[i], in->c[i], current[i], previous[i]);
            previous[i] = current[i];
            current[i] = next;
        }
}

VECTORISED
static void apply_zernike(const struct operands *in, int index)
{
    alignas(64) double spare[BATCH];
    zernike_each(index, in->b, in->c, in->count, in->out, spare);
}

/* The steps of image_at(), each over the batch. Only the loads are scalar, and not even they for
 * the commonest batch: a run along a row of an 8-bit grey image. */
VECTORISED
static void apply_image(const struct operands *in, const struct image image, int channel)
{
    double *const out = in->out;
    const int32_t count = (int32_t)in->count;
    FOR_EACH (i, in->count)
        out[i] = image_pixel(&image, in->a[i], in->b[i]);
    const double first = out[0];
    int64_t strays =
        first < 0 || image.channels > 1 || image.type != LEVEL_UINT8 || channel == IMAGE_ALPHA;
    for (int32_t i = 0; i < count; i++)
        strays |= out[i] != first + i;
    if (strays == 0) {
        const uint8_t *const run = image.levels + (size_t)first;
        FOR_EACH (i, in->count)
            out[i] = run[i];
    }
    for (int32_t i = 0; i < count && strays != 0; i++)
        out[i] = image_channel_level(&image, out[i], channel);
    FOR_EACH (i, in->count)
        out[i] /= image.full_scale;
}

/* The circle crosses few pixels, and only those take the scalar code. */
VECTORISED
static void apply_disc(const struct operands *in, const struct sample_area sample)
{
    double *const share = in->out;
    FOR_EACH (i, in->count)
        share[i] = disc_share_if_whole(sample, in->a[i], in->b[i], in->c[i]);
    int64_t crossed = 0;
    for (size_t i = 0; i < in->count; i++)
        crossed += share[i] == DISC_CROSSES_SAMPLE;
    for (size_t i = 0; crossed > 0; i++) {
        if (share[i] == DISC_CROSSES_SAMPLE) {
            share[i] = disc_share_of_crossed(sample, in->a[i], in->b[i], in->c[i]);
            crossed--;
        }
    }
}

VECTORISED
const double *operand_values(const struct operand *operand, size_t count, double *buffer)
{
    if (operand->values != NULL)
        return operand->values;
    const double constant = operand->constant;
    FOR_EACH (i, count)
        buffer[i] = constant;
    return buffer;
}

VECTORISED
void apply_multiply_add(const struct operand operands[3], size_t count, double *out)
{
    const double *const a = operands[0].values, *const c = operands[2].values;
    const double factor = operands[1].constant, addend = operands[2].constant;
    if (c == NULL)
        FOR_EACH (i, count)
            out[i] = a[i] * factor + addend;
    else
        FOR_EACH (i, count)
            out[i] = a[i] * factor + c[i];
}

void apply_op(enum op op, const struct operand operands[3], size_t count, const struct scene *scene,
              const struct bessel *bessel, double *out)
{
    const struct operand *const a = &operands[0], *const b = &operands[1];
    if (IS_CHEAP_BINARY(op_traits(op).arity, op_traits(op).cost_ns) &&
        (a->values == NULL) != (b->values == NULL)) {
        apply_with_constant(op, a, b, count, out);
        return;
    }

    alignas(64) double buffer[3][BATCH];
    const bool has_order = op == OP_LAGUERRE || op == OP_ZERNIKE;
    const struct operands in = {has_order ? NULL : operand_values(a, count, buffer[0]),
                                op == OP_POWER_WHOLE ? NULL : operand_values(b, count, buffer[1]),
                                operand_values(&operands[2], count, buffer[2]), out, count};
    if (op == OP_EXP && gives_levels(scene))
        exp_evaluate(in.a, count, out);
    else if (op == OP_EXP)
        apply_exp(&in);
    else if (op == OP_POWER_WHOLE)
        apply_power_whole(&in, (int)b->constant);
    else if (op == OP_ATAN2 && gives_levels(scene))
        atan2_evaluate(in.a, in.b, count, out);
    else if (op == OP_LAGUERRE)
        apply_laguerre(&in, (int)a->constant);
    else if (op == OP_ZERNIKE)
        apply_zernike(&in, (int)a->constant);
    else if (op == OP_IMAGE)
        apply_image(&in, scene->image, (int)operands[2].constant);
    else if (op == OP_DISC)
        apply_disc(&in, sample_area_of(scene));
    else if (op == OP_J0 || op == OP_J1 || op == OP_JINC)
        bessel_evaluate(&bessel[op != OP_J0], op == OP_JINC, in.a, count, out);
    else if (op == OP_JN && gives_levels(scene))
        bessel_evaluate_order(bessel, (int)a->constant, in.b, count, out);
    else if (op != OP_MOD || !apply_quick_modulo(&in))
        apply_plainly(op, &in, scene);
}
