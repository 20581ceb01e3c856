#include "base/constants.h"
#include "base/portable_math.h"
#include "params/read.h"
#include "params/row.h"
#include "particles/particle_set.h"
#include "physics/sph/settings.h"

enum {
    IDEAL = 1 << EOS_IDEAL,
    ISOTHERMAL = 1 << EOS_ISOTHERMAL,
    POLYTROPIC = 1 << EOS_POLYTROPIC,
    BAROTROPIC = 1 << EOS_BAROTROPIC,
    LOCALLY_ISOTHERMAL = 1 << EOS_LOCALLY_ISOTHERMAL,
    LIQUID = 1 << EOS_TAIT | 1 << EOS_LINEAR
};

typedef struct {
    const char *key;
    bool given;
    unsigned used_by, needed_by;
} KeyUse;

static bool check_keys(const Params *params, Error *error)
{
    const EosSettings *eos = eos_settings(params);
    const KeyUse uses[] = {
        {"eos.sound_speed", !isnan(eos->sound_speed), ISOTHERMAL | BAROTROPIC | LIQUID,
         ISOTHERMAL | BAROTROPIC},
        {"eos.polytropic_constant", !isnan(eos->polytropic_constant), POLYTROPIC, POLYTROPIC},
        {"eos.break_densities", eos->break_densities.count > 0, BAROTROPIC, BAROTROPIC},
        {"eos.exponents", eos->exponents.count > 0, BAROTROPIC, BAROTROPIC},
        {"eos.aspect_ratio", !isnan(eos->aspect_ratio), LOCALLY_ISOTHERMAL, LOCALLY_ISOTHERMAL},
        {"eos.reference_radius", !isnan(eos->reference_radius), LOCALLY_ISOTHERMAL,
         LOCALLY_ISOTHERMAL},
        {"eos.heating_sinks", eos->heating_sinks.count > 0, LOCALLY_ISOTHERMAL, 0},
        {"eos.central_mass", !isnan(eos->central_mass), LOCALLY_ISOTHERMAL, 0},
        {"eos.q", !isnan(eos->q), LOCALLY_ISOTHERMAL, 0},
        {"eos.rest_density", !isnan(eos->rest_density), LIQUID, LIQUID},
        {"eos.stiffness", !isnan(eos->stiffness), LIQUID, 0},
        {"eos.clamp_negative_pressure", eos->clamp_negative_pressure, LIQUID, 0},
        {"eos.temperature_floor", eos->temperature_floor > 0, IDEAL, 0},
        {"initial_conditions.temperature", !isnan(params->initial_conditions.temperature), IDEAL,
         0},
    };
    const char *name = row_named("eos.type")->choices[eos->type];
    unsigned type = 1U << eos->type;
    for (const KeyUse *use = uses; use < uses + COUNT_OF(uses); use++) {
        if (use->given && !(use->used_by & type))
            return params_refuse(params, use->key, error,
                                 "eos.type %s has no use for %s; remove it or choose another type",
                                 name, use->key);
        if (!use->given && (use->needed_by & type))
            return params_refuse(params, "eos.type", error, "eos.type %s needs %s", name, use->key);
    }
    if ((type & LIQUID) && isnan(eos->stiffness) && isnan(eos->sound_speed))
        return params_refuse(params, "eos.type", error,
                             "eos.type %s needs eos.sound_speed or eos.stiffness", name);
    return true;
}

static bool check_breaks(const Params *params, Error *error)
{
    const EosSettings *eos = eos_settings(params);
    size_t count = eos->break_densities.count;
    if (count > MOST_EOS_BREAKS)
        return params_refuse(params, "eos.break_densities", error,
                             "eos.break_densities lists %zu densities; the limit is %d", count,
                             MOST_EOS_BREAKS);
    if (eos->exponents.count != count)
        return params_refuse(params, "eos.exponents", error,
                             "eos.exponents needs one value for each of eos.break_densities (%zu), "
                             "not %zu; below the first, the gas is isothermal",
                             count, eos->exponents.count);
    return params_check_ascending(params, "eos.break_densities", &eos->break_densities, error);
}

