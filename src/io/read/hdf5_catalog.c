#include <math.h>
#include <string.h>

#include "io/hdf5/lookup.h"
#include "io/hdf5/storage.h"
#include "io/read/hdf5.h"

static bool is_unitless(const Hdf5Dataset *dataset)
{
    static const char *const exponents[] = {"U_L exponent",    "U_M exponent", "U_t exponent",
                                            "U_I exponent",    "U_T exponent", "a-scale exponent",
                                            "h-scale exponent"};
    hid_t type = H5Dget_type(dataset->id);
    bool is_so = H5Tget_class(type) == H5T_FLOAT;
    H5Tclose(type);
    for (size_t e = 0; is_so && e < COUNT_OF(exponents); e++)
        is_so = hdf5_stated(dataset->file, dataset->name, exponents[e], NAN) == 0;
    return is_so;
}

static void add_if_whole(const Hdf5File *file, const char *group, const char *member, int64_t rows,
                         Catalog *catalog)
{
    *file->error = (Error){0};
    char *path = memory_format("%s/%s", group, member);
    Hdf5Dataset dataset = hdf5_dataset_open(file, path, H5T_NATIVE_DOUBLE);
    if (dataset.id >= 0 && dataset.shape.rows == rows && dataset.shape.columns > 0 &&
        hdf5_check_storage(&dataset)) {
        CatalogEntry entry = {.components = dataset.shape.columns,
                              .is_unitless = is_unitless(&dataset)};
        snprintf(entry.name, sizeof entry.name, "%s", member);
        LIST_APPEND(catalog, entry);
    }
    hdf5_dataset_close(&dataset);
    free(path);
}

Catalog read_hdf5_catalog(const char *path, const FilePart *part, int type)
{
    Catalog catalog = {0};
    Hdf5File file;
    Error ignored = {0};
    if (!hdf5_open(path, &file, &ignored))
        return catalog;
    char *name = memory_format("PartType%d", type), *group = hdf5_find(&file, name);
    free(name);
    NameList members = group ? hdf5_member_names(&file, group) : (NameList){0};
    for (size_t m = 0; m < members.count; m++)
        if (strlen(members.items[m]) < EXTRA_NAME_SIZE && !read_hdf5_is_usual(members.items[m]))
            add_if_whole(&file, group, members.items[m], part->counts[type], &catalog);
    name_list_free(&members);
    free(group);
    hdf5_close(&file);
    return catalog;
}
