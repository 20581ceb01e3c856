#include "params/read.h"
#include "params/row.h"
#include "physics/sph/eos.h"

enum {
    IDEAL = 1 << EOS_IDEAL,
    ISOTHERMAL = 1 << EOS_ISOTHERMAL,
    POLYTROPIC = 1 << EOS_POLYTROPIC,
    BAROTROPIC = 1 << EOS_BAROTROPIC,
    LIQUID = 1 << EOS_TAIT | 1 << EOS_LINEAR
};

typedef struct {
    const char *key;
    bool given;
    unsigned used_by, needed_by;
} KeyUse;

static bool check_keys(const Params *params, Error *error)
{
    const KeyUse uses[] = {
        {"eos.sound_speed", !isnan(params->eos.sound_speed), ISOTHERMAL | BAROTROPIC | LIQUID,
         ISOTHERMAL | BAROTROPIC},
        {"eos.polytropic_constant", !isnan(params->eos.polytropic_constant), POLYTROPIC,
         POLYTROPIC},
        {"eos.break_densities", params->eos.break_densities.count > 0, BAROTROPIC, BAROTROPIC},
        {"eos.exponents", params->eos.exponents.count > 0, BAROTROPIC, BAROTROPIC},
        {"eos.rest_density", !isnan(params->eos.rest_density), LIQUID, LIQUID},
        {"eos.stiffness", !isnan(params->eos.stiffness), LIQUID, 0},
        {"eos.clamp_negative_pressure", params->eos.clamp_negative_pressure, LIQUID, 0},
        {"eos.temperature_floor", params->eos.temperature_floor > 0, IDEAL, 0},
        {"initial_conditions.temperature", !isnan(params->initial_conditions.temperature), IDEAL,
         0},
    };
    const char *name = row_named("eos.type")->choices[params->eos.type];
    unsigned type = 1U << params->eos.type;
    for (const KeyUse *use = uses; use < uses + COUNT_OF(uses); use++) {
        if (use->given && !(use->used_by & type))
            return params_refuse(params, use->key, error,
                                 "eos.type %s has no use for %s; remove it or choose another type",
                                 name, use->key);
        if (!use->given && (use->needed_by & type))
            return params_refuse(params, "eos.type", error, "eos.type %s needs %s", name, use->key);
    }
    if ((type & LIQUID) && isnan(params->eos.stiffness) && isnan(params->eos.sound_speed))
        return params_refuse(params, "eos.type", error,
                             "eos.type %s needs eos.sound_speed or eos.stiffness", name);
    return true;
}

static bool check_breaks(const Params *params, Error *error)
{
    const double *densities = params->eos.break_densities.items;
    size_t count = params->eos.break_densities.count;
    if (count > MOST_EOS_BREAKS)
        return params_refuse(params, "eos.break_densities", error,
                             "eos.break_densities lists %zu densities; the limit is %d", count,
                             MOST_EOS_BREAKS);
    if (params->eos.exponents.count != count)
        return params_refuse(params, "eos.exponents", error,
                             "eos.exponents needs one value for each of eos.break_densities (%zu), "
                             "not %zu; below the first, the gas is isothermal",
                             count, params->eos.exponents.count);
    for (size_t k = 1; k < count; k++)
        if (densities[k] <= densities[k - 1])
            return params_refuse(params, "eos.break_densities", error,
                                 "eos.break_densities must increase, but %g follows %g",
                                 densities[k], densities[k - 1]);
    return true;
}

bool eos_resolve_params(Params *params, Error *error)
{
    if (params->eos.type == EOS_TAIT)
        params_suggest(params, "eos.gamma", "7");
    return check_keys(params, error) && check_breaks(params, error);
}
