#include "io/read_profile.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "io/table_syntax.h"

enum { MOST_LINES = 2000000 };
enum { RADIUS, DENSITY, HEAT, VALUES };

typedef struct {
    const char *path;
    ProfileTable *table;
    int columns[VALUES]; /* -1 for one that is absent */
    int column_count;    /* 0 until there are names */
    char separator;
    bool has_unit_labels;
    unsigned marks;
    int direction; /* of the radii so far: 1, -1, or 0 while all are equal */
    LineReader lines;
    char copy[LONGEST_LINE + 1];
    Cells cells;
} Reader;

static bool split_line(Reader *reader, const char *line, char separator)
{
    snprintf(reader->copy, sizeof reader->copy, "%s", line);
    split_cells(reader->copy, separator, &reader->cells);
    return reader->cells.count <= MOST_TABLE_COLUMNS;
}

static HeatKind heat_named(const char *name)
{
    int content = same_name(name, "p") ? QUANTITY_PRESSURE : column_named(name).content;
    return content == QUANTITY_INTERNAL_ENERGY ? HEAT_ENERGY
           : content == QUANTITY_PRESSURE      ? HEAT_PRESSURE
           : content == QUANTITY_TEMPERATURE   ? HEAT_TEMPERATURE
                                               : HEAT_NONE;
}

static bool try_names(Reader *reader, const char *line, char separator)
{
    if (!split_line(reader, line, separator))
        return false;
    bool has_unit_labels = drop_false_cells(&reader->cells, separator);
    int columns[VALUES] = {-1, -1, -1};
    HeatKind best = HEAT_NONE;
    for (int c = reader->cells.count - 1; c >= 0; c--) {
        const char *name = reader->cells.cells[c];
        HeatKind heat = heat_named(name);
        if (same_name(name, "r") || same_name(name, "radius"))
            columns[RADIUS] = c;
        if (column_named(name).content == QUANTITY_DENSITY)
            columns[DENSITY] = c;
        if (heat != HEAT_NONE && (best == HEAT_NONE || heat <= best)) {
            best = heat;
            columns[HEAT] = c;
        }
    }
    if (columns[RADIUS] < 0 || columns[DENSITY] < 0)
        return false;
    memcpy(reader->columns, columns, sizeof columns);
    reader->column_count = reader->cells.count;
    reader->has_unit_labels = has_unit_labels;
    reader->table->heat = best;
    return true;
}

static bool split_row(Reader *reader, const char *line, char separator)
{
    bool fits = split_line(reader, line, separator);
    if (separator == '\t' && reader->cells.count > reader->column_count)
        drop_empty_cells(&reader->cells);
    return fits;
}

static int count_numbers(const Cells *cells)
{
    int numbers = 0;
    for (int c = 0; c < cells->count; c++) {
        double value;
        unsigned marks = 0;
        numbers += parse_real(cells->cells[c], &value, &marks);
    }
    return numbers;
}

/* The first row shows the separator, which may differ from that of the names. */
static bool is_first_row(Reader *reader, const char *line)
{
    int most = 0;
    for (int s = 0; s < SEPARATORS; s++) {
        if (!split_row(reader, line, table_separators[s]))
            continue;
        int numbers = count_numbers(&reader->cells), cells = reader->cells.count;
        bool fits = numbers >= 2 && cells == (reader->column_count ? reader->column_count : 2);
        /* Below the names, a flawed row is still the first, so that its flaw gets named. */
        bool is_row = reader->column_count ? 2 * numbers >= cells : numbers == cells && cells >= 2;
        if (fits || (is_row && numbers > most)) {
            most = numbers;
            reader->separator = table_separators[s];
        }
        if (fits)
            break;
    }
    return most > 0;
}

static bool parse_row(Reader *reader, const char *line, ProfileRow *row, Error *flaw)
{
    static const char *const heats[] = {"", "internal energy", "pressure", "temperature"};
    const char *names[VALUES] = {"radius", "density", heats[reader->table->heat]};
    const Cells *cells = &reader->cells;
    int expected = reader->column_count ? reader->column_count : 2;
    if (!split_row(reader, line, reader->separator) || cells->count > expected ||
        (cells->count < expected && reader->separator == BLANKS))
        return error_set(flaw, STATUS_BAD_INPUT, "there are %d values for %d columns%s",
                         cells->count, expected,
                         reader->column_count ? ""
                                              : "; name the columns in a line above the "
                                                "numbers, with radius and density among them");
    double values[VALUES] = {0};
    for (int v = 0; v < VALUES && reader->columns[v] >= 0; v++) {
        const char *cell =
            reader->columns[v] < cells->count ? cells->cells[reader->columns[v]] : "";
        if (!parse_real(cell, &values[v], &reader->marks) || !isfinite(values[v]) || values[v] < 0)
            return error_set(flaw, STATUS_BAD_INPUT,
                             "the %s is '%.60s'; it must be a finite number, and not negative",
                             names[v], cell);
    }
    *row = (ProfileRow){values[RADIUS], values[DENSITY], values[HEAT]};
    return true;
}

