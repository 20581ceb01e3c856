/* Removes the particles that end a step behind an outflow face, or beyond box.remove_beyond. */
#include <inttypes.h>

#include "base/log.h"
#include "engine/module.h"
#include "engine/simulation.h"
#include "params/read.h"
#include "particles/box_fit.h"
#include "physics/outflow/outflow.h"

enum { OUTFLOW_FACES = 1 << WALL_OUTFLOW };

#define SETTING(key, member, kind) PARAM_ROW(Outflow, key, member, kind)

static const ParamRow rows[] = {
    {SETTING("box.remove_beyond", radius, REAL), MEASURES(length), POSITIVE, .derived = "none",
     .help = "Remove the particles that get farther than this from box.remove_center."},
    {SETTING("box.remove_center", center, REAL), MEASURES(length), .count = 3,
     .derived = "the origin",
     .help = "The center for box.remove_beyond, as [x, y, z]. Periodic axes do not count."},
};

static const ParamTable keys = {rows, COUNT_OF(rows), sizeof(Outflow)};

typedef struct {
    Outflow outflow;
    int64_t logged_count;
} OutflowRun;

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
static bool refuse_mass_loss(void *self, Simulation *sim, Error *error)
{
    const Outflow *outflow = &((OutflowRun *)self)->outflow;
    int64_t beyond = 0, total = total_count(sim->counts);
    for (size_t i = 0; i < sim->state.particles.count; i++)
        beyond +=
            sim->state.particles.type[i] != TYPE_NONE && is_beyond_radius(outflow, &sim->state, i);
    beyond = comm_sum(sim->comm, beyond);
    return 2 * beyond <= total ||
           params_refuse(sim->params, "box.remove_beyond", error,
                         "%" PRId64 " of the %" PRId64 " particles are more than %.4g from "
                         "(%.4g, %.4g, %.4g); raise box.remove_beyond or set box.remove_center",
                         beyond, total, outflow->radius, outflow->center[0], outflow->center[1],
                         outflow->center[2]);
}

static bool log_count(void *self, Simulation *sim, Error *error)
{
    (void)error;
    OutflowRun *run = self;
    int64_t count = total_count(sim->counts), first = total_count(sim->history.first_counts);
    if (count != run->logged_count && count != first)
        log_info(sim->comm,
                 "At time %.4g, the run holds %" PRId64 " particles; it began with %" PRId64,
                 sim->state.time, count, first);
    run->logged_count = count;
    return true;
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    ((OutflowRun *)self)->outflow.faces = box_faces(&sim->state.box, sim->params, OUTFLOW_FACES);
    return true;
}

static void plan_outflow(void *self, Plan *plan)
{
    OutflowRun *run = self;
    Outflow *outflow = &run->outflow;
    *outflow = settings_of(plan->params);
    if (isnan(outflow->radius) && !boundaries_include(plan->params, OUTFLOW_FACES))
        return;
    plan->removes_particles = true;
    run->logged_count = -1;
    plan_task(plan, STAGE_FIT, NULL, fit, run);
    plan_task(plan, STAGE_START, NULL, refuse_mass_loss, run);
    plan_task(plan, STAGE_RESUME, NULL, refuse_mass_loss, run);
    plan_task(plan, STAGE_SYNCHRONIZED, NULL, log_count, run);
    plan_pass(plan, STAGE_KICKED, "kick",
              (Pass){.each = KERNEL(outflow_flag), .constants = CONSTANTS(*outflow)});
}

const Module outflow_module = {
    .keys = &keys, .resolve = resolve, .size = sizeof(OutflowRun), .plan = plan_outflow};
