/* The lines of a text table above its first particle. Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_HEADER_H
#define ASPHODEL_IO_TABLE_HEADER_H

#include "io/file_part.h"
#include "io/table_syntax.h"

enum { IGNORED_NAMES_SIZE = 256 };

typedef struct {
    int column_count;
    ColumnKind columns[MOST_TABLE_COLUMNS];
    char separator;
    int64_t offset, lines_before; /* of the first particle */
    char ignored[IGNORED_NAMES_SIZE];
    bool has_unit_labels;
    int64_t unread_setting_line; /* of a comment that names a setting but gives no values; or 0 */
} TableHeader;

/* Also fills `part`, but for its counts. */
bool table_header_read(LineReader *reader, const char *path, TableHeader *table, FilePart *part,
                       Error *error);

/* The comment lines from which table_header_read recovers `header`. */
void table_header_print(FILE *stream, const SetHeader *header);

#endif
