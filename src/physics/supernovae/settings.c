#include "physics/supernovae/settings.h"

#include "base/log.h"
#include "params/read.h"
#include "physics/sph/settings.h"
#include "physics/star_formation/settings.h"
#include "physics/walls/settings.h"

/* In ergs. More is a number of ergs that was taken in the run's units. */
static const double MOST_ENERGY = 1e62;
/* Each takes some 50 microseconds on every rank. */
static const double MOST_RANDOM_SUPERNOVAE = 1e9;

static const Measure measure_energy = {
    .name = "an energy", .example = "1e51 erg", .length = 2, .mass = 1, .time = -2};
static const Measure measure_rate = {.name = "a rate", .example = "20 Myr^-1", .time = -1};

#define EVENT_KEY(member) PARAM_ROW(ListedSupernova, #member, member, REAL)

static const ParamRow event_rows[] = {
    {EVENT_KEY(time), MEASURES(time), .help = "When it goes off."},
    {EVENT_KEY(position), MEASURES(length), .count = 3, .help = "Where, as [x, y, z]."},
    {EVENT_KEY(energy), MEASURES(energy), POSITIVE, .derived = "supernovae.energy",
     .help = "What it gives the gas."},
};

static const ParamTable event_table = {event_rows, COUNT_OF(event_rows), sizeof(ListedSupernova)};

#define SETTING(member, kind) PARAM_ROW(SupernovaSettings, "supernovae." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(events, RECORD), .count = PARAM_ANY_COUNT, .record = &event_table, .derived = "none",
     .help = "Supernovae at given times and places: one mapping or a list."},
    {SETTING(rate, REAL), MEASURES(rate), POSITIVE, .derived = "none",
     .help = "The mean number of random supernovae per time, in the whole run."},
    {SETTING(placement, CHOICE), CHOICES("volume", "mass"), .fallback = "volume",
     .help = "Whether they fall evenly in the box, or on the gas. An open box defaults to mass."},
    {SETTING(seed, INTEGER), NOT_NEGATIVE, .fallback = "1",
     .help = "Selects their times and places."},
    {SETTING(energy, REAL), MEASURES(energy), POSITIVE, .derived = "1e51 erg",
     .help = "The energy of each supernova, also of those from stars."},
};

const ParamTable supernova_keys = {rows, COUNT_OF(rows), sizeof(SupernovaSettings)};

bool supernovae_are_on(const Params *params)
{
    const SupernovaSettings *settings = supernova_settings(params);
    return settings->events.count > 0 || settings->rate > 0 || stars_give_feedback(params);
}

double energy_unit_in_ergs(const Params *params)
{
    const Units units = params_units(params);
    double speed = units.length / units.time;
    return units.mass * speed * speed;
}

static bool check_energy(const Params *params, const char *key, double energy, Error *error)
{
    double ergs = energy * energy_unit_in_ergs(params);
    return !(ergs > MOST_ENERGY) || params_refuse(params, key, error,
                                                  "an energy of %g in the run's units is %.4g erg; "
                                                  "write it with its unit, as in 1e51 erg",
                                                  energy, ergs);
}

static bool check_events(MPI_Comm comm, const Params *params, Error *error)
{
    const ParamList *list = &supernova_settings(params)->events;
    const ListedSupernova *events = list->items;
    size_t within_run = 0;
    for (size_t k = 0; k < list->count; k++) {
        const double *x = events[k].position;
        if (isnan(x[0] + x[1] + x[2]))
            return params_refuse(
                params, "supernovae.events", error,
                "entry %zu of supernovae.events needs a position with three coordinates", k + 1);
        for (int axis = 0; axis < 3; axis++)
            if (walls_clearance(params, axis, x[axis]) < 0)
                return params_refuse(params, "supernovae.events", error,
                                     "entry %zu of supernovae.events lies behind a wall of the box",
                                     k + 1);
        if (!check_energy(params, "supernovae.events", events[k].energy, error))
            return false;
        within_run += events[k].time >= params->time.start &&
                      (params->time.is_open || events[k].time < params->time.end);
    }
    if (within_run < list->count)
        log_info(comm,
                 "%zu of the %zu listed supernovae lie between the start and the end of the run",
                 within_run, list->count);
    return true;
}

