#include "analysis/catalog_file.h"

#include "io/hdf5/attribute.h"
#include "io/hdf5/dataset.h"
#include "io/snapshot_format.h"
#include "io/write/snapshot_header.h"

enum { CATALOG_FORMAT_VERSION = 1 };

#define VERSION_ATTRIBUTE "CatalogFormatVersion"

typedef struct {
    QuantityRow row;
    size_t offset; /* in a Group */
    bool is_integer;
} GroupColumn;

static const GroupColumn columns[] = {
    {{"Group/GroupMass", 1, .mass = 1}, offsetof(Group, mass), false},
    {{"Group/GroupMassType", PARTICLE_TYPES, .mass = 1}, offsetof(Group, masses), false},
    {{"Group/GroupPos", 3, .length = 1}, offsetof(Group, position), false},
    {{"Group/GroupVel", 3, .length = 1, .time = -1}, offsetof(Group, velocity), false},
    {{"Group/GroupLen", .components = 1}, offsetof(Group, length), true},
    {{"Group/GroupLenType", .components = PARTICLE_TYPES}, offsetof(Group, lengths), true},
    {{"Group/GroupOffset", .components = 1}, offsetof(Group, offset), true},
};

static void write_header(Hdf5File *file, const SetHeader *header, const GroupCatalog *catalog)
{
    const Units units = header->has_units ? header->units : (Units){1, 1, 1};
    const Linking *linking = &catalog->linking;
    const struct {
        const char *group, *name;
        double value;
    } reals[] = {{"Header", "Time", header->time},
                 {"Header", "Redshift", snapshot_header_redshift(header)},
                 {"Header", "LinkingLength", linking->length},
                 {"Units", SWIFT_UNIT_LENGTH, units.length},
                 {"Units", SWIFT_UNIT_MASS, units.mass},
                 {"Units", SWIFT_UNIT_TIME, units.time}};
    const struct {
        const char *group, *name;
        int64_t value;
    } integers[] = {{"Header", "Ngroups_Total", catalog->group_total},
                    {"Header", "Nids_Total", catalog->id_total},
                    {"Header", "LinkedType", linking->type},
                    {"Header", "MinMembers", linking->min_members},
                    {"Asphodel", VERSION_ATTRIBUTE, CATALOG_FORMAT_VERSION},
                    {"Asphodel", "Cosmological", header->cosmological},
                    {"Asphodel", "HasUnits", header->has_units},
                    {"Asphodel", "UnitsAreAssumed", header->units_are_assumed}};
    for (size_t k = 0; k < COUNT_OF(reals); k++)
        hdf5_set(file, reals[k].group, reals[k].name, H5T_NATIVE_DOUBLE, HDF5_SCALAR,
                 &reals[k].value);
    for (size_t k = 0; k < COUNT_OF(integers); k++)
        hdf5_set(file, integers[k].group, integers[k].name, H5T_NATIVE_INT64, HDF5_SCALAR,
                 &integers[k].value);
    hdf5_set(file, "Header", "BoxSize", H5T_NATIVE_DOUBLE, 3, header->box_size);
    hdf5_set_text(file, "Asphodel", "Version", ASPHODEL_VERSION);
}

static void write_dataset(Hdf5File *file, const SetHeader *header, const QuantityRow *row,
                          Hdf5Shape shape, Span share, const void *values)
{
    Hdf5Dataset dataset = hdf5_dataset_create(file, row->name, shape);
    if (dataset.id >= 0)
        snapshot_header_write_unit(file, row->name, row,
                                   header->cosmological ? comoving_power(row) : 0);
    hdf5_dataset_write(&dataset, &share, 1, values);
    hdf5_dataset_close(&dataset);
}

static void write_column(Hdf5File *file, const SetHeader *header, const GroupCatalog *catalog,
                         const GroupColumn *column)
{
    Hdf5Shape shape = {column->is_integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE,
                       catalog->group_total, column->row.components, 0};
    size_t count = (size_t)catalog->group_share.count;
    size_t bytes = (size_t)shape.columns * H5Tget_size(shape.type);
    char *values = memory_allocate(count, bytes);
    for (size_t k = 0; k < count; k++)
        memcpy(values + k * bytes, (const char *)&catalog->groups[k] + column->offset, bytes);
    write_dataset(file, header, &column->row, shape, catalog->group_share, values);
    free(values);
}

bool catalog_file_write(const char *path, const Matter *matter, const GroupCatalog *catalog,
                        PlaceInRun place, Error *error)
{
    Hdf5File file;
    if (!hdf5_create(matter->exchange.comm, path, &file, error))
        return false;
    if (!hdf5_reserve(&file, 0))
        return hdf5_commit(&file);
    write_header(&file, &matter->header, catalog);
    if (place.name) {
        hdf5_set_text(&file, "Asphodel", NAME_IN_RUN_ATTRIBUTE, place.name);
        hdf5_set(&file, "Asphodel", RUN_ATTRIBUTE, H5T_NATIVE_UINT64, HDF5_SCALAR, &place.run);
    }
    hdf5_add_group(&file, "Group");
    hdf5_add_group(&file, "IDs");
    for (size_t k = 0; k < COUNT_OF(columns); k++)
        write_column(&file, &matter->header, catalog, &columns[k]);
    write_dataset(&file, &matter->header, &(QuantityRow){.name = "IDs/ID"},
                  (Hdf5Shape){H5T_NATIVE_UINT64, catalog->id_total, 1, 0}, catalog->id_share,
                  catalog->ids);
    return hdf5_commit(&file);
}

bool catalog_file_names_run(const char *path, const char *name, uint64_t *run)
{
    Error ignored = {0};
    Hdf5File file;
    char *written_as = hdf5_open(path, &file, &ignored)
                           ? hdf5_get_text(&file, "Asphodel", NAME_IN_RUN_ATTRIBUTE)
                           : NULL;
    bool does = written_as && strcmp(written_as, name) == 0 &&
                hdf5_get(&file, "Asphodel", RUN_ATTRIBUTE, H5T_NATIVE_UINT64, 1, run) == 1;
    free(written_as);
    hdf5_close(&file);
    return does;
}
