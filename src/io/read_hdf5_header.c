#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "io/hdf5_attribute.h"
#include "io/read_hdf5.h"
#include "io/snapshot_header.h"

static void read_units(const Hdf5File *file, SetHeader *header)
{
    static const struct {
        const char *group, *length, *mass, *time, *velocity;
    } places[] = {
        {"Units", SWIFT_UNIT_LENGTH, SWIFT_UNIT_MASS, SWIFT_UNIT_TIME, NULL},
        {"Units", GADGET_UNIT_LENGTH, GADGET_UNIT_MASS, NULL, GADGET_UNIT_VELOCITY},
        {"Header", GADGET_UNIT_LENGTH, GADGET_UNIT_MASS, NULL, GADGET_UNIT_VELOCITY},
        {"Parameters", GADGET_UNIT_LENGTH, GADGET_UNIT_MASS, NULL, GADGET_UNIT_VELOCITY},
        /* GIZMO */
        {"Header", "UnitLength_In_CGS", "UnitMass_In_CGS", NULL, "UnitVelocity_In_CGS"},
    };
    if (hdf5_get_real(file, "Asphodel", "HasUnits", 1) == 0)
        return;
    for (size_t p = 0; p < COUNT_OF(places) && !header->has_units; p++) {
        const char *group = places[p].group;
        if (!hdf5_has_attribute(file, group, places[p].length))
            continue;
        Units *units = &header->units;
        header->has_units = true;
        units->length = hdf5_get_real(file, group, places[p].length, NAN);
        units->mass = hdf5_get_real(file, group, places[p].mass, NAN);
        units->time = places[p].time
                          ? hdf5_get_real(file, group, places[p].time, NAN)
                          : units->length / hdf5_get_real(file, group, places[p].velocity, NAN);
    }
}

static void read_box(const Hdf5File *file, SetHeader *header)
{
    static const char *const halvings[3] = {"LONG_X_BITS", "LONG_Y_BITS", "LONG_Z_BITS"};
    double *box = header->box_size;
    if (hdf5_get(file, "Asphodel", "BoxSize", H5T_NATIVE_DOUBLE, 3, box) == 3 ||
        hdf5_get(file, "Header", "BoxSize", H5T_NATIVE_DOUBLE, 3, box) != 1)
        return;
    /* GADGET-4 gives the longest side, and halves the others when it is compiled. */
    double longest = box[0];
    for (int axis = 0; axis < 3; axis++) {
        int bits = 0;
        hdf5_get(file, "Config", halvings[axis], H5T_NATIVE_INT, 1, &bits);
        box[axis] = ldexp(longest, -MAX(bits, 0));
    }
}

/* 1 or 0, or -1 if the file does not say. */
static int periodic_flag(const Hdf5File *file)
{
    int flag = -1;
    if (hdf5_get(file, "RuntimePars", "PeriodicBoundariesOn", H5T_NATIVE_INT, 1, &flag) ||
        hdf5_get(file, "Parameters", "PeriodicBoundariesOn", H5T_NATIVE_INT, 1, &flag))
        return flag != 0;
    char *swift = hdf5_get_text(file, "Parameters", "InitialConditions:periodic");
    if (swift)
        flag = strtol(swift, NULL, 0) != 0;
    else if (hdf5_has_attribute(file, "Config", "PERIODIC"))
        flag = 1;
    else if (hdf5_has(file, "Config") &&
             hdf5_has_attribute(file, "Parameters", "SofteningComovingClass0"))
        flag = 0; /* GADGET-4, compiled without PERIODIC */
    free(swift);
    return flag;
}

static void read_boundaries(const Hdf5File *file, SetHeader *header)
{
    int flags[3] = {-1, -1, -1};
    if (hdf5_has_attribute(file, "Asphodel", "FormatVersion"))
        hdf5_get(file, "Asphodel", "Periodic", H5T_NATIVE_INT, 3, flags);
    else
        flags[0] = flags[1] = flags[2] = periodic_flag(file);
    header->has_boundaries = flags[0] >= 0;
    for (int axis = 0; axis < 3; axis++)
        header->periodic[axis] = flags[axis] > 0;
    hdf5_get(file, "Asphodel", "Walls", H5T_NATIVE_INT, 3 * WALL_SIDES, header->walls);
}

static void read_time(const Hdf5File *file, SetHeader *header)
{
    static const char *const flags[][2] = {{"Asphodel", "Cosmological"},
                                           {"Cosmology", "Cosmological run"},
                                           {"Parameters", "ComovingIntegrationOn"},
                                           {"Header", "ComovingIntegrationOn"}};
    double redshift = hdf5_get_real(file, "Header", "Redshift", 0);
    header->time = hdf5_get_real(file, "Header", "Time", 0);
    int flag = looks_cosmological(header->time, redshift,
                                  hdf5_get_real(file, "Header", "Omega0", 0), header->box_size[0]);
    for (size_t f = 0; f < COUNT_OF(flags); f++)
        if (hdf5_get(file, flags[f][0], flags[f][1], H5T_NATIVE_INT, 1, &flag))
            break;
    header->cosmological = flag != 0;
    /* SWIFT's Time is the age of the universe. */
    if (header->cosmological && !hdf5_has(file, "Asphodel"))
        header->time = hdf5_get_real(file, "Header", "Scale-factor", header->time);
}

static SourceFormat layout_of(const Hdf5File *file)
{
    if (hdf5_has(file, "Policy"))
        return hdf5_has(file, "Asphodel") ? SOURCE_ASPHODEL : SOURCE_SWIFT;
    return SOURCE_GADGET_HDF5;
}

bool read_hdf5_header(const Hdf5File *file, FilePart *part)
{
    if (hdf5_has_attribute(file, "/", CHECKPOINT_ATTRIBUTE))
        return error_set(file->error, STATUS_BAD_INPUT,
                         "%s: this is a checkpoint, which only 'asphodel run --restart' continues; "
                         "give a snapshot",
                         file->path);
    double version = hdf5_get_real(file, "Asphodel", "FormatVersion", 0);
    if (version > SNAPSHOT_FORMAT_VERSION)
        return error_set(file->error, STATUS_BAD_INPUT,
                         "%s: its format version is %g, and this Asphodel reads up to %d; use a "
                         "newer one",
                         file->path, version, SNAPSHOT_FORMAT_VERSION);
    SetHeader *header = &part->header;
    part->format = layout_of(file);
    read_units(file, header);
    read_box(file, header);
    read_boundaries(file, header);
    read_time(file, header);
    header->energy_is_entropy = hdf5_get_real(file, "Header", "Flag_Entropy_ICs", 0) != 0;
    hdf5_get(file, "Header", "Dimension", H5T_NATIVE_INT, 1, &header->dimension);
    hdf5_get(file, "Header", "NumFilesPerSnapshot", H5T_NATIVE_INT64, 1, &part->file_count);
    hdf5_get(file, "Header", "MassTable", H5T_NATIVE_DOUBLE, PARTICLE_TYPES, part->mass_table);
    part->kernel_gamma = hdf5_get_real(file, "HydroScheme", "Kernel gamma", 0);
    part->adiabatic_index = hdf5_get_real(file, "HydroScheme", "Adiabatic index", 0);
    return true;
}
