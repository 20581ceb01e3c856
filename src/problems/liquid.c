#include "problems/liquid.h"

#include "sph/eos.h"
#include "sph/kernel.h"

/* The support radius. In any dimension, the sum of the kernel's gradient over a cubic lattice is
 * then within 0.8% of its integral, and in 2D and 3D that of Müller's Laplacian is within 2.3%. */
static const double SUPPORT_IN_SPACINGS = 2.85;
static const double SOUND_PER_FLOW = 10;

bool liquid_suggest_scheme(Params *params, Error *error)
{
    params_suggest(params, "hydro.scheme", "liquid");
    params_suggest(params, "eos.type", "tait");
    params_suggest(params, "kernel.family", "wendland_c2");
    problem_suggest(params, "kernel.h",
                    SUPPORT_IN_SPACINGS / kernel_create(params).kappa /
                        (double)params->initial_conditions.resolution);
    if (params->hydro.scheme != SCHEME_LIQUID || !eos_is_liquid(params->eos.type))
        return params_refuse(params,
                             params->hydro.scheme != SCHEME_LIQUID ? "hydro.scheme" : "eos.type",
                             error, "%s needs hydro.scheme liquid, and eos.type tait or linear",
                             params->initial_conditions.problem);
    return eos_resolve_params(params, error);
}

bool liquid_suggest_water(Params *params, double fastest_flow, Error *error)
{
    params_suggest(params, "units.length", "m");
    params_suggest(params, "units.mass", "kg");
    params_suggest(params, "units.time", "s");
    problem_suggest(params, "eos.rest_density", WATER_DENSITY);
    problem_suggest(params, "eos.sound_speed", SOUND_PER_FLOW * fastest_flow);
    return liquid_suggest_scheme(params, error);
}

bool liquid_suggest_gravity(Params *params, int axis, double acceleration, Error *error)
{
    double wanted[3] = {0};
    wanted[axis] = acceleration;
    params_suggest(params, "gravity.external",
                   "{type: uniform, acceleration: [%.17g, %.17g, %.17g]}", wanted[0], wanted[1],
                   wanted[2]);
    const ExternalField *field = params->gravity.external.items;
    bool same = params->gravity.external.count == 1 && field->type == EXTERNAL_UNIFORM;
    for (int k = 0; same && k < params->kernel.dim; k++)
        same = field->acceleration[k] == wanted[k];
    return same || params_refuse(params, "gravity.external", error,
                                 "%s brings its own gravity; leave gravity.external out, or build "
                                 "your own scene with the problem 'regions'",
                                 params->initial_conditions.problem);
}

bool liquid_suggest_size(Params *params, const double size[3], Error *error)
{
    params_suggest(params, "box.size", "[%.17g, %.17g, %.17g]", size[0], size[1], size[2]);
    for (int axis = 0; axis < params->kernel.dim; axis++)
        if (params->box.size[axis] != size[axis])
            return params_refuse(params, "box.size", error,
                                 "%s has a box of its own; leave box.size out",
                                 params->initial_conditions.problem);
    return true;
}

bool liquid_suggest_basin(Params *params, const double size[3], Error *error)
{
    const char *names[3] = {"open", "open", "open"};
    for (int axis = 0; axis <= up_axis(params); axis++)
        names[axis] = axis == up_axis(params) ? "no_slip_low" : "free_slip";
    params_suggest(params, "box.boundaries", "[%s, %s, %s]", names[0], names[1], names[2]);
    if (boundary_wall(params->box.boundaries[up_axis(params)], WALL_LOW) == WALL_NONE)
        return params_refuse(params, "box.boundaries", error, "%s needs a wall at %c = 0",
                             params->initial_conditions.problem, "xyz"[up_axis(params)]);
    return liquid_suggest_size(params, size, error) &&
           liquid_suggest_gravity(params, up_axis(params), -EARTH_GRAVITY, error);
}

Block liquid_block(const Params *params, const double size[3])
{
    const double most_cells = 1e15;
    int64_t resolution = params->initial_conditions.resolution;
    Block block = block_unit((int)params->kernel.dim, resolution, false);
    for (int axis = 0; axis < block.dimension; axis++)
        block.cells[axis] = llround(fmin(fmax(size[axis] * (double)resolution, 1), most_cells));
    block.density = params->eos.rest_density;
    return block;
}

double liquid_density_at_head(const Params *params, double head)
{
    Eos eos = eos_create(params, &(Scales){1, 1, 1});
    return eos_liquid_density(&eos, params->eos.rest_density * head);
}
