#include "io/read/hdf5.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "io/hdf5/lookup.h"
#include "io/hdf5/storage.h"

/* Other codes have more types than we do; particles of these are refused, not dropped. */
enum { MOST_FOREIGN_TYPES = 16, SWIFT_NEUTRINOS = 6 };

struct Hdf5Reader {
    Hdf5File file;
    char *path;
    int type;
    char *group; /* NULL if the file has none for the type */
    NameList members;
    Hdf5Dataset datasets[MOST_FILE_COLUMNS];
    DatasetName names[MOST_FILE_COLUMNS];
};

static void close_type(Hdf5Reader *reader)
{
    for (int column = 0; column < MOST_FILE_COLUMNS; column++)
        hdf5_dataset_close(&reader->datasets[column]);
    name_list_free(&reader->members);
    free(reader->group);
}

/* Opens none of its datasets yet. */
static void open_type(Hdf5Reader *reader, int type)
{
    close_type(reader);
    char name[HDF5_NAME_SIZE];
    snprintf(name, sizeof name, "PartType%d", type);
    reader->type = type;
    reader->group = hdf5_find(&reader->file, name);
    if (reader->group)
        reader->members = hdf5_member_names(&reader->file, reader->group);
    for (int column = 0; column < FIRST_EXTRA; column++)
        reader->names[column] = read_hdf5_dataset_name(&reader->members, column);
}

/* False if the type has no such dataset, or on failure. */
static bool open_column(Hdf5Reader *reader, int column)
{
    if (!reader->names[column].name)
        return false;
    char *path = memory_format("%s/%s", reader->group, reader->names[column].name);
    if (hdf5_finds(&reader->file, path))
        reader->datasets[column] = hdf5_dataset_open(
            &reader->file, path, column == COLUMN_ID ? H5T_NATIVE_UINT64 : H5T_NATIVE_DOUBLE);
    free(path);
    return reader->datasets[column].id >= 0;
}

static QuantitySet usual_columns(int type)
{
    return quantities_of_type(QUANTITY_BIT(FIRST_EXTRA) - 1, type);
}

/* With no type open, and NULL on failure. */
static Hdf5Reader *open_reader(const char *path, Error *error)
{
    Hdf5Reader *reader = NEW_ZEROED(Hdf5Reader, 1);
    reader->path = memory_format("%s", path);
    reader->type = -1;
    for (int column = 0; column < MOST_FILE_COLUMNS; column++)
        reader->datasets[column].id = H5I_INVALID_HID;
    if (hdf5_open(reader->path, &reader->file, error))
        return reader;
    read_hdf5_close(reader);
    return NULL;
}

void read_hdf5_close(Hdf5Reader *reader)
{
    if (!reader)
        return;
    close_type(reader);
    hdf5_close(&reader->file);
    free(reader->path);
    free(reader);
}

static bool has_shape(const Hdf5Dataset *dataset, int64_t rows, int most_columns)
{
    const Hdf5Shape *shape = &dataset->shape;
    if (shape->rows == rows && shape->columns >= 1 && shape->columns <= most_columns)
        return true;
    return error_set(dataset->file->error, STATUS_BAD_INPUT,
                     "%s: %s has %" PRId64 " rows of %d values, where %" PRId64
                     " rows (one per particle) of %s are expected",
                     dataset->file->path, dataset->name, shape->rows, shape->columns, rows,
                     most_columns == 1 ? "one value" : "up to 3 values");
}

/* The datasets decide. A header that contradicts them both in its count and its total is refused,
 * because then part of the data may be gone. */
static bool check_count(const Hdf5Reader *reader, int64_t in_header, int64_t total)
{
    const Hdf5Dataset *positions = &reader->datasets[QUANTITY_POSITION];
    Error *error = reader->file.error;
    int64_t rows = positions->id >= 0 ? positions->shape.rows : 0;
    if (positions->id < 0 && (in_header > 0 || reader->names[QUANTITY_MASS].name))
        return error_set(error, STATUS_BAD_INPUT, "%s: PartType%d/Coordinates is missing",
                         reader->path, reader->type);
    if (positions->id >= 0 && in_header > 0 && in_header != rows && total != rows)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: the header counts %" PRId64
                         " particles of type %d, but %s has %" PRId64 " rows",
                         reader->path, in_header, reader->type, positions->name, rows);
    if (rows > MOST_PARTICLES || (rows > 0 && !hdf5_could_hold(positions)))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: %s claims %" PRId64 " rows, far more than the file stores",
                         reader->path, positions->name, rows);
    if (rows > 0 && reader->type >= PARTICLE_TYPES)
        return error_set(
            error, STATUS_BAD_INPUT,
            "%s: there are particles of type %d, and only types 0 to %d are supported%s",
            reader->path, reader->type, PARTICLE_TYPES - 1,
            reader->type == SWIFT_NEUTRINOS ? "; a run has no neutrinos, which SWIFT keeps there"
                                            : "");
    return rows > 0;
}

