#include "physics/gravity/mesh_size.h"

#include <limits.h>

#include "base/geometry.h"
#include "base/portable_math.h"
#include "mesh/grid.h"
#include "params/read.h"
#include "physics/gravity/settings.h"

/* The mesh's error falls as the fourth power of the reach, and so stays near that of the tree. */
static double reach_in_cells(const Params *params)
{
    const double usual_tolerance = 1e-3, usual_reach = 5.5, least_reach = 5;
    return fmax(usual_reach * sqrt(sqrt(usual_tolerance / gravity_settings(params)->tolerance)),
                least_reach);
}

/* Then no pair is within reach twice. */
static int least_cells(const Params *params)
{
    const double reaches_per_side = 2.9, *side = params->box.size;
    double aspect = longest_side(side) / fmin(side[0], fmin(side[1], side[2]));
    return (int)fmin(ceil(reaches_per_side * reach_in_cells(params) * aspect), INT_MAX);
}

double mesh_reach(const Params *params)
{
    int64_t cells = gravity_settings(params)->mesh;
    return cells > 0 ? reach_in_cells(params) * longest_side(params->box.size) / (double)cells : 0;
}

void mesh_shape(const Params *params, int size[3])
{
    int cells = (int)gravity_settings(params)->mesh;
    for (int axis = 0; axis < 3; axis++) {
        double share = params->box.size[axis] / longest_side(params->box.size);
        size[axis] = share == 1 ? cells : grid_fast_size((int)ceil(cells * share));
    }
}

static bool is_periodic_space(const Params *params)
{
    for (int axis = 0; axis < 3; axis++)
        if (params->box.boundaries[axis] != BOUNDARY_PERIODIC)
            return false;
    return params->dimension == 3;
}

/* A lattice feels no force from a mesh that fits it. If the most numerous type could be a cubic
 * one, and twice its side is near `cells`, that is taken. */
static int in_step_with_lattice(int cells, const int64_t counts[PARTICLE_TYPES])
{
    int64_t most = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        most = MAX(most, counts[type]);
    int64_t side = llrint(portable_cbrt((double)most));
    bool is_near = labs(2 * side - cells) <= cells / 3 && 2 * side <= MOST_GRID_SIZE;
    return side * side * side == most && is_near ? 2 * (int)side : cells;
}

/* 0 where Ewald's sum is the better choice: for few particles, a thin box or a tight tolerance. */
static int usual_mesh(const Params *params, const int64_t counts[PARTICLE_TYPES])
{
    const double cells_per_particle = 4, tightest_tolerance = 1e-4, *side = params->box.size;
    double longest = longest_side(side);
    double in_cube = cells_per_particle * (double)total_count(counts) /
                     (side[0] / longest * (side[1] / longest) * (side[2] / longest));
    int cells = grid_fast_size((int)fmin(portable_cbrt(in_cube) + 0.5, MOST_GRID_SIZE));
    cells = in_step_with_lattice(cells, counts);
    return cells >= least_cells(params) && gravity_settings(params)->tolerance >= tightest_tolerance
               ? cells
               : 0;
}

bool mesh_size_resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    const GravitySettings *gravity = gravity_settings(params);
    if (!is_periodic_space(params))
        return gravity->mesh == 0 ||
               params_refuse(params, "gravity.mesh", error,
                             "gravity.mesh needs a box that is periodic along three axes");
    /* A run that began without one goes on so. */
    if (gravity->self && run->catalog)
        params_suggest(params, "gravity.mesh", "%d", usual_mesh(params, run->counts));
    return gravity->mesh == 0 || gravity->mesh >= least_cells(params) ||
           params_refuse(params, "gravity.mesh", error,
                         "gravity.mesh is %d, but this box needs at least %d cells at this "
                         "gravity.tolerance; or 0, for Ewald's sum",
                         (int)gravity->mesh, least_cells(params));
}
