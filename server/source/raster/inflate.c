/* RFC 1950 and RFC 1951. */
#include "source/raster/inflate.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>

#include "radial/deflate.h"
#include "radial/huffman.h"

enum {
    LONGEST_CODE = 15,
    TABLE_BITS = 10,
    LITERALS_BITS = 8,
    MAX_LITERALS = 6,
    FIXED_LITLEN_SYMBOLS = 288,
    NO_SYMBOL = 0xfff,
    COPY_BYTES = 16, /* a match is copied in such steps, and so past its end */
    SLIDE_BYTES = 96 << 10,
};

struct decoded {
    uint16_t symbol : 12, bits : 4;
};

/* Short codes are in the table. The others are found as the canonical code numbers them. */
struct code {
    struct decoded table[1 << TABLE_BITS];
    uint16_t counts[LONGEST_CODE + 1], symbols[FIXED_LITLEN_SYMBOLS];
};

/* The literals that some bits start with. A mask has few levels, so their codes are short. */
struct literals {
    uint8_t bytes[MAX_LITERALS], count, bits;
};

struct inflater {
    const uint8_t *stream;
    size_t bit, end_bit;
    const struct cancel_token *cancel;

    bool in_codes, is_last_block, codes_are_fixed;
    size_t stored_left;
    struct code litlen, distance;
    struct literals literals[1 << LITERALS_BITS];

    uint32_t adler;
    size_t taken, filled, capacity;
    uint8_t window[];
};

/* At least 57 bits, for a position within the stream. */
static inline uint64_t peek(const uint8_t *stream, size_t bit)
{
    uint64_t word = 0;
    memcpy(&word, stream + bit / 8, sizeof word);
    return le64toh(word) >> bit % 8;
}

static inline uint32_t low_bits(uint64_t bits, uint32_t count)
{
    return (uint32_t)(bits & ((UINT64_C(1) << count) - 1));
}

/* Past the end it gives zeros, and fill() sees that it went there. */
static uint32_t take_bits(struct inflater *inflater, uint32_t count)
{
    const size_t bit = inflater->bit;
    inflater->bit += count;
    return bit <= inflater->end_bit ? low_bits(peek(inflater->stream, bit), count) : 0;
}

/* Fails if there are more codes than their lengths allow. */
static bool build_code(struct code *code, const uint8_t *lengths, uint32_t count)
{
    memset(code, 0, sizeof *code);
    for (uint32_t symbol = 0; symbol < count; symbol++)
        code->counts[lengths[symbol]]++;
    uint32_t next_code[LONGEST_CODE + 2] = {0}, next_index[LONGEST_CODE + 2] = {0};
    for (uint32_t bits = 1; bits <= LONGEST_CODE; bits++) {
        next_code[bits + 1] = (next_code[bits] + code->counts[bits]) * 2;
        next_index[bits + 1] = next_index[bits] + code->counts[bits];
    }
    if (next_code[LONGEST_CODE + 1] > 2U << LONGEST_CODE)
        return false;

    for (uint32_t symbol = 0; symbol < count; symbol++) {
        const uint32_t bits = lengths[symbol];
        if (bits > 0)
            code->symbols[next_index[bits]++] = (uint16_t)symbol;
        if (bits > 0 && bits <= TABLE_BITS)
            for (uint32_t i = reverse_code(next_code[bits]++, bits); i < COUNT_OF(code->table);
                 i += 1U << bits)
                code->table[i] = (struct decoded){symbol, bits};
    }
    return true;
}

static struct decoded decode_long(const struct code *code, uint64_t bits)
{
    uint32_t rank = 0, index = 0;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++, bits >>= 1) {
        rank = rank * 2 + (bits & 1);
        if (rank < code->counts[length])
            return (struct decoded){code->symbols[index + rank], length};
        rank -= code->counts[length];
        index += code->counts[length];
    }
    return (struct decoded){NO_SYMBOL, 0};
}

static inline struct decoded decode(const struct code *code, uint64_t bits)
{
    const struct decoded found = code->table[low_bits(bits, TABLE_BITS)];
    return found.bits != 0 ? found : decode_long(code, bits);
}

static void list_literals(struct inflater *inflater)
{
    for (uint32_t bits = 0; bits < COUNT_OF(inflater->literals); bits++) {
        struct literals *const list = &inflater->literals[bits];
        for (list->count = list->bits = 0; list->count < MAX_LITERALS;) {
            const struct decoded next = inflater->litlen.table[bits >> list->bits];
            if (next.bits == 0 || next.symbol >= END_OF_BLOCK ||
                list->bits + next.bits > LITERALS_BITS)
                break;
            list->bytes[list->count++] = (uint8_t)next.symbol;
            list->bits += next.bits;
        }
    }
}

