#include "io/write/snapshot_header.h"

#include "base/memory.h"
#include "io/hdf5/attribute.h"
#include "io/snapshot_format.h"
#include "physics/cosmology/background.h"

/* Keeps the outermost particle inside a box that is centered on the origin. */
static const double BOX_PER_REACH = 2.002;

static void set_real(Hdf5File *file, const char *object, const char *name, size_t count,
                     double value)
{
    hdf5_set(file, object, name, H5T_NATIVE_DOUBLE, count, &value);
}

static void set_integer(Hdf5File *file, const char *object, const char *name, size_t count,
                        int value)
{
    hdf5_set(file, object, name, H5T_NATIVE_INT, count, &value);
}

double snapshot_header_box(const SetHeader *header, const Survey *survey, double box[3])
{
    double reach = MAX(survey->reach[0], MAX(survey->reach[1], survey->reach[2]));
    double given = MAX(header->box_size[0], MAX(header->box_size[1], header->box_size[2]));
    double fallback = MAX(given, BOX_PER_REACH * reach);
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = header->box_size[axis];
        if (box[axis] <= 0)
            box[axis] = axis >= header->dimension && given > 0 ? given : fallback;
        if (box[axis] <= 0)
            box[axis] = 1;
    }
    return MAX(box[0], MAX(box[1], box[2]));
}

double snapshot_header_redshift(const SetHeader *header)
{
    return header->cosmological && header->time > 0 ? 1 / header->time - 1 : 0;
}

static void write_counts(Hdf5File *file, const Survey *survey)
{
    const double zeros[PARTICLE_TYPES] = {0};
    hdf5_set(file, "Header", "NumPart_ThisFile", H5T_NATIVE_UINT64, PARTICLE_TYPES, survey->counts);
    hdf5_set(file, "Header", "NumPart_Total", H5T_NATIVE_UINT64, PARTICLE_TYPES, survey->counts);
    hdf5_set(file, "Header", "NumPart_Total_HighWord", H5T_NATIVE_UINT32, PARTICLE_TYPES, zeros);
    hdf5_set(file, "Header", "MassTable", H5T_NATIVE_DOUBLE, PARTICLE_TYPES, zeros);
}

static double field_unit(const SetHeader *header)
{
    return gauss_for(header_permeability(header), header_units(header));
}

/* In amperes. It makes SWIFT's unit of the field, U_M / (U_t^2 U_I), that of the file. */
static double current_unit(const SetHeader *header)
{
    const double gauss_per_cgs = 10; /* g / (s^2 A) */
    Units units = header_units(header);
    return header_has_field(header)
               ? gauss_per_cgs * units.mass / (units.time * units.time) / field_unit(header)
               : 1;
}

static void write_swift_units(Hdf5File *file, const char *group, const SetHeader *header)
{
    Units units = header_units(header);
    set_real(file, group, SWIFT_UNIT_LENGTH, 1, units.length);
    set_real(file, group, SWIFT_UNIT_MASS, 1, units.mass);
    set_real(file, group, SWIFT_UNIT_TIME, 1, units.time);
    set_real(file, group, SWIFT_UNIT_CURRENT, 1, current_unit(header));
    set_real(file, group, SWIFT_UNIT_TEMPERATURE, 1, 1);
}

static bool is_over_h(const SetHeader *header)
{
    return header->cosmological && header->convention.is_over_h;
}

static void write_units(Hdf5File *file, const SnapshotLayout *layout)
{
    if (layout->plain_gadget && !layout->header.has_units)
        return;
    Units units = header_units(&layout->header);
    /* SWIFT's units never leave an h to the reader. */
    if (!(layout->plain_gadget && is_over_h(&layout->header)))
        write_swift_units(file, "Units", &layout->header);
    if (!layout->plain_gadget)
        write_swift_units(file, "InternalCodeUnits", &layout->header);
    set_real(file, "Parameters", GADGET_UNIT_LENGTH, HDF5_SCALAR, units.length);
    set_real(file, "Parameters", GADGET_UNIT_MASS, HDF5_SCALAR, units.mass);
    set_real(file, "Parameters", GADGET_UNIT_VELOCITY, HDF5_SCALAR, units.length / units.time);
}

