/* Knows the rows that programs add below their data, such as Total, or ImageJ's Mean and SD. */
#ifndef SERVER_TABLE_SUMMARY_H
#define SERVER_TABLE_SUMMARY_H

#include "table/row.h"

/* "Max" or "mean field" could label a row of data too, and so could a note right of the numbers. */
enum summary { SUMMARY_NONE, SUMMARY_PERHAPS, SUMMARY_SURELY };

/* `rightmost` is the last column that is read. Sets `label` to the column that tells. */
enum summary summary_of(const struct row *row, uint32_t rightmost, uint32_t *label);

#endif
