#include "source/vector/coordinates.h"

#include <string.h>

#include "base/array.h"
#include "base/decimal.h"

enum { PIECE_BYTES = 1 << 18 };

struct position_series {
    const char *start, *end;
    uint32_t first, count;
};

struct scanned_piece {
    ARRAY(struct point) positions;
    ARRAY(struct position_series) series;
    uint32_t next; /* the first series that the reader has not passed */
};

static bool accept_number(struct json_cursor *json, double *number)
{
    const char *const after = decimal_scan(json->at, json->end, number);
    if (after != NULL)
        json_seek(json, after);
    return after != NULL;
}

/* Two numbers in brackets, and perhaps a height. */
static bool accept_position(struct json_cursor *json, struct point *position)
{
    return json_accept(json, '[') && accept_number(json, &position->x) && json_accept(json, ',') &&
           accept_number(json, &position->y) &&
           (!json_accept(json, ',') || accept_number(json, &(double){0})) && json_accept(json, ']');
}

static bool scan_piece(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct scanned_coordinates *const scanned = context;
    struct scanned_piece piece = {0};
    struct json_cursor json = scanned->start;
    struct error ignored;
    const char *at = json.at + (size_t)index * PIECE_BYTES;
    const char *const end = at + MIN(json.end - at, PIECE_BYTES);
    while (at < end && (json.at = memchr(at, '[', (size_t)(end - at))) != NULL) {
        struct position_series series = {json.at, json.at + 1, piece.positions.count};
        while (json.at < end && (series.count == 0 || json_accept(&json, ',')) &&
               ARRAY_RESERVE(scanned->arena, piece.positions, &ignored,
                             series.first + series.count + 1) &&
               accept_position(&json, &piece.positions.items[piece.positions.count])) {
            series.end = json.at;
            series.count = ++piece.positions.count - series.first;
        }
        if (series.count > 0 && !ARRAY_APPEND(scanned->arena, piece.series, &ignored, series))
            break;
        at = series.end;
    }
    scanned->pieces[index] = piece;
    return !is_cancelled(json.cancel);
}

struct scanned_coordinates coordinates_scan(struct json_cursor start,
                                            const struct resources *resources)
{
    struct scanned_coordinates scanned = {start, resources->arena};
    const size_t count = DIVIDE_UP((size_t)(start.end - start.at), PIECE_BYTES);
    if (resources->threads != NULL && count > 2)
        scanned.pieces =
            arena_alloc(scanned.arena, count, sizeof *scanned.pieces, &(struct error){0});
    if (scanned.pieces != NULL) {
        scanned.piece_count = count;
        memset(scanned.pieces, 0, count * sizeof *scanned.pieces);
        thread_pool_run(resources->threads, scan_piece, &scanned, (uint32_t)count, NULL);
    }
    return scanned;
}

uint32_t coordinates_take(struct scanned_coordinates *scanned, struct json_cursor *json,
                          const struct point **positions)
{
    const size_t index = (size_t)(json->at - scanned->start.at) / PIECE_BYTES;
    if (index >= scanned->piece_count)
        return 0;
    struct scanned_piece *const piece = &scanned->pieces[index];
    for (; piece->next < piece->series.count; piece->next++) {
        const struct position_series *const series = &piece->series.items[piece->next];
        if (series->start > json->at)
            break;
        if (series->start == json->at) {
            json->at = series->end;
            *positions = piece->positions.items + series->first;
            return series->count;
        }
    }
    return 0;
}

void coordinates_free(struct scanned_coordinates *scanned)
{
    for (size_t i = 0; i < scanned->piece_count; i++) {
        arena_free(scanned->arena, scanned->pieces[i].positions.items);
        arena_free(scanned->arena, scanned->pieces[i].series.items);
    }
    arena_free(scanned->arena, scanned->pieces);
}