static void write_gadget_universe(Hdf5File *file, const Cosmology *universe)
{
    set_integer(file, "Parameters", "ComovingIntegrationOn", HDF5_SCALAR, 1);
    if (universe->hubble != 0)
        set_real(file, "Header", "HubbleParam", HDF5_SCALAR, universe->hubble);
    if (universe->matter == 0)
        return;
    set_real(file, "Header", "Omega0", HDF5_SCALAR, universe->matter);
    set_real(file, "Header", "OmegaLambda", HDF5_SCALAR, universe->lambda);
    set_real(file, "Header", "OmegaBaryon", HDF5_SCALAR, universe->baryon);
    set_real(file, "Header", "OmegaRadiation", HDF5_SCALAR, universe->radiation);
}

/* Readers take the flags as a promise of all the rest, in known units. */
static void write_swift_universe(Hdf5File *file, const SetHeader *header)
{
    const Cosmology *universe = &header->cosmology;
    bool is_whole =
        header->cosmological && universe->matter > 0 && universe->hubble > 0 && header->has_units;
    set_integer(file, "Policy", "cosmological integration", 1, is_whole);
    set_integer(file, "Cosmology", "Cosmological run", 1, is_whole);
    if (!header->cosmological)
        return;
    double rate = is_whole ? cosmology_hubble_constant(universe, header->units) : 0;
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"Scale-factor", header->time},
                   {"Redshift", snapshot_header_redshift(header)},
                   {"h", universe->hubble},
                   {"H0 [internal units]", rate},
                   {"Universe age [internal units]",
                    is_whole ? cosmology_age(universe, header->time) / rate : 0},
                   {"Omega_m", universe->matter},
                   {"Omega_cdm", universe->matter - universe->baryon},
                   {"Omega_b", universe->baryon},
                   {"Omega_lambda", universe->lambda},
                   {"Omega_r", universe->radiation},
                   {"Omega_k", cosmology_curvature(universe)},
                   {"Omega_nu_0", 0},
                   {"N_eff", 0},
                   {"N_ur", 0},
                   {"w_0", -1},
                   {"w_a", 0}};
    for (size_t k = 0; k < COUNT_OF(numbers); k++)
        set_real(file, "Cosmology", numbers[k].name, 1, numbers[k].value);
}

static void write_gadget_groups(Hdf5File *file, const SetHeader *header, double longest_side)
{
    if (header->cosmological)
        write_gadget_universe(file, &header->cosmology);
    set_real(file, "Header", "BoxSize", HDF5_SCALAR, longest_side);
    set_real(file, "Header", "Redshift", HDF5_SCALAR, snapshot_header_redshift(header));
    set_integer(file, "Header", "Flag_Entropy_ICs", HDF5_SCALAR, header->energy_is_entropy);
}

static void write_swift_groups(Hdf5File *file, const SnapshotLayout *layout, const double box[3])
{
    const SetHeader *header = &layout->header;
    const int entropy_flags[PARTICLE_TYPES] = {header->energy_is_entropy};
    hdf5_set(file, "Header", "BoxSize", H5T_NATIVE_DOUBLE, 3, box);
    set_real(file, "Header", "Redshift", 1, snapshot_header_redshift(header));
    set_real(file, "Header", "Scale-factor", 1, header->cosmological ? header->time : 1);
    hdf5_set(file, "Header", "Flag_Entropy_ICs", H5T_NATIVE_INT, PARTICLE_TYPES, entropy_flags);
    hdf5_set_text(file, "Header", "Code", "Asphodel");
    write_swift_universe(file, header);
    set_integer(file, "RuntimePars", "PeriodicBoundariesOn", 1,
                header->has_boundaries ? header->periodic[0] : header->box_size[0] > 0);
    set_real(file, "HydroScheme", "Adiabatic index", 1,
             layout->adiabatic_index > 0 ? layout->adiabatic_index : USUAL_ADIABATIC_INDEX);
    set_real(file, "HydroScheme", "Kernel gamma", 1, layout->kernel_gamma);
    if (header->gas_law[0] && !layout->parameters)
        hdf5_set_text(file, "HydroScheme", "Equation of state", header->gas_law);
}

