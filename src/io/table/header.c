#include "io/table/header.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

#include "base/log.h"
#include "io/table/search.h"
#include "params/number.h"

/* A plain column is preferred to radius_km, and that to logR. */
static int conversions_needed(const TableColumn *column)
{
    return 2 * column->is_log + column->has_suffix;
}

static bool drop_repeats(TableHeader *header, Error *error)
{
    Names *names = &header->names;
    for (int c = 0; c < names->count; c++) {
        TableColumn *column = &names->columns[c];
        TableColumn *first = &names->columns[names_find(names, column->known)];
        if (!column->known || first == column)
            continue;
        if (conversions_needed(first) == conversions_needed(column) &&
            !header->vocabulary->may_repeat)
            return table_refuse(header, header->names_line, error,
                                "two columns hold %s: '%s' and '%s'", column->known->names[0],
                                first->name, column->name);
        (conversions_needed(column) < conversions_needed(first) ? first : column)->known = NULL;
    }
    return true;
}

bool table_header_open(const char *path, const Vocabulary *vocabulary, LineReader *reader,
                       TableHeader *header, Error *error)
{
    *header = (TableHeader){.path = path, .vocabulary = vocabulary};
    reader->stream = fopen(path, "rb");
    if (!reader->stream)
        return error_set(error, STATUS_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
    if (!table_search(reader, header, error) || !drop_repeats(header, error))
        return false;
    line_seek(reader, header->offset, header->lines_before);
    return true;
}

void table_header_close(TableHeader *header, LineReader *reader)
{
    if (reader->stream)
        fclose(reader->stream);
    for (size_t k = 0; k < header->lines.count; k++)
        free(header->lines.items[k].text);
    for (size_t k = 0; k < header->warnings.count; k++)
        free(header->warnings.items[k]);
    LIST_FREE(&header->lines);
    LIST_FREE(&header->warnings);
}

HeaderLine *table_header_find(const TableHeader *header, const char *word)
{
    for (size_t k = 0; k < header->lines.count; k++)
        for (const char *c = header->lines.items[k].text; *c; c++)
            if (strncasecmp(c, word, strlen(word)) == 0)
                return &header->lines.items[k];
    return NULL;
}

HeaderLine *table_header_next(const TableHeader *header, HeaderLine *line)
{
    return line && line + 1 < header->lines.items + header->lines.count ? line + 1 : NULL;
}

bool table_header_value(const TableHeader *header, const char *name, double *value)
{
    CopiedCells names, values;
    for (size_t k = 0; k + 1 < header->lines.count; k++) {
        split_copy(header->lines.items[k].text, header->separator, &names);
        split_copy(header->lines.items[k + 1].text, header->separator, &values);
        int count = MIN(MIN(names.cells.count, values.cells.count), MOST_TABLE_COLUMNS);
        DecimalMark mark;
        for (int c = 0; c < count; c++)
            if (same_name(names.cells.cells[c], name))
                return number_parse_cell(values.cells.cells[c], value, &mark);
    }
    return false;
}

bool table_refuse(const TableHeader *header, int64_t line, Error *error, const char *format, ...)
{
    char cause[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set(error, STATUS_BAD_INPUT, "%s:%" PRId64 ": %s", header->path, line, cause);
}

void table_keep_warning(TableHeader *header, char *warning)
{
    LIST_APPEND(&header->warnings, warning);
}

static void warn_of_columns(MPI_Comm comm, const TableHeader *header, bool with_known_names)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (int c = 0; c < header->names.count; c++) {
        const TableColumn *column = &header->names.columns[c];
        if (column->known || column->has_known_name != with_known_names)
            continue;
        fputs(ftell(out) ? ", " : "", out);
        if (*column->name)
            fprintf(out, "'%s'", column->name);
        else
            fprintf(out, "column %d, which has no name", c + 1);
    }
    char *list = memory_stream_finish(&text);
    if (*list)
        log_warning(comm, "%s: ignoring %s: %s", header->path,
                    with_known_names ? "columns that others make needless" : "unknown columns",
                    list);
    free(list);
}

void table_header_warn(MPI_Comm comm, const TableHeader *header)
{
    warn_of_columns(comm, header, false);
    warn_of_columns(comm, header, true);
    for (size_t k = 0; k < header->warnings.count; k++)
        log_warning(comm, "%s", header->warnings.items[k]);
}
