#include "io/hdf5/storage.h"

#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "io/hdf5/references.h"

/* Virtual datasets may draw on others, and on themselves. */
enum { MOST_DEPTH = 8 };
/* gzip shrinks by 1032 at most, and a value takes a byte or more. */
enum { MOST_ROWS_PER_STORED_BYTE = 1032 };
enum { FILTER_NAME_SIZE = 64 };

typedef struct {
    const Hdf5File *file;
    const char *name;
    hid_t id, creation, space;
    int depth;
} Stored;

static bool check_stored(const Hdf5File *file, const char *name, hid_t id, int depth);

static bool check_filters(const Stored *stored)
{
    for (int index = 0; index < H5Pget_nfilters(stored->creation); index++) {
        char name[FILTER_NAME_SIZE] = "";
        H5Z_filter_t filter = H5Pget_filter2(stored->creation, (unsigned)index, NULL, NULL, NULL,
                                             sizeof name - 1, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return error_set(stored->file->error, STATUS_BAD_INPUT,
                             "%s: %s is compressed with the filter '%s' (number %d), which this "
                             "HDF5 library lacks; write it with gzip, or set HDF5_PLUGIN_PATH",
                             stored->file->path, stored->name, name, filter);
    }
    return true;
}

static bool refuse_unwritten(const Stored *stored, bool partly)
{
    return error_set(stored->file->error, STATUS_BAD_INPUT, "%s: %s%s was never written",
                     stored->file->path, partly ? "part of " : "", stored->name);
}

static bool check_chunks(const Stored *stored)
{
    hsize_t extent[H5S_MAX_RANK], chunk[H5S_MAX_RANK], written = 0;
    int rank = H5Sget_simple_extent_dims(stored->space, extent, NULL);
    if (!hdf5_check(stored->file, H5Pget_chunk(stored->creation, rank, chunk), stored->name) ||
        !hdf5_check(stored->file, H5Dget_num_chunks(stored->id, stored->space, &written),
                    stored->name))
        return false;
    hsize_t needed = 1;
    for (int axis = 0; axis < rank; axis++)
        needed *= (extent[axis] - 1) / MAX(chunk[axis], 1) + 1;
    return written >= needed || refuse_unwritten(stored, written > 0);
}

static bool check_segments(const Stored *stored)
{
    hid_t type = H5Dget_type(stored->id);
    hsize_t left = (hsize_t)H5Sget_simple_extent_npoints(stored->space) * H5Tget_size(type);
    H5Tclose(type);
    Error *error = stored->file->error;
    for (int index = 0; left > 0 && index < H5Pget_external_count(stored->creation); index++) {
        RawSegment segment = raw_segment_find(stored->id, stored->creation, (unsigned)index);
        hsize_t used = MIN(left, segment.size);
        struct stat status;
        if (stat(segment.path, &status) != 0 || (hsize_t)status.st_size < segment.start + used)
            error_set(error, STATUS_BAD_INPUT,
                      "%s: %s keeps its values in %s, which is missing or too short",
                      stored->file->path, stored->name, segment.path);
        left -= used;
        free(segment.path);
    }
    return error->status == STATUS_OK;
}

/* Negative for a mapping that grows with its sources. */
static hssize_t mapped_values(const Stored *stored, size_t mapping)
{
    hid_t space = H5Pget_virtual_vspace(stored->creation, mapping);
    hssize_t values = H5Sget_select_npoints(space);
    H5Sclose(space);
    return values;
}

static bool fills_mapping(const Stored *stored, size_t mapping, hid_t source)
{
    hssize_t wanted = mapped_values(stored, mapping);
    hid_t selection = H5Pget_virtual_srcspace(stored->creation, mapping);
    hid_t space = H5Dget_space(source);
    hsize_t extent[H5S_MAX_RANK] = {0}, first[H5S_MAX_RANK], last[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(space, extent, NULL);
    bool fills = H5Sget_simple_extent_npoints(space) >= wanted;
    if (wanted > 0 && H5Sget_select_type(selection) == H5S_SEL_HYPERSLABS &&
        H5Sget_select_bounds(selection, first, last) >= 0)
        for (int axis = 0; axis < rank; axis++)
            fills = fills && last[axis] < extent[axis];
    H5Sclose(space);
    H5Sclose(selection);
    return fills;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH */
static bool check_source(const Stored *stored, size_t mapping, const VirtualSource *source,
                         Error *cause)
{
    Hdf5File file;
    if (!source->path)
        return error_set(cause, STATUS_BAD_INPUT, "the file %s is missing", source->file);
    if (!hdf5_open(source->path, &file, cause))
        return false;
    hid_t id = H5Dopen2(file.id, source->dataset, H5P_DEFAULT);
    if (hdf5_check(&file, id, source->dataset)) {
        if (check_stored(&file, source->dataset, id, stored->depth + 1) &&
            !fills_mapping(stored, mapping, id))
            error_set(cause, STATUS_BAD_INPUT, "%s: %s is too short", source->file,
                      source->dataset);
        H5Dclose(id);
    }
    hdf5_close(&file);
    return cause->status == STATUS_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH */
static bool check_mappings(const Stored *stored)
{
    size_t mappings = 0;
    H5Pget_virtual_count(stored->creation, &mappings);
    hssize_t unmapped = H5Sget_simple_extent_npoints(stored->space);
    Error cause = {0};
    if (stored->depth == MOST_DEPTH)
        error_set(&cause, STATUS_BAD_INPUT, "its sources lead in a circle");
    for (size_t mapping = 0; mapping < mappings && cause.status == STATUS_OK; mapping++) {
        hssize_t values = mapped_values(stored, mapping);
        VirtualSource source = virtual_source_find(stored->id, stored->creation, mapping, 0);
        if (values != 0)
            check_source(stored, mapping, &source, &cause);
        virtual_source_free(&source);
        unmapped = values < 0 ? 0 : unmapped - values;
    }
    if (unmapped > 0)
        error_set(&cause, STATUS_BAD_INPUT, "%lld of its values have no source",
                  (long long)unmapped);
    if (cause.status == STATUS_OK)
        return true;
    if (stored->depth > 0)
        return error_set(stored->file->error, STATUS_BAD_INPUT, "%s", cause.message);
    return error_set(stored->file->error, STATUS_BAD_INPUT, "%s: %s is a virtual dataset, and %s",
                     stored->file->path, stored->name, cause.message);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH */
static bool check_layout(const Stored *stored)
{
    H5D_layout_t layout = H5Pget_layout(stored->creation);
    if (layout == H5D_VIRTUAL)
        return check_mappings(stored);
    if (layout == H5D_CHUNKED)
        return check_filters(stored) && check_chunks(stored);
    if (H5Pget_external_count(stored->creation) > 0)
        return check_segments(stored);
    return H5Dget_storage_size(stored->id) > 0 || refuse_unwritten(stored, false);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH */
static bool check_stored(const Hdf5File *file, const char *name, hid_t id, int depth)
{
    Stored stored = {file, name, id, H5Dget_create_plist(id), H5Dget_space(id), depth};
    bool is_whole = H5Sget_simple_extent_npoints(stored.space) == 0 || check_layout(&stored);
    H5Sclose(stored.space);
    H5Pclose(stored.creation);
    return is_whole;
}

bool hdf5_check_storage(const Hdf5Dataset *dataset)
{
    return check_stored(dataset->file, dataset->name, dataset->id, 0);
}

bool hdf5_could_hold(const Hdf5Dataset *dataset)
{
    hid_t properties = H5Dget_create_plist(dataset->id);
    bool elsewhere =
        H5Pget_layout(properties) == H5D_VIRTUAL || H5Pget_external_count(properties) > 0;
    H5Pclose(properties);
    hsize_t file_bytes = 0;
    hid_t owner = H5Iget_file_id(dataset->id);
    H5Fget_filesize(owner, &file_bytes);
    H5Fclose(owner);
    return elsewhere || (hsize_t)dataset->shape.rows / MOST_ROWS_PER_STORED_BYTE <= file_bytes;
}
