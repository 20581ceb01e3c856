/* Questions about the rows of a parameter table. */
#ifndef ASPHODEL_PARAMS_ROW_H
#define ASPHODEL_PARAMS_ROW_H

#include "params/table.h"

/* The row that a user means by `key`, or NULL. */
const ParamRow *row_find(const ParamTable *table, const char *key);
/* The row of a key that the program itself names; a wrong one ends the program. */
const ParamRow *row_named(const char *key);
/* The first row of the section that a user means by `name`, or NULL. */
const ParamRow *row_find_section(const ParamTable *table, const char *name);

/* "did you mean ...?", or else where to look. The caller frees it. */
char *row_advice(const ParamTable *table, const char *unknown_key);
/* What a value may be, such as "a number in (0, 1]". The caller frees it. */
char *row_expectation(const ParamRow *row);

/* The key without its section. */
const char *row_name(const ParamRow *row);
int row_section_length(const ParamRow *row);
bool row_is_required(const ParamRow *row);
/* Of one of its values. */
size_t row_item_size(const ParamRow *row);

bool rows_share_section(const ParamRow *a, const ParamRow *b);
/* Whether either excludes the other. */
bool rows_conflict(const ParamRow *a, const ParamRow *b);
/* Whether no earlier row of the parameter table has this one's section. */
bool row_starts_section(const ParamRow *row);

#define FOR_EACH_ROW(row, table)                                                                   \
    for (const ParamRow *(row) = (table)->rows; (row) < (table)->rows + (table)->count; (row)++)

#endif
