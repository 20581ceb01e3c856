#include "api/call.h"
#include "base/threads.h"
#include "engine/view.h"
#include "io/column.h"
#include "io/hdf5/file.h"
#include "io/write/snapshot.h"
#include "job/health.h"
#include "job/outputs.h"
#include "params/read.h"
#include "setup/kernel_checks.h"
#include "setup/simulation.h"

struct AsphodelSimulation {
    Params params;
    Simulation *sim;
    Health health;
    Error failure; /* of a step */
};

static bool start(MPI_Comm comm, AsphodelSimulation *simulation, Error *error)
{
    hdf5_prepare_mpi();
    threads_warn_of_mpi(comm);
    Simulation *sim = simulation->sim = setup_simulation(comm, &simulation->params, error);
    if (!sim)
        return false;
    if (sim->plan.has_gas)
        kernel_check_settings(comm, sim->params);
    kernel_check_reach(comm, sim->params, kernel_reach_of_particles(sim));
    simulation->health = health_begin(sim);
    /* Ahead of any request, because reading is not collective. */
    simulation_measure(sim);
    return true;
}

AsphodelStatus asphodel_create(MPI_Comm comm, const AsphodelParams *params,
                               AsphodelSimulation **simulation, AsphodelError *error)
{
    Call call = call_begin();
    *simulation = NULL;
    if (!call_check_comm(comm, &call.error))
        return call_end(&call, error);
    /* So that no message of the library's can meet one of the caller's. */
    MPI_Comm own;
    MPI_Comm_dup(comm, &own);
    AsphodelSimulation *created = NEW_ZEROED(AsphodelSimulation, 1);
    if (api_params_expand(own, params, &created->params, &call.error) &&
        start(own, created, &call.error))
        *simulation = created;
    else
        asphodel_free(created);
    MPI_Comm_free(&own);
    return call_end(&call, error);
}

void asphodel_free(AsphodelSimulation *simulation)
{
    if (!simulation)
        return;
    simulation_free(simulation->sim);
    params_free(&simulation->params);
    free(simulation);
}

double asphodel_time(const AsphodelSimulation *simulation)
{
    return simulation_time(simulation->sim);
}

double asphodel_next_output_time(const AsphodelSimulation *simulation)
{
    return next_output_time(&simulation->params, asphodel_time(simulation));
}

static bool check_goal(const Simulation *sim, double time, Error *error)
{
    double now = simulation_time(sim), end = sim->params->time.end;
    if (!(time >= now && time <= end))
        error_set(error, STATUS_BAD_INPUT,
                  "cannot advance to %.17g: the time is %.17g, and time.end is %.17g", time, now,
                  end);
    if (comm_min(sim->comm, time) != comm_max(sim->comm, time))
        error_set(error, STATUS_BAD_INPUT, "the ranks ask to advance to different times");
    return error_agree(sim->comm, error);
}

AsphodelStatus asphodel_advance(AsphodelSimulation *simulation, double time, AsphodelError *error)
{
    Call call = call_begin();
    Simulation *sim = simulation->sim;
    Error *failure = &simulation->failure;
    bool ok = failure->status == STATUS_OK && check_goal(sim, time, &call.error);
    while (ok && sim->history.ending != ENDING_REACHED &&
           !(simulation_is_at_output(sim) && simulation_time(sim) >= time)) {
        ok = simulation_advance(sim, time, failure);
        if (ok)
            health_check(&simulation->health, sim);
    }
    if (ok)
        simulation_measure(sim);
    if (failure->status != STATUS_OK)
        error_set(&call.error, STATUS_FAILED, "%s", failure->message);
    return call_end(&call, error);
}

size_t asphodel_count(const AsphodelSimulation *simulation, int type)
{
    ParticleView view = simulation_view(simulation->sim);
    size_t count = 0;
    for (size_t i = 0; i < view.count; i++)
        count += view_type(&view, i) == type && type != TYPE_NONE;
    return count;
}

static bool check_room(const AsphodelSimulation *simulation, int type, size_t components,
                       size_t capacity, Error *error)
{
    if (type < 0 || type >= PARTICLE_TYPES)
        return error_set(error, STATUS_BAD_INPUT, "there is no particle type %d", type);
    size_t needed = asphodel_count(simulation, type) * components;
    return needed <= capacity ||
           error_set(error, STATUS_BAD_INPUT, "there are %zu values to read, and room for %zu",
                     needed, capacity);
}

/* COLUMN_ID on failure. */
static int find_field(const ParticleView *view, int type, const char *field, Error *error)
{
    ColumnSet available =
        columns_of_type(view->extras, columns_with_extras(view->available, view->extras), type);
    for (int column = 0; column < column_count(view->extras); column++)
        if ((available & COLUMN_BIT(column)) &&
            strcmp(field, column_row(view->extras, column)->name) == 0)
            return column;
    char *names = column_names(view->extras, available);
    error_set(error, STATUS_BAD_INPUT,
              "particles of type %d have no field '%.100s' in this run; choose from %s", type,
              field, names);
    free(names);
    return COLUMN_ID;
}

AsphodelStatus asphodel_read(const AsphodelSimulation *simulation, int type, const char *field,
                             double *values, size_t capacity, AsphodelError *error)
{
    Call call = call_begin();
    ParticleView view = simulation_view(simulation->sim);
    int column = find_field(&view, type, field, &call.error);
    if (column == COLUMN_ID)
        return call_end(&call, error);
    size_t components = (size_t)column_components(view.extras, column);
    bool ok = check_room(simulation, type, components, capacity, &call.error);
    for (size_t i = 0, done = 0; ok && i < view.count; i++)
        if (view_type(&view, i) == type && column < COLUMN_ID)
            view.read(view.holder, (Quantity)column, i, 1, values + components * done++);
        else if (view_type(&view, i) == type)
            view.read_extra(view.holder, (size_t)(column - FIRST_EXTRA), i, 1,
                            values + components * done++);
    return call_end(&call, error);
}

AsphodelStatus asphodel_read_ids(const AsphodelSimulation *simulation, int type, uint64_t *ids,
                                 size_t capacity, AsphodelError *error)
{
    Call call = call_begin();
    ParticleView view = simulation_view(simulation->sim);
    bool ok = check_room(simulation, type, 1, capacity, &call.error);
    for (size_t i = 0, done = 0; ok && i < view.count; i++)
        if (view_type(&view, i) == type)
            ids[done++] = view_id(&view, i);
    return call_end(&call, error);
}

AsphodelStatus asphodel_write(const AsphodelSimulation *simulation, const char *path,
                              AsphodelError *error)
{
    Call call = call_begin();
    if (snapshot_check_absent(simulation->sim->comm, path, "remove it first", &call.error))
        outputs_write_snapshot(simulation->sim, path, &call.error);
    return call_end(&call, error);
}
