#include "io/phantom/terms.h"

#include <string.h>

#include "base/constants.h"
#include "base/log.h"
#include "io/phantom/disk_law.h"

/* Phantom's value in cgs. With sinks or self-gravity, it replaces a dump's units by its own unless
 * they make this 1 to 1e-12. */
static const double PHANTOM_G = 6.672041e-8;
static const double G_ROUNDING = 1e-13;

static bool refuse(const char *path, const char *what, Error *error)
{
    return error_set(error, STATUS_BAD_INPUT, "%s: a dump of Phantom cannot be written for %s",
                     path, what);
}

bool dump_check_source(const char *path, const SetHeader *header, Error *error)
{
    const bool *periodic = header->periodic, *inflow = header->has_inflow;
    const struct {
        bool applies;
        const char *what;
    } obstacles[] = {
        {header->dimension != 3, "fewer than three dimensions"},
        {header->cosmological, "a cosmological file"},
        {header_has_walls(header) || inflow[0] || inflow[1] || inflow[2],
         "a box with walls, inflow or outflow"},
        {periodic[0] != periodic[1] || periodic[1] != periodic[2],
         "a box that is periodic along some axes only"},
        {header->energy_is_entropy || header->energy_is_temperature,
         "entropies or temperatures; convert the first snapshot of a run"},
        {header->run.is_partial, "a small dump, which has no velocities"},
        {header->run.foreign_physics[0] != '\0', header->run.foreign_physics},
        {header->run.external == STATED_OTHER_FIELD,
         "external fields other than one point mass at the origin"},
    };
    for (size_t k = 0; k < COUNT_OF(obstacles); k++)
        if (obstacles[k].applies)
            return refuse(path, obstacles[k].what, error);
    return true;
}

static bool fit_disk(const SetHeader *header, const Stream *stream, DiskFit *fit, Error *error)
{
    StreamCursor cursor = stream_start(stream, QUANTITY_BIT(QUANTITY_POSITION) |
                                                   QUANTITY_BIT(QUANTITY_INTERNAL_ENERGY));
    const ParticleBatch *batch = &cursor.batch;
    while (stream_next(&cursor, error))
        for (size_t i = 0; i < batch->count; i++)
            if (batch->type[i] == TYPE_GAS)
                disk_fit_add(fit, batch->values[QUANTITY_POSITION] + 3 * i,
                             (header->adiabatic_index - 1) *
                                 batch->values[QUANTITY_INTERNAL_ENERGY][i]);
    stream_stop(&cursor);
    return error->status == STATUS_OK;
}

static bool choose_disk_law(const char *path, const SetHeader *header, const Stream *stream,
                            const DumpInventory *inventory, DumpTerms *terms, Error *error)
{
    DiskFit fit = {.q = header->run.q};
    size_t sinks = inventory->sinks.count;
    for (size_t k = 0; k < sinks; k++)
        point_masses_add(&fit.centers, inventory->sinks.items[k].mass,
                         inventory->sinks.items[k].position);
    terms->q = fit.q;
    terms->ieos = sinks == 1   ? IEOS_AROUND_SINK
                  : sinks == 2 ? IEOS_AROUND_BINARY
                               : IEOS_AROUND_ALL_SINKS;
    if (terms->iexternalforce) {
        fit.centers = point_mass_at_origin();
        terms->ieos = IEOS_AROUND_ORIGIN;
    }
    /* Phantom refuses a disk whose temperature does not fall. */
    if (terms->q == 0)
        terms->ieos = IEOS_ISOTHERMAL;
    terms->isink = terms->ieos == IEOS_AROUND_SINK;
    double misfit = header->run.misfit;
    if (terms->polyk == 0) {
        if (!fit_disk(header, stream, &fit, error))
            return false;
        terms->polyk = disk_fit_polyk(&fit);
        misfit = disk_fit_scatter(&fit);
    }
    return misfit <= LARGEST_DISK_MISFIT ||
           refuse(path,
                  "a locally isothermal gas whose InternalEnergy is missing, or does not follow "
                  "from the origin or from up to 16 sinks",
                  error);
}

static bool choose_law(const char *path, const SetHeader *header, const Stream *stream,
                       const DumpInventory *inventory, DumpTerms *terms, Error *error)
{
    const char *law = header->gas_law;
    double gamma = header->adiabatic_index != 0 ? header->adiabatic_index : USUAL_ADIABATIC_INDEX;
    terms->has_energies = !*law;
    terms->ieos = IEOS_ADIABATIC;
    terms->gamma = gamma;
    terms->polyk = *law ? header->run.polytropic_constant : 0;
    if (!*law || inventory->species[ITYPE_GAS - 1].count == 0)
        return true;
    if (header->run.is_known) {
        if (strcmp(law, "polytropic") == 0)
            return true;
        terms->gamma = 1;
        if (strcmp(law, "locally_isothermal") == 0)
            return choose_disk_law(path, header, stream, inventory, terms, error);
        terms->ieos = strcmp(law, "barotropic") == 0 ? IEOS_BAROTROPIC : IEOS_ISOTHERMAL;
        if (terms->ieos == IEOS_BAROTROPIC || strcmp(law, "isothermal") == 0)
            return true;
    }
    char *what = memory_format("the equation of state '%s'%s", law,
                               header->run.is_known ? "" : ", of which the file has only the name");
    refuse(path, what, error);
    free(what);
    return false;
}

