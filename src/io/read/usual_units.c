#include "io/read/usual_units.h"

#include <math.h>

#include "base/constants.h"
#include "base/exact_sum.h"
#include "base/log.h"
#include "physics/cosmology/background.h"

static Units gadget_units_of(double parsecs)
{
    const double mass = 1e10 * CGS_SOLAR_MASS, speed = 1e5;
    double length = parsecs * CGS_PARSEC;
    return (Units){length, mass, length / speed};
}

Units usual_gadget_units(void)
{
    const double kiloparsec = 1e3;
    return gadget_units_of(kiloparsec);
}

/* In units over h, it does not depend on h. */
static double omega_of(double mass, double volume, Units units)
{
    return mass / volume / cosmology_critical_density(&(Cosmology){.hubble = 1}, units);
}

bool usual_units_find(MPI_Comm comm, const ParticleFile *file, UsualUnits *found, Error *error)
{
    /* Mpc taken for kpc make the density 1e9 times too high. */
    const double megaparsec = 1e6, least_excess = 1e6, most_excess = 1e12;
    Stream stream = particle_file_stream(file);
    StreamCursor cursor =
        stream_start(&stream, COLUMN_BIT(QUANTITY_POSITION) | COLUMN_BIT(QUANTITY_MASS));
    ExactSum sum = {0};
    double lowest = INFINITY, highest = -INFINITY;
    while (stream_next(&cursor, error))
        for (size_t i = 0; i < cursor.batch.count; i++) {
            exact_sum_add(&sum, cursor.batch.values[QUANTITY_MASS][i]);
            lowest = fmin(lowest, cursor.batch.values[QUANTITY_POSITION][3 * i]);
            highest = fmax(highest, cursor.batch.values[QUANTITY_POSITION][3 * i]);
        }
    stream_stop(&cursor);
    exact_sum_reduce(comm, &sum, 1);
    highest = comm_max(comm, highest);
    double extent = highest - comm_min(comm, lowest), mass = exact_sum_value(&sum);
    const double *box = file->header.box_size;
    double volume = box[0] * box[1] * box[2];
    double omega =
        omega_of(mass, volume > 0 ? volume : extent * extent * extent, usual_gadget_units());
    found->units = omega > least_excess && omega < most_excess ? gadget_units_of(megaparsec)
                                                               : usual_gadget_units();
    found->omega_matter = volume > 0 ? omega_of(mass, volume, found->units) : NAN;
    return error_agree(comm, error);
}

void usual_units_report(MPI_Comm comm, const char *path, Units units)
{
    log_info(comm, "%s states no units, and is taken to be in %s/h, 1e10 Msun/h and km/s", path,
             units.length == usual_gadget_units().length ? "kpc" : "Mpc");
}

void report_unapplied_hubble(MPI_Comm comm, const char *path, const SetHeader *header)
{
    double hubble = header->convention.hubble_beside_units;
    if (!(hubble > 0) || hubble == 1)
        return;
    if (header->convention.units_hold_hubble)
        log_info(comm, "%s: its units of length and mass include 1/h, with h = %.4g", path, hubble);
    else
        log_warning(comm,
                    "%s: HubbleParam = %.4g is not applied, so lengths, masses and times stay in "
                    "the file's units divided by h",
                    path, hubble);
}
