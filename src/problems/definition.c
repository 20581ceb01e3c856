#include "problems/definition.h"

#include "physics/sph/settings.h"

void problem_suggest(Params *params, const char *key, double value)
{
    params_suggest(params, key, "%.17g", value);
}

bool problem_end_at_time_one(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", 1);
    return true;
}

void problem_suggest_gravity(Params *params, double softening)
{
    params_suggest(params, "gravity.self", "true");
    params_suggest(params, "gravity.constant", "1");
    problem_suggest(params, "gravity.softening", softening);
}

void problem_suggest_uniform_gravity(Params *params, int axis, double acceleration)
{
    double wanted[3] = {0};
    wanted[axis] = acceleration;
    params_suggest(params, "gravity.external",
                   "{type: uniform, acceleration: [%.17g, %.17g, %.17g]}", wanted[0], wanted[1],
                   wanted[2]);
}

bool problem_suggest_size(Params *params, const double size[3], Error *error)
{
    params_suggest(params, "box.size", "[%.17g, %.17g, %.17g]", size[0], size[1], size[2]);
    for (int axis = 0; axis < params->dimension; axis++)
        if (params->box.size[axis] != size[axis])
            return params_refuse(params, "box.size", error,
                                 "%s has a box of its own; leave box.size out",
                                 params->initial_conditions.problem);
    return true;
}

bool problem_check_gamma(const Params *params, double least, double most, Error *error)
{
    if (eos_settings(params)->gamma >= least && eos_settings(params)->gamma <= most)
        return true;
    return params_refuse(params, "eos.gamma", error, "%s needs an eos.gamma from %.4g to %.4g",
                         params->initial_conditions.problem, least, most);
}

Random scene_random(const ProblemScene *scene, uint64_t id)
{
    return (Random){.seed = (uint64_t)scene->params->initial_conditions.seed, .id = id};
}
