#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "io/table_format.h"
#include "io/table_header.h"

/* The particles in one rank's share of the bytes. */
typedef struct {
    int64_t offset, lines, particles;
} Stretch;

struct Table {
    const char *path;
    TableHeader header;
    bool energy_is_entropy;
    LineReader reader;
    Stretch *stretches;
    int64_t next;   /* the particle that the reader stands before; -1 if unknown */
    unsigned marks; /* of DecimalMark */
};

typedef struct {
    uint64_t id, type;
    double values[QUANTITY_COUNT][3];
} Row;

static bool parse_cell(Table *table, ColumnKind kind, const char *cell, Row *row)
{
    if (kind.content == COLUMN_ID)
        return parse_whole(cell, &row->id);
    if (kind.content == COLUMN_TYPE)
        return parse_whole(cell, &row->type) && row->type < PARTICLE_TYPES;
    if (kind.content == COLUMN_ENTROPY && table->energy_is_entropy)
        kind.content = QUANTITY_INTERNAL_ENERGY;
    return kind.content >= QUANTITY_COUNT ||
           parse_real(cell, &row->values[kind.content][kind.component], &table->marks);
}

static const char *expected_in(ColumnKind kind)
{
    if (kind.content == COLUMN_TYPE)
        return "a particle type from 0 to 5";
    return kind.content == COLUMN_ID ? "a whole number from 0" : "a number";
}

/* A collisionless particle may leave the quantities of gas empty. */
static bool may_be_empty(ColumnKind kind, const Row *row)
{
    return row->type != TYPE_GAS &&
           (kind.content == COLUMN_ENTROPY ||
            (kind.content < QUANTITY_COUNT && quantity_table[kind.content].gas_only));
}

/* The message has no place yet, because a rank learns its line numbers only after its scan. */
static bool parse_row(Table *table, Row *row, Error *flaw)
{
    const TableHeader *header = &table->header;
    Cells cells;
    *row = (Row){0};
    if (!table->reader.is_text)
        return error_set(flaw, STATUS_BAD_INPUT, "the line is no text, or has %d bytes or more",
                         LONGEST_LINE);
    split_cells(table->reader.text, header->separator, &cells);
    if (cells.count > header->column_count && header->separator == '\t')
        drop_empty_cells(&cells);
    /* Between blanks, nothing shows which value is the missing one. */
    if (cells.count > header->column_count ||
        (cells.count < header->column_count && header->separator == BLANKS))
        return error_set(flaw, STATUS_BAD_INPUT, "there are %d values for %d named columns",
                         cells.count, header->column_count);
    for (int c = 0; c < cells.count; c++)
        if (*cells.cells[c] && !parse_cell(table, header->columns[c], cells.cells[c], row))
            return error_set(flaw, STATUS_BAD_INPUT, "column %s has '%.60s', which is not %s",
                             column_name(header->columns[c]), cells.cells[c],
                             expected_in(header->columns[c]));
    for (int c = 0; c < header->column_count; c++) {
        ColumnKind kind = header->columns[c];
        if ((c >= cells.count || !*cells.cells[c]) && kind.content != COLUMN_UNKNOWN &&
            !may_be_empty(kind, row))
            return error_set(flaw, STATUS_BAD_INPUT, "column %s has no value", column_name(kind));
    }
    return true;
}

static bool place_flaw(const Table *table, int64_t line, const Error *flaw, Error *error)
{
    return error_set(error, STATUS_BAD_INPUT, "%s:%" PRId64 ": %s", table->path, line,
                     flaw->message);
}

static bool holds_particle(LineReader *reader)
{
    return !reader->is_text || !line_is_void(reader->text);
}

/* A rank takes the lines that start in its share of the bytes. */
static Stretch scan_stretch(MPI_Comm comm, Table *table, int64_t counts[PARTICLE_TYPES],
                            Error *flaw)
{
    LineReader *reader = &table->reader;
    fseeko(reader->stream, 0, SEEK_END);
    Span bytes = comm_share(comm, ftello(reader->stream) - table->header.offset);
    bytes.first += table->header.offset;
    line_seek(reader, bytes.first - 1, -1);
    line_next(reader);
    Stretch stretch = {.offset = reader->offset};
    Row row;
    while (reader->offset < bytes.first + bytes.count && line_next(reader)) {
        stretch.lines++;
        if (!holds_particle(reader))
            continue;
        if (!parse_row(table, &row, flaw))
            break;
        counts[row.type]++;
        stretch.particles++;
    }
    if (ferror(reader->stream))
        error_set(flaw, STATUS_BAD_INPUT, "cannot read: %s", strerror(errno));
    return stretch;
}