static void add_row(Reader *reader, const char *line, Error *flaw)
{
    ProfileTable *table = reader->table;
    ProfileRow row = {0};
    if (!parse_row(reader, line, &row, flaw))
        return;
    double last = table->rows.count ? table->rows.items[table->rows.count - 1].radius : row.radius;
    int direction = (row.radius > last) - (row.radius < last);
    if (direction * reader->direction < 0)
        error_set(flaw, STATUS_BAD_INPUT, "the radius %g follows %g; sort the rows by radius",
                  row.radius, last);
    reader->direction = direction ? direction : reader->direction;
    LIST_APPEND(&table->rows, row);
}

static void take_line(Reader *reader, Error *flaw)
{
    char *line = line_text(&reader->lines), *comment = comment_text(line);
    bool has_rows = reader->table->rows.count > 0;
    for (int s = 0; s < SEPARATORS && !has_rows; s++)
        if (try_names(reader, comment ? comment : line, table_separators[s]))
            return;
    if (!line_is_void(line) && (has_rows || is_first_row(reader, line)))
        add_row(reader, line, flaw);
}

static bool read_lines(Reader *reader, Error *error)
{
    LineReader *lines = &reader->lines;
    Error flaw = {0};
    while (flaw.status == STATUS_OK && line_next(lines)) {
        if (!lines->is_text)
            error_set(&flaw, STATUS_BAD_INPUT,
                      "this is no ASCII or UTF-8 text with lines below %d bytes", LONGEST_LINE);
        else if (lines->number > MOST_LINES)
            error_set(&flaw, STATUS_BAD_INPUT, "a profile has at most %d lines", MOST_LINES);
        else
            take_line(reader, &flaw);
    }
    if (ferror(lines->stream))
        return error_set(error, STATUS_BAD_INPUT, "%s: cannot read: %s", reader->path,
                         strerror(errno));
    return flaw.status == STATUS_OK || error_set(error, STATUS_BAD_INPUT, "%s:%" PRId64 ": %s",
                                                 reader->path, lines->number, flaw.message);
}

/* Puts the center first, and drops the vacuum beyond the surface. */
static bool tidy_rows(const Reader *reader, Error *error)
{
    ProfileRow *rows = reader->table->rows.items;
    size_t count = reader->table->rows.count;
    for (size_t k = 0; reader->direction < 0 && k < count / 2; k++) {
        ProfileRow outer = rows[k];
        rows[k] = rows[count - 1 - k];
        rows[count - 1 - k] = outer;
    }
    while (count > 1 && rows[count - 1].density == 0 && rows[count - 2].density == 0)
        count--;
    reader->table->rows.count = count;
    if (count < 2 || rows[count - 1].radius == rows[0].radius)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: a profile needs rows of radius and density for at least two radii, "
                         "and some mass",
                         reader->path);
    for (size_t k = 0; k + 1 < count; k++)
        if (rows[k].density == 0)
            return error_set(error, STATUS_BAD_INPUT,
                             "%s: the density is 0 at the radius %g, and there is gas beyond; a "
                             "sphere cannot be hollow",
                             reader->path, rows[k].radius);
    return true;
}

static void read_file(MPI_Comm comm, const char *path, bool warn, ProfileTable *table, Error *error)
{
    Reader reader = {.path = path, .table = table, .columns = {0, 1, -1}};
    reader.lines.stream = fopen(path, "rb");
    if (!reader.lines.stream) {
        error_set(error, STATUS_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
        return;
    }
    if (read_lines(&reader, error) && check_decimal_marks(path, reader.marks, error) &&
        tidy_rows(&reader, error) && reader.has_unit_labels && warn)
        log_warning(comm,
                    "%s: units in column names are not applied; the table is in the run's "
                    "units",
                    path);
    fclose(reader.lines.stream);
}

bool profile_table_read(MPI_Comm comm, const char *path, bool warn, ProfileTable *table,
                        Error *error)
{
    *table = (ProfileTable){0};
    if (comm_rank(comm) == 0)
        read_file(comm, path, warn, table, error);
    if (!error_agree(comm, error)) {
        LIST_FREE(&table->rows);
        return false;
    }
    int shape[] = {(int)table->heat, (int)table->rows.count};
    MPI_Bcast(shape, COUNT_OF(shape), MPI_INT, 0, comm);
    table->heat = (HeatKind)shape[0];
    LIST_RESIZE(&table->rows, (size_t)shape[1]);
    MPI_Bcast(table->rows.items, shape[1] * (int)sizeof(ProfileRow), MPI_BYTE, 0, comm);
    return true;
}
