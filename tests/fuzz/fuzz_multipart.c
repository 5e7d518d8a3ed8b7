/* Any multipart body gives a valid job or a proper refusal, and any bytes survive as an upload.
 * The input's first line is the Content-Type. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "http/multipart.h"

static bool add_form(struct arguments *arguments, const char *text, size_t bytes,
                     struct error *error)
{
    const char *const newline = memchr(text, '\n', bytes);
    const size_t type_bytes = newline != NULL ? (size_t)(newline + 1 - text) : bytes;
    return multipart_read((struct text){text, type_bytes},
                          (struct text){text + type_bytes, bytes - type_bytes}, arguments, error);
}

static void check_round_trip(const uint8_t *data, size_t size)
{
    static const char type[] = "multipart/form-data; boundary=X1";
    static const char head[] = "--X1\r\nContent-Disposition: form-data; name=table\r\n\r\n<";
    static const char tail[] = ">\r\n--X1--";
    if (memmem(data, size, "\r\n--X1", strlen("\r\n--X1")) != NULL)
        return;
    const size_t head_bytes = sizeof head - 1, bytes = head_bytes + size + sizeof tail - 1;
    char *const body = malloc(bytes);
    struct arguments *const arguments = arguments_new(NULL);
    REQUIRE(body != NULL && arguments != NULL);
    memcpy(body, head, head_bytes);
    memcpy(body + head_bytes, data, size);
    memcpy(body + head_bytes + size, tail, sizeof tail - 1);

    struct error error;
    REQUIRE(multipart_read((struct text){type, sizeof type - 1}, (struct text){body, bytes},
                           arguments, &error));
    const struct text upload = arguments->given[PARAMETER_TABLE].text;
    REQUIRE(upload.bytes == body + head_bytes - 1 && upload.length == size + 2);
    arguments_free(arguments);
    free(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_request(add_form, data, size);
    check_round_trip(data, size);
    return 0;
}
