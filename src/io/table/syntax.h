/* The words of a text table: lines, cells and names. */
#ifndef ASPHODEL_IO_TABLE_SYNTAX_H
#define ASPHODEL_IO_TABLE_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { LONGEST_LINE = 16384, MOST_TABLE_COLUMNS = 256 };
/* As a separator: any run of spaces and tabs. */
enum { BLANKS = ' ' };

/* In the order in which to try them. */
enum { SEPARATORS = 5 };
extern const char table_separators[SEPARATORS];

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

typedef struct {
    Cells cells;
    char text[LONGEST_LINE + 1];
} CopiedCells;

/* Makes the line at `offset` the next one, with the number `lines_before` + 1. */
void line_seek(LineReader *reader, int64_t offset, int64_t lines_before);
/* Reads up to LF, CRLF or CR, without a byte order mark. False at the end of the file. */
bool line_next(LineReader *reader);

/* The line without its comment sign if it is a comment, otherwise NULL. */
char *comment_text(char *line);
/* Whether it is a comment or a drawn rule, or holds only blanks, separators and quotes. */
bool line_is_void(char *line);

/* Splits `line` in place, dropping quotes, blanks around cells and a comment at the end. */
void split_cells(char *line, char separator, Cells *cells);
void split_copy(const char *line, char separator, CopiedCells *copy);

/* For columns that are aligned with several tabs. The first cell stays: it may be an index. */
void drop_empty_cells(Cells *cells);

/* Ignores punctuation, a unit in brackets, and the case of letters that are small in `known`. */
bool same_name(const char *given, const char *known);
/* The same for a list that ends with NULL. */
bool is_among(const char *given, const char *const *known);

#endif