static bool use_fixed_codes(struct inflater *inflater)
{
    uint8_t lengths[FIXED_LITLEN_SYMBOLS];
    for (uint32_t i = 0; i < FIXED_LITLEN_SYMBOLS; i++)
        lengths[i] = i < 144 || i >= 280 ? 8 : (i < 256 ? 9 : 7);
    build_code(&inflater->litlen, lengths, FIXED_LITLEN_SYMBOLS);
    build_code(&inflater->distance, memset(lengths, 5, DISTANCE_SYMBOLS), DISTANCE_SYMBOLS);
    list_literals(inflater);
    return inflater->codes_are_fixed = true;
}

static bool read_dynamic_codes(struct inflater *inflater)
{
    const uint32_t litlens = 257 + take_bits(inflater, 5), distances = 1 + take_bits(inflater, 5);
    const uint32_t listed = 4 + take_bits(inflater, 4), count = litlens + distances;
    uint8_t lengths[SYMBOLS] = {0};
    for (uint32_t i = 0; i < listed; i++)
        lengths[header_symbol_at(i)] = (uint8_t)take_bits(inflater, 3);
    struct code header;
    if (litlens > LITLEN_SYMBOLS || distances > DISTANCE_SYMBOLS ||
        !build_code(&header, lengths, HEADER_SYMBOLS))
        return false;

    for (uint32_t i = 0; i < count;) {
        if (inflater->bit > inflater->end_bit)
            return false;
        const struct decoded found = decode(&header, peek(inflater->stream, inflater->bit));
        const uint32_t symbol = found.symbol;
        if (symbol == NO_SYMBOL || (symbol == 16 && i == 0))
            return false;
        inflater->bit += found.bits;
        const uint32_t least = symbol < 16 ? 1 : (symbol == 18 ? 11 : 3);
        const uint32_t run = least + take_bits(inflater, header_extra_bits(symbol));
        if (i + run > count)
            return false;
        memset(&lengths[i], symbol < 16 ? (int)symbol : (symbol == 16 ? lengths[i - 1] : 0), run);
        i += run;
    }
    inflater->codes_are_fixed = false;
    if (!build_code(&inflater->litlen, lengths, litlens))
        return false;
    list_literals(inflater);
    return build_code(&inflater->distance, lengths + litlens, distances);
}

static bool start_block(struct inflater *inflater)
{
    enum { STORED, FIXED, DYNAMIC };
    inflater->is_last_block = take_bits(inflater, 1);
    const uint32_t type = take_bits(inflater, 2);
    inflater->in_codes = type != STORED;
    if (type == FIXED)
        return inflater->codes_are_fixed || use_fixed_codes(inflater);
    if (type != STORED)
        return type == DYNAMIC && read_dynamic_codes(inflater);
    inflater->bit = ROUND_UP(inflater->bit, 8);
    inflater->stored_left = take_bits(inflater, 16);
    return (take_bits(inflater, 16) ^ inflater->stored_left) == 0xffff &&
           inflater->bit + 8 * inflater->stored_left <= inflater->end_bit;
}

static inline void copy_match(uint8_t *out, size_t length, size_t distance)
{
    const uint8_t *const from = out - distance, *const end = out + length;
    if (distance == 1 && length <= COPY_BYTES) {
        memset(out, *from, COPY_BYTES);
    } else if (distance == 1) {
        memset(out, *from, length);
    } else if (distance >= length && distance >= COPY_BYTES) {
        for (; out < end; out += COPY_BYTES)
            memcpy(out, out - distance, COPY_BYTES);
    } else {
        /* What has been copied repeats too, so each copy can be twice as long. */
        for (; out < end; out += out - from)
            memcpy(out, from, (size_t)MIN(out - from, end - out));
    }
}

