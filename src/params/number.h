/* Numbers as people type them. */
#ifndef ASPHODEL_PARAMS_NUMBER_H
#define ASPHODEL_PARAMS_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads one finite decimal number from the start of `*text` and moves past it and any spaces.
 * Besides C's forms it takes 1_000, Fortran's 1d-3 and the typographic minus sign. */
bool number_scan(const char **text, double *value);

/* The whole text is a number, or a fraction such as 5/3. */
bool number_parse_real(const char *text, double *value);
/* Also 64.0 and 1e6. */
bool number_parse_integer(const char *text, int64_t *value);

/* `range` is an interval such as "(0, 1]", or NULL for no bounds. */
bool number_in_range(double value, const char *range);

/* The shortest text that reads back to the same bits, here and in any YAML reader. The caller
 * frees it. */
char *number_text(double value);

#endif
