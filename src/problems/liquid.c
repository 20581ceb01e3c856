#include "problems/liquid.h"

#include "physics/gravity/settings.h"
#include "physics/liquid/settings.h"
#include "physics/sph/eos.h"
#include "physics/sph/kernel_properties.h"
#include "physics/sph/settings.h"
#include "physics/walls/settings.h"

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
    if (hydro_settings(params)->scheme != SCHEME_LIQUID ||
        !eos_is_liquid(eos_settings(params)->type))
        return params_refuse(
            params, hydro_settings(params)->scheme != SCHEME_LIQUID ? "hydro.scheme" : "eos.type",
            error, "%s needs hydro.scheme liquid, and eos.type tait or linear",
            params->initial_conditions.problem);
    return eos_resolve_params(params, error);
}

bool liquid_suggest_water(Params *params, double fastest_flow, Error *error)
{
    problem_suggest(params, "eos.rest_density", WATER_DENSITY);
    problem_suggest(params, "eos.sound_speed", SOUND_PER_FLOW * fastest_flow);
    return liquid_suggest_scheme(params, error);
}

bool liquid_suggest_gravity(Params *params, int axis, double acceleration, Error *error)
{
    problem_suggest_uniform_gravity(params, axis, acceleration);
    const ExternalField *field = gravity_settings(params)->external.items;
    bool same = gravity_settings(params)->external.count == 1 && field->type == EXTERNAL_UNIFORM;
    for (int k = 0; same && k < params->dimension; k++)
        same = field->acceleration[k] == (k == axis ? acceleration : 0);
    return same || params_refuse(params, "gravity.external", error,
                                 "%s brings its own gravity; leave gravity.external out, or build "
                                 "your own scene with the problem 'regions'",
                                 params->initial_conditions.problem);
}

bool liquid_suggest_basin(Params *params, const double size[3], Error *error)
{
    const char *names[3] = {"open", "open", "open"};
    for (int axis = 0; axis <= up_axis(params); axis++)
        names[axis] = axis == up_axis(params) ? "no_slip_low" : "free_slip";
    params_suggest(params, "box.boundaries", "[%s, %s, %s]", names[0], names[1], names[2]);
    if (!(ALL_WALLS >> boundary_wall(params->box.boundaries[up_axis(params)], WALL_LOW) & 1))
        return params_refuse(params, "box.boundaries", error, "%s needs a wall at %c = 0",
                             params->initial_conditions.problem, "xyz"[up_axis(params)]);
    return problem_suggest_size(params, size, error) &&
           liquid_suggest_gravity(params, up_axis(params), -EARTH_GRAVITY, error);
}

/* The density varies as the square of the Mach number, which makes 6% here. */
const char *liquid_softness_objection(const Params *params, double fastest_flow)
{
    const double least_sound_per_flow = 4;
    return eos_typical_sound_speed(params, eos_settings(params)->rest_density) <
                   least_sound_per_flow * fastest_flow
               ? "the sound speed is too low for the liquid to be incompressible"
               : NULL;
}

const char *liquid_basin_objection(const Params *params, double fastest_flow)
{
    int up = up_axis(params);
    if (!boundaries_enclose(params, up) || !boundary_is_solid(params, up, WALL_LOW))
        return "the floor or the sides do not hold the liquid";
    return liquid_softness_objection(params, fastest_flow);
}

/* On a lattice, a summed density is a little off, and a stiff liquid would ring with that. A larger
 * error comes from a wrong h, which the mass must not hide. Single precision drops the last bits of
 * the C library's functions. */
static double summed_over_true(const Params *params, double spacing)
{
    const double most_error = 0.02, most_neighbors = 1e4;
    if (liquid_settings(params)->density != DENSITY_SUMMATION)
        return 1;
    Kernel kernel = kernel_create(params);
    double neighbors = isnan(kernel_settings(params)->h)
                           ? kernel_neighbors(&kernel, params)
                           : kernel_neighbors_at_eta(&kernel, kernel_settings(params)->h / spacing);
    double sum = kernel_lattice_sum(&kernel, fmin(neighbors, most_neighbors));
    return (float)fmin(fmax(sum, 1 - most_error), 1 + most_error);
}

Block liquid_block(const Params *params, const double size[3])
{
    const double most_cells = 1e15;
    int64_t resolution = params->initial_conditions.resolution;
    Block block = block_unit((int)params->dimension, resolution, false);
    for (int axis = 0; axis < block.dimension; axis++)
        block.cells[axis] = llround(fmin(fmax(size[axis] * (double)resolution, 1), most_cells));
    block.density = eos_settings(params)->rest_density / summed_over_true(params, block.spacing);
    return block;
}

double liquid_density_at_head(const Params *params, double head)
{
    Eos eos = eos_create(params, &(Scales){1, 1, 1});
    return eos_liquid_density(&eos, eos_settings(params)->rest_density * head);
}

/* What lies below is squeezed by its mean compression, which is that of its middle. */
double liquid_sinking(const Params *params, double gravity, double height, double depth)
{
    if (liquid_settings(params)->density != DENSITY_SUMMATION)
        return 0;
    double density = liquid_density_at_head(params, gravity * (depth + height / 2));
    return height * (1 - eos_settings(params)->rest_density / density);
}

void liquid_make_hydrostatic(const Params *params, double surface, ProblemParticle *particle)
{
    double *height = &particle->position[up_axis(params)], depth = surface - *height;
    particle->density = liquid_density_at_head(params, EARTH_GRAVITY * depth);
    *height -= liquid_sinking(params, EARTH_GRAVITY, *height, depth);
}
