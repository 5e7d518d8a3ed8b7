/* The shape of compiled tapes. What formulas mean is tested through the API. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "formula/formula.h"
#include "tape_check.h"

#include <cmocka.h> /* last, since it makes a macro of fail */

static const struct formula_scope scope = {100, 60, 58.5, .has_table = true, .table_columns = 1};

struct compiled {
    struct tape tape;
    struct formula_facts facts;
    struct error error;
};

static bool try_compile(const char *text, struct compiled *out)
{
    /* The compiler may not count on a cleared tape. */
    memset(out, 0xa5, sizeof *out);
    if (!formula_compile(text, strlen(text), &scope, &out->tape, &out->facts, &out->error))
        return false;
    const char *const fault = tape_fault(&out->tape);
    if (fault != NULL)
        fail_msg("%s: %s", text, fault);
    return true;
}

static const struct tape *compile(const char *text, void **state)
{
    struct compiled *const out = *state;
    if (!try_compile(text, out))
        fail_msg("%s: %s", text, out->error.detail);
    return &out->tape;
}

struct formula_text {
    char bytes[FORMULA_MAX_BYTES + 1];
    size_t length;
};

__attribute__((format(printf, 2, 3))) static void append(struct formula_text *text,
                                                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text->length += (size_t)vsnprintf(text->bytes + text->length, sizeof text->bytes - text->length,
                                      format, arguments);
    va_end(arguments);
    assert_true(text->length <= FORMULA_MAX_BYTES);
}

static void a_constant_formula_is_one_copy(void **state)
{
    const struct tape *const tape = compile("a=sqrt(w*w-h^2); 1?a/half:r", state);
    assert_int_equal(tape->step_count, 1);
    assert_int_equal(tape->steps[0].op, OP_COPY);
    assert_true(tape_at(tape, 0, 0, 0) == 80.0 / 30);
}

static void the_table_is_never_folded(void **state)
{
    assert_true(tape_at(compile("table(2)+table(11)", state), 0, 0, 0) == 12);
}

static void a_gaussian_needs_no_slot(void **state)
{
    const struct tape *const tape = compile("exp(-(r/(0.4*half))^2)", state);
    assert_int_equal(tape->step_count, 6);
    assert_int_equal(tape->slot_count, 0);
}

static void equal_parts_are_computed_once(void **state)
{
    const struct tape *const tape = compile("sin(r/3)+sin(r/3)*sin(r/(1+2))+(x<3)+(3>x)", state);
    assert_int_equal(tape_count(tape, OP_SIN), 1);
    assert_int_equal(tape_count(tape, OP_SQRT), 1);
    assert_int_equal(tape_count(tape, OP_LESS), 1);
    assert_int_equal(tape->constant_count, 1);
}

static void zero_and_minus_zero_stay_apart(void **state)
{
    assert_true(tape_at(compile("atan2(0,x)-atan2(-0,x)", state), -1, 0, 0) == 2 * M_PI);
}

static void what_the_result_does_not_need_is_dropped(void **state)
{
    const struct tape *const tape = compile("a=sin(theta); b=a*a; 0?b:r", state);
    assert_int_equal(tape->step_count, 2);
    assert_false(tape->reads & READS_OFFSET);
}

static void only_the_square_of_the_built_in_r_takes_no_root(void **state)
{
    const char *const rootless[] = {"r^2",      "r**2",     "r²",      "pow(r,2)", "(r)^2",
                                    "n=2; r^n", "s=r; s^2", "x*x+y*y", "y^2+x²"};
    for (size_t i = 0; i < COUNT_OF(rootless); i++) {
        const struct tape *const tape = compile(rootless[i], state);
        assert_int_equal(tape->step_count, 1);
        assert_int_equal(tape->steps[0].op, OP_R2);
    }
    const char *const rooted[] = {"r*r", "sqrt(r^2)^2", "(r/1)^2", "(r^1)^2", "r=abs(r); r^2"};
    for (size_t i = 0; i < COUNT_OF(rooted); i++)
        assert_true(tape_at(compile(rooted[i], state), 1, 1, 0) == sqrt(2) * sqrt(2));
}

static void a_tape_is_radial_unless_it_reads_a_direction(void **state)
{
    assert_false(compile("u+t+sqrt(x^2+y^2)", state)->reads & READS_OFFSET);
    assert_true(compile("theta", state)->reads & READS_OFFSET);
    assert_true(compile("x^2+x^2", state)->reads & READS_OFFSET);
    assert_true(compile("x^2+y^2+y", state)->reads & READS_OFFSET);
}

static void whole_exponents_up_to_64_are_multiplications(void **state)
{
    const struct {
        const char *text;
        enum op last;
    } cases[] = {
        {"x^64", OP_POWER_WHOLE}, {"x^-64", OP_POWER_WHOLE}, {"x^65", OP_POW}, {"x^-65", OP_POW},
        {"x^2.5", OP_POW},        {"x^2", OP_MULTIPLY},      {"x^1", OP_X},    {"x^0", OP_COPY},
        {"2^x", OP_POW}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct tape *const tape = compile(cases[i].text, state);
        assert_int_equal(tape->steps[tape->step_count - 1].op, cases[i].last);
    }
}