/* Many files have a box size that means nothing. */
static bool is_periodic(const SetHeader *header, const DumpInventory *inventory)
{
    if (header->has_boundaries)
        return header->periodic[0] && header->box_size[0] > 0;
    bool is_inside = true;
    for (const Species *species = inventory->species; species < inventory->species + WRITTEN_ITYPES;
         species++)
        for (int axis = 0; axis < 3; axis++)
            is_inside &= header->box_size[axis] > 0 && species->low[axis] >= 0 &&
                         species->high[axis] <= header->box_size[axis];
    return is_inside;
}

/* Phantom has G = 1. The unit of time makes it so, and that of mass takes up the difference between
 * the two codes' values of G, so that G M stays what it is. */
static void choose_units(const SetHeader *header, const DumpInventory *inventory, DumpTerms *terms)
{
    const StatedRun *run = &header->run;
    Units *units = &terms->units;
    *units = header->has_units ? header->units : (Units){1, 1, 1};
    double constant = header->gravitational_constant;
    if (!(constant > 0))
        constant =
            header->has_units ? gravitational_constant_in(*units, CGS_GRAVITATIONAL_CONSTANT) : 1;
    bool has_gravity = stated_run_has_gravity(run) || inventory->sinks.count > 0 ||
                       (!run->is_known && header->has_units);
    terms->time_factor = has_gravity ? sqrt(constant) : 1;
    units->time /= terms->time_factor;
    double theirs = gravitational_constant_in(*units, PHANTOM_G);
    if (has_gravity && fabs(theirs - 1) > G_ROUNDING)
        units->mass /= theirs;
}

bool dump_choose_terms(const char *path, const SetHeader *header, QuantitySet present,
                       const Stream *stream, const DumpInventory *inventory, DumpTerms *terms,
                       Error *error)
{
    *terms = (DumpTerms){.iexternalforce =
                             header->run.external == STATED_CENTRAL_MASS ? IEXTERNAL_POINT_MASS : 0,
                         .is_periodic = is_periodic(header, inventory)};
    if (inventory->particle_count > INT32_MAX / (int64_t)sizeof(double))
        return refuse(path, "so many particles that an array is above 2 GiB", error);
    if (inventory->species[ITYPE_GAS - 1].count > 0 &&
        !(present & (QUANTITY_BIT(QUANTITY_DENSITY) | QUANTITY_BIT(QUANTITY_SUPPORT_RADIUS))))
        return refuse(path,
                      "gas without densities or smoothing lengths; convert the first snapshot of "
                      "a run",
                      error);
    choose_units(header, inventory, terms);
    terms->has_field = column_named(stream->extras, MAGNETIC_FIELD) != COLUMN_ID;
    terms->field_factor = 1 / (sqrt(header_permeability(header)) * terms->time_factor);
    return choose_law(path, header, stream, inventory, terms, error);
}

void dump_report_terms(const char *path, const SetHeader *header, const DumpTerms *terms)
{
    MPI_Comm comm = MPI_COMM_SELF;
    const Units *units = &terms->units;
    if (terms->time_factor != 1 || units->mass != (header->has_units ? header->units.mass : 1))
        log_info(comm,
                 "%s: Phantom has G = 1, so times are multiplied by %.6g, and the units are %.6g "
                 "cm, %.6g g and %.6g s",
                 path, terms->time_factor, units->length, units->mass, units->time);
    if (!header->has_boundaries && header->box_size[0] > 0)
        log_warning(comm, "%s: the source has a box size but states no boundaries; the dump is %s",
                    path, terms->is_periodic ? "periodic" : "open, because particles lie outside");
    log_info(comm,
             "%s: build Phantom with ISOTHERMAL=%s%s%s%s, and set ieos = %d%s%s in its input file",
             path, terms->has_energies ? "no" : "yes", terms->is_periodic ? " PERIODIC=yes" : "",
             header->run.self_gravity ? " GRAVITY=yes" : "", terms->has_field ? " MHD=yes" : "",
             terms->ieos,
             terms->ieos == IEOS_BAROTROPIC ? ", the critical densities and their exponents" : "",
             terms->iexternalforce ? ", iexternalforce = 1 and its mass" : "");
}
