/* The magnetic field of an HDF5 file, and the unit that each code gives it. */
#include "io/hdf5/lookup.h"
#include "io/hdf5/storage.h"
#include "io/read/hdf5.h"
#include "io/snapshot_format.h"

/* In g cm / (s A)^2. */
static const double SWIFT_PERMEABILITY = 4e-2 * M_PI;

const char *read_hdf5_field_name(const NameList *members)
{
    static const char *const names[] = {MAGNETIC_FIELD, SWIFT_MAGNETIC_FIELD,
                                        "MagneticFluxDensity"};
    const char *match = NULL;
    for (size_t k = 0; k < COUNT_OF(names) && !match; k++)
        match = hdf5_match(members, names[k]);
    return match;
}

bool read_hdf5_field_fits(const Hdf5Dataset *dataset, const FilePart *part)
{
    const Hdf5Shape *shape = &dataset->shape;
    return shape->rows == part->counts[TYPE_GAS] && shape->columns <= 3 &&
           shape->columns >= MAX(part->header.dimension, 2);
}

/* The unit of mu_0 in one of SWIFT's groups of units. */
static double swift_permeability_unit(const Hdf5File *file, const char *group)
{
    double charge = hdf5_stated(file, group, SWIFT_UNIT_TIME, NAN) *
                    hdf5_stated(file, group, SWIFT_UNIT_CURRENT, NAN);
    return hdf5_stated(file, group, SWIFT_UNIT_MASS, NAN) *
           hdf5_stated(file, group, SWIFT_UNIT_LENGTH, NAN) / (charge * charge);
}

/* A snapshot has mu_0 in its run's units, which need not be its own. */
static void read_swift_unit(const Hdf5File *file, Magnetism *field)
{
    double unit = swift_permeability_unit(file, "Units");
    double of_run = swift_permeability_unit(file, "InternalCodeUnits");
    double stated =
        hdf5_stated(file, "PhysicalConstants/InternalUnits", "vacuum_permeability", NAN);
    field->is_presumed = isnan(stated);
    field->permeability = field->is_presumed ? SWIFT_PERMEABILITY / unit
                          : isnan(of_run)    ? stated
                                             : stated * (of_run / unit);
}

static void read_unit(const Hdf5File *file, const char *dataset, bool is_swifts, Magnetism *field)
{
    const char *const gizmo_unit = "UnitMagneticField_In_Gauss";
    bool is_stated = hdf5_states(file, dataset, PERMEABILITY_ATTRIBUTE);
    /* If a snapshot's dataset has been replaced, the parameters of its run still hold. */
    if (field->was_evolved && !is_stated)
        return;
    if (is_stated) {
        *field =
            (Magnetism){.permeability = hdf5_stated(file, dataset, PERMEABILITY_ATTRIBUTE, NAN),
                        .was_evolved = true};
    } else if (is_swifts && hdf5_states(file, "Units", SWIFT_UNIT_CURRENT)) {
        read_swift_unit(file, field);
    } else if (hdf5_states(file, dataset, TO_CGS_ATTRIBUTE)) {
        field->gauss = hdf5_stated(file, dataset, TO_CGS_ATTRIBUTE, NAN);
    } else if (hdf5_states(file, "Header", gizmo_unit)) {
        field->gauss = hdf5_stated(file, "Header", gizmo_unit, NAN);
    } else if (hdf5_states(file, "Config", "VORONOI") || hdf5_states(file, "Config", "MHD")) {
        field->permeability = 4 * M_PI; /* AREPO's Gaussian code units */
    } else {
        return;
    }
    double size = field->permeability + field->gauss;
    if (!(isnormal(size) && size > 0))
        error_set(file->error, STATUS_BAD_INPUT,
                  "%s: what gives %s its unit is %g; it must be finite and positive", file->path,
                  dataset, isnan(size) ? NAN : size);
}

static bool is_readable(Hdf5File file, const char *path, const FilePart *part)
{
    Error ignored = {0};
    file.error = &ignored;
    Hdf5Dataset dataset = hdf5_dataset_open(&file, path, H5T_NATIVE_DOUBLE);
    bool is_whole =
        dataset.id >= 0 && read_hdf5_field_fits(&dataset, part) && hdf5_check_storage(&dataset);
    hdf5_dataset_close(&dataset);
    return is_whole;
}

void read_hdf5_field(const Hdf5File *file, const char *group, const NameList *members,
                     FilePart *part)
{
    const char *name = read_hdf5_field_name(members);
    if (!name)
        return;
    Magnetism *field = &part->header.magnetism;
    char *path = memory_format("%s/%s", group, name);
    bool readable = is_readable(*file, path, part);
    if (readable)
        read_unit(file, path, name != hdf5_match(members, MAGNETIC_FIELD), field);
    field->is_present = true;
    field->is_unreadable = !readable;
    free(path);
}
