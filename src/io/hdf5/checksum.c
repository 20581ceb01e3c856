#include "io/hdf5/checksum.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/lookup.h"

enum { ROWS_PER_READ = 1 << 19, WORTH_THREADS = 4096 };

static uint64_t bits_of(const void *values, size_t width, int64_t index)
{
    const uint8_t *value = (const uint8_t *)values + (size_t)index * width;
    uint64_t wide;
    uint32_t narrow;
    if (width == sizeof wide)
        return memcpy(&wide, value, sizeof wide), wide;
    if (width == sizeof narrow)
        return memcpy(&narrow, value, sizeof narrow), narrow;
    return *value;
}

/* The hash is one to one, so no change of a single value goes unseen. */
static uint64_t sum_of_span(const void *values, size_t width, Span span)
{
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (span.count > WORTH_THREADS)
    for (int64_t k = 0; k < span.count; k++)
        sum += splitmix64(bits_of(values, width, k), (uint64_t)(span.first + k));
    return sum;
}

static uint64_t sum_over_ranks(MPI_Comm comm, uint64_t sum)
{
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, comm);
    return sum;
}

static bool matches(const Hdf5File *file, const char *object, const char *name, uint64_t sum)
{
    uint64_t stored;
    return (hdf5_get(file, object, name, H5T_NATIVE_UINT64, 1, &stored) == 1 && stored == sum) ||
           error_set(file->error, STATUS_BAD_INPUT, "%s: the checksum of %s is wrong", file->path,
                     name);
}

void checksum_write_column(Hdf5File *file, CheckedGroups groups, const char *name, Hdf5Shape shape,
                           const Span *spans, size_t span_count, const void *values)
{
    char *path = memory_format("%s/%s", groups.datasets, name);
    hdf5_add_group(file, groups.datasets);
    hdf5_write(file, path, shape, spans, span_count, values);
    free(path);

    size_t width = H5Tget_size(shape.type);
    const char *next = values;
    uint64_t sum = 0;
    for (size_t s = 0; s < span_count; s++) {
        sum += sum_of_span(next, width, spans[s]);
        next += (size_t)spans[s].count * width;
    }
    sum = sum_over_ranks(file->comm, sum);
    hdf5_set(file, groups.sums, name, H5T_NATIVE_UINT64, HDF5_SCALAR, &sum);
}

/* Of its bytes as the file has them, and of its name. */
static uint64_t sum_of_attribute(const Hdf5File *file, const char *group, const char *name)
{
    hid_t attribute = H5Aopen_by_name(file->id, group, name, H5P_DEFAULT, H5P_DEFAULT);
    if (!hdf5_check(file, attribute, name))
        return 0;
    hid_t type = H5Aget_type(attribute);
    size_t size = H5Aget_storage_size(attribute);
    uint8_t *bytes = NEW_ZEROED(uint8_t, size);
    hdf5_check(file, H5Aread(attribute, type, bytes), name);
    uint64_t sum = splitmix64(sum_of_span(bytes, 1, (Span){0, (int64_t)size}),
                              sum_of_span(name, 1, (Span){0, (int64_t)strlen(name)}));
    free(bytes);
    H5Tclose(type);
    H5Aclose(attribute);
    return sum;
}

static uint64_t sum_of_attributes(const Hdf5File *file, const char *group)
{
    NameList names = hdf5_attribute_names(file, group);
    uint64_t sum = 0;
    for (size_t k = 0; k < names.count; k++)
        sum += sum_of_attribute(file, group, names.items[k]);
    name_list_free(&names);
    return sum;
}

void checksum_write_attributes(Hdf5File *file, const char *group)
{
    uint64_t sum = sum_of_attributes(file, group);
    hdf5_set(file, "/", group, H5T_NATIVE_UINT64, HDF5_SCALAR, &sum);
}

bool checksum_verify_attributes(const Hdf5File *file, const char *group)
{
    return matches(file, "/", group, sum_of_attributes(file, group)) &&
           file->error->status == STATUS_OK;
}

static uint64_t sum_of_share(Hdf5Dataset *dataset, Span share)
{
    hid_t stored = H5Dget_type(dataset->id);
    dataset->shape.type = H5Tget_native_type(stored, H5T_DIR_ASCEND);
    size_t width = H5Tget_size(dataset->shape.type);
    void *values = memory_allocate(ROWS_PER_READ, width);
    uint64_t sum = 0;
    for (int64_t done = 0; done < share.count; done += ROWS_PER_READ) {
        Span span = {share.first + done, MIN(share.count - done, ROWS_PER_READ)};
        if (!hdf5_dataset_read(dataset, &span, 1, values))
            break;
        sum += sum_of_span(values, width, span);
    }
    free(values);
    H5Tclose(dataset->shape.type);
    H5Tclose(stored);
    return sum;
}

static bool verify_column(MPI_Comm comm, const Hdf5File *file, CheckedGroups groups,
                          const char *name, int64_t rows)
{
    char *path = memory_format("%s/%s", groups.datasets, name);
    Hdf5Dataset dataset = hdf5_dataset_open(file, path, H5I_INVALID_HID);
    uint64_t sum = 0;
    if (dataset.id >= 0 && (rows == ANY_ROWS || dataset.shape.rows == rows) &&
        dataset.shape.columns == 1)
        sum = sum_of_share(&dataset, comm_share(comm, dataset.shape.rows));
    hdf5_dataset_close(&dataset);
    free(path);
    if (error_agree(comm, file->error))
        matches(file, groups.sums, name, sum_over_ranks(comm, sum));
    return error_agree(comm, file->error);
}

bool checksum_verify_columns(MPI_Comm comm, const Hdf5File *file, CheckedGroups groups,
                             int64_t rows)
{
    NameList names = hdf5_attribute_names(file, groups.sums);
    bool ok = error_agree(comm, file->error);
    for (size_t k = 0; ok && k < names.count; k++)
        ok = verify_column(comm, file, groups, names.items[k], rows);
    name_list_free(&names);
    return ok;
}