/* A run starts from these. It computes the others, which scripts often leave as placeholders. */
static bool is_essential(const Hdf5Reader *reader, int column)
{
    if (column == QUANTITY_TEMPERATURE)
        return !reader->names[QUANTITY_INTERNAL_ENERGY].name;
    return column == QUANTITY_POSITION || column == QUANTITY_VELOCITY || column == QUANTITY_MASS ||
           column == QUANTITY_INTERNAL_ENERGY || column == COLUMN_ID;
}

/* Whether the type has the column, with every value. */
static bool scan_column(Hdf5Reader *reader, int column, int64_t rows, int dimension)
{
    const Hdf5Dataset *dataset = &reader->datasets[column];
    Error *error = reader->file.error, ignored = {0};
    if (!is_essential(reader, column))
        reader->file.error = &ignored;
    bool is_whole = (dataset->id >= 0 || open_column(reader, column)) &&
                    has_shape(dataset, rows, column_components(NULL, column)) &&
                    hdf5_check_storage(dataset);
    if (is_whole && dimension <= 3 &&
        dataset->shape.columns < MIN(dimension, column_components(NULL, column)))
        is_whole = error_set(reader->file.error, STATUS_BAD_INPUT,
                             "%s: %s has %d of the %d components that the file's dimension needs",
                             reader->path, dataset->name, dataset->shape.columns, dimension);
    reader->file.error = error;
    return is_whole;
}

/* `seen` has the quantities of the types before. */
static void scan_type(Hdf5Reader *reader, QuantitySet *seen, FilePart *part)
{
    int type = reader->type;
    Hdf5Shape positions = reader->datasets[QUANTITY_POSITION].shape;
    if (part->header.dimension == 0)
        part->header.dimension = positions.columns;
    QuantitySet found = 0, possible = usual_columns(type);
    for (int column = 0; column < FIRST_EXTRA; column++)
        if ((possible & QUANTITY_BIT(column)) &&
            scan_column(reader, column, positions.rows, part->header.dimension))
            found |= QUANTITY_BIT(column);
    for (Quantity q = 0; part->header.cosmological && q < QUANTITY_COUNT; q++)
        if (found & QUANTITY_BIT(q))
            scale_exponents_join(
                &part->exponents, seen, q,
                read_hdf5_exponent(&reader->datasets[q], part, q, reader->names[q].is_plural));
    if (part->mass_table[type] != 0)
        found |= QUANTITY_BIT(QUANTITY_MASS);
    if (!(found & QUANTITY_BIT(QUANTITY_MASS)))
        error_set(reader->file.error, STATUS_BAD_INPUT,
                  "%s: PartType%d has no Masses, and the header's MassTable gives none",
                  reader->path, type);
    part->counts[type] = positions.rows;
    part->lacking[type] = possible & ~found;
    part->present &= ~part->lacking[type];
    part->has_ids &= (found & QUANTITY_BIT(COLUMN_ID)) != 0;
    part->header.energy_is_entropy |=
        type == TYPE_GAS && reader->names[QUANTITY_INTERNAL_ENERGY].is_entropy;
    if (type == TYPE_GAS)
        read_hdf5_field(&reader->file, reader->group, &reader->members, part);
}

static void refuse_layout(const Hdf5File *file)
{
    NameList members = hdf5_member_names(file, "/");
    char *names = name_list_join(&members);
    error_set(file->error, STATUS_BAD_INPUT,
              "%s: the file has no particles in groups PartType0 to PartType%d, as in the layout "
              "of GADGET and SWIFT; its top level holds %.500s%s",
              file->path, PARTICLE_TYPES - 1, members.count > 0 ? names : "nothing",
              hdf5_finds(file, "particles/xyz")
                  ? ". It is a Phantom dump in HDF5, and only binary ones are read; " PHANTOM_ADVICE
                  : "");
    free(names);
    name_list_free(&members);
}

bool read_hdf5_scan(const char *path, FilePart *part, Error *error)
{
    *part = (FilePart){.present = ~(QuantitySet)0, .has_ids = true, .is_whole = true};
    Hdf5Reader *reader = open_reader(path, error);
    if (!reader)
        return false;
    int64_t counts[MOST_FOREIGN_TYPES] = {0};
    int64_t totals[MOST_FOREIGN_TYPES] = {0};
    const Hdf5File *file = &reader->file;
    read_hdf5_header(file, part);
    hdf5_stated_integers(file, "Header", "NumPart_Total", MOST_FOREIGN_TYPES, totals);
    bool has_counts =
        hdf5_stated_integers(file, "Header", "NumPart_ThisFile", MOST_FOREIGN_TYPES, counts) > 0;
    bool has_group = false;
    QuantitySet seen = 0;
    for (int type = 0; type < MOST_FOREIGN_TYPES && error->status == STATUS_OK; type++) {
        open_type(reader, type);
        open_column(reader, QUANTITY_POSITION);
        /* Without other counts, only the totals can tell that a whole group is gone. */
        if (!has_counts && !reader->group && part->file_count <= 1)
            counts[type] = totals[type];
        if (check_count(reader, counts[type], totals[type]))
            scan_type(reader, &seen, part);
        part->is_whole &= counts[type] == totals[type];
        has_group |= reader->group != NULL;
    }
    if (!has_group && part->file_count <= 1 && part->format != SOURCE_ASPHODEL)
        refuse_layout(file);
    read_hdf5_close(reader);
    return error->status == STATUS_OK;
}

