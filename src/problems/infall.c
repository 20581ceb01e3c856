#include "problems/infall.h"

#include "physics/sph/settings.h"

bool infall_configure(Params *params, double accretion_radius, double end, Error *error)
{
    params_suggest(params, "gravity.constant", "1");
    params_suggest(params, "eos.type", "isothermal");
    if (eos_settings(params)->type != EOS_ISOTHERMAL)
        return params_refuse(params, "eos.type", error,
                             "%s needs isothermal gas; leave eos.type out",
                             params->initial_conditions.problem);
    params_suggest(params, "eos.sound_speed", "1");
    problem_suggest(params, "sinks.accretion_radius", accretion_radius);
    problem_suggest(params, "time.end", end);
    return stars_configure(params, error);
}

Layout infall_layout(const Params *params)
{
    return layout_with_sinks(params, layout_open(block_ball(params)), 1);
}

double infall_mean_rate(const Report *report, double first_mass)
{
    ProblemParticles sinks = report_sinks(report);
    double rate = (sinks.items[0].mass - first_mass) / report->age;
    LIST_FREE(&sinks);
    return rate;
}
