#include "io/write/translation.h"

#include <math.h>

#include "base/log.h"
#include "io/read/usual_units.h"

/* Codes differ in the fourth digit of a solar mass, which is no reason to change the numbers. */
static const double SAME_UNIT = 1e-3;

static bool check_source(const ParticleFile *source, Error *error)
{
    if (source->header.time <= 0)
        return error_set(error, STATUS_BAD_INPUT, "%s is cosmological, but its scale factor is %g",
                         source->path, source->header.time);
    if (source->header.convention.code == CONVENTION_UNKNOWN)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is cosmological, and has SWIFT's units beside GADGET's HubbleParam; "
                         "say whose numbers it holds with initial_conditions.convention, and "
                         "convert what 'asphodel ic' makes of it",
                         source->path);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if ((source->available & QUANTITY_BIT(q)) && !isfinite(source->exponents.of[q]))
            return error_set(error, STATUS_BAD_INPUT,
                             "%s: its datasets of %s do not agree on one power of the scale factor",
                             source->path, quantity_table[q].name);
    return true;
}

static bool knows_hubble(const SetHeader *header)
{
    return header->cosmology.hubble > 0 && isfinite(header->cosmology.hubble);
}

/* Only where the masses bear them out. */
static bool adopt_usual_units(MPI_Comm comm, const ParticleFile *source, SetHeader *header,
                              Error *error)
{
    if (header->has_units || partial_units_exist(&header->partial_units) ||
        !header->convention.is_over_h || !knows_hubble(header))
        return true;
    UsualUnits found;
    if (!usual_units_find(comm, source, &found, error))
        return false;
    if (!(fabs(found.omega_matter / header->cosmology.matter - 1) <= OMEGA_TOLERANCE))
        return true;
    header->has_units = true;
    header->units = found.units;
    usual_units_report(comm, source->path, found.units);
    return true;
}

static void take_hubble_in(MPI_Comm comm, const char *path, SourceFormat target, SetHeader *header)
{
    if (!header->has_units || !header->convention.is_over_h)
        return;
    if (knows_hubble(header)) {
        header->units = units_over(header->units, header->cosmology.hubble);
        header->convention.is_over_h = false;
    } else if (target == SOURCE_TABLE) {
        log_warning(comm, "%s: its units are over an unknown h, which a table cannot say", path);
    }
}

static double unit_ratio(double from, double to)
{
    return fabs(from / to - 1) < SAME_UNIT ? 1 : from / to;
}

/* GADGET's usual units over h, unless the file has such units already and can state them. Returns
 * what lengths, masses and times are multiplied by. */
static Units take_hubble_out(MPI_Comm comm, const char *path, SourceFormat target,
                             SetHeader *header)
{
    bool is_over_h = header->convention.is_over_h;
    if (!is_over_h && !(header->has_units && knows_hubble(header)))
        log_warning(comm,
                    "%s: the numbers are not over h, as GADGET's are, because the source does not "
                    "state h and its units; convert what 'asphodel ic' makes of it",
                    path);
    if (!header->has_units || (is_over_h ? target == SOURCE_GADGET_HDF5 : !knows_hubble(header)))
        return (Units){1, 1, 1};
    Units from =
        is_over_h ? header->units : units_over(header->units, 1 / header->cosmology.hubble);
    Units to = header->units = usual_gadget_units();
    header->convention.is_over_h = true;
    log_info(comm, "%s is in kpc/h, 1e10 Msun/h and km/s", path);
    double length = unit_ratio(from.length, to.length);
    return (Units){length, unit_ratio(from.mass, to.mass),
                   length / unit_ratio(from.length / from.time, to.length / to.time)};
}

static void report_factors(MPI_Comm comm, const char *path, const ParticleFile *source,
                           const Translation *translation)
{
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if ((source->present & QUANTITY_BIT(q)) && translation->rescaling.factors[q] != 1)
            log_info(comm, "%s: %s is multiplied by a^%.4g = %.6g, as this format has it", path,
                     quantity_table[q].name, source->exponents.of[q] - translation->exponents.of[q],
                     translation->rescaling.factors[q]);
}

static void change_units(MPI_Comm comm, const char *path, Units factor, Translation *translation)
{
    translation->changes_units = factor.length != 1 || factor.mass != 1 || factor.time != 1;
    if (!translation->changes_units)
        return;
    rescaling_change_units(&translation->rescaling, &translation->header, factor);
    log_info(comm, "%s: lengths are multiplied by %.6g, masses by %.6g and speeds by %.6g", path,
             factor.length, factor.mass, factor.length / factor.time);
}

/* SWIFT reads no exponents, and takes what a run's snapshots have for what they are. */
bool translation_create(MPI_Comm comm, const char *path, const ParticleFile *source,
                        SourceFormat target, Translation *translation, Error *error)
{
    *translation = (Translation){.header = source->header, .exponents = source->exponents};
    SetHeader *header = &translation->header;
    Units factor = {1, 1, 1};
    if (header->cosmological) {
        if (!check_source(source, error) ||
            (target != SOURCE_GADGET_1 && !adopt_usual_units(comm, source, header, error)))
            return false;
        translation->exponents =
            target == SOURCE_ASPHODEL ? comoving_run_exponents() : comoving_gadget_exponents();
        if (target == SOURCE_ASPHODEL || target == SOURCE_TABLE)
            take_hubble_in(comm, path, target, header);
        else
            factor = take_hubble_out(comm, path, target, header);
    }
    if (header->cosmological && header->convention.obstacle[0]) {
        log_warning(comm, "%s: of the cosmology only h is kept, because it has %s", path,
                    header->convention.obstacle);
        header->cosmology = (Cosmology){.hubble = header->cosmology.hubble};
    }
    translation->rescaling = rescaling_create(particle_file_stream(source), header,
                                              &source->exponents, &translation->exponents);
    report_factors(comm, path, source, translation);
    change_units(comm, path, factor, translation);
    return true;
}
