/* What the API cannot show of requests: the parameter table, digests and a job's fields. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "image/format.h"
#include "request/parameters.h"
#include "request/request.h"
#include "source/vector/geojson.h"

#include <cmocka.h> /* last, since it makes a macro of fail */

static const struct limits no_limits = {UINT64_MAX, UINT64_MAX};

static struct arguments *arguments_of(const char *query)
{
    struct arguments *const arguments = arguments_new(NULL);
    struct error error;
    if (!arguments_add_query(arguments, query, strlen(query), &error))
        fail_msg("%s: %s", query, error.detail);
    return arguments;
}

static struct request *try_request(const char *query, const struct limits *limits,
                                   struct error *error)
{
    return request_new(arguments_of(query), PURPOSE_RENDER, limits, error);
}

static struct request *request_of(const char *query)
{
    struct error error;
    struct request *const request = try_request(query, &no_limits, &error);
    if (request == NULL)
        fail_msg("%s: %s", query, error.detail);
    return request;
}

static bool is_too_large(const char *query, struct limits limits)
{
    struct error error = {ERROR_NONE};
    request_free(try_request(query, &limits, &error));
    assert_true(error.code == ERROR_NONE || error.code == ERROR_TOO_LARGE);
    return error.code == ERROR_TOO_LARGE;
}

static void the_forms_of_format_are_the_formats(void **state)
{
    (void)state;
    char names[128] = "";
    for (int i = 0; i < FORMAT_COUNT; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "|%s", formats[i].name);
    assert_string_equal(parameters[PARAMETER_FORMAT].forms, names + 1);
}

static void keywords_choose_their_enumerators(void **state)
{
    (void)state;
    struct request *request = request_of("width=4&f=r&encoder=small&normalize=sum");
    assert_int_equal(request->job.encoder, ENCODER_SMALL);
    assert_int_equal(request->job.normalize, NORMALIZE_SUM);
    request_free(request);
    request = request_of("width=4&f=r&encoder=stb&normalize=peak");
    assert_int_equal(request->job.encoder, ENCODER_STB);
    assert_int_equal(request->job.normalize, NORMALIZE_PEAK);
    request_free(request);
}

static void only_given_frames_make_an_axis(void **state)
{
    (void)state;
    const char *const queries[] = {"width=4&f=r&format=npy&frames=1", "width=4&f=r&format=npy",
                                   "width=4&f=r&format=tiff&frames=1"};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        struct request *const request = request_of(queries[i]);
        assert_int_equal(request->job.frame_axis, i == 0);
        request_free(request);
    }
}

static void the_default_limits_hold_on_both_sides(void **state)
{
    (void)state;
    const struct limits limits = {1ULL << 28, 1ULL << 38};
    assert_false(is_too_large("width=16384&samples=32&f=-r", limits));
    assert_true(is_too_large("width=16384&samples=32&f=--r", limits));
    assert_true(is_too_large("width=16384&height=16385&f=r", limits));
}

static void work_past_64_bits_is_still_too_large(void **state)
{
    (void)state;
    /* 2^30 pixels x 2^13 frames x 2^10 samples x 2^11 operations would wrap to 0. */
    char query[4200] = "width=32768&frames=8192&samples=32&f=-r";
    size_t length = strlen(query);
    for (int i = 1; i < 2048; i++, length += 2)
        memcpy(query + length, "*r", sizeof "*r");
    assert_true(is_too_large(query, no_limits));
    query[length - 2] = '\0';
    assert_false(is_too_large(query, no_limits));
}

static void a_format_that_cannot_hold_the_image_is_refused(void **state)
{
    (void)state;
    assert_true(is_too_large("width=65535&f=r&format=tiff", no_limits));
    assert_false(is_too_large("width=65535&f=r&format=npy", no_limits));
}

static void a_request_counts_the_memory_of_its_table(void **state)
{
    (void)state;
    struct request *const plain = request_of("width=4&f=r");
    struct request *const tabled = request_of("width=4&table=1%0A0.5%0A0");
    struct budget budget = {.limit = 1 << 30};
    struct arena arena = {.reservation.budget = &budget};
    struct error error;
    assert_true(
        request_prepare(tabled, &(struct resources){&arena, &(struct cancel_token){0}}, &error));
    assert_true(request_memory(tabled) + budget.used >=
                request_memory(plain) + 3 * sizeof(struct knot));
    arena_clear(&arena);
    request_free(plain);
    request_free(tabled);
}

static enum error_code geojson_error(const char *text, struct cancel_token cancel)
{
    struct arena arena = {0};
    struct error error = {ERROR_NONE};
    const struct input input = {"shape", ERROR_BAD_SHAPE, {text, strlen(text)}};
    geojson_decode(&input, &(struct resources){&arena, &cancel}, &(struct drawing){0}, &error);
    arena_clear(&arena);
    return error.code;
}

/* The fault lies beyond the properties, which draw nothing and allocate nothing. */
static void geojson_that_is_only_skipped_heeds_the_deadline(void **state)
{
    (void)state;
    const char *const text = "{\"properties\":{\"a\":[[1]]} ?";
    assert_int_equal(geojson_error(text, (struct cancel_token){0}), ERROR_BAD_SHAPE);
    assert_int_equal(geojson_error(text, (struct cancel_token){ERROR_TIMEOUT}), ERROR_TIMEOUT);
}

struct hex_digest {
    char text[DIGEST_CHARACTERS + 1];
};

static struct hex_digest digest_of(const char *query, const char *salt)
{
    struct hex_digest digest;
    struct arguments *const arguments = arguments_of(query);
    arguments_digest(arguments, salt, digest.text);
    arguments_free(arguments);
    assert_int_equal(strspn(digest.text, "0123456789abcdef"), DIGEST_CHARACTERS);
    return digest;
}

static void a_digest_ignores_order_spelling_and_encoding(void **state)
{
    (void)state;
    assert_string_equal(digest_of("width=4&center=1,2&f=r+1", "1").text,
                        digest_of("F=r%2B1&_=9&centre=1%2c2&width=+4", "1").text);
}

static void a_digest_changes_with_any_value_its_name_or_the_salt(void **state)
{
    (void)state;
    const struct hex_digest digests[] = {
        digest_of("width=1&height=12", "1"), digest_of("width=1&height=12", "2"),
        digest_of("width=11&height=2", "1"), digest_of("width=12&height=1", "1"),
        digest_of("width=1&f=12", "1"),      digest_of("width=1&f=12%00", "1"),
    };
    for (size_t i = 0; i < COUNT_OF(digests); i++) {
        for (size_t k = 0; k < i; k++)
            assert_string_not_equal(digests[i].text, digests[k].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forms_of_format_are_the_formats),
        cmocka_unit_test(keywords_choose_their_enumerators),
        cmocka_unit_test(only_given_frames_make_an_axis),
        cmocka_unit_test(the_default_limits_hold_on_both_sides),
        cmocka_unit_test(work_past_64_bits_is_still_too_large),
        cmocka_unit_test(a_format_that_cannot_hold_the_image_is_refused),
        cmocka_unit_test(a_request_counts_the_memory_of_its_table),
        cmocka_unit_test(geojson_that_is_only_skipped_heeds_the_deadline),
        cmocka_unit_test(a_digest_ignores_order_spelling_and_encoding),
        cmocka_unit_test(a_digest_changes_with_any_value_its_name_or_the_salt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
