#include <errno.h>
#include <string.h>

#include "io/table/columns.h"
#include "io/table/field_columns.h"
#include "io/table/format.h"
#include "io/table/meaning.h"
#include "io/table/row.h"
#include "io/table/units.h"

/* The rows in one rank's share of the bytes. */
typedef struct {
    int64_t offset, lines, particles;
    SeenMarks marks; /* with lines that count from its start */
} Stretch;

struct Table {
    TableHeader header;
    Dialect dialect;
    int type;                           /* of particles without a column for it */
    const Extras *selected;             /* or NULL */
    KnownColumn extras[MOST_EXTRAS][3]; /* by component */
    int dimension;
    LineReader reader;
    Cells cells; /* of the row that was parsed last */
    Stretch *stretches;
    int64_t next; /* the particle that the reader stands before; -1 if unknown */
};

typedef struct {
    uint64_t id;
    int type;
    double values[MOST_FILE_COLUMNS][3];
} Row;

static bool holds_type(const KnownColumn *known)
{
    return known->content == COLUMN_TYPE || known->content == COLUMN_SPLASH_TYPE;
}

static int content_of(const KnownColumn *known)
{
    return known->content == COLUMN_ENTROPY ? QUANTITY_INTERNAL_ENERGY : known->content;
}

static bool parse_cell(const Table *table, const TableColumn *column, const char *cell,
                       SeenMarks *marks, Row *row)
{
    const KnownColumn *known = column->known;
    if (known->content == COLUMN_ID)
        return row_whole(cell, table->reader.number, marks, &row->id);
    if (holds_type(known))
        return dialect_type(&table->dialect, known, cell, &row->type);
    return row_real(column, cell, table->reader.number, marks,
                    &row->values[content_of(known)][known->component]);
}

static const char *expected_in(const Table *table, const KnownColumn *known)
{
    if (holds_type(known))
        return dialect_expected_type(&table->dialect, known);
    return known->content == COLUMN_ID ? "a whole number from 0" : "a number";
}

/* An extra is read for one type, which is gas unless it names another. */
static bool is_read_for(int type, const Extras *extras, int column)
{
    const QuantityRow *dataset = column_row(extras, column);
    return column >= FIRST_EXTRA ? type == dataset->only_type : type_has_dataset(type, dataset);
}

/* A particle may leave the quantities of other types empty, and those that an input may lack. */
static bool may_be_empty(const Table *table, const KnownColumn *known, const Row *row)
{
    int content = content_of(known);
    if (content >= column_count(table->selected))
        return false;
    return column_row(table->selected, content)->only_type ||
           !is_read_for(row->type, table->selected, content);
}

static bool parse_row(Table *table, SeenMarks *marks, Row *row, Error *flaw)
{
    const TableColumn *columns = table->header.names.columns;
    const Cells *cells = &table->cells;
    *row = (Row){.type = table->type};
    if (!row_split(&table->header, &table->reader, &table->cells, flaw))
        return false;
    for (int column = FIRST_EXTRA; column < column_count(table->selected); column++)
        if (column_row(table->selected, column)->only_type)
            row->values[column][0] = VALUE_ABSENT;
    for (int c = 0; c < cells->count; c++)
        if (columns[c].known && *cells->cells[c] &&
            !parse_cell(table, &columns[c], cells->cells[c], marks, row))
            return error_set(flaw, STATUS_BAD_INPUT, "column %s has '%.60s', which is not %s",
                             columns[c].known->names[0], cells->cells[c],
                             expected_in(table, columns[c].known));
    for (int c = 0; c < cells->count; c++)
        if (columns[c].known && !*cells->cells[c] && !may_be_empty(table, columns[c].known, row))
            return error_set(flaw, STATUS_BAD_INPUT, "column %s has no value",
                             columns[c].known->names[0]);
    return true;
}

/* A rank takes the lines that start in its share of the bytes. */
static Stretch scan_stretch(MPI_Comm comm, Table *table, int64_t counts[ROW_TYPES], Error *flaw)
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
        if (!row_is_present(reader))
            continue;
        if (!parse_row(table, &stretch.marks, &row, flaw))
            break;
        counts[row.type]++;
        stretch.particles += row.type != TYPE_LEFT_OUT;
    }
    if (ferror(reader->stream))
        error_set(flaw, STATUS_BAD_INPUT, "cannot read: %s", strerror(errno));
    return stretch;
}

static bool check_marks(const Table *table, int ranks, Error *error)
{
    SeenMarks marks = {0};
    int64_t lines = table->header.lines_before;
    for (int rank = 0; rank < ranks; rank++) {
        marks_add(&marks, &table->stretches[rank].marks, lines);
        lines += table->stretches[rank].lines;
    }
    return marks_check(&table->header, &marks, error);
}

/* `counts` starts as zeros. */
static bool scan_rows(MPI_Comm comm, Table *table, int64_t counts[ROW_TYPES], Error *error)
{
    Error flaw = {0};
    table->next = -1;
    Stretch own = scan_stretch(comm, table, counts, &flaw);
    int64_t line = table->header.lines_before + comm_sum_before(comm, own.lines) + own.lines;
    if (flaw.status != STATUS_OK)
        table_refuse(&table->header, line, error, "%s", flaw.message);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, table->stretches, sizeof own, MPI_BYTE, comm);
    MPI_Allreduce(MPI_IN_PLACE, counts, ROW_TYPES, MPI_INT64_T, MPI_SUM, comm);
    return error_agree(comm, error) && check_marks(table, comm_size(comm), error);
}