/* A file in one or two dimensions may leave out the other components. */
static void spread_components(double *values, size_t count, size_t given)
{
    for (size_t i = count; i-- > 0;)
        for (size_t c = 3; c-- > 0;)
            values[3 * i + c] = c < given ? values[given * i + c] : 0;
}

static double factor_of(const Hdf5Reader *reader, const FilePart *part, int column)
{
    if (column == QUANTITY_SUPPORT_RADIUS && reader->names[column].is_plural &&
        part->kernel_gamma > 0)
        return part->kernel_gamma;
    return column == QUANTITY_TEMPERATURE ? part->kelvins_per_unit : 1;
}

static void read_column(Hdf5Reader *reader, const FilePart *part, int column, Span rows, void *out)
{
    const Hdf5Dataset *dataset = &reader->datasets[column];
    if ((dataset->id < 0 && !open_column(reader, column)) ||
        !has_shape(dataset, part->counts[reader->type], column_components(NULL, column)) ||
        !hdf5_dataset_read(dataset, &rows, 1, out))
        return;
    double *values = out, factor = factor_of(reader, part, column);
    if (dataset->shape.columns < column_components(NULL, column))
        spread_components(values, (size_t)rows.count, (size_t)dataset->shape.columns);
    for (int64_t i = 0; factor != 1 && i < rows.count; i++)
        values[i] *= factor;
}

/* Scanning has not looked at the extras, so they are checked here. */
static bool open_extra(Hdf5Reader *reader, const FilePart *part, int column, const QuantityRow *row)
{
    int64_t rows = part->counts[reader->type];
    bool is_field = is_magnetic_field(row);
    const Hdf5Dataset *dataset = &reader->datasets[column];
    reader->names[column].name =
        is_field ? read_hdf5_field_name(&reader->members) : hdf5_match(&reader->members, row->name);
    if (!open_column(reader, column))
        return error_set(reader->file.error, STATUS_BAD_INPUT, "%s: %s/%s is missing", reader->path,
                         reader->group, row->name);
    if (is_field ? !read_hdf5_field_fits(dataset, part)
                 : dataset->shape.rows != rows || dataset->shape.columns != row->components)
        return error_set(reader->file.error, STATUS_BAD_INPUT,
                         "%s: %s has %" PRId64 " rows of %d values, where %" PRId64
                         " rows (one per particle) of %d are expected",
                         reader->path, dataset->name, dataset->shape.rows, dataset->shape.columns,
                         rows, row->components);
    return hdf5_check_storage(dataset);
}

static void read_extras(Hdf5Reader *reader, const FilePart *part, Span rows,
                        const ParticleBatch *batch)
{
    for (int column = FIRST_EXTRA; column < column_count(batch->extras); column++) {
        const Hdf5Dataset *dataset = &reader->datasets[column];
        const QuantityRow *row = column_row(batch->extras, column);
        bool is_wanted = batch->values[column] && reader->type == row->only_type &&
                         (row->only_type == TYPE_GAS || hdf5_match(&reader->members, row->name));
        if (is_wanted && reader->file.error->status == STATUS_OK &&
            (dataset->id >= 0 || open_extra(reader, part, column, row)) &&
            hdf5_dataset_read(dataset, &rows, 1, batch->values[column]) &&
            dataset->shape.columns < row->components)
            spread_components(batch->values[column], batch->count, (size_t)dataset->shape.columns);
    }
}

bool read_hdf5_rows(Hdf5Reader **reader, const char *path, const FilePart *part, int type,
                    int64_t first, const ParticleBatch *batch, Error *error)
{
    if (!*reader || strcmp((*reader)->path, path) != 0) {
        read_hdf5_close(*reader);
        *reader = open_reader(path, error);
    }
    if (!*reader)
        return false;
    if ((*reader)->type != type)
        open_type(*reader, type);
    Span rows = {first, (int64_t)batch->count};
    QuantitySet stored = usual_columns(type) & ~part->lacking[type];
    for (int column = 0; column < FIRST_EXTRA; column++) {
        void *out = column == COLUMN_ID ? (void *)batch->id : batch->values[column];
        if (out && (stored & QUANTITY_BIT(column)))
            read_column(*reader, part, column, rows, out);
    }
    read_extras(*reader, part, rows, batch);
    return error->status == STATUS_OK;
}
