#include "io/hdf5/attribute.h"

#include <string.h>

#include "base/memory.h"

void hdf5_set(Hdf5File *file, const char *object, const char *name, hid_t type, size_t count,
              const void *values)
{
    hdf5_add_group(file, object);
    hsize_t length = count;
    hid_t space = count == HDF5_SCALAR ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &length, NULL);
    hid_t owner = H5Oopen(file->id, object, H5P_DEFAULT);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    if (hdf5_check(file, attribute, name)) {
        hdf5_check(file, H5Awrite(attribute, type, values), name);
        H5Aclose(attribute);
    }
    H5Oclose(owner);
    H5Sclose(space);
}

void hdf5_set_text(Hdf5File *file, const char *object, const char *name, const char *text)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(text) + 1);
    hdf5_set(file, object, name, type, HDF5_SCALAR, text);
    H5Tclose(type);
}

bool hdf5_has_attribute(const Hdf5File *file, const char *object, const char *name)
{
    return H5Aexists_by_name(file->id, object, name, H5P_DEFAULT) > 0;
}

/* Negative if it is absent. */
static hid_t open_attribute(const Hdf5File *file, const char *object, const char *name,
                            size_t *count)
{
    hid_t attribute = H5Aopen_by_name(file->id, object, name, H5P_DEFAULT, H5P_DEFAULT);
    if (attribute < 0)
        return attribute;
    hid_t space = H5Aget_space(attribute);
    hssize_t points = H5Sget_simple_extent_npoints(space);
    *count = (size_t)MAX(points, 0);
    H5Sclose(space);
    return attribute;
}

size_t hdf5_get(const Hdf5File *file, const char *object, const char *name, hid_t type,
                size_t capacity, void *values)
{
    size_t count = 0;
    hid_t attribute = open_attribute(file, object, name, &count);
    if (attribute < 0)
        return 0;
    size_t size = H5Tget_size(type);
    void *all = memory_allocate(count, size);
    if (H5Aread(attribute, type, all) < 0)
        count = 0;
    memcpy(values, all, MIN(count, capacity) * size);
    free(all);
    H5Aclose(attribute);
    return count;
}

double hdf5_get_real(const Hdf5File *file, const char *object, const char *name, double fallback)
{
    hdf5_get(file, object, name, H5T_NATIVE_DOUBLE, 1, &fallback);
    return fallback;
}

static char *read_text(hid_t attribute, hid_t type)
{
    char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
        char *held = NULL;
        if (H5Aread(attribute, type, (void *)&held) >= 0 && held)
            text = memory_format("%s", held);
        H5free_memory(held);
        return text;
    }
    text = NEW_ZEROED(char, H5Tget_size(type) + 1);
    if (H5Aread(attribute, type, text) >= 0)
        return text;
    free(text);
    return NULL;
}

char *hdf5_get_text(const Hdf5File *file, const char *object, const char *name)
{
    size_t count = 0;
    hid_t attribute = open_attribute(file, object, name, &count);
    if (attribute < 0)
        return NULL;
    hid_t type = H5Aget_type(attribute);
    char *text = count == 1 && H5Tget_class(type) == H5T_STRING ? read_text(attribute, type) : NULL;
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}
