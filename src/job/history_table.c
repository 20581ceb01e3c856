#include "job/history_table.h"

#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "io/staged_file.h"
#include "io/table/syntax.h"

enum { ABSENT = -1 };

typedef struct {
    LineReader reader;
    char separator;
    int old_columns, columns;
    int source[MOST_TABLE_COLUMNS]; /* of each of today's columns, or ABSENT */
    bool loses_text;
} OldTable;

static int match_columns(OldTable *old, const Cells *ours, const char *line)
{
    CopiedCells copy;
    split_copy(line, old->separator, &copy);
    const Cells *theirs = &copy.cells;
    int matched = 0;
    old->old_columns = MIN(theirs->count, MOST_TABLE_COLUMNS);
    for (int column = 0; column < ours->count; column++) {
        old->source[column] = ABSENT;
        for (int k = 0; k < old->old_columns; k++)
            if (strcasecmp(theirs->cells[k], ours->cells[column]) == 0)
                old->source[column] = k;
        matched += old->source[column] != ABSENT;
    }
    return matched;
}

static bool next_line(OldTable *old)
{
    while (line_next(&old->reader)) {
        if (!line_is_void(old->reader.text))
            return true;
        old->loses_text |= comment_text(old->reader.text) != NULL;
    }
    return false;
}

static void read_header(OldTable *old, const char *header)
{
    CopiedCells ours;
    split_copy(header, ',', &ours);
    old->columns = ours.cells.count;
    int matched = 0;
    while (matched < 2 && next_line(old)) {
        for (int k = 0; k < SEPARATORS && matched < 2; k++) {
            old->separator = table_separators[k];
            matched = match_columns(old, &ours.cells, old->reader.text);
        }
        old->loses_text |= matched < old->old_columns;
    }
}

static bool copy_row(OldTable *old, FILE *stream)
{
    Cells cells;
    split_cells(old->reader.text, old->separator, &cells);
    if (cells.count != old->old_columns)
        old->loses_text = true;
    for (int column = 0; column < old->columns; column++)
        if (old->source[column] >= cells.count)
            return false;
    for (int column = 0; column < old->columns; column++) {
        const char *cell = old->source[column] == ABSENT ? "nan" : cells.cells[old->source[column]];
        for (; *cell; cell++)
            fputc(*cell == ',' ? '.' : *cell, stream);
        fputc(column + 1 < old->columns ? ',' : '\n', stream);
    }
    return true;
}

/* Returns how many rows it has copied. */
static int64_t copy_rows(OldTable *old, const char *header, int64_t wanted, const StagedFile *fresh,
                         Error *error)
{
    int64_t copied = 0;
    read_header(old, header);
    while (copied < wanted && next_line(old))
        copied += copy_row(old, fresh->stream);
    if (ferror(old->reader.stream))
        write_failed(fresh->path, error);
    return copied;
}

FILE *history_table_open(Directory *directory, const char *name, const char *header, int64_t *rows,
                         Error *error)
{
    char *path = directory_path(directory, name);
    OldTable *old = NEW_ZEROED(OldTable, 1);
    StagedFile fresh;
    int64_t kept = 0;
    if (staged_open(&fresh, path, error)) {
        fprintf(fresh.stream, "%s\n", header);
        old->reader.stream = fopen(path, "re");
        if (old->reader.stream) {
            kept = copy_rows(old, header, *rows, &fresh, error);
            fclose(old->reader.stream);
        } else if (directory_has(directory, name)) {
            write_failed(path, error);
        }
        if (old->loses_text && fflush(fresh.stream) == 0 &&
            directory_put_aside(directory, name, error))
            log_warning(MPI_COMM_SELF,
                        "%s/%s has other columns or remarks; the old file is kept in %s",
                        directory->name, name, directory->earlier);
        staged_close(&fresh, error);
    }
    FILE *stream = error->status == STATUS_OK ? fopen(path, "ae") : NULL;
    if (!stream)
        write_failed(path, error);
    else if (kept < *rows)
        log_warning(MPI_COMM_SELF, "%s/%s has only %" PRId64 " of the %" PRId64 " rows so far",
                    directory->name, name, kept, *rows);
    *rows = kept;
    free(old);
    free(path);
    return stream;
}
