#include "problems/cloud.h"

#include "base/constants.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"

static const double MOLECULAR_WEIGHT = 2;

double cloud_density(const Params *params, double density)
{
    Units units = params_units(params);
    return density / (units.mass / (units.length * units.length * units.length));
}

double cloud_speed(const Params *params, double speed)
{
    Units units = params_units(params);
    return speed * units.time / units.length;
}

static double free_fall_time(const Params *params, const Cloud *cloud)
{
    double cube = cloud->radius * cloud->radius * cloud->radius;
    return M_PI * sqrt(cube / (8 * CGS_GRAVITATIONAL_CONSTANT * CGS_SOLAR_MASS)) /
           params_units(params).time;
}

bool cloud_configure(Params *params, const Cloud *cloud, Error *error)
{
    params_suggest(params, "eos.type", "barotropic");
    EosType type = eos_settings(params)->type;
    if (type != EOS_BAROTROPIC && type != EOS_ISOTHERMAL)
        return params_refuse(params, "eos.type", error,
                             "%s needs an eos.type of barotropic or isothermal",
                             params->initial_conditions.problem);
    problem_suggest(params, "eos.mean_molecular_weight", MOLECULAR_WEIGHT);
    params_suggest(params, "gravity.self", "true");
    if (!params_has(params, "gravity.softening"))
        params_suggest(params, "gravity.adaptive_softening", "true");
    problem_suggest(params, "time.end", cloud->free_fall_times * free_fall_time(params, cloud));
    params_suggest(params, "sinks.enabled", "true");
    if (sink_settings(params)->enabled) {
        problem_suggest(params, "sinks.creation_density",
                        cloud_density(params, cloud->creation_density));
        problem_suggest(params, "sinks.accretion_radius",
                        cloud->accretion_radius / params_units(params).length);
    }
    return true;
}

void cloud_rotation(const Params *params, const Cloud *cloud, const double offset[3],
                    double velocity[3])
{
    double angular_speed = cloud->angular_speed * params_units(params).time;
    velocity[0] = -angular_speed * offset[1];
    velocity[1] = angular_speed * offset[0];
}

static int heaviest_first(const void *first, const void *second)
{
    const ProblemParticle *a = first, *b = second;
    return a->mass != b->mass ? (a->mass > b->mass ? -1 : 1) : (a->id > b->id) - (a->id < b->id);
}

ProblemParticles cloud_report(const Report *report, const Cloud *cloud)
{
    ProblemParticles sinks = report_sinks(report);
    report_print(report, "free-fall times", report->age / free_fall_time(report->params, cloud));
    report_print(report, "sinks", (double)sinks.count);
    if (sinks.count > 1)
        qsort(sinks.items, sinks.count, sizeof *sinks.items, heaviest_first);
    return sinks;
}
