#include "io/hdf5/dataset.h"

#include <limits.h>

#include "base/memory.h"
#include "io/hdf5/write_guard.h"

enum { CHUNK_ROWS = 8192, DATASET_HEADER_BYTES = 4096 };
/* A compressed dataset may take this fraction more than its data: for its index, for data that does
 * not shrink, and for chunks that move when they are completed. */
enum { COMPRESSION_SPARE_DIVISOR = 4 };

static Hdf5Dataset unopened(const Hdf5File *file, const char *name, Hdf5Shape shape)
{
    Hdf5Dataset dataset = {.id = H5I_INVALID_HID, .file = file, .shape = shape};
    snprintf(dataset.name, sizeof dataset.name, "%s", name);
    return dataset;
}

static hid_t create_space(int64_t rows, int columns)
{
    return H5Screate_simple(columns > 1 ? 2 : 1, (hsize_t[]){(hsize_t)rows, (hsize_t)columns},
                            NULL);
}

static hid_t creation_properties(Hdf5Shape shape)
{
    hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(properties, false);
    if (shape.compression == 0 || shape.rows == 0) {
        H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
        return properties;
    }
    hsize_t chunk[2] = {(hsize_t)MIN(shape.rows, CHUNK_ROWS), (hsize_t)shape.columns};
    H5Pset_chunk(properties, shape.columns > 1 ? 2 : 1, chunk);
    H5Pset_shuffle(properties);
    H5Pset_deflate(properties, (unsigned)shape.compression);
    return properties;
}

