/* What an HDF5 file says of the expanding universe, and whose conventions its numbers follow. */
#include <math.h>

#include "base/memory.h"
#include "io/hdf5/lookup.h"
#include "io/read/hdf5.h"
#include "io/snapshot_format.h"
#include "physics/cosmology/background.h"

/* People round GADGET-4's Hubble, and its units. */
static const double SAME_HUBBLE = 1e-3;

/* 1 or 0, or -1 if the file has no such flag. */
static int cosmological_flag(const Hdf5File *file)
{
    static const char *const flags[][2] = {{"Asphodel", "Cosmological"},
                                           {"Cosmology", "Cosmological run"},
                                           {"Policy", "cosmological integration"},
                                           {"Parameters", "ComovingIntegrationOn"},
                                           {"Header", "ComovingIntegrationOn"}};
    int64_t flag = 0;
    for (size_t f = 0; f < COUNT_OF(flags); f++)
        if (hdf5_stated_integers(file, flags[f][0], flags[f][1], 1, &flag))
            return flag != 0;
    return -1;
}

static double in_header_or_parameters(const Hdf5File *file, const char *name)
{
    return hdf5_stated(file, "Header", name, hdf5_stated(file, "Parameters", name, 0));
}

static void read_time(const Hdf5File *file, FilePart *part)
{
    SetHeader *header = &part->header;
    double redshift = hdf5_stated(file, "Header", "Redshift", 0);
    double scale_factor = hdf5_stated(file, "Header", "Scale-factor", 0);
    bool has_time = hdf5_stated_numbers(file, "Header", "Time", 1, &header->time) > 0;
    int flag = cosmological_flag(file);
    if (flag >= 0)
        header->cosmological = flag;
    else
        header->cosmological =
            (scale_factor != 0 && scale_factor != 1) || (!has_time && redshift > 0) ||
            looks_cosmological(header->time, redshift, hdf5_stated(file, "Header", "Omega0", 0),
                               header->box_size[0]);
    if (!header->cosmological)
        return;
    /* Our Time is the scale factor. The first release wrote Scale-factor = 1 beside it. */
    if (hdf5_finds(file, "Asphodel")) {
        part->comoving = scale_factor == header->time ? COMOVING_SWIFT : COMOVING_GADGET_UNSTATED;
        return;
    }
    /* SWIFT's Time is the age of the universe. */
    if (header->convention.code == CONVENTION_SWIFT)
        part->comoving = COMOVING_SWIFT;
    if (scale_factor != 0)
        header->time = scale_factor;
    else if (!has_time || (part->format == SOURCE_SWIFT && redshift != 0))
        header->time = 1 / (1 + redshift);
}

/* SWIFT also reads GADGET's numbers under its own Units, if its parameters say so. Such files keep
 * GADGET's HubbleParam. So do those of MUSIC, which are told by their advice on the mesh. */
static Convention foreign_convention(const Hdf5File *file, const FilePart *part)
{
    if (part->format == SOURCE_SWIFT || hdf5_states(file, "Header", "Scale-factor"))
        return CONVENTION_SWIFT;
    bool has_hubble = in_header_or_parameters(file, "HubbleParam") != 0;
    if (hdf5_states(file, "Units", SWIFT_UNIT_LENGTH))
        return !has_hubble || hdf5_states(file, "Header", "suggested_pmgrid") ||
                       hdf5_finds(file, "ICs_parameters")
                   ? CONVENTION_SWIFT
                   : CONVENTION_UNKNOWN;
    return has_hubble || part->header.has_units ? CONVENTION_GADGET : CONVENTION_UNKNOWN;
}

/* In GADGET-4, H0 is Hubble times HubbleParam, and the units are over the latter alone. */
static void read_hubble(const Hdf5File *file, SetHeader *header)
{
    double stated = in_header_or_parameters(file, "HubbleParam");
    double rate = hdf5_stated(file, "Parameters", "Hubble", 0);
    header->cosmology.hubble = stated;
    if (!(rate > 0) || !header->has_units)
        return;
    double ratio = rate / cosmology_hubble_constant(&(Cosmology){.hubble = 1}, header->units);
    if (fabs(ratio - 1) < SAME_HUBBLE)
        return;
    header->cosmology.hubble = stated * ratio;
    header->convention.is_over_h = false;
    if (stated != 1)
        snprintf(header->convention.obstacle, sizeof header->convention.obstacle,
                 "HubbleParam = %g, which is neither 1 nor h = %g", stated, stated * ratio);
}

