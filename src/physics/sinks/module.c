#include <inttypes.h>

#include "params/read.h"
#include "physics/gravity/module.h"
#include "physics/gravity/settings.h"
#include "physics/gravity/wells.h"
#include "physics/sinks/accretion.h"
#include "physics/sinks/coupling.h"
#include "physics/sinks/creation.h"
#include "physics/sinks/orbits.h"
#include "physics/sph/sph.h"

static const RowMember sink_members[] = {
    {ROW_MEMBER(Sink, body.id, U64)},
    {ROW_MEMBER(Sink, body.mass, DOUBLE)},
    {ROW_MEMBER(Sink, body.position, DOUBLE)},
    {ROW_MEMBER(Sink, body.velocity, DOUBLE)},
    {ROW_MEMBER(Sink, body.acceleration, DOUBLE)},
    {ROW_MEMBER(Sink, body.spin, DOUBLE)},
    {ROW_MEMBER(Sink, body.step, DOUBLE)},
    {ROW_MEMBER(Sink, residual, DOUBLE)},
    {ROW_MEMBER(Sink, radius, DOUBLE)},
    {ROW_MEMBER(Sink, formation_time, DOUBLE)},
    {ROW_MEMBER(Sink, potential, DOUBLE)},
    {ROW_MEMBER(Sink, force, DOUBLE)},
    {ROW_MEMBER(Sink, image_acceleration, DOUBLE)},
    {ROW_MEMBER(Sink, birth_radius, DOUBLE)},
    {ROW_MEMBER(Sink, birth_end, DOUBLE)},
    {ROW_MEMBER(Sink, accreted_since_row, DOUBLE)},
    {ROW_MEMBER(Sink, time_of_row, DOUBLE)},
    {ROW_MEMBER(Sink, slot, I64)},
};
static const RowMember slot_members[] = {{ROW_MEMBER(SinkSlot, core, DOUBLE)},
                                         {ROW_MEMBER(SinkSlot, well, DOUBLE)},
                                         {ROW_MEMBER(SinkSlot, owner, I64)}};
static const RowMember past_members[] = {{ROW_MEMBER(PastBlock, at, DOUBLE)}};

static const char table_header[] =
    "time,id,mass,x,y,z,vx,vy,vz,spin_x,spin_y,spin_z,accretion_rate,accretion_radius";

/* Each rate is the mean since the last row, which is why this keeps count. */
static void print_rows(void *self, const Simulation *sim, FILE *stream)
{
    const Sinks *sinks = self;
    double time = simulation_time(sim);
    for (size_t index = 0; index < sinks->all.count; index++) {
        Sink *sink = sink_at(sinks, index);
        const Body *body = &sink->body;
        double rate =
            time > sink->time_of_row ? sink->accreted_since_row / (time - sink->time_of_row) : 0;
        sink->accreted_since_row = 0;
        sink->time_of_row = time;
        if (!stream)
            continue;
        fprintf(stream, "%.15g,%" PRIu64 ",%.17g", time, body->id, body->mass);
        const double *const vectors[] = {body->position, body->velocity, body->spin};
        for (size_t k = 0; k < COUNT_OF(vectors); k++)
            fprintf(stream, ",%.17g,%.17g,%.17g", vectors[k][0], vectors[k][1], vectors[k][2]);
        fprintf(stream, ",%.17g,%.17g\n", rate, fabs(sink->radius));
    }
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Sinks *sinks = self;
    const Box *box = &sim->state.box;
    sinks->loops = ISA_PICK(sim->isa, sink_loops);
    for (int axis = 0; axis < 3; axis++)
        if (box->periodic[axis]) {
            sinks->periods.period[axis] = box->range[axis] * box->scales.length;
            sinks->periods.per_period[axis] = 1 / sinks->periods.period[axis];
        }
    if (gravity_settings(sim->params)->self && box->periodic[0] && !sinks->periods.ewald.terms) {
        sinks->periods.ewald = ewald_create(box);
        sinks->periods.ewald_length = box->scales.length;
    }
    return true;
}

static bool complete_sink(const Sinks *sinks, const Simulation *sim, Sink *sink, Error *error)
{
    const Params *params = sim->params;
    if (!value_is_absent(sink->radius) && sink->radius <= 0)
        return params_refuse(params, "initial_conditions.file", error,
                             "sink %" PRIu64 " has AccretionRadius = %g; it must be positive",
                             sink->body.id, sink->radius);
    if (value_is_absent(sink->radius) && !isnan(sinks->settings->accretion_radius))
        sink->radius = sinks->settings->accretion_radius;
    if (value_is_absent(sink->radius) && sim->plan.has_gas)
        return params_refuse(params, "sinks.enabled", error,
                             "sink %" PRIu64 " needs a radius within which it takes gas; set "
                             "sinks.accretion_radius, or give it a dataset AccretionRadius",
                             sink->body.id);
    if (value_is_absent(sink->formation_time))
        sink->formation_time = simulation_time(sim);
    for (int axis = 0; axis < 3; axis++)
        sink->body.spin[axis] = value_is_absent(sink->body.spin[axis]) ? 0 : sink->body.spin[axis];
    sink->time_of_row = simulation_time(sim);
    return true;
}

