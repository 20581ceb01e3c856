/* Numbers as people and programs write them, in parameters, formulas and tables. */
#ifndef ASPHODEL_PARAMS_NUMBER_H
#define ASPHODEL_PARAMS_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#define UNICODE_MINUS "\u2212"

/* Reads one finite decimal number from the start of `*text` and moves past it and any spaces.
 * Besides C's forms it takes 1_000, Fortran's 1d-3 and the typographic minus sign. */
bool number_scan(const char **text, double *value);

/* The whole text is a number, or a fraction such as 5/3. */
bool number_parse_real(const char *text, double *value);
/* Also 64.0 and 1e6. */
bool number_parse_integer(const char *text, int64_t *value);

/* What a number shows of the decimal mark of its file. */
typedef enum {
    MARK_NONE,
    MARK_POINT,              /* 1.5, and 1,234,567 */
    MARK_COMMA,              /* 1,5, and 1.234.567 */
    MARK_COMMA_OR_THOUSANDS, /* 1,234, which is read as 1.234 */
    DECIMAL_MARKS
} DecimalMark;

/* The whole text is a number as tables hold them: also with a decimal comma, with marks between
 * the thousands, as Fortran's 1.5-100, or not finite. */
bool number_parse_cell(const char *text, double *value, DecimalMark *mark);
/* Also takes a whole number that is written as a real one, if that is exact. */
bool number_parse_whole_cell(const char *text, uint64_t *value, DecimalMark *mark);

/* `range` is an interval such as "(0, 1]", or NULL for no bounds. */
bool number_in_range(double value, const char *range);

/* The shortest text that reads back to the same bits, here and in any YAML reader. The caller
 * frees it. */
char *number_text(double value);

#endif
