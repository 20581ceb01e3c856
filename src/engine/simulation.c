#include "engine/bodies.h"
#include "engine/launch.h"
#include "engine/population.h"
#include "engine/statistics.h"
#include "engine/step.h"
#include "engine/stride.h"
#include "engine/view.h"

Simulation *simulation_create(MPI_Comm comm, const SimulationParts *parts)
{
    Simulation *sim = NEW_ZEROED(Simulation, 1);
    MPI_Comm_dup(comm, &sim->comm);
    sim->params = parts->params;
    sim->header = parts->header;
    sim->isa = parts->isa;
    memcpy(sim->counts, parts->counts, sizeof sim->counts);
    memcpy(sim->history.first_counts, parts->counts, sizeof sim->counts);

    Plan *plan = &sim->plan;
    plan_create(plan, parts->modules, sim->params, sim->counts[TYPE_GAS] > 0);
    sim->halo_timer = plan_timer(plan, "halo");
    sim->wait_timer = plan_timer(plan, "wait");
    sim->bare_record = plan_record(plan, NULL, 0);
    statistics_plan(sim);
    sim->view_spans = NEW_ARRAY(Rows, 1);
    *sim->view_spans = (Rows){.row_size = sizeof(Span)};
    sim->backend = parts->backend(sim->comm, sim->params, sim->isa, &sim->domain, &sim->state);
    /* Balance as soon as the first steps are known. */
    sim->lost_work = INFINITY;
    sim->expected_imbalance = 1;
    return sim;
}

void simulation_free(Simulation *sim)
{
    if (!sim)
        return;
    LIST_FREE(&sim->active.all);
    LIST_FREE(&sim->active.leaves);
    LIST_FREE(&sim->active.some_gas);
    LIST_FREE(sim->view_spans);
    free(sim->view_spans);
    sim->backend->free(sim->backend);
    domain_free(&sim->domain);
    particles_free(&sim->state.particles, &sim->plan.columns);
    plan_free(&sim->plan);
    MPI_Comm_free(&sim->comm);
    free(sim);
}

void simulation_set_time(Simulation *sim, double time)
{
    State *state = &sim->state;
    const Dial *dial = &sim->plan.dial;
    state->time = time;
    state->slow = (SlowForce){sim->plan.slow_acceleration, stride_arrears(sim)};
    state->frame = (Frame){1, 0};
    if (dial->rate_at)
        state->frame = (Frame){time, dial->rate_at(dial->self, time) *
                                         scales_unit(&state->box.scales, 0, 0, 1)};
    for (size_t k = 0; k < sim->plan.fields.count; k++) {
        const PlannedField *field = &sim->plan.fields.items[k];
        state->least[k] =
            (Least){field->floor == 0 ? 0 : field->floor / simulation_unit(sim, &field->unit),
                    field->least_share};
    }
}

/* All that follows from the box and the particles' shares. */
static void derive_state(Simulation *sim)
{
    State *state = &sim->state;
    sim->domain = domain_create(sim->comm, (size_t)sim->params->parallel.message_bytes,
                                &sim->plan.columns, state->particles.count);
    uint64_t *largest = &sim->history.largest_id;
    for (size_t i = 0; i < state->particles.count; i++)
        *largest = MAX(*largest, state->particles.id[i]);
    MPI_Allreduce(MPI_IN_PLACE, largest, 1, MPI_UINT64_T, MPI_MAX, sim->comm);
    launch_stage_or_abort(sim, STAGE_FIT);
}

static void take_motion(State *state, const ParticleSet *set)
{
    const Box *box = &state->box;
    Particles *particles = &state->particles;
#pragma omp parallel for
    for (size_t i = 0; i < set->count; i++) {
        particles->id[i] = set->id[i];
        particles->type[i] = set->type[i];
        particles->mass[i] = (float)(set->mass[i] / box->scales.mass);
        for (int axis = 0; axis < box->dimension; axis++)
            particles->position[axis][i] = box_encode(box, axis, set->position[i][axis]);
        for (int axis = 0; axis < 3; axis++)
            particles->velocity[axis][i] = (set->velocity[i][axis] - box->drift[axis]) *
                                           state->frame.scale / box->scales.velocity;
    }
}

static void take_field(Simulation *sim, const ParticleSet *set, const QuantityRow *row, Field field)
{
    const double *values = particle_set_dataset(set, row->name);
    double unit = simulation_unit(sim, row);
    for (size_t i = 0; values && i < set->count; i++)
        for (int k = 0; k < field.components && type_has_dataset(set->type[i], row); k++) {
            double value = values[i * (size_t)field.components + (size_t)k] / unit;
            if (field.type == FIELD_DOUBLE)
                double_column(&sim->state, field, k)[i] = value;
            else
                float_column(&sim->state, field, k)[i] = (float)value;
        }
}

void simulation_take(Simulation *sim, Box box, ParticleSet *set)
{
    const Plan *plan = &sim->plan;
    State *state = &sim->state;
    bool before = host_work_begin(sim);
    state->box = box;
    simulation_set_time(sim, box.start);
    particles_allocate(&state->particles, &plan->columns, set->count);
    take_motion(state, set);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (plan->of_quantity[q].is_input)
            take_field(sim, set, &quantity_table[q], plan->of_quantity[q].field);
    for (size_t k = 0; k < plan->extras.count; k++)
        if (plan->of_extra[k].is_input && !plan->of_extra[k].in_body)
            take_field(sim, set, &plan->extras.rows[k], plan->of_extra[k].field);
    if (plan->bodies.rows)
        bodies_take(sim, set);
    particle_set_free(set);
    derive_state(sim);

    /* The first forces come from a step of length zero, at the end of an epoch of its own. */
    const Params *params = sim->params;
    double start = box.start, next = next_output_time(params, start);
    sim->history.epoch = epoch_begin(&plan->dial, state, start,
                                     next > start ? next : 2 * start - params->time.start);
    sim->history.epoch.stop = 0;
    sim->history.epoch.stop_time = start;
    if (plan->bodies.rows)
        population_drop_type(sim, plan->bodies.type);
    if (total_count(sim->counts) > 0)
        sort_particles(sim, 0);
    else
        domain_adopt(&sim->domain, &state->particles, domain_equal_segments(&sim->domain));
    host_work_end(sim, before);
}

bool simulation_start(Simulation *sim, const SetHeader *header, Error *error)
{
    rebuild_tree(sim);
    find_active(sim);
    sim->first_header = header;
    bool ok = launch_stage(sim, STAGE_START, error);
    sim->first_header = NULL;
    return ok && step_update_active(sim, error);
}

bool simulation_resume(Simulation *sim, Error *error)
{
    bool before = host_work_begin(sim);
    derive_state(sim);
    domain_adopt(&sim->domain, &sim->state.particles, domain_equal_segments(&sim->domain));
    host_work_end(sim, before);
    rebuild_tree(sim);
    find_active(sim);
    /* A forced change to global steps may find particles in the middle of their own. */
    if (stepping_is_global(sim->params))
        sim->history.meets_next |=
            comm_sum(sim->comm, (int64_t)sim->active.all.count) < total_count(sim->counts);
    return launch_stage(sim, STAGE_RESUME, error);
}

void simulation_measure(Simulation *sim)
{
    if (sim->is_measured)
        return;
    BackendCounters of_steps = sim->backend->counters;
    launch_stage_or_abort(sim, STAGE_MEASURE);
    sim->backend->counters = of_steps;
    sim->is_measured = true;
}
