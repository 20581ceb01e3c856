/* The words of a text table: lines, cells, numbers and the names of columns. */
#ifndef ASPHODEL_IO_TABLE_SYNTAX_H
#define ASPHODEL_IO_TABLE_SYNTAX_H

#include <stdio.h>

#include "io/stream.h"

enum { LONGEST_LINE = 16384, MOST_TABLE_COLUMNS = 256 };
/* As a separator: any run of spaces and tabs. */
enum { BLANKS = ' ' };

/* In the order in which to try them. */
enum { SEPARATORS = 5 };
extern const char table_separators[SEPARATORS];

/* What a column holds if it is no Quantity. */
enum { COLUMN_TYPE = COLUMN_ID + 1, COLUMN_ENTROPY, COLUMN_UNKNOWN };

typedef struct {
    int content; /* a Quantity or one of the above */
    int component;
} ColumnKind;

typedef struct {
    FILE *stream;
    int64_t offset; /* of the next line */
    int64_t number; /* of the line in `text`, from 1 */
    bool is_text;   /* it is not too long and holds no zero byte */
    char text[LONGEST_LINE + 1];
} LineReader;

typedef struct {
    int count; /* without empty cells at the end; above MOST_TABLE_COLUMNS if there are too many */
    char *cells[MOST_TABLE_COLUMNS];
} Cells;

/* The decimal marks that numbers have shown. */
typedef enum {
    MARK_POINT = 1,
    MARK_COMMA = 2,
    MARK_COMMA_OR_THOUSANDS = 4, /* as in 1,234 */
} DecimalMark;

/* Makes the line at `offset` the next one, with the number `lines_before` + 1. */
void line_seek(LineReader *reader, int64_t offset, int64_t lines_before);
/* Reads up to LF, CRLF or CR. False at the end of the file. */
bool line_next(LineReader *reader);
/* That line, without the byte order mark that may start a file. */
char *line_text(LineReader *reader);

/* The line without its comment sign if it is a comment, otherwise NULL. */
char *comment_text(char *line);
/* Whether it is a comment or holds only blanks, separators and quotes. */
bool line_is_void(char *line);

/* Splits `line` in place, dropping quotes, blanks around cells and a comment at the end. */
void split_cells(char *line, char separator, Cells *cells);

/* For columns that are aligned with several tabs. The first cell stays: it may be an index. */
void drop_empty_cells(Cells *cells);
/* For a line of names: between blanks, "x [kpc]" falls into two cells, and between aligned tabs,
 * some are empty. Returns whether any name has a unit. */
bool drop_false_cells(Cells *cells, char separator);

/* Takes Fortran's exponents and a decimal comma. Adds the number's DecimalMark to `marks`. */
bool parse_real(const char *text, double *value, unsigned *marks);
/* Refuses a file whose `marks` leave its numbers in doubt. */
bool check_decimal_marks(const char *path, unsigned marks, Error *error);
/* Also takes a whole number that is written as a real one, if that is exact. */
bool parse_whole(const char *text, uint64_t *value);

/* Ignores letter case, punctuation and a unit in brackets; `known` is in lower case. */
bool same_name(const char *given, const char *known);
ColumnKind column_named(const char *name);
/* The name under which a column is written. */
const char *column_name(ColumnKind kind);

#endif
