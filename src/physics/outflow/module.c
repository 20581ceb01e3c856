/* Removes the particles that end a step behind an outflow face, or beyond box.remove_beyond. */
#include <inttypes.h>

#include "engine/module.h"
#include "engine/simulation.h"
#include "params/read.h"
#include "particles/box_fit.h"
#include "physics/outflow/outflow.h"

enum { OUTFLOW_FACES = 1 << WALL_OUTFLOW };

#define SETTING(key, member, kind) PARAM_ROW(Outflow, key, member, kind)

static const ParamRow rows[] = {
    {SETTING("box.remove_beyond", radius, REAL), POSITIVE, .derived = "none",
     .help = "Remove the particles that get farther than this from box.remove_center."},
    {SETTING("box.remove_center", center, REAL), .count = 3, .derived = "the origin",
     .help = "As [x, y, z]. Distances from it count the axes that are not periodic."},
};

static const ParamTable keys = {rows, COUNT_OF(rows), sizeof(Outflow)};

static Outflow settings_of(const Params *params)
{
    Outflow outflow = *(const Outflow *)params_settings(params, &keys);
    for (int axis = 0; axis < 3; axis++)
        outflow.center[axis] = isnan(outflow.center[axis]) ? 0 : outflow.center[axis];
    return outflow;
}

static bool resolve(const ResolveContext *run, Error *error)
{
    const Params *params = run->params;
    if (isnan(settings_of(params).radius))
        return !params_has(params, "box.remove_center") ||
               params_refuse(params, "box.remove_center", error,
                             "box.remove_center needs box.remove_beyond");
    for (int axis = 0; axis < params->dimension; axis++)
        if (params->box.boundaries[axis] != BOUNDARY_PERIODIC)
            return true;
    return params_refuse(
        params, "box.remove_beyond", error,
        "box.remove_beyond needs an axis that is not periodic; set box.boundaries");
}

/* A setup that is not around the center, or a radius in other units, would lose all at once. */
static bool prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    const Outflow settings = settings_of(params);
    int64_t beyond = 0, total = comm_sum(comm, (int64_t)set->count);
    for (size_t i = 0; i < set->count && !isnan(settings.radius); i++)
        beyond += is_beyond_radius(&settings, set->header.dimension, set->header.periodic,
                                   set->position[i]);
    beyond = comm_sum(comm, beyond);
    return 2 * beyond <= total ||
           params_refuse(params, "box.remove_beyond", error,
                         "%" PRId64 " of the %" PRId64 " particles start more than %.4g from "
                         "(%.4g, %.4g, %.4g); raise box.remove_beyond or set box.remove_center",
                         beyond, total, settings.radius, settings.center[0], settings.center[1],
                         settings.center[2]);
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    ((Outflow *)self)->faces = box_faces(&sim->state.box, sim->params, OUTFLOW_FACES);
    return true;
}

static void plan_outflow(void *self, Plan *plan)
{
    Outflow *outflow = self;
    *outflow = settings_of(plan->params);
    if (isnan(outflow->radius) && !boundaries_include(plan->params, OUTFLOW_FACES))
        return;
    plan->removes_particles = true;
    plan_task(plan, STAGE_FIT, NULL, fit, outflow);
    plan_pass(plan, STAGE_KICKED, "kick",
              (Pass){.each = KERNEL(outflow_flag), .constants = CONSTANTS(*outflow)});
}

const Module outflow_module = {.keys = &keys,
                               .resolve = resolve,
                               .prepare = prepare,
                               .size = sizeof(Outflow),
                               .plan = plan_outflow};
