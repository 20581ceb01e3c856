/* Plane walls at 0 and at the box size. Solid ones are mirrors, whose images bear the pressure. */
#include "engine/module.h"
#include "engine/simulation.h"
#include "params/read.h"
#include "particles/box_fit.h"
#include "physics/walls/placement.h"
#include "physics/walls/settings.h"
#include "physics/walls/walls.h"

static bool resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    bool reflecting = boundaries_include(params, 1U << WALL_REFLECTING);
    bool bounces = wall_settings(params)->restitution < 1;
    if (reflecting)
        params_suggest(params, "box.wall_pressure", "true");
    if (bounces && !boundaries_include(params, ALL_WALLS))
        return params_refuse(params, "box.restitution", error,
                             "box.restitution is for walls, and box.boundaries has none");
    return reflecting || wall_settings(params)->wall_pressure ||
           !params_has(params, "box.wall_pressure") ||
           params_refuse(params, "box.wall_pressure", error,
                         "box.wall_pressure is for reflecting walls, and box.boundaries has none");
}

static bool prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    if (!walls_check_particles(comm, params, set, error))
        return false;
    walls_make_room(comm, params, set);
    return true;
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    const Params *params = sim->params;
    *(Walls *)self =
        (Walls){box_faces(&sim->state.box, params, ALL_WALLS), wall_settings(params)->restitution};
    sim->state.mirrors = box_faces(&sim->state.box, params, solid_walls(params));
    return true;
}

static void plan_walls(void *self, Plan *plan)
{
    Walls *walls = self;
    if (!boundaries_include(plan->params, ALL_WALLS))
        return;
    plan_task(plan, STAGE_FIT, NULL, fit, walls);
    plan_pass(plan, STAGE_KICKED, "kick",
              (Pass){.each = KERNEL(walls_reflect), .constants = CONSTANTS(*walls)});
}

const Module walls_module = {.keys = &wall_keys,
                             .resolve = resolve,
                             .prepare = prepare,
                             .size = sizeof(Walls),
                             .plan = plan_walls};