Table *table_open(MPI_Comm comm, const char *path, FilePart *part, Error *error)
{
    Table *table = NEW_ZEROED(Table, 1);
    table->stretches = NEW_ARRAY(Stretch, (size_t)comm_size(comm));
    if (table_header_open(path, &particle_vocabulary, &table->reader, &table->header, error))
        table_meaning_read(&table->header, &table->dialect, &table->type, part, error);
    table->dimension = part->header.dimension;
    int64_t counts[ROW_TYPES] = {0};
    if (error_agree(comm, error) && scan_rows(comm, table, counts, error) &&
        dialect_settle_counts(&table->header, &table->dialect, counts, error))
        memcpy(part->counts, counts, sizeof part->counts);
    return table;
}

static bool is_length(const QuantityRow *row)
{
    return row->components == 1 && row->length == 1 && row->mass == 0 && row->time == 0;
}

static void make_known(Table *table, TableColumn *column, size_t extra, int component,
                       const char *name)
{
    table->extras[extra][component] = (KnownColumn){FIRST_EXTRA + (int)extra, component, {name}};
    column->known = &table->extras[extra][component];
    column->is_log = false;
}

/* In the unit of its first column. */
static bool select_field(Table *table, size_t extra, Error *error)
{
    FieldColumns columns;
    if (!field_columns_find(&table->header, table->dimension, &columns, error))
        return false;
    for (int axis = 0; axis < 3 && columns.of[axis]; axis++) {
        make_known(table, columns.of[axis], extra, axis, field_column_names[axis]);
        columns.of[axis]->factor =
            columns.gauss[0] != 0 ? columns.gauss[axis] / columns.gauss[0] : 1;
    }
    return true;
}

bool table_select(MPI_Comm comm, Table *table, const Extras *extras, Error *error)
{
    TableHeader *header = &table->header;
    table->selected = extras;
    for (size_t extra = 0; extra < extras->count; extra++) {
        const QuantityRow *row = &extras->rows[extra];
        if (is_magnetic_field(row)) {
            if (!select_field(table, extra, error))
                return false;
            continue;
        }
        TableColumn *column = row->only_type ? table_find_alike(header, row->name)
                                             : table_find_extra(header, row->name);
        if (row->only_type && (!column || !is_length(row)))
            continue;
        if (row->only_type && !table_units_like_x(header, column, error))
            return false;
        if (!column)
            return table_refuse(header, header->names_line, error, "there is no column %s",
                                row->name);
        if (row->components != 1)
            return table_refuse(header, header->names_line, error,
                                "column %s has one value per particle, where %d are expected",
                                row->name, row->components);
        make_known(table, column, extra, 0, row->name);
    }
    return scan_rows(comm, table, (int64_t[ROW_TYPES]){0}, error);
}

void table_close(Table *table)
{
    if (!table)
        return;
    table_header_close(&table->header, &table->reader);
    free(table->stretches);
    free(table);
}

void table_warn(MPI_Comm comm, const Table *table)
{
    table_header_warn(comm, &table->header);
}

static bool next_particle(Table *table, Row *row, Error *error)
{
    SeenMarks marks = {0};
    Error flaw;
    flaw.status = STATUS_OK;
    while (line_next(&table->reader)) {
        if (!row_is_present(&table->reader))
            continue;
        if (!parse_row(table, &marks, row, &flaw))
            return table_refuse(&table->header, table->reader.number, error, "%s", flaw.message);
        if (row->type == TYPE_LEFT_OUT)
            continue;
        if (table->dialect.types_by_order)
            row->type = dialect_type_by_order(&table->dialect, table->next);
        table->next++;
        return true;
    }
    return error_set(error, STATUS_BAD_INPUT, "%s: the file changed while it was read",
                     table->header.path);
}

static bool seek_particle(Table *table, int64_t particle, Error *error)
{
    const Stretch *stretch = table->stretches;
    int64_t lines = table->header.lines_before;
    for (table->next = 0; table->next + stretch->particles <= particle; stretch++) {
        table->next += stretch->particles;
        lines += stretch->lines;
    }
    line_seek(&table->reader, stretch->offset, lines);
    Row row;
    while (table->next < particle)
        if (!next_particle(table, &row, error))
            return false;
    return true;
}

Catalog table_catalog(Table *table)
{
    Catalog catalog = {0};
    Error ignored = {0};
    Row row = {.type = TYPE_LEFT_OUT};
    bool has_row = seek_particle(table, 0, &ignored);
    while (has_row && row.type != TYPE_GAS)
        has_row = next_particle(table, &row, &ignored);
    for (int c = 0; has_row && c < table->header.names.count; c++) {
        const TableColumn *column = &table->header.names.columns[c];
        CatalogEntry entry = {.components = 1};
        double value;
        if (table_extra_name(column, entry.name) &&
            table_find_extra(&table->header, entry.name) == column &&
            row_real(column, table->cells.cells[c], 0, &(SeenMarks){0}, &value))
            LIST_APPEND(&catalog, entry);
    }
    return catalog;
}

static void store_row(const Table *table, const Row *row, const ParticleBatch *batch, size_t i)
{
    batch->id[i] = row->id;
    batch->type[i] = (uint8_t)row->type;
    for (int column = 0; column < column_count(batch->extras); column++) {
        size_t components = (size_t)column_components(batch->extras, column);
        bool is_given = column < FIRST_EXTRA || table->extras[column - FIRST_EXTRA][0].names[0];
        if (batch->values[column] && is_given && is_read_for(row->type, batch->extras, column))
            memcpy(batch->values[column] + i * components, row->values[column],
                   components * sizeof(double));
    }
}

bool table_read(Table *table, int64_t first, const ParticleBatch *batch, Error *error)
{
    if (table->next != first && !seek_particle(table, first, error))
        return false;
    Row row = {0};
    for (size_t i = 0; i < batch->count; i++) {
        if (!next_particle(table, &row, error))
            return false;
        store_row(table, &row, batch, i);
    }
    return true;
}