/* What the groups of other codes cannot say. */
static void write_own_group(Hdf5File *file, const SnapshotLayout *layout)
{
    const SetHeader *header = &layout->header;
    const PartialUnits *some = &header->partial_units;
    const int periodic[3] = {header->periodic[0], header->periodic[1], header->periodic[2]};
    set_integer(file, "Asphodel", "FormatVersion", HDF5_SCALAR, SNAPSHOT_FORMAT_VERSION);
    hdf5_set_text(file, "Asphodel", "Version", ASPHODEL_VERSION);
    hdf5_set(file, "Asphodel", "BoxSize", H5T_NATIVE_DOUBLE, 3, header->box_size);
    if (header->has_boundaries)
        hdf5_set(file, "Asphodel", "Periodic", H5T_NATIVE_INT, 3, periodic);
    if (header_has_walls(header))
        hdf5_set(file, "Asphodel", "Walls", H5T_NATIVE_INT, 3 * WALL_SIDES, header->walls);
    set_integer(file, "Asphodel", "HasUnits", HDF5_SCALAR, header->has_units);
    set_integer(file, "Asphodel", "UnitsAreAssumed", HDF5_SCALAR, header->units_are_assumed);
    if (partial_units_exist(some))
        hdf5_set(file, "Asphodel", "PartialUnits", H5T_NATIVE_DOUBLE, 4,
                 (double[]){some->length, some->mass, some->speed, some->time});
    set_integer(file, "Asphodel", "Cosmological", HDF5_SCALAR, header->cosmological);
    if (header->cosmological)
        set_integer(file, "Asphodel", OVER_H_ATTRIBUTE, HDF5_SCALAR, is_over_h(header));
    set_real(file, "Asphodel", "AdiabaticIndex", HDF5_SCALAR, layout->adiabatic_index);
    if (!layout->parameters)
        return;
    const PlaceInRun *place = &layout->place;
    hdf5_set_text(file, "Asphodel", "Parameters", layout->parameters);
    hdf5_set_text(file, "Asphodel", NAME_IN_RUN_ATTRIBUTE, place->name ? place->name : "none");
    hdf5_set(file, "Asphodel", RUN_ATTRIBUTE, H5T_NATIVE_UINT64, HDF5_SCALAR, &place->run);
}

void snapshot_header_write(Hdf5File *file, const SnapshotLayout *layout, const Survey *survey)
{
    const SetHeader *header = &layout->header;
    size_t one = layout->plain_gadget ? HDF5_SCALAR : 1;
    double box[3];
    double longest_side = snapshot_header_box(header, survey, box);
    write_counts(file, survey);
    set_real(file, "Header", "Time", one, header->time);
    set_integer(file, "Header", "NumFilesPerSnapshot", one, 1);
    set_integer(file, "Header", "Dimension", one, header->dimension);
    set_real(file, "Parameters", "BoxSize", HDF5_SCALAR, longest_side);
    if (layout->plain_gadget)
        write_gadget_groups(file, header, longest_side);
    else
        write_swift_groups(file, layout, box);
    write_units(file, layout);
    write_own_group(file, layout);
}

static void write_exponents(Hdf5File *file, const char *dataset, const QuantityRow *row,
                            int current, double scale_exponent)
{
    set_real(file, dataset, "U_L exponent", 1, row->length);
    set_real(file, dataset, "U_M exponent", 1, row->mass);
    set_real(file, dataset, "U_t exponent", 1, row->time);
    set_real(file, dataset, "U_I exponent", 1, current);
    set_real(file, dataset, "U_T exponent", 1, row->temperature);
    set_real(file, dataset, "a-scale exponent", 1, scale_exponent);
    set_real(file, dataset, "h-scale exponent", 1, 0);
}

void snapshot_header_write_unit(Hdf5File *file, const char *dataset, const QuantityRow *row,
                                double scale_exponent)
{
    write_exponents(file, dataset, row, 0, scale_exponent);
}

void snapshot_header_write_field(Hdf5File *file, const char *dataset, const SnapshotLayout *layout)
{
    const SetHeader *header = &layout->header;
    if (!layout->plain_gadget)
        write_exponents(file, dataset, &(QuantityRow){.mass = 1, .time = -2}, -1, 0);
    if (!magnetism_has_unit(&header->magnetism))
        return;
    if (header_states_permeability(header))
        set_real(file, dataset, PERMEABILITY_ATTRIBUTE, HDF5_SCALAR, header_permeability(header));
    set_real(file, dataset, TO_CGS_ATTRIBUTE, HDF5_SCALAR, field_unit(header));
}
