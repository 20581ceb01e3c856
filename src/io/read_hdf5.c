#include "io/read_hdf5.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "io/hdf5_attribute.h"

/* Other codes have more types than we do; particles of these are refused, not dropped. */
enum { MOST_FOREIGN_TYPES = 16 };
/* gzip shrinks by 1032 at most, and a coordinate takes a byte or more. */
enum { MOST_ROWS_PER_STORED_BYTE = 1032 };

struct Hdf5Reader {
    Hdf5File file;
    char *path;
    int type;
    Hdf5Dataset ids, datasets[QUANTITY_COUNT];
    double factors[QUANTITY_COUNT];
    bool found_entropy;
};

static bool open_if_there(const Hdf5Reader *reader, const char *name, hid_t type,
                          Hdf5Dataset *dataset)
{
    char path[HDF5_NAME_SIZE];
    snprintf(path, sizeof path, "PartType%d/%s", reader->type, name ? name : "");
    if (!name || !hdf5_has(&reader->file, path))
        return false;
    *dataset = hdf5_dataset_open(&reader->file, path, type);
    return true;
}

static void open_quantity(Hdf5Reader *reader, const FilePart *part, Quantity quantity)
{
    static const char *const other_names[QUANTITY_COUNT] = {[QUANTITY_VELOCITY] = "Velocity",
                                                            [QUANTITY_MASS] = "Mass",
                                                            [QUANTITY_ACCELERATION] =
                                                                "Accelerations"};
    Hdf5Dataset *dataset = &reader->datasets[quantity];
    hid_t real = H5T_NATIVE_DOUBLE;
    reader->factors[quantity] = 1;
    if (open_if_there(reader, quantity_table[quantity].name, real, dataset) ||
        open_if_there(reader, other_names[quantity], real, dataset))
        return;
    if (quantity == QUANTITY_SUPPORT_RADIUS && part->kernel_gamma > 0)
        reader->factors[quantity] = part->kernel_gamma;
    if (open_if_there(reader, quantity_plural(quantity), real, dataset))
        return;
    if (quantity == QUANTITY_INTERNAL_ENERGY)
        reader->found_entropy = open_if_there(reader, "Entropy", real, dataset) ||
                                open_if_there(reader, "Entropies", real, dataset);
}

static void close_type(Hdf5Reader *reader)
{
    hdf5_dataset_close(&reader->ids);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        hdf5_dataset_close(&reader->datasets[q]);
}

static void open_type(Hdf5Reader *reader, const FilePart *part, int type)
{
    close_type(reader);
    reader->type = type;
    open_if_there(reader, "ParticleIDs", H5T_NATIVE_UINT64, &reader->ids);
    QuantitySet possible = quantities_of_type(~(QuantitySet)0, type);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (possible & QUANTITY_BIT(q))
            open_quantity(reader, part, q);
}

/* With no type open, and NULL on failure. */
static Hdf5Reader *open_reader(const char *path, Error *error)
{
    Hdf5Reader *reader = NEW_ZEROED(Hdf5Reader, 1);
    reader->path = memory_format("%s", path);
    reader->type = -1;
    reader->ids.id = H5I_INVALID_HID;
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        reader->datasets[q].id = H5I_INVALID_HID;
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
    if (dataset->id < 0)
        return false;
    if (shape->rows == rows && shape->columns >= 1 && shape->columns <= most_columns)
        return true;
    return error_set(dataset->file->error, STATUS_BAD_INPUT,
                     "%s: %s has %" PRId64 " rows of %d values, where %" PRId64
                     " rows (one per particle) of %s are expected",
                     dataset->file->path, dataset->name, shape->rows, shape->columns, rows,
                     most_columns == 1 ? "one value" : "up to 3 values");
}

static bool is_stored(const Hdf5Dataset *dataset)
{
    hid_t properties = H5Dget_create_plist(dataset->id);
    bool elsewhere = H5Pget_layout(properties) == H5D_VIRTUAL;
    H5Pclose(properties);
    hsize_t file_bytes = 0;
    hid_t owner = H5Iget_file_id(dataset->id);
    H5Fget_filesize(owner, &file_bytes);
    H5Fclose(owner);
    hsize_t bytes = MIN(H5Dget_storage_size(dataset->id), file_bytes);
    return dataset->shape.rows <= MOST_PARTICLES &&
           (elsewhere || (hsize_t)dataset->shape.rows / MOST_ROWS_PER_STORED_BYTE <= bytes);
}