static bool resolve_rate(Params *params, Error *error)
{
    const SupernovaSettings *settings = supernova_settings(params);
    if (isnan(settings->rate))
        return true;
    bool is_boxed = boundaries_enclose(params, 3);
    if (!is_boxed)
        params_suggest(params, "supernovae.placement", "mass");
    if (settings->placement == PLACEMENT_VOLUME &&
        isnan(params->box.size[0] + params->box.size[1] + params->box.size[2]))
        return params_refuse(params, "supernovae.placement", error,
                             "supernovae.placement volume needs a box.size for each axis");
    double expected = settings->rate * (params->time.end - params->time.start);
    return params->time.is_open || expected <= MOST_RANDOM_SUPERNOVAE ||
           params_refuse(params, "supernovae.rate", error,
                         "supernovae.rate gives %.3g supernovae in this run, and the limit is %g; "
                         "check its unit",
                         expected, MOST_RANDOM_SUPERNOVAE);
}

bool supernovae_resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    const SupernovaSettings *settings = supernova_settings(params);
    if (isnan(settings->rate) && (settings->seed != 1 || settings->placement != PLACEMENT_VOLUME))
        return params_refuse(
            params, settings->seed != 1 ? "supernovae.seed" : "supernovae.placement", error,
            "supernovae.seed and supernovae.placement need supernovae.rate");
    if (!supernovae_are_on(params))
        return isnan(settings->energy) ||
               params_refuse(
                   params, "supernovae.energy", error,
                   "no supernova would go off; give supernovae.events or supernovae.rate");
    const char *key = settings->events.count > 0 ? "supernovae.events" : "supernovae.rate";
    if (run->counts[TYPE_GAS] == 0 || eos_settings(params)->type != EOS_IDEAL ||
        params->dimension != 3)
        return params_refuse(params, key, error,
                             "supernovae need gas of eos.type ideal, in three dimensions");
    if (params->units.are_assumed)
        log_warning(run->comm, "the initial conditions state no units, so supernovae take them as "
                               "cgs; set units if that is not meant");
    params_suggest(params, "supernovae.energy", "%.17g",
                   USUAL_SUPERNOVA_ENERGY / energy_unit_in_ergs(params));
    return check_energy(params, "supernovae.energy", settings->energy, error) &&
           check_events(run->comm, params, error) && resolve_rate(params, error);
}

/* The nearest gas gets the energy however far it is, so a place in the wrong unit would pass. */
bool supernovae_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    const double most_extents = 10;
    const ParamList *list = &supernova_settings(params)->events;
    double low[3], high[3], extent = 0;
    for (int axis = 0; axis < 3 && list->count > 0; axis++) {
        low[axis] = INFINITY, high[axis] = -INFINITY;
        for (size_t i = 0; i < set->count; i++) {
            low[axis] = fmin(low[axis], set->position[i][axis]);
            high[axis] = fmax(high[axis], set->position[i][axis]);
        }
        low[axis] = comm_min(comm, low[axis]);
        high[axis] = comm_max(comm, high[axis]);
        extent = fmax(extent, high[axis] - low[axis]);
    }
    for (size_t k = 0; k < list->count; k++)
        for (int axis = 0; axis < 3; axis++) {
            double x = ((const ListedSupernova *)list->items)[k].position[axis];
            if (extent > 0 && fmax(low[axis] - x, x - high[axis]) > most_extents * extent)
                return params_refuse(params, "supernovae.events", error,
                                     "entry %zu of supernovae.events has %c = %.4g, far from all "
                                     "particles, which lie from %.4g to %.4g; check its unit",
                                     k + 1, "xyz"[axis], x, low[axis], high[axis]);
        }
    return true;
}