Hdf5Dataset hdf5_dataset_create(Hdf5File *file, const char *name, Hdf5Shape shape)
{
    Hdf5Dataset dataset = unopened(file, name, shape);
    int64_t bytes = shape.rows * shape.columns * (int64_t)H5Tget_size(shape.type);
    if (shape.compression > 0)
        bytes += bytes / COMPRESSION_SPARE_DIVISOR;
    if (!hdf5_reserve(file, bytes + DATASET_HEADER_BYTES))
        return dataset;
    hid_t space = create_space(shape.rows, shape.columns);
    hid_t properties = creation_properties(shape);
    dataset.id =
        H5Dcreate2(file->id, name, shape.type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    hdf5_check(file, dataset.id, name);
    H5Pclose(properties);
    H5Sclose(space);
    if (!error_agree(file->comm, file->error))
        hdf5_dataset_close(&dataset);
    return dataset;
}

typedef struct {
    hid_t in_file, in_memory;
    int64_t rows;
} Selection;

static Selection select_spans(const Hdf5Dataset *dataset, const Span *spans, size_t span_count)
{
    Selection selection = {.in_file = H5Dget_space(dataset->id)};
    H5Sselect_none(selection.in_file);
    for (size_t s = 0; s < span_count; s++) {
        if (spans[s].count == 0)
            continue;
        hsize_t start[2] = {(hsize_t)spans[s].first, 0};
        hsize_t extent[2] = {(hsize_t)spans[s].count, (hsize_t)dataset->shape.columns};
        H5Sselect_hyperslab(selection.in_file, selection.rows ? H5S_SELECT_OR : H5S_SELECT_SET,
                            start, NULL, extent, NULL);
        selection.rows += spans[s].count;
    }
    selection.in_memory = create_space(MAX(selection.rows, 1), dataset->shape.columns);
    if (selection.rows == 0)
        H5Sselect_none(selection.in_memory);
    return selection;
}

static void selection_free(const Selection *selection)
{
    H5Sclose(selection->in_file);
    H5Sclose(selection->in_memory);
}

static bool write_spans(const Hdf5Dataset *dataset, const Span *spans, size_t span_count,
                        hid_t transfer, const void *values)
{
    Selection selection = select_spans(dataset, spans, span_count);
    herr_t result = H5Dwrite(dataset->id, dataset->shape.type, selection.in_memory,
                             selection.in_file, transfer, values);
    bool written = hdf5_check(dataset->file, result, dataset->name);
    selection_free(&selection);
    return written;
}

/* A span is one long stretch of the file, so MPI-IO has nothing to gather and needs no lock, and a
 * rank that fails leaves no other waiting. */
static void write_alone(const Hdf5Dataset *dataset, const Span *spans, size_t span_count,
                        const char *values)
{
    size_t row_bytes = (size_t)dataset->shape.columns * H5Tget_size(dataset->shape.type);
    write_guard_set(NULL);
    for (const Span *span = spans; span < spans + span_count; span++) {
        if (span->count == 0)
            continue;
        if (dataset->file->error->status == STATUS_OK)
            write_spans(dataset, span, 1, H5P_DEFAULT, values);
        values += (size_t)span->count * row_bytes;
    }
    write_guard_set(dataset->file);
}

/* HDF5 compresses only in a collective write. */
static void write_together(const Hdf5Dataset *dataset, const Span *spans, size_t span_count,
                           const void *values)
{
    const Hdf5File *file = dataset->file;
    bool has_rows = false;
    for (size_t s = 0; s < span_count; s++)
        has_rows = has_rows || spans[s].count > 0;
    /* HDF5 1.10 fails on a collective write of no rows at all. */
    if (!comm_any(file->comm, has_rows))
        return;
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    /* Only a rank that does its own writing learns how much was written. */
    H5Pset_dxpl_mpio_collective_opt(transfer, H5FD_MPIO_INDIVIDUAL_IO);
    if (!write_spans(dataset, spans, span_count, transfer, values) && comm_size(file->comm) > 1)
        hdf5_abandon(file);
    H5Pclose(transfer);
}

void hdf5_dataset_write(const Hdf5Dataset *dataset, const Span *spans, size_t span_count,
                        const void *values)
{
    if (dataset->id < 0)
        return;
    if (dataset->shape.compression > 0)
        write_together(dataset, spans, span_count, values);
    else
        write_alone(dataset, spans, span_count, values);
}

void hdf5_write(Hdf5File *file, const char *name, Hdf5Shape shape, const Span *spans,
                size_t span_count, const void *values)
{
    Hdf5Dataset dataset = hdf5_dataset_create(file, name, shape);
    hdf5_dataset_write(&dataset, spans, span_count, values);
    hdf5_dataset_close(&dataset);
}

static bool find_shape(Hdf5Dataset *dataset)
{
    hid_t type = H5Dget_type(dataset->id);
    H5T_class_t class = H5Tget_class(type);
    H5Tclose(type);
    hid_t space = H5Dget_space(dataset->id);
    hsize_t extent[H5S_MAX_RANK] = {0, 1};
    int rank = H5Sget_simple_extent_dims(space, extent, NULL);
    H5Sclose(space);
    dataset->shape.rows = (int64_t)MIN(extent[0], INT64_MAX);
    dataset->shape.columns = (int)MIN(extent[1], INT_MAX);
    /* h5py stores booleans as an enumeration. */
    return (class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_ENUM) &&
           (rank == 1 || rank == 2);
}

/* With a cache smaller than a chunk, each partial read would unpack the whole chunk again. */
static void fit_cache_to_chunks(Hdf5Dataset *dataset)
{
    hid_t creation = H5Dget_create_plist(dataset->id);
    hsize_t chunk[2];
    if (H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, 2, chunk) > 0) {
        hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
        H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT,
                           chunk[0] * (size_t)dataset->shape.columns * sizeof(double),
                           H5D_CHUNK_CACHE_W0_DEFAULT);
        H5Dclose(dataset->id);
        dataset->id = H5Dopen2(dataset->file->id, dataset->name, access);
        hdf5_check(dataset->file, dataset->id, dataset->name);
        H5Pclose(access);
    }
    H5Pclose(creation);
}

Hdf5Dataset hdf5_dataset_open(const Hdf5File *file, const char *name, hid_t type)
{
    Hdf5Dataset dataset = unopened(file, name, (Hdf5Shape){.type = type});
    dataset.id = H5Dopen2(file->id, name, H5P_DEFAULT);
    if (hdf5_check(file, dataset.id, name) && !find_shape(&dataset)) {
        error_set(file->error, STATUS_BAD_INPUT,
                  "%s: %s is not an array of numbers with one row per particle", file->path, name);
        hdf5_dataset_close(&dataset);
    }
    if (dataset.id >= 0)
        fit_cache_to_chunks(&dataset);
    return dataset;
}

bool hdf5_dataset_read(const Hdf5Dataset *dataset, const Span *spans, size_t span_count,
                       void *values)
{
    if (dataset->id < 0)
        return false;
    Selection selection = select_spans(dataset, spans, span_count);
    bool read = selection.rows == 0 ||
                hdf5_check(dataset->file,
                           H5Dread(dataset->id, dataset->shape.type, selection.in_memory,
                                   selection.in_file, H5P_DEFAULT, values),
                           dataset->name);
    selection_free(&selection);
    return read;
}

void hdf5_dataset_close(Hdf5Dataset *dataset)
{
    if (dataset->id >= 0)
        hdf5_check(dataset->file, H5Dclose(dataset->id), dataset->name);
    dataset->id = H5I_INVALID_HID;
}
