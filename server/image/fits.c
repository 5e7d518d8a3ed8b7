#include <stdio.h>
#include <string.h>

#include "image/raw.h"

enum { FITS_RECORD = 2880, FITS_CARD = 80 };

static void put_text_card(struct raw_header *header, const char *text)
{
    memcpy(header->data + header->bytes, text, strnlen(text, FITS_CARD));
    header->bytes += FITS_CARD;
}

static void put_number_card(struct raw_header *header, const char *keyword, long value)
{
    char text[FITS_CARD];
    snprintf(text, sizeof text, "%-8s= %20ld", keyword, value);
    put_text_card(header, text);
}

/* The header is padded to a whole record with spaces, and the data with zeros. */
static bool write_fits(struct frames *frames, struct file *file, struct error *error)
{
    const struct job *const job = frames->job;
    struct raw_header header = {.bytes = 0};
    memset(header.data, ' ', FITS_RECORD);
    put_text_card(&header, "SIMPLE  =                    T");
    put_number_card(&header, "BITPIX", -(long)job->shading.depth);
    put_number_card(&header, "NAXIS", job->frame_axis ? 3 : 2);
    put_number_card(&header, "NAXIS1", job->x.count);
    put_number_card(&header, "NAXIS2", job->y.count);
    if (job->frame_axis)
        put_number_card(&header, "NAXIS3", job->frames);
    put_text_card(&header, "END");
    header.bytes = FITS_RECORD;

    static const uint8_t zeros[FITS_RECORD];
    return raw_write(frames, &header, file, error) &&
           file_write(file, zeros, ROUND_UP(file->bytes, FITS_RECORD) - file->bytes, error);
}

const struct writer fits_writer = RAW_WRITER(write_fits, raw_footprint);
