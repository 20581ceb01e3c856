#include "physics/star_formation/settings.h"

#include <inttypes.h>

#include "base/constants.h"
#include "base/log.h"
#include "params/read.h"
#include "physics/cooling/settings.h"
#include "physics/gravity/settings.h"
#include "physics/sph/settings.h"

static const double USUAL_MASS_PER_SUPERNOVA = 100 * CGS_SOLAR_MASS;

static const Measure measure_number_density = {
    .name = "a number density", .example = "0.1 cm^-3", .length = -3, .is_cgs = true};

#define SETTING(member, kind)                                                                      \
    PARAM_ROW(StarFormationSettings, "star_formation." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(enabled, FLAG), .fallback = "false", .is_switch = true,
     .help = "Whether gas forms stars. Writing this section, or any key of it, turns that on."},
    {SETTING(hydrogen_density, REAL), MEASURES(number_density), POSITIVE, .fallback = "0.1",
     .help = "In atoms per cm^3. Only denser gas forms stars."},
    {SETTING(max_temperature, REAL), MEASURES(temperature), POSITIVE, .fallback = "3e4",
     .help = "In kelvin. Only colder ideal gas forms stars."},
    {SETTING(efficiency, REAL), .range = "(0, 1]", .fallback = "0.02",
     .help = "The share of that gas that turns into stars in a free-fall time."},
    {SETTING(feedback, FLAG), .fallback = "true", .help = "Whether the stars set off supernovae."},
    {SETTING(mass_per_supernova, REAL), MEASURES(mass), POSITIVE, .derived = "100 Msun",
     .help = "The mass of stars that gives one supernova."},
    {SETTING(seed, INTEGER), NOT_NEGATIVE, .fallback = "1",
     .help = "Selects which particles become stars, and when they explode."},
};

const ParamTable star_formation_keys = {rows, COUNT_OF(rows), sizeof(StarFormationSettings)};

bool star_formation_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    const double *pending =
        stars_form(params) ? particle_set_dataset(set, PENDING_SUPERNOVAE) : NULL;
    for (size_t i = 0; pending && i < set->count && error->status == STATUS_OK; i++) {
        double most = ceil(set->mass[i] * params_units(params).mass / CGS_SOLAR_MASS);
        if (set->type[i] == TYPE_STAR &&
            !(pending[i] >= 0 && pending[i] <= most && pending[i] == floor(pending[i])))
            params_refuse(params, "initial_conditions.file", error,
                          "star %" PRIu64 " has " PENDING_SUPERNOVAE
                          " = %g; it must be a whole number, and at most one per solar mass",
                          set->id[i], pending[i]);
    }
    return error_agree(comm, error);
}

/* NULL if the run can form stars. */
static const char *obstacle(const ResolveContext *run)
{
    const Params *params = run->params;
    if (run->counts[TYPE_GAS] == 0 || hydro_settings(params)->scheme == SCHEME_LIQUID)
        return "needs gas";
    if (params->dimension != 3)
        return "needs three dimensions";
    if (params->units.are_assumed)
        return "needs to know what the run's numbers mean; set units";
    if (run->body_type == TYPE_STAR)
        return "makes particles of type 4, so sinks.type has to be another";
    if (stars_give_feedback(params) && eos_settings(params)->type != EOS_IDEAL)
        return "needs eos.type: ideal for its supernovae, or star_formation.feedback: false";
    return NULL;
}

bool star_formation_resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    const StarFormationSettings *settings = star_formation_settings(params);
    if (!settings->enabled)
        return true;
    if (obstacle(run))
        return params_refuse(params, "star_formation.enabled", error, "star formation %s",
                             obstacle(run));
    double mass_unit = params_units(params).mass;
    params_suggest(params, "star_formation.mass_per_supernova", "%.17g",
                   USUAL_MASS_PER_SUPERNOVA / mass_unit);
    double solar_masses = settings->mass_per_supernova * mass_unit / CGS_SOLAR_MASS;
    if (solar_masses < 1 || solar_masses > 1e6)
        return params_refuse(params, "star_formation.mass_per_supernova", error,
                             "star_formation.mass_per_supernova is %.4g Msun, and must be from 1 "
                             "to 1e6; write it with its unit",
                             solar_masses);
    log_info(run->comm, "Gas with n_H above %g / cm^3, a density of %.4g, forms stars of type %d",
             settings->hydrogen_density, settings->hydrogen_density / hydrogen_per_density(params),
             TYPE_STAR);
    return gravity_check_softening(params, (const int64_t[PARTICLE_TYPES]){[TYPE_STAR] = 1}, error);
}