/* Until the block ends, or the window is filled to at least `goal`. */
static bool decode_symbols(struct inflater *inflater, size_t goal)
{
    const uint8_t *const stream = inflater->stream;
    const size_t end_bit = inflater->end_bit;
    size_t bit = inflater->bit, filled = inflater->filled;
    while (filled < goal && bit <= end_bit) {
        const uint64_t bits = peek(stream, bit);
        const struct literals *const literals = &inflater->literals[low_bits(bits, LITERALS_BITS)];
        const struct decoded first = decode(&inflater->litlen, bits >> literals->bits);
        uint32_t used = literals->bits + first.bits;
        memcpy(&inflater->window[filled], literals, sizeof *literals);
        filled += literals->count;
        if (first.symbol < END_OF_BLOCK) {
            inflater->window[filled++] = (uint8_t)first.symbol;
        } else if (first.symbol == END_OF_BLOCK) {
            inflater->in_codes = false;
            goal = 0;
        } else {
            if (first.symbol >= LITLEN_SYMBOLS)
                return false;
            uint32_t extra = symbol_extra_bits(first.symbol);
            const uint32_t length = first.symbol == LITLEN_SYMBOLS - 1
                                        ? MAX_MATCH
                                        : MIN_MATCH + ((first.symbol - 257 - 4 * extra) << extra) +
                                              low_bits(bits >> used, extra);
            used += extra;
            const struct decoded second = decode(&inflater->distance, bits >> used);
            if (second.symbol >= DISTANCE_SYMBOLS)
                return false;
            used += second.bits;
            extra = symbol_extra_bits(FIRST_DISTANCE + second.symbol);
            const uint32_t distance =
                1 + ((second.symbol - 2 * extra) << extra) + low_bits(bits >> used, extra);
            if (distance > filled)
                return false;
            used += extra;
            copy_match(&inflater->window[filled], length, distance);
            filled += length;
        }
        bit += used;
    }
    inflater->bit = bit;
    inflater->filled = filled;
    return true;
}

static void copy_stored(struct inflater *inflater, size_t goal)
{
    const size_t length = MIN(inflater->stored_left, goal - inflater->filled);
    memcpy(&inflater->window[inflater->filled], inflater->stream + inflater->bit / 8, length);
    inflater->filled += length;
    inflater->bit += 8 * length;
    inflater->stored_left -= length;
}

/* Inflates until `length` bytes are waiting, or the last block has ended. */
static bool fill(struct inflater *inflater, size_t length)
{
    if (inflater->taken + length > inflater->capacity) {
        const size_t dropped = inflater->taken - MAX_DISTANCE;
        memmove(inflater->window, &inflater->window[dropped], inflater->filled - dropped);
        inflater->taken -= dropped;
        inflater->filled -= dropped;
    }
    const size_t goal = inflater->taken + length;
    bool ok = true;
    while (ok && inflater->filled < goal) {
        if (inflater->in_codes)
            ok = decode_symbols(inflater, goal);
        else if (inflater->stored_left > 0)
            copy_stored(inflater, goal);
        else if (inflater->is_last_block)
            break;
        else
            ok = start_block(inflater);
        ok = ok && inflater->bit <= inflater->end_bit && !is_cancelled(inflater->cancel);
    }
    return ok;
}

struct inflater *inflater_new(const uint8_t *stream, size_t length, size_t longest_piece,
                              const struct resources *resources, struct error *error)
{
    const size_t capacity = MAX_DISTANCE + SLIDE_BYTES + longest_piece;
    struct inflater *const inflater =
        arena_alloc(resources->arena,
                    sizeof *inflater + capacity + MAX_LITERALS + MAX_MATCH + COPY_BYTES, 1, error);
    if (inflater == NULL)
        return NULL;
    /* Deflate, with no dictionary. A stream with another header counts as empty. */
    const bool is_zlib = length >= 2 && (stream[0] & 0x8f) == 8 && (stream[1] & 0x20) == 0 &&
                         (stream[0] * 256 + stream[1]) % 31 == 0;
    *inflater = (struct inflater){.stream = stream,
                                  .bit = 16,
                                  .end_bit = is_zlib ? 8 * length : 0,
                                  .cancel = resources->cancel,
                                  .adler = 1,
                                  .capacity = capacity};
    return inflater;
}

const uint8_t *inflater_read(struct inflater *inflater, size_t length)
{
    if (!fill(inflater, length) || inflater->filled - inflater->taken < length)
        return NULL;
    const uint8_t *const piece = &inflater->window[inflater->taken];
    inflater->taken += length;
    inflater->adler = libdeflate_adler32(inflater->adler, piece, length);
    return piece;
}

bool inflater_ends(struct inflater *inflater)
{
    if (!fill(inflater, 1) || inflater->filled > inflater->taken)
        return false;
    inflater->bit = ROUND_UP(inflater->bit, 8);
    return __builtin_bswap32(take_bits(inflater, 32)) == inflater->adler &&
           inflater->bit <= inflater->end_bit;
}
