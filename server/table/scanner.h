/* Yields the rows of a file or a JSON array in turn. Only the current one is in memory. */
#ifndef SERVER_TABLE_SCANNER_H
#define SERVER_TABLE_SCANNER_H

#include "base/resources.h"
#include "table/json.h"

/* A place between two rows. */
struct position {
    const char *at;
    uint32_t lines_before;
};

/* Must not move. A failure ends the rows for good, so that loops need not check for one. */
struct scanner {
    const struct resources *resources;
    struct error failure;
    const char *end, *stop;
    struct position start, next;
    struct position before; /* the current row, and the blank lines above it */
    struct row row;
    uint32_t max_rows, rows_seen;
    /* The end of the first few hundred rows of numbers, which show the separator and the layout. */
    const char *sample_end;
    char separator;
    bool has_bare_row; /* between spaces, some row has numbers and no text */
    bool is_json;
    struct json_rows json;
};

/* Drops a byte-order mark, and decodes UTF-16 into the arena. Fills `error` if that fails. */
struct text text_as_utf8(struct text text, struct arena *arena, struct error *error);

/* Decodes the text, which must outlive the scanner. Fills `failure` where that fails. */
void scanner_open(struct scanner *scanner, struct text text, uint32_t max_rows,
                  const struct resources *resources);

/* Sets `separator` and `sample_end`. */
void scanner_find_separator(struct scanner *scanner);

/* For a file that commas seem to separate: where lines such as 0,5 are really one
 * number, makes them read that way. Fills `failure` where they could be either. */
void scanner_find_decimal_commas(struct scanner *scanner);

/* Yields the rows that start from `from` and before `stop`. */
void scanner_seek(struct scanner *scanner, struct position from, const char *stop);
bool scanner_next(struct scanner *scanner);

/* Whether the current row is a sentence that spaces have cut into words, some of them numbers. */
bool scanner_is_at_prose(const struct scanner *scanner);

/* Returns false. */
bool fail_too_many_rows(struct error *error, uint32_t max_rows);

#endif