bool eos_resolve_params(Params *params, Error *error)
{
    if (eos_settings(params)->type == EOS_TAIT)
        params_suggest(params, "eos.gamma", "7");
    if (eos_settings(params)->type == EOS_LOCALLY_ISOTHERMAL)
        params_suggest(params, "eos.q", "0.25");
    return check_keys(params, error) && check_breaks(params, error);
}

static double liquid_exponent(const Params *params)
{
    return eos_settings(params)->type == EOS_TAIT ? eos_settings(params)->gamma : 1;
}

/* At the rest density, or below the first break. */
static double base_sound_speed(const Params *params)
{
    const EosSettings *eos = eos_settings(params);
    if (!isnan(eos->sound_speed))
        return eos->sound_speed;
    double root = sqrt(eos->stiffness);
    return eos->type == EOS_LINEAR ? root : root * sqrt(eos->gamma) / sqrt(eos->rest_density);
}

/* Through logarithms, because in cgs units rho^gamma may be beyond double precision. */
static double polytropic_sound_speed(const Params *params, double density)
{
    double gamma = eos_settings(params)->gamma;
    return portable_exp((portable_log(gamma) +
                         portable_log(eos_settings(params)->polytropic_constant) +
                         (gamma - 1) * portable_log(density)) /
                        2);
}

double eos_typical_sound_speed(const Params *params, double mean_density)
{
    if (eos_follows_energy(eos_settings(params)->type))
        return 0;
    return eos_settings(params)->type == EOS_POLYTROPIC
               ? polytropic_sound_speed(params, mean_density)
               : base_sound_speed(params);
}

static PowerLaw law_through(double density, double sound_speed, double exponent)
{
    return (PowerLaw){density, density * sound_speed * sound_speed / exponent, exponent};
}

/* The pressure is continuous at each. */
static void add_breaks(Eos *eos, const Params *params, double density_unit)
{
    const EosSettings *settings = eos_settings(params);
    const double *densities = settings->break_densities.items;
    const double *exponents = settings->exponents.items;
    for (size_t k = 0; k < settings->break_densities.count; k++) {
        double density = densities[k] / density_unit;
        eos->pieces[eos->piece_count++] = (PowerLaw){
            density, density * power_law_per_density(&eos->pieces[k], density), exponents[k]};
    }
}

Eos eos_create(const Params *params, const Scales *scales)
{
    const EosSettings *settings = eos_settings(params);
    Eos eos = {.type = settings->type,
               .gamma = (float)settings->gamma,
               .sound_index = settings->type == EOS_IDEAL ? (float)settings->gamma : 1,
               .clamp_pressure = settings->clamp_negative_pressure,
               .piece_count = 1};
    if (eos_follows_energy(eos.type))
        return eos;
    double density_unit = scales_unit(scales, -(int)params->dimension, 1, 0);
    double sound_speed = eos_typical_sound_speed(params, density_unit) / scales->velocity;
    if (eos_is_liquid(eos.type))
        eos.pieces[0] = law_through(settings->rest_density / density_unit, sound_speed,
                                    liquid_exponent(params));
    else
        eos.pieces[0] =
            law_through(1, sound_speed, eos.type == EOS_POLYTROPIC ? settings->gamma : 1);
    add_breaks(&eos, params, density_unit);
    return eos;
}

double eos_energy_per_kelvin(const Params *params)
{
    return eos_energy_per_kelvin_at(params, eos_settings(params)->mean_molecular_weight);
}

double eos_energy_per_kelvin_at(const Params *params, double molecular_weight)
{
    Units units = params_units(params);
    double speed = units.length / units.time;
    double particle_mass = molecular_weight * CGS_PROTON_MASS;
    return CGS_BOLTZMANN_CONSTANT / ((eos_settings(params)->gamma - 1) * particle_mass) /
           (speed * speed);
}