static bool check_apart(const Sinks *sinks, const Simulation *sim, size_t index, Error *error)
{
    const Body *body = &sink_at(sinks, index)->body;
    const double *x = body->position;
    for (size_t k = 0; k < index; k++)
        if (sinks_distance(sink_at(sinks, index), sink_at(sinks, k), &sim->state.box) == 0)
            return params_refuse(sim->params, "initial_conditions.file", error,
                                 "sinks %" PRIu64 " and %" PRIu64
                                 " are at the same place, (%.6g, %.6g, %.6g); "
                                 "move them apart, or make them one",
                                 sink_at(sinks, k)->body.id, body->id, x[0], x[1], x[2]);
    const ExternalField *fields = sinks->external->fields;
    for (size_t f = 0; f < sinks->external->count; f++)
        if (fields[f].type == EXTERNAL_POINT_MASS &&
            offset_from_center(&fields[f], &sim->state.box, x, (double[3]){0}) == 0)
            return params_refuse(
                sim->params, "gravity.external", error,
                "sink %" PRIu64
                " is at the same place as the external point mass; keep one of them",
                body->id);
    return true;
}

static bool start(void *self, Simulation *sim, Error *error)
{
    Sinks *sinks = self;
    for (size_t index = 0; index < sinks->all.count; index++) {
        if (!complete_sink(sinks, sim, sink_at(sinks, index), error) ||
            !check_apart(sinks, sim, index, error))
            return false;
        sinks_give_slot(sinks, &sim->state.box, index);
    }
    return sim->history.step > 0 || sinks_check_creation_density(sinks, sim, error);
}

static bool measure(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Sinks *sinks = self;
    const Box *box = &sim->state.box;
    sinks_pack(sinks);
    sinks->total_mass = sinks->own_energy = 0;
    for (size_t index = 0; index < sinks->all.count; index++) {
        Sink *sink = sink_at(sinks, index);
        double mutual = sinks_mutual_potential(sinks, box, index),
               external = sinks_external_potential(sinks, box, index);
        sink->potential = mutual + external + sinks_particle_potential(sinks, index);
        sinks->own_energy += sink->body.mass * (mutual / 2 + external);
        sinks->total_mass += sink->body.mass;
    }
    return true;
}

/* A forced restart may turn sinks on. */
static bool resume(void *self, Simulation *sim, Error *error)
{
    int type = sink_type(sim->params);
    if (sim->counts[type] > 0)
        return params_refuse(sim->params, "sinks.type", error,
                             "the run has ordinary particles of type %d, which cannot become sinks "
                             "at a restart; give sinks.type another type, or start from a snapshot",
                             type);
    return measure(self, sim, error);
}

static void plan_rows(Sinks *sinks, Plan *plan)
{
    sinks->all.row_size = sizeof(Sink);
    sinks->slots.row_size = sizeof(SinkSlot);
    sinks->past.row_size = sizeof(PastBlock);
    sinks->present.row_size = sizeof(PresentBlock);
    plan->bodies =
        (Bodies){&sinks->all, sink_type(plan->params), SINK_TABLE, table_header, print_rows, sinks};
    plan_saved_rows(plan, (SavedRows){"sinks", &sinks->all, sink_members, COUNT_OF(sink_members)});
    plan_saved_rows(plan,
                    (SavedRows){"sink_slots", &sinks->slots, slot_members, COUNT_OF(slot_members)});
    plan_saved_rows(plan,
                    (SavedRows){"sink_past", &sinks->past, past_members, COUNT_OF(past_members)});
    plan_body_dataset(plan, SINK_DATASETS[SINK_RADIUS], offsetof(Sink, radius), true);
    plan_body_dataset(plan, SINK_DATASETS[SINK_SPIN], offsetof(Sink, body.spin), true);
    plan_body_dataset(plan, SINK_DATASETS[SINK_FORMATION_TIME], offsetof(Sink, formation_time),
                      true);
    plan_body_dataset(plan, quantity_table[QUANTITY_POTENTIAL], offsetof(Sink, potential), false);
}

static void plan_sinks(void *self, Plan *plan)
{
    Sinks *sinks = self;
    sinks->settings = sink_settings(plan->params);
    if (!sinks->settings->enabled)
        return;
    sinks->external = gravity_external(plan);
    sinks->constant = gravity_settings(plan->params)->constant;
    sinks->criterion = plan_criterion(plan, "sink");
    sinks->density = plan_find_field(plan, "density");
    sinks->last_step = plan_field(plan, (FieldRow){.name = "sink_step"});
    sinks->contact = plan_field(plan, (FieldRow){"sink_contact", FIELD_I32, .is_scratch = true});
    if (plan->has_gas)
        sinks->exposure = sph_of(plan)->scheme.hydro->exposure =
            plan_field(plan, (FieldRow){.name = "sink_exposure"});
    plan_rows(sinks, plan);
    plan_statistic(plan, "sink_mass", &sinks->total_mass);
    gravity_plan_further(plan, (FurtherMasses){sinks_potential_at, sinks, &sinks->own_energy});

    plan_task(plan, STAGE_FIT, NULL, fit, sinks);
    plan_task(plan, STAGE_START, NULL, start, sinks);
    plan_task(plan, STAGE_RESUME, NULL, resume, sinks);
    plan_fetching_task(plan, STAGE_SUPPORTS, "sink_orbits", sinks_advance, sinks);
    plan_fetching_task(plan, STAGE_FORCES, "sinks", sinks_attract, sinks);
    plan_fetching_task(plan, STAGE_KICKED, "sinks", sinks_accrete, sinks);
    plan_fetching_task(plan, STAGE_MEASURE, NULL, measure, sinks);
}

static void free_sinks(void *self)
{
    Sinks *sinks = self;
    LIST_FREE(&sinks->all);
    LIST_FREE(&sinks->slots);
    LIST_FREE(&sinks->past);
    LIST_FREE(&sinks->present);
    ewald_free(&sinks->periods.ewald);
}

const Module sinks_module = {.keys = &sink_keys,
                             .resolve = sinks_resolve,
                             .size = sizeof(Sinks),
                             .plan = plan_sinks,
                             .free = free_sinks};