static void a_division_becomes_a_product_only_where_no_bit_changes(void **state)
{
    assert_int_equal(tape_count(compile("x/4+y/-0.125", state), OP_DIVIDE), 0);
    assert_int_equal(tape_count(compile("x/3+x/0+x/5e-324+x/(1/0)", state), OP_DIVIDE), 4);
}

static void a_radius_is_compared_with_a_constant_without_its_root(void **state)
{
    const char *const rootless[] = {"r<7", "u>=0.8", "2<r/3<=5", "r*0.1>1 or r<-1"};
    for (size_t i = 0; i < COUNT_OF(rootless); i++)
        assert_int_equal(tape_count(compile(rootless[i], state), OP_SQRT), 0);
    const char *const rooted[] = {"r<x", "r<=inf", "r/-3<1", "r*x<1", "3/r<1", "sqrt(x)<1"};
    for (size_t i = 0; i < COUNT_OF(rooted); i++)
        assert_int_equal(tape_count(compile(rooted[i], state), OP_SQRT), 1);
}

static void sums_keep_their_order(void **state)
{
    assert_true(tape_at(compile("x+1e16-1e16", state), 0.5, 0, 0) == 0);
}

static void the_deeper_operand_is_computed_first(void **state)
{
    struct formula_text text = {""};
    for (int i = 1; i <= 60; i++)
        append(&text, "(x+%d)-(", i);
    append(&text, "x%.60s", "))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))");
    const struct tape *const tape = compile(text.bytes, state);
    assert_int_equal(tape->slot_count, 2);
    assert_true(tape_at(tape, 7, 0, 0) == 7 - 30);
}

/* Each term waits from the first sum until the second, which cannot start before that ends. */
static struct formula_text keep_alive(int terms)
{
    struct formula_text text = {""};
    for (int i = 1; i <= terms; i++)
        append(&text, "a%d=x+%d;", i, i);
    append(&text, "0");
    for (int i = 1; i <= 2 * terms; i++)
        append(&text, "+a%d", (i - 1) % terms + 1);
    return text;
}

static void at_most_128_values_are_alive(void **state)
{
    struct compiled *const out = *state;
    const int terms = TAPE_MAX_SLOTS;
    assert_int_equal(compile(keep_alive(terms).bytes, state)->slot_count, TAPE_MAX_SLOTS);
    assert_true(tape_at(&out->tape, 1, 0, 0) == terms * (terms + 3));
    assert_false(try_compile(keep_alive(terms + 1).bytes, out));
    assert_int_equal(out->error.code, ERROR_TOO_LARGE);
}

static void two_running_totals_of_many_terms_fit(void **state)
{
    struct formula_text text = {""};
    append(&text, "s=0;q=0;");
    for (int i = 1; i <= 150; i++)
        append(&text, "a=x+%d;s=s+a;q=q+a*a;", i);
    append(&text, "q-s");
    const double squares = 150.0 * 151 * 301 / 6, sum = 150.0 * 151 / 2;
    assert_true(tape_at(compile(text.bytes, state), 0, 0, 0) == squares - sum);
}

static void the_densest_formulas_fit_the_tape(void **state)
{
    const char *const links[] = {"+x", "<x", "-!-!-!-!x", "/2", "^3*x"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        struct formula_text text = {"y", 1};
        const size_t repeats = (FORMULA_MAX_BYTES - 1) / strlen(links[i]);
        for (size_t k = 0; k < repeats; k++)
            append(&text, "%s", links[i]);
        assert_true(compile(text.bytes, state)->step_count > repeats);
    }
}

static void channels_compute_their_common_parts_once(void **state)
{
    const struct tape *const tape = compile("a=exp(-r); rgba(a, 1-a, a, 0.25)", state);
    assert_int_equal(tape->result_count, 4);
    assert_int_equal(tape_count(tape, OP_EXP), 1);
    assert_true(tape->results[0] < OPERAND_LAST && tape->results[2] == tape->results[0]);
    assert_int_equal(tape->results[1], OPERAND_LAST);
    assert_true(tape->constants[tape->results[3] - OPERAND_CONSTANT] == 0.25);
    assert_int_equal(compile("rgb(1,2,1)", state)->step_count, 1);
    assert_int_equal(compile("rgb(r*2,r,r^2);", state)->step_count, 3);
    assert_int_equal(compile("rgb=r; rgb", state)->result_count, 1);
}

static void zernike_terms_share_one_sine_and_one_cosine(void **state)
{
    struct formula_text text = {"0", 1};
    for (int n = 0; n <= 14; n++) {
        for (int m = -n; m <= n; m += 2)
            append(&text, "+0.1*zernike(%d,%d,u,theta)", n, m);
    }
    const struct tape *const tape = compile(text.bytes, state);
    assert_int_equal(tape_count(tape, OP_SIN) + tape_count(tape, OP_COS), 2);
    assert_true(tape->slot_count <= 8);
}

