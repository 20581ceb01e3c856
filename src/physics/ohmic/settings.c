#include "physics/ohmic/settings.h"

#include "params/read.h"

typedef struct {
    ParamList resistivity, resistivity_densities; /* of double */
} OhmicSettings;

#define SETTING(member) PARAM_ROW(OhmicSettings, "mhd." #member, member, REAL)

static const ParamRow rows[] = {
    {SETTING(resistivity), MEASURES(diffusivity), .count = PARAM_ANY_COUNT, NOT_NEGATIVE,
     .derived = "none",
     .help = "The Ohmic eta in dB/dt = -curl(eta curl B): one value, or one for each density."},
    {SETTING(resistivity_densities), MEASURES(density), .count = PARAM_ANY_COUNT, POSITIVE,
     .derived = "none",
     .help = "Up to 64 rising densities. eta is a power law between them, and constant beyond."},
};

const ParamTable ohmic_keys = {rows, COUNT_OF(rows), sizeof(OhmicSettings)};

static const OhmicSettings *settings_of(const Params *params)
{
    return params_settings(params, &ohmic_keys);
}

bool ohmic_resolve(const ResolveContext *run, Error *error)
{
    const Params *params = run->params;
    const ParamList *values = &settings_of(params)->resistivity;
    const ParamList *densities = &settings_of(params)->resistivity_densities;
    if (densities->count == 0)
        return values->count <= 1 ||
               params_refuse(params, "mhd.resistivity", error,
                             "mhd.resistivity lists %zu values, and so needs a density for each in "
                             "mhd.resistivity_densities",
                             values->count);
    if (densities->count < 2 || densities->count > MOST_RESISTIVITIES ||
        values->count != densities->count)
        return params_refuse(params, "mhd.resistivity_densities", error,
                             "mhd.resistivity_densities lists %zu values and mhd.resistivity %zu; "
                             "both need the same number, from 2 to %d",
                             densities->count, values->count, MOST_RESISTIVITIES);
    for (size_t k = 0; k < values->count; k++)
        if (((const double *)values->items)[k] == 0)
            return params_refuse(params, "mhd.resistivity", error,
                                 "mhd.resistivity follows power laws, which cannot reach 0; give "
                                 "entry %zu a value that is too small to matter",
                                 k + 1);
    return params_check_ascending(params, "mhd.resistivity_densities", densities, error);
}

bool ohmic_is_on(const Params *params)
{
    const ParamList *values = &settings_of(params)->resistivity;
    return values->count > 0 && *(const double *)values->items > 0;
}

ResistivityLaw ohmic_law(const Params *params, const Scales *scales)
{
    const OhmicSettings *settings = settings_of(params);
    const double *values = settings->resistivity.items;
    const double *densities = settings->resistivity_densities.items;
    ResistivityLaw law = {.count = (int)settings->resistivity.count};
    for (int k = 0; k < law.count; k++)
        law.log_resistivity[k] = portable_log(values[k] / scales_unit(scales, 2, 0, -1));
    for (size_t k = 0; k < settings->resistivity_densities.count; k++)
        law.log_density[k] =
            portable_log(densities[k] / scales_unit(scales, -(int)params->dimension, 1, 0));
    return law;
}