static void scan_rows(MPI_Comm comm, Table *table, FilePart *part, Error *error)
{
    Error flaw = {0};
    Stretch own = scan_stretch(comm, table, part->counts, &flaw);
    int64_t line = table->header.lines_before + comm_sum_before(comm, own.lines) + own.lines;
    if (flaw.status != STATUS_OK)
        place_flaw(table, line, &flaw, error);
    table->stretches = NEW_ARRAY(Stretch, (size_t)comm_size(comm));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, table->stretches, sizeof own, MPI_BYTE, comm);
    MPI_Allreduce(MPI_IN_PLACE, part->counts, PARTICLE_TYPES, MPI_INT64_T, MPI_SUM, comm);
    MPI_Allreduce(MPI_IN_PLACE, &table->marks, 1, MPI_UNSIGNED, MPI_BOR, comm);
    if (error_agree(comm, error))
        check_decimal_marks(table->path, table->marks, error);
}

Table *table_open(MPI_Comm comm, const char *path, FilePart *part, Error *error)
{
    Table *table = NEW_ZEROED(Table, 1);
    table->path = path;
    table->next = -1;
    table->reader.stream = fopen(path, "rb");
    if (!table->reader.stream)
        error_set(error, STATUS_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
    else
        table_header_read(&table->reader, path, &table->header, part, error);
    table->energy_is_entropy = part->header.energy_is_entropy;
    if (error_agree(comm, error))
        scan_rows(comm, table, part, error);
    return table;
}

void table_close(Table *table)
{
    if (!table)
        return;
    if (table->reader.stream)
        fclose(table->reader.stream);
    free(table->stretches);
    free(table);
}

void table_warn(MPI_Comm comm, const Table *table)
{
    if (*table->header.ignored)
        log_warning(comm, "%s: ignoring unknown columns: %s", table->path, table->header.ignored);
    if (table->header.unread_setting_line > 0)
        log_warning(comm,
                    "%s:%" PRId64 ": this comment sets nothing; write one number or one for each "
                    "axis, as in '# periodic = 1 1 0'",
                    table->path, table->header.unread_setting_line);
    if (table->header.has_unit_labels)
        log_warning(comm,
                    "%s: units in column names are not applied; the numbers are taken as they are",
                    table->path);
}

static bool next_particle_line(Table *table)
{
    while (line_next(&table->reader))
        if (holds_particle(&table->reader)) {
            table->next++;
            return true;
        }
    return false;
}

static void seek_particle(Table *table, int64_t particle)
{
    const Stretch *stretch = table->stretches;
    int64_t lines = table->header.lines_before;
    for (table->next = 0; table->next + stretch->particles <= particle; stretch++) {
        table->next += stretch->particles;
        lines += stretch->lines;
    }
    line_seek(&table->reader, stretch->offset, lines);
    while (table->next < particle && next_particle_line(table))
        continue;
}

static void store_row(const Row *row, const ParticleBatch *batch, size_t i)
{
    batch->id[i] = row->id;
    batch->type[i] = (uint8_t)row->type;
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        size_t components = (size_t)quantity_table[q].components;
        if (batch->values[q] && (row->type == TYPE_GAS || !quantity_table[q].gas_only))
            memcpy(batch->values[q] + i * components, row->values[q], components * sizeof(double));
    }
}

bool table_read(Table *table, int64_t first, const ParticleBatch *batch, Error *error)
{
    if (table->next != first)
        seek_particle(table, first);
    Error flaw = {0};
    Row row;
    for (size_t i = 0; i < batch->count; i++) {
        if (!next_particle_line(table))
            return error_set(error, STATUS_BAD_INPUT, "%s: the file changed while it was read",
                             table->path);
        if (!parse_row(table, &row, &flaw))
            return place_flaw(table, table->reader.number, &flaw, error);
        store_row(&row, batch, i);
    }
    return true;
}
