/* The parts of PNG that the coders share: row filters, the frame of a data chunk, and Adler-32. */
#ifndef RADIAL_PNG_H
#define RADIAL_PNG_H

#include "radial/portable.h"

/* Average, type 3, is left out: it wins on photographs, and not on functions. */
enum filter { FILTER_NONE = 0, FILTER_SUB = 1, FILTER_UP = 2, FILTER_PAETH = 4 };

enum { FILTER_CHOICES = 4 };

/* The filters in the order in which a tie goes to them. */
HOST_DEVICE enum filter filter_choice(int i)
{
    return i == 3 ? FILTER_PAETH : (enum filter)i;
}

/* The specification's choice, in a form that needs only 8 bits, so that a vector holds the most.
 * The corner can be nearest to the estimate only if it lies between the other two. */
HOST_DEVICE uint8_t paeth(uint8_t left, uint8_t up, uint8_t up_left)
{
    const uint8_t low = MIN(left, up);
    const uint8_t high = MAX(left, up);
    const uint8_t above_low = (uint8_t)(MAX(up_left, low) - low);
    const uint8_t below_high = (uint8_t)(high - MIN(up_left, high));
    const uint8_t nearer = below_high <= (uint8_t)(above_low >> 1) ? low : up_left;
    return above_low <= (uint8_t)(below_high >> 1) ? high : nearer;
}

HOST_DEVICE uint8_t filter_prediction(enum filter filter, uint8_t left, uint8_t up, uint8_t up_left)
{
    return filter == FILTER_NONE  ? 0
           : filter == FILTER_SUB ? left
           : filter == FILTER_UP  ? up
                                  : paeth(left, up, up_left);
}

/* A frame's compressed data, as a run of chunks: IDAT for the first frame, and numbered fdAT chunks
 * for the others. */
struct chunk_run {
    bool numbered;
    uint32_t sequence; /* the next chunk's number */
    uint32_t adler;    /* of the filtered rows so far */
};

/* Before the data come the length, the type and maybe a number; after it comes the CRC of all but
 * the length. */
enum { CHUNK_LENGTH_BYTES = 4, CHUNK_CRC_BYTES = 4, CHUNK_MAX_FRAME_BYTES = 16 };

HOST_DEVICE uint32_t chunk_head_bytes(const struct chunk_run *run)
{
    return run->numbered ? 12 : 8;
}

HOST_DEVICE void put_big_endian(uint8_t *out, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* The head of the chunk that comes `ahead` chunks after the next one. */
HOST_DEVICE void chunk_put_head(const struct chunk_run *run, uint32_t ahead, uint32_t data_bytes,
                                uint8_t *out)
{
    put_big_endian(out, data_bytes + (run->numbered ? 4 : 0));
    put_big_endian(out + 4, run->numbered ? 0x66644154 /* fdAT */ : 0x49444154 /* IDAT */);
    if (run->numbered)
        put_big_endian(out + 8, run->sequence + ahead);
}

enum { ADLER_MODULUS = 65521, ADLER_START = 1 };

/* Moves past a chunk that codes `raw_bytes` filtered bytes, whose own checksum is `adler`. */
HOST_DEVICE void chunk_run_advance(struct chunk_run *run, uint32_t adler, size_t raw_bytes)
{
    const uint64_t carried = (run->adler & 0xffff) + ADLER_MODULUS - ADLER_START;
    const uint64_t low = (carried + (adler & 0xffff)) % ADLER_MODULUS;
    const uint64_t high =
        ((run->adler >> 16) + (adler >> 16) + raw_bytes * carried) % ADLER_MODULUS;
    run->adler = (uint32_t)(high << 16 | low);
    run->sequence += run->numbered;
}

#endif