static void a_disc_and_a_round_zernike_term_are_symmetric(void **state)
{
    assert_false(compile("disc(9)*zernike(4,0,u,theta)", state)->reads & READS_OFFSET);
}

static bool compiles_with(enum formula_source source, const char *text, struct compiled *out)
{
    const struct formula_scope with_source = {100, 60, 58.5, .source = source};
    return formula_compile(text, strlen(text), &with_source, &out->tape, &out->facts, &out->error);
}

static void a_name_is_known_only_with_the_sources_that_give_it_a_value(void **state)
{
    const struct {
        const char *text;
        bool known[4]; /* with the centre, the nearest point, each point, and an outline */
    } cases[] = {
        {"col+row", {true, true, true, true}},   {"d", {false, true, true, true}},
        {"index", {false, true, true, false}},   {"point.3", {false, true, true, false}},
        {"second", {false, true, false, false}}, {"disc(2)", {true, true, true, false}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (enum formula_source source = FORMULA_CENTRE; source <= FORMULA_OUTLINE; source++)
            assert_int_equal(compiles_with(source, cases[i].text, *state), cases[i].known[source]);
    }
}

static void each_column_of_the_points_is_reported_once_and_16_may_be_read(void **state)
{
    struct compiled *const out = *state;
    struct formula_text text = {""};
    append(&text, "point.flux*point.Größe×point.FLUX");
    for (int i = 3; i <= FORMULA_MAX_POINT_NAMES; i++)
        append(&text, "+point.%d", i);
    assert_true(compiles_with(FORMULA_EACH_POINT, text.bytes, out));
    assert_int_equal(out->facts.point_name_count, FORMULA_MAX_POINT_NAMES);
    assert_int_equal(out->facts.point_names[1].length, strlen("Größe"));
    assert_memory_equal(out->facts.point_names[1].bytes, "Größe", strlen("Größe"));
    assert_int_equal(out->facts.point_name_columns[2], 35);
    append(&text, "+point.more");
    assert_false(compiles_with(FORMULA_EACH_POINT, text.bytes, out));
}

static void operations_are_counted_as_written(void **state)
{
    const struct compiled *const out = *state;
    compile("dead=table(1+2); (r<1<2) ? -min(r,r,r)² : r", state);
    assert_int_equal(out->facts.operations, 8);
    assert_true(out->facts.uses_table);
    compile("(r)", state);
    assert_int_equal(out->facts.operations, 0);
    assert_false(out->facts.uses_table);
}

static void a_text_ends_at_its_length(void **state)
{
    struct compiled *const out = *state;
    assert_true(formula_compile("12e5", 2, &scope, &out->tape, &out->facts, &out->error));
    assert_true(tape_at(&out->tape, 0, 0, 0) == 12);
    assert_false(formula_compile("1+π", 3, &scope, &out->tape, &out->facts, &out->error));
    assert_int_equal(out->error.column, 3);
}

static int set_up(void **state)
{
    *state = test_malloc(sizeof(struct compiled));
    return 0;
}

static int tear_down(void **state)
{
    test_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_formula_is_one_copy),
        cmocka_unit_test(the_table_is_never_folded),
        cmocka_unit_test(a_gaussian_needs_no_slot),
        cmocka_unit_test(equal_parts_are_computed_once),
        cmocka_unit_test(zero_and_minus_zero_stay_apart),
        cmocka_unit_test(what_the_result_does_not_need_is_dropped),
        cmocka_unit_test(only_the_square_of_the_built_in_r_takes_no_root),
        cmocka_unit_test(a_tape_is_radial_unless_it_reads_a_direction),
        cmocka_unit_test(whole_exponents_up_to_64_are_multiplications),
        cmocka_unit_test(a_division_becomes_a_product_only_where_no_bit_changes),
        cmocka_unit_test(a_radius_is_compared_with_a_constant_without_its_root),
        cmocka_unit_test(sums_keep_their_order),
        cmocka_unit_test(the_deeper_operand_is_computed_first),
        cmocka_unit_test(at_most_128_values_are_alive),
        cmocka_unit_test(two_running_totals_of_many_terms_fit),
        cmocka_unit_test(the_densest_formulas_fit_the_tape),
        cmocka_unit_test(channels_compute_their_common_parts_once),
        cmocka_unit_test(zernike_terms_share_one_sine_and_one_cosine),
        cmocka_unit_test(a_disc_and_a_round_zernike_term_are_symmetric),
        cmocka_unit_test(a_name_is_known_only_with_the_sources_that_give_it_a_value),
        cmocka_unit_test(each_column_of_the_points_is_reported_once_and_16_may_be_read),
        cmocka_unit_test(operations_are_counted_as_written),
        cmocka_unit_test(a_text_ends_at_its_length),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
