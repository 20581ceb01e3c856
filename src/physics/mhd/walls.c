#include "physics/mhd/walls.h"

#include "base/exact_sum.h"
#include "base/geometry.h"
#include "base/log.h"
#include "params/read.h"
#include "particles/quantity.h"
#include "physics/walls/settings.h"

/* The gas at a wall is that within so many times the distance of the nearest. */
static const double layer_depth = 4;

/* Shares of B^2: of that at the wall, and of the mean over all gas. */
static const double most_crossing = 0.1, least_slant = 0.05, least_at_wall = 0.25;

/* The share of B^2 that crosses the walls of this axis; 1 without gas, or if the field is weak
 * there. */
static double crossing_share(MPI_Comm comm, const Params *params, const ParticleSet *set, int axis)
{
    const double *field = particle_set_dataset(set, MAGNETIC_FIELD);
    double nearest = INFINITY;
    for (size_t i = 0; i < set->count; i++)
        if (set->type[i] == TYPE_GAS)
            nearest = fmin(nearest, walls_clearance(params, axis, set->position[i][axis]));
    double depth = layer_depth * comm_min(comm, nearest);
    if (!isfinite(depth))
        return 1;

    enum { GAS, SQUARED, AT_WALL, SQUARED_AT_WALL, CROSSING, SUMS };
    ExactSum sums[SUMS] = {0};
    for (size_t i = 0; i < set->count; i++) {
        const double *b = field + 3 * i;
        double near = walls_clearance(params, axis, set->position[i][axis]) <= depth;
        const double terms[SUMS] = {1, vector_dot(b, b), near, near * vector_dot(b, b),
                                    near * b[axis] * b[axis]};
        for (int k = 0; k < SUMS && set->type[i] == TYPE_GAS; k++)
            exact_sum_add(&sums[k], terms[k]);
    }
    exact_sum_reduce(comm, sums, SUMS);
    double sum[SUMS];
    for (int k = 0; k < SUMS; k++)
        sum[k] = exact_sum_value(&sums[k]);
    bool is_strong = sum[SQUARED_AT_WALL] / sum[AT_WALL] > least_at_wall * sum[SQUARED] / sum[GAS];
    return is_strong ? sum[CROSSING] / sum[SQUARED_AT_WALL] : 1;
}

/* Where the field lies along a wall, the image of a pseudovector would point the other way, and a
 * current sheet would eat the field. */
static const char *fitting_kind(MPI_Comm comm, const Params *params, const ParticleSet *set,
                                int axis)
{
    bool slips = false;
    for (int side = 0; side < WALL_SIDES && axis < params->dimension; side++)
        slips |= boundary_is_solid(params, axis, side) &&
                 boundary_wall(params->box.boundaries[axis], side) != WALL_NO_SLIP;
    if (!slips)
        return "pseudovector";
    double crossing = crossing_share(comm, params, set, axis);
    if (crossing > least_slant && crossing < 1 - least_slant)
        log_warning(comm,
                    "the magnetic field meets the walls of the %c axis at a slant, and will drag "
                    "gas along them; no_slip walls would hold its lines",
                    "xyz"[axis]);
    return crossing < most_crossing ? "conducting" : "pseudovector";
}

void magnetic_walls_suggest(MPI_Comm comm, Params *params, const ParticleSet *set)
{
    const char *kinds[3];
    for (int axis = 0; axis < 3; axis++)
        kinds[axis] = fitting_kind(comm, params, set, axis);
    params_suggest(params, "mhd.walls", "[%s, %s, %s]", kinds[0], kinds[1], kinds[2]);
}

MagneticWalls magnetic_walls(const Params *params)
{
    MagneticWalls walls;
    for (int axis = 0; axis < 3; axis++)
        walls.conducts[axis] = mhd_settings(params)->walls[axis] == MAGNETIC_WALL_CONDUCTING;
    return walls;
}
