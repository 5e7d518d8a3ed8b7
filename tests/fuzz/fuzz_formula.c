/* Any text gives a proper refusal, or a valid tape that agrees with the formula's echo and with the
 * value that folding alone finds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "formula/formula.h"
#include "tape_check.h"

static const struct formula_scope scope = {
    640, 480, 400, .has_table = true, .table_columns = 1, .frames = 4};

/* Returns false for a text that this check has made longer or deeper than a formula may be. */
static bool compile_rewritten(const char *text, size_t bytes, struct tape *tape)
{
    struct formula_facts facts;
    struct error error;
    const bool compiled = formula_compile(text, bytes, &scope, tape, &facts, &error);
    REQUIRE(compiled || error.code == ERROR_TOO_LARGE);
    return compiled;
}

static void check_echo(const char *echo, const struct tape *tape)
{
    struct tape again;
    if (!compile_rewritten(echo, strlen(echo), &again))
        return;
    REQUIRE(again.step_count == tape->step_count && again.constant_count == tape->constant_count);
    REQUIRE(memcmp(again.steps, tape->steps, tape->step_count * sizeof *tape->steps) == 0);
    REQUIRE(memcmp(again.constants, tape->constants, tape->constant_count * sizeof(double)) == 0);
}

/* With the point's coordinates as definitions, the value is found without any step or slot. */
static void check_against_folding(const char *text, size_t bytes, const struct tape *tape)
{
    /* Folding cannot read the job, and multiplies where an exponent turns out to be whole. */
    if (tape->result_count > 1 ||
        tape_count(tape, OP_TABLE) + tape_count(tape, OP_DISC) + tape_count(tape, OP_POW) > 0)
        return;
    char fixed[2 * FORMULA_MAX_BYTES];
    static const char point[] = "x=-3;y=4;r=5;theta=atan2(y,x);u=r/half;t=0.25;frame=t;"
                                "col=nan;row=nan;"; /* tape_at() has no canvas */
    const int length = snprintf(fixed, sizeof fixed, "%s%.*s", point, (int)bytes, text);
    struct tape folded;
    if (!compile_rewritten(fixed, (size_t)length, &folded))
        return;
    REQUIRE(folded.steps[0].op == OP_COPY);
    const double value = tape_at(tape, -3, 4, 0.25);
    REQUIRE(value == folded.constants[0] || (isnan(value) && isnan(folded.constants[0])));
}

/* A text that is a formula as it stands keeps its value when its pluses come by a URL. */
static void check_pluses(const char *text, size_t bytes, const struct tape *tape)
{
    char typed[FORMULA_MAX_BYTES];
    memcpy(typed, text, bytes);
    formula_settle_pluses(typed, bytes);
    struct tape resolved;
    if (!compile_rewritten(typed, bytes, &resolved))
        return;
    const double before = tape_at(tape, 7, -2, 0.5), after = tape_at(&resolved, 7, -2, 0.5);
    REQUIRE(before == after || (isnan(before) && isnan(after)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *const text = (const char *)data;
    struct tape tape;
    struct formula_facts facts;
    struct error error = {ERROR_NONE};
    if (!formula_compile(text, size, &scope, &tape, &facts, &error)) {
        check_error(&error);
        REQUIRE(error.column <= size + 1);
        return 0;
    }
    check_tape(&tape);
    REQUIRE(facts.uses_table || tape_count(&tape, OP_TABLE) == 0);

    char *const echo = formula_echo(text, size, &scope, &error);
    REQUIRE(echo != NULL);
    check_echo(echo, &tape);
    free(echo);
    check_against_folding(text, size, &tape);
    check_pluses(text, size, &tape);
    return 0;
}
