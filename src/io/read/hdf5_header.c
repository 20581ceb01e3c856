#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/lookup.h"
#include "io/read/hdf5.h"
#include "io/snapshot_format.h"
#include "params/read.h"
#include "physics/header.h"

enum { LARGEST_DENOMINATOR = 1000 };

static void read_units(const Hdf5File *file, FilePart *part)
{
    static const struct {
        const char *group, *length, *mass, *time, *velocity;
        bool holds_hubble;
    } places[] = {
        {"Units", SWIFT_UNIT_LENGTH, SWIFT_UNIT_MASS, SWIFT_UNIT_TIME, NULL, false},
        {"Units", GADGET_UNIT_LENGTH, GADGET_UNIT_MASS, NULL, GADGET_UNIT_VELOCITY, false},
        {"Header", GADGET_UNIT_LENGTH, GADGET_UNIT_MASS, NULL, GADGET_UNIT_VELOCITY, false},
        {"Parameters", GADGET_UNIT_LENGTH, GADGET_UNIT_MASS, NULL, GADGET_UNIT_VELOCITY, false},
        /* GIZMO has divided these by h already. */
        {"Header", "UnitLength_In_CGS", "UnitMass_In_CGS", NULL, "UnitVelocity_In_CGS", true},
    };
    SetHeader *header = &part->header;
    if (hdf5_stated(file, "Asphodel", "HasUnits", 1) == 0) {
        double sizes[4] = {0};
        hdf5_stated_numbers(file, "Asphodel", "PartialUnits", COUNT_OF(sizes), sizes);
        header->partial_units = (PartialUnits){sizes[0], sizes[1], sizes[2], sizes[3]};
        return;
    }
    for (size_t p = 0; p < COUNT_OF(places) && !header->has_units; p++) {
        const char *group = places[p].group;
        if (!hdf5_states(file, group, places[p].length) &&
            !hdf5_states(file, group, places[p].mass))
            continue;
        Units *units = &header->units;
        header->has_units = true;
        header->units_are_assumed = hdf5_stated(file, "Asphodel", "UnitsAreAssumed", 0) != 0;
        units->length = hdf5_stated(file, group, places[p].length, NAN);
        units->mass = hdf5_stated(file, group, places[p].mass, NAN);
        units->time = places[p].time
                          ? hdf5_stated(file, group, places[p].time, NAN)
                          : units->length / hdf5_stated(file, group, places[p].velocity, NAN);
        header->convention.units_hold_hubble = places[p].holds_hubble;
        /* SWIFT has no factors of h at all. */
        if (!places[p].time)
            header->convention.hubble_beside_units = hdf5_stated(
                file, "Header", "HubbleParam", hdf5_stated(file, "Parameters", "HubbleParam", 0));
    }
}

double read_hdf5_exponent(const Hdf5Dataset *dataset, const FilePart *part, Quantity quantity,
                          bool is_plural)
{
    const Hdf5File *file = dataset->file;
    double index = part->header.adiabatic_index;
    double usual = comoving_exponent(part->comoving, quantity, is_plural,
                                     index > 0 ? index : USUAL_ADIABATIC_INDEX);
    /* SWIFT reads no exponent from initial conditions, whose makers put any into them. */
    bool is_for_swift = part->comoving == COMOVING_SWIFT && part->format == SOURCE_GADGET_HDF5;
    if (part->comoving == COMOVING_GADGET_UNSTATED || is_for_swift)
        return usual;
    if (hdf5_stated(file, dataset->name, "Value stored as physical", 0) != 0)
        return 0;
    /* The first name is SWIFT's, the second AREPO's and GADGET-4's. */
    return hdf5_stated(file, dataset->name, "a-scale exponent",
                       hdf5_stated(file, dataset->name, "a_scaling", usual));
}

/* SWIFT states 5/3 and 7/5 in single precision. */
static double unrounded(double value)
{
    for (int denominator = 1; value == (float)value && denominator <= LARGEST_DENOMINATOR;
         denominator++) {
        double fraction = round(value * denominator) / denominator;
        if ((float)fraction == value)
            return fraction;
    }
    return value;
}