/* The datasets decide. A header that contradicts them both in its count and its total is refused,
 * because then part of the data may be gone. */
static bool check_count(const Hdf5Reader *reader, int64_t in_header, int64_t total)
{
    const Hdf5Dataset *positions = &reader->datasets[QUANTITY_POSITION];
    Error *error = reader->file.error;
    int64_t rows = positions->id >= 0 ? positions->shape.rows : 0;
    if (positions->id < 0 && (in_header > 0 || reader->datasets[QUANTITY_MASS].id >= 0))
        return error_set(error, STATUS_BAD_INPUT, "%s: PartType%d/Coordinates is missing",
                         reader->path, reader->type);
    if (positions->id >= 0 && in_header > 0 && in_header != rows && total != rows)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: the header counts %" PRId64
                         " particles of type %d, but %s has %" PRId64 " rows",
                         reader->path, in_header, reader->type, positions->name, rows);
    if (rows > 0 && !is_stored(positions))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: %s claims %" PRId64 " rows, far more than the file stores",
                         reader->path, positions->name, rows);
    if (rows > 0 && reader->type >= PARTICLE_TYPES)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: there are particles of type %d, and only types 0 to %d are supported",
                         reader->path, reader->type, PARTICLE_TYPES - 1);
    return rows > 0;
}

static void scan_type(const Hdf5Reader *reader, FilePart *part)
{
    int type = reader->type;
    const Hdf5Shape *positions = &reader->datasets[QUANTITY_POSITION].shape;
    QuantitySet found = part->mass_table[type] != 0 ? QUANTITY_BIT(QUANTITY_MASS) : 0;
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (has_shape(&reader->datasets[q], positions->rows, quantity_table[q].components))
            found |= QUANTITY_BIT(q);
    if (!(found & QUANTITY_BIT(QUANTITY_MASS)))
        error_set(reader->file.error, STATUS_BAD_INPUT,
                  "%s: PartType%d has no Masses, and the header's MassTable gives none",
                  reader->path, type);
    part->counts[type] = positions->rows;
    part->present &= found | ~quantities_of_type(~(QuantitySet)0, type);
    part->has_ids &= has_shape(&reader->ids, positions->rows, 1);
    part->header.energy_is_entropy |= reader->found_entropy;
    if (part->header.dimension == 0)
        part->header.dimension = positions->columns;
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
    hdf5_get(file, "Header", "NumPart_ThisFile", H5T_NATIVE_INT64, MOST_FOREIGN_TYPES, counts);
    hdf5_get(file, "Header", "NumPart_Total", H5T_NATIVE_INT64, MOST_FOREIGN_TYPES, totals);
    for (int type = 0; type < MOST_FOREIGN_TYPES && error->status == STATUS_OK; type++) {
        open_type(reader, part, type);
        if (check_count(reader, counts[type], totals[type]))
            scan_type(reader, part);
        part->is_whole &= counts[type] == totals[type];
    }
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

static void read_quantity(const Hdf5Reader *reader, Quantity quantity, Span rows, double *values)
{
    const Hdf5Dataset *dataset = &reader->datasets[quantity];
    if (!has_shape(dataset, dataset->shape.rows, quantity_table[quantity].components) ||
        !hdf5_dataset_read(dataset, &rows, 1, values))
        return;
    if (dataset->shape.columns < quantity_table[quantity].components)
        spread_components(values, (size_t)rows.count, (size_t)dataset->shape.columns);
    for (int64_t i = 0; reader->factors[quantity] != 1 && i < rows.count; i++)
        values[i] *= reader->factors[quantity];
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
        open_type(*reader, part, type);
    Span rows = {first, (int64_t)batch->count};
    if (has_shape(&(*reader)->ids, part->counts[type], 1))
        hdf5_dataset_read(&(*reader)->ids, &rows, 1, batch->id);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (batch->values[q])
            read_quantity(*reader, q, rows, batch->values[q]);
    return error->status == STATUS_OK;
}
