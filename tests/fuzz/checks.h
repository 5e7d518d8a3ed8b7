/* What must hold for any input. Each check aborts, which libFuzzer takes for a finding. */
#ifndef TESTS_FUZZ_CHECKS_H
#define TESTS_FUZZ_CHECKS_H

#include "base/text.h"
#include "request/request.h"

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert(), this holds in every kind of build. */
#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition, __FILE__, __LINE__))
_Noreturn void broken(const char *what, const char *file, int line);

/* If the first line starts with `prefix`, takes it off `text` and returns the rest of that line. */
struct text take_option(struct text *text, const char *prefix);

/* A refusal of the caller's input, in text that can go into JSON and a log. */
void check_error(const struct error *error);
void check_tape(const struct tape *tape);
void check_table(const struct table *table);
void check_stops(const struct stop *stops, const struct shading *shading);

/* Takes an input through `add` and request_new(), and checks the job or the refusal. */
void check_request(bool (*add)(struct arguments *, const char *, size_t, struct error *),
                   const uint8_t *data, size_t size);

#endif
