#include "problems/expanding.h"

#include "base/constants.h"
#include "physics/cosmology/background.h"

static const double MEGAPARSEC = 1e6 * CGS_PARSEC;

double megaparsec_over_h(const Params *params)
{
    return MEGAPARSEC / universe_of(params)->hubble / params_units(params).length;
}

bool expanding_suggest_universe(Params *params, const Cosmology *universe, Error *error)
{
    const char *name = params->initial_conditions.problem;
    params_suggest(params, "cosmology.enabled", "true");
    if (!run_is_cosmological(params))
        return params_refuse(params, "cosmology.enabled", error,
                             "%s is cosmological; leave cosmology.enabled out", name);
    const Cosmology *chosen = universe_of(params);
    problem_suggest(params, "cosmology.hubble", universe->hubble);
    problem_suggest(params, "cosmology.omega_matter", universe->matter);
    problem_suggest(params, "cosmology.omega_baryon", fmin(universe->baryon, chosen->matter));
    problem_suggest(params, "cosmology.omega_radiation", universe->radiation);
    params_suggest(params, "cosmology.omega_lambda", "%.15g",
                   1 - chosen->matter - chosen->radiation);
    double h = params->units.over_h ? 1 : chosen->hubble;
    problem_suggest(params, "units.length", MEGAPARSEC / h);
    problem_suggest(params, "units.mass", 1e10 * CGS_SOLAR_MASS / h);
    params_suggest(params, "units.velocity", "km/s");
    return true;
}

bool expanding_configure(Params *params, double side, double start_redshift, double end_redshift,
                         Error *error)
{
    const char *name = params->initial_conditions.problem;
    params_suggest(params, "gravity.self", "true");
    params_suggest(params, "box.boundaries", "periodic");
    problem_suggest(params, "box.size", side * megaparsec_over_h(params));
    for (int axis = 0; axis < 3; axis++) {
        if (params->box.boundaries[axis] != BOUNDARY_PERIODIC)
            return params_refuse(params, "box.boundaries", error,
                                 "%s needs periodic boundaries; leave box.boundaries out", name);
        if (params->box.size[axis] != params->box.size[0])
            return params_refuse(params, "box.size", error,
                                 "%s fills a cube; give box.size one length", name);
    }
    problem_suggest(params, "time.start", 1 / (1 + start_redshift));
    problem_suggest(params, "time.end", 1 / (1 + end_redshift));
    return cosmology_resolve_times(params, error);
}

double expanding_speed(const Params *params, double a)
{
    const Cosmology *universe = universe_of(params);
    return a * cosmology_hubble_constant(universe, params_units(params)) *
           cosmology_expansion_rate(universe, a);
}

Block expanding_block(const Params *params, int type, double omega)
{
    Block block = block_unit(3, params->initial_conditions.resolution, false);
    block.spacing *= params->box.size[0];
    block.density = omega * cosmology_critical_density(universe_of(params), params_units(params));
    block.type = (uint8_t)type;
    return block;
}

Layout expanding_layout(const Params *params)
{
    double side = params->box.size[0];
    return (Layout){.box_size = {side, side, side}};
}