/* GIZMO has Omega_Matter, and an underscore in the other names, which the lookup ignores. */
static void read_gadget_universe(const Hdf5File *file, SetHeader *header)
{
    Cosmology *universe = &header->cosmology;
    universe->matter =
        hdf5_stated(file, "Header", "Omega_Matter", in_header_or_parameters(file, "Omega0"));
    universe->lambda = in_header_or_parameters(file, "OmegaLambda");
    universe->baryon = in_header_or_parameters(file, "OmegaBaryon");
    universe->radiation = in_header_or_parameters(file, "OmegaRadiation");
    read_hubble(file, header);
}

/* Before it had Omega_cdm, SWIFT stated Omega_m. Omega_r has the photons and massless neutrinos. */
static void read_swift_universe(const Hdf5File *file, SetHeader *header)
{
    const char *group = "Cosmology";
    Cosmology *universe = &header->cosmology;
    universe->baryon = hdf5_stated(file, group, "Omega_b", 0);
    universe->matter = hdf5_stated(file, group, "Omega_m",
                                   hdf5_stated(file, group, "Omega_cdm", 0) + universe->baryon);
    universe->lambda = hdf5_stated(file, group, "Omega_lambda", 0);
    universe->radiation = hdf5_stated(file, group, "Omega_r", 0);
    universe->hubble = hdf5_stated(file, group, "h", 0);
    double w0 = hdf5_stated(file, group, "w_0", -1), wa = hdf5_stated(file, group, "w_a", 0);
    double neutrinos = hdf5_stated(file, group, "Omega_nu_0", 0);
    char *obstacle = header->convention.obstacle;
    if (w0 != -1 || wa != 0)
        snprintf(obstacle, OBSTACLE_SIZE, "dark energy with w_0 = %g and w_a = %g", w0, wa);
    else if (neutrinos > 0)
        snprintf(obstacle, OBSTACLE_SIZE, "massive neutrinos, with Omega_nu_0 = %.3g", neutrinos);
}

/* AREPO and GADGET-4 give each dataset its power of h. */
static bool denies_hubble(const Hdf5File *file)
{
    return hdf5_stated(file, "PartType1/Coordinates", "h_scaling",
                       hdf5_stated(file, "PartType0/Coordinates", "h_scaling", -1)) == 0;
}

/* Files from before UnitsAreOverH have lost their h. Those without units were GADGET's. */
static void read_own_convention(const Hdf5File *file, SetHeader *header)
{
    if (!header->cosmological)
        return;
    header->convention.is_over_h =
        hdf5_stated(file, "Asphodel", OVER_H_ATTRIBUTE, !header->has_units) != 0;
    header->convention.code = header->convention.is_over_h ? CONVENTION_GADGET : CONVENTION_SWIFT;
}

void read_hdf5_cosmology(const Hdf5File *file, FilePart *part)
{
    SetHeader *header = &part->header;
    FileConvention *convention = &header->convention;
    bool is_ours = hdf5_finds(file, "Asphodel");
    if (!is_ours)
        convention->code = foreign_convention(file, part);
    read_time(file, part);
    if (is_ours) {
        read_own_convention(file, header);
    } else {
        if (header->cosmological && !header->has_units && convention->code == CONVENTION_UNKNOWN)
            convention->code = CONVENTION_GADGET;
        convention->is_over_h = convention->code == CONVENTION_GADGET &&
                                !convention->units_hold_hubble && !denies_hubble(file);
    }
    convention->has_own_powers = header->cosmological && part->format != SOURCE_GADGET_HDF5;
    /* Files without expansion have placeholders there. */
    if (cosmological_flag(file) == 0)
        return;
    if (hdf5_states(file, "Cosmology", "h"))
        read_swift_universe(file, header);
    else
        read_gadget_universe(file, header);
}
