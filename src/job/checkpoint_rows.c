#include "job/checkpoint_rows.h"

#include "io/hdf5/checksum.h"

static const CheckedGroups groups = {"Lists", "ListChecksums"};

enum { VALUE_SIZE = 8 };

hid_t checkpoint_native_type(FieldType type)
{
    const hid_t types[] = {[FIELD_U8] = H5T_NATIVE_UINT8,     [FIELD_U16] = H5T_NATIVE_UINT16,
                           [FIELD_I32] = H5T_NATIVE_INT32,    [FIELD_U64] = H5T_NATIVE_UINT64,
                           [FIELD_I64] = H5T_NATIVE_INT64,    [FIELD_FLOAT] = H5T_NATIVE_FLOAT,
                           [FIELD_DOUBLE] = H5T_NATIVE_DOUBLE};
    return types[type];
}

void checkpoint_rows_write(Hdf5File *file, const SavedRows *saved)
{
    const Rows *rows = saved->rows;
    for (size_t m = 0; rows->count > 0 && m < saved->member_count; m++) {
        const RowMember *member = &saved->members[m];
        char *values = memory_allocate(rows->count, member->size);
        for (size_t k = 0; k < rows->count; k++)
            memcpy(values + k * member->size, (char *)rows_at(rows, k) + member->offset,
                   member->size);
        char *name = memory_format("%s.%s", saved->name, member->name);
        Span all = {0, (int64_t)(rows->count * member->size / VALUE_SIZE)};
        Hdf5Shape shape = {
            .type = checkpoint_native_type(member->type), .rows = all.count, .columns = 1};
        checksum_write_column(file, groups, name, shape, &all, comm_rank(file->comm) == 0, values);
        free(name);
        free(values);
    }
}

static bool has_lists(const Hdf5File *file)
{
    return H5Lexists(file->id, groups.datasets, H5P_DEFAULT) > 0;
}

bool checkpoint_rows_verify(MPI_Comm comm, const Hdf5File *file)
{
    return !comm_any(comm, has_lists(file)) ||
           checksum_verify_columns(comm, file, groups, ANY_ROWS);
}

static void load_member(const Hdf5File *file, const char *path, const RowMember *member, Rows *rows)
{
    Hdf5Dataset dataset = hdf5_dataset_open(file, path, checkpoint_native_type(member->type));
    Span all = {0, dataset.id >= 0 ? dataset.shape.rows : 0};
    size_t count = (size_t)all.count * VALUE_SIZE / member->size;
    char *values = memory_allocate((size_t)all.count, VALUE_SIZE);
    rows_resize(rows, MAX(rows->count, count));
    if (hdf5_dataset_read(&dataset, &all, 1, values))
        for (size_t k = 0; k < count; k++)
            memcpy((char *)rows_at(rows, k) + member->offset, values + k * member->size,
                   member->size);
    hdf5_dataset_close(&dataset);
    free(values);
}

void checkpoint_rows_load(const Hdf5File *file, const SavedRows *saved)
{
    for (size_t m = 0; m < saved->member_count && has_lists(file); m++) {
        char *path =
            memory_format("%s/%s.%s", groups.datasets, saved->name, saved->members[m].name);
        if (H5Lexists(file->id, path, H5P_DEFAULT) > 0)
            load_member(file, path, &saved->members[m], saved->rows);
        free(path);
    }
}