static void read_foreign_physics(const Hdf5File *file, SetHeader *header)
{
    double index = hdf5_finds(file, "Config") ? USUAL_ADIABATIC_INDEX : 0;
    index = hdf5_stated(file, "Config", "GAMMA", index);
    if (hdf5_states(file, "Config", "ISOTHERM_EQS"))
        index = 1;
    header->adiabatic_index = unrounded(hdf5_stated(file, "HydroScheme", "Adiabatic index", index));
    char *law = hdf5_stated_text(file, "HydroScheme", "Equation of state");
    if (law && strcmp(law, "Ideal gas") != 0)
        snprintf(header->gas_law, sizeof header->gas_law, "%s", law);
    free(law);

    /* The misspelling is GIZMO's. */
    double constant = hdf5_stated(file, "Header", "Gravitational_Constant_In_Code_Inits", 0);
    header->gravitational_constant =
        hdf5_stated(file, "Parameters", "GravityConstantInternal", constant);
    double in_cgs = hdf5_stated(file, "PhysicalConstants/CGS", "newton_G", 0);
    if (in_cgs > 0 && header->has_units)
        header->gravitational_constant = gravitational_constant_in(header->units, in_cgs);
}

static void read_own_physics(const Hdf5File *file, SetHeader *header)
{
    double in_scheme = header->adiabatic_index;
    char *text = hdf5_stated_text(file, "Asphodel", "Parameters");
    Params params;
    Error ignored = {0};
    params_init(&params);
    if (text && params_parse(&params, text, strlen(text), file->path, &ignored))
        header_state_physics(header, &params);
    params_free(&params);
    free(text);
    /* The plain layout has no HydroScheme, and the other fills it even if the index is unknown. */
    double own = hdf5_stated(file, "Asphodel", "AdiabaticIndex", header->adiabatic_index);
    header->adiabatic_index = own != 0 && in_scheme != 0 ? in_scheme : own;
}

static SourceFormat layout_of(const Hdf5File *file)
{
    if (hdf5_finds(file, "Policy"))
        return hdf5_finds(file, "Asphodel") ? SOURCE_ASPHODEL : SOURCE_SWIFT;
    return SOURCE_GADGET_HDF5;
}

bool read_hdf5_header(const Hdf5File *file, FilePart *part)
{
    if (hdf5_has_attribute(file, "/", CHECKPOINT_ATTRIBUTE))
        return error_set(file->error, STATUS_BAD_INPUT,
                         "%s: this is a checkpoint, which 'asphodel run --restart' continues; "
                         "'asphodel convert' makes a snapshot of it",
                         file->path);
    double version = hdf5_stated(file, "Asphodel", "FormatVersion", 0);
    if (version > SNAPSHOT_FORMAT_VERSION)
        return error_set(file->error, STATUS_BAD_INPUT,
                         "%s: its format version is %g, and this Asphodel reads up to %d; use a "
                         "newer one",
                         file->path, version, SNAPSHOT_FORMAT_VERSION);
    SetHeader *header = &part->header;
    part->format = layout_of(file);
    read_units(file, part);
    read_hdf5_box(file, header);
    read_foreign_physics(file, header);
    read_own_physics(file, header);
    read_hdf5_cosmology(file, part);
    /* GADGET-4's snapshots hold energies even where Config says that its input held entropies. */
    header->energy_is_entropy = hdf5_stated(file, "Header", "Flag_Entropy_ICs", 0) != 0;
    /* SWIFT's virtual file counts the files that it joins. */
    if (hdf5_stated(file, "Header", "Virtual", 0) == 0)
        part->file_count = hdf5_stated_integer(file, "Header", "NumFilesPerSnapshot", 0);
    hdf5_stated_numbers(file, "Header", "MassTable", PARTICLE_TYPES, part->mass_table);
    part->kernel_gamma = hdf5_stated(file, "HydroScheme", "Kernel gamma", 0);
    part->kelvins_per_unit = hdf5_stated(file, "Units", SWIFT_UNIT_TEMPERATURE, 1);
    return file->error->status == STATUS_OK;
}
