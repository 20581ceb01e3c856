#include "io/table/read_spectrum.h"

#include <math.h>

#include "base/comm.h"
#include "io/table/row.h"
#include "io/table/spectrum_columns.h"

typedef struct {
    TableHeader header;
    LineReader lines;
    SeenMarks marks;
    const char *range;
    int indices[SPECTRUM_COLUMNS];
    LIST_OF(double) columns[SPECTRUM_COLUMNS];
} SpectrumReader;

static void add_row(void *taker, const Cells *cells, Error *flaw)
{
    SpectrumReader *reader = taker;
    for (int c = 0; c < SPECTRUM_COLUMNS; c++) {
        const TableColumn *column = &reader->header.names.columns[reader->indices[c]];
        const char *cell = cells->cells[reader->indices[c]];
        double value = NAN;
        if (!row_real(column, cell, reader->lines.number, &reader->marks, &value) ||
            !number_in_range(value, reader->range))
            error_set(flaw, STATUS_BAD_INPUT, "%s is '%.60s'; it must be a number in %s%s",
                      c == SPECTRUM_POWER ? "P" : "k", cell, reader->range,
                      value < 0 ? ", and no logarithm" : "");
        LIST_APPEND(&reader->columns[c], value);
    }
    const double *k = reader->columns[SPECTRUM_WAVENUMBER].items;
    size_t last = reader->columns[SPECTRUM_WAVENUMBER].count - 1;
    if (last > 0 && (k[last] == k[last - 1] || (k[last] > k[last - 1]) != (k[1] > k[0])))
        error_set(flaw, STATUS_BAD_INPUT,
                  "k = %g h/Mpc follows %g; give one redshift's rows, sorted by k and each once",
                  k[last], k[last - 1]);
    if (last == MOST_SPECTRUM_ROWS)
        error_set(flaw, STATUS_BAD_INPUT, "a power spectrum has at most %d rows",
                  MOST_SPECTRUM_ROWS);
}

static void put_longest_wave_first(SpectrumReader *reader)
{
    const double *k = reader->columns[SPECTRUM_WAVENUMBER].items;
    size_t count = k[1] < k[0] ? reader->columns[SPECTRUM_WAVENUMBER].count : 0;
    for (int c = 0; c < SPECTRUM_COLUMNS; c++)
        for (size_t row = 0; row < count / 2; row++) {
            double *values = reader->columns[c].items, first = values[row];
            values[row] = values[count - 1 - row];
            values[count - 1 - row] = first;
        }
}

static bool read_rows(SpectrumReader *reader, Error *error)
{
    if (!rows_read(&reader->header, &reader->lines, add_row, reader, &reader->marks, error))
        return false;
    if (reader->columns[SPECTRUM_POWER].count < 2)
        return error_set(error, STATUS_BAD_INPUT, "%s: %s", reader->header.path,
                         spectrum_vocabulary.no_names);
    put_longest_wave_first(reader);
    return true;
}

/* A transfer function is level for the longest waves, where a spectrum rises as k. */
static bool starts_level(const SpectrumReader *reader)
{
    const double longest = 2e-3, least_slope = 0.1;
    const double *k = reader->columns[SPECTRUM_WAVENUMBER].items;
    const double *p = reader->columns[SPECTRUM_POWER].items;
    size_t last = reader->columns[SPECTRUM_POWER].count - 1;
    return k[1] < longest && p[last] < p[0] &&
           fabs(log(p[1] / p[0])) < least_slope * log(k[1] / k[0]);
}

/* By the title that CLASS writes, by CAMB's names, or by the columns of its older versions. */
static bool holds_transfer_functions(SpectrumReader *reader)
{
    enum { FEWEST_OF_CAMB = 7, MOST_OF_CAMB = 13 };
    const TableHeader *header = &reader->header;
    if (header->names_line > 0 || !reader->lines.stream)
        return false;
    if (table_header_find(header, "transfer function") || table_header_find(header, "mass_nu"))
        return true;
    Cells cells = {0};
    line_seek(&reader->lines, 0, 0);
    if (header->lines.count == 0 && line_next(&reader->lines) && reader->lines.is_text)
        split_cells(reader->lines.text, BLANKS, &cells);
    return cells.count >= FEWEST_OF_CAMB && cells.count <= MOST_OF_CAMB;
}

static void read_file(MPI_Comm comm, SpectrumReader *reader, const char *path, double hubble,
                      double *redshift, Error *error)
{
    TableHeader *header = &reader->header;
    Error flaw = {0};
    bool ok = table_header_open(path, &spectrum_vocabulary, &reader->lines, header, &flaw) &&
              spectrum_columns_read(header, hubble, reader->indices, &flaw) &&
              spectrum_redshift_read(header, redshift, &flaw) && read_rows(reader, &flaw);
    if (ok ? header->names_line == 0 && starts_level(reader) : holds_transfer_functions(reader))
        error_set(error, STATUS_BAD_INPUT,
                  "%s seems to hold transfer functions, which lack the primordial spectrum; give "
                  "the matter power spectrum, as in CAMB's matterpower.dat or CLASS's pk.dat",
                  path);
    else if (ok)
        table_header_warn(comm, header);
    else
        error_set(error, flaw.status, "%s", flaw.message);
    table_header_close(header, &reader->lines);
}

bool spectrum_table_read(MPI_Comm comm, const char *path, double hubble, const char *range,
                         ParamList columns[2], double *redshift, Error *error)
{
    SpectrumReader *reader = NEW_ZEROED(SpectrumReader, 1);
    reader->range = range;
    if (comm_rank(comm) == 0)
        read_file(comm, reader, path, hubble, redshift, error);
    bool ok = error_agree(comm, error);
    MPI_Bcast(redshift, 1, MPI_DOUBLE, 0, comm);
    for (int c = 0; c < SPECTRUM_COLUMNS; c++) {
        columns[c].count = reader->columns[c].count;
        if (ok)
            columns[c].items =
                comm_gather(comm, reader->columns[c].items, sizeof(double), &columns[c].count);
        LIST_FREE(&reader->columns[c]);
    }
    free(reader);
    return ok;
}
