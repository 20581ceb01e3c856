#include "setup/edit.h"

#include "engine/launch.h"
#include "engine/statistics.h"
#include "engine/view.h"
#include "io/column.h"
#include "io/comoving.h"
#include "io/read/duplicate_ids.h"
#include "io/read/initial_conditions.h"
#include "physics/cooling/temperature.h"
#include "physics/modules.h"
#include "physics/sph/settings.h"
#include "setup/cosmic_matter.h"
#include "setup/simulation.h"

static bool has_thermal_state(const Params *params)
{
    return eos_settings(params)->type == EOS_IDEAL;
}

/* All of this rank's places in the view, those of TYPE_NONE too, with the inputs of `plan`. */
static ParticleSet present_particles(const Simulation *sim, const Plan *plan, const Extras *inputs)
{
    ParticleView view = simulation_view(sim);
    ParticleSet set = {0};
    particle_set_allocate(&set, view.count);
    particle_set_allocate_extras(&set, inputs);
    for (size_t i = 0; i < view.count; i++) {
        set.id[i] = view_id(&view, i);
        set.type[i] = view_type(&view, i);
    }
    view.read(sim, QUANTITY_POSITION, 0, view.count, (double *)set.position);
    view.read(sim, QUANTITY_VELOCITY, 0, view.count, (double *)set.velocity);
    view.read(sim, QUANTITY_MASS, 0, view.count, set.mass);
    if (sim->plan.has_gas && has_thermal_state(plan->params))
        view.read(sim, QUANTITY_INTERNAL_ENERGY, 0, view.count, set.internal_energy);
    if (plan->of_quantity[QUANTITY_DENSITY].is_input)
        set.density = NEW_ZEROED(double, view.count);
    if (set.density && sim->plan.has_gas)
        view.read(sim, QUANTITY_DENSITY, 0, view.count, set.density);
    for (size_t k = 0; k < inputs->count; k++) {
        for (size_t i = 0; i < view.count * (size_t)inputs->rows[k].components; i++)
            set.extra_values[k][i] = VALUE_ABSENT;
        for (size_t extra = 0; extra < view.extras->count; extra++)
            if (strcmp(view.extras->rows[extra].name, inputs->rows[k].name) == 0)
                view.read_extra(sim, extra, 0, view.count, set.extra_values[k]);
    }
    return set;
}

static bool put_values(const Params *params, const NewValues *given, ParticleSet *set, Error *error)
{
    int column = column_named(&set->extras, given->name);
    const QuantityRow *row = column_row(&set->extras, column);
    bool is_temperature = column == QUANTITY_TEMPERATURE;
    double *values = (double *)particle_set_dataset(set, given->name);
    if (is_temperature || column == QUANTITY_INTERNAL_ENERGY)
        values = has_thermal_state(params) ? set->internal_energy : NULL;
    if (!values || !type_has_dataset(given->type, row))
        return error_set(error, STATUS_BAD_INPUT,
                         "'%.100s' of particle type %d cannot be set in this run; only what it "
                         "reads from initial conditions can",
                         given->name, given->type);
    size_t components = (size_t)row->components, done = 0;
    for (size_t i = 0; i < set->count; i++)
        for (size_t k = 0; k < components && set->type[i] == given->type; k++, done++)
            values[i * components + k] =
                is_temperature ? gas_energy_at(params, given->values[done]) : given->values[done];
    return true;
}

static void drop_leaving(const Edit *edit, ParticleSet *set)
{
    size_t count = edit->leaving_count;
    if (count == 0)
        return;
    uint64_t *ids = memcpy(NEW_ARRAY(uint64_t, count), edit->leaving, count * sizeof *ids);
    qsort(ids, count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < set->count; i++)
        if (bsearch(&set->id[i], ids, count, sizeof *ids, compare_ids))
            set->type[i] = TYPE_NONE;
    free(ids);
}

static bool describe_joining(const Simulation *old, const Params *params, const char *path,
                             Setup *joining, Error *error)
{
    SetHeader *source = &joining->source;
    if (!initial_conditions_describe(old->comm, path, has_thermal_state(params), source,
                                     joining->counts, NULL, error))
        return false;
    if (source->cosmological || source->energy_is_entropy ||
        partial_units_exist(&source->partial_units))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: particles cannot join a run from a file that is cosmological, holds "
                         "entropies, or states only some of its units",
                         path);
    Units units = source->units;
    if (params->units.are_assumed && source->has_units &&
        (units.length != 1 || units.mass != 1 || units.time != 1))
        return error_set(error, STATUS_BAD_INPUT,
                         "the new particles have units, and the run has none; start it with "
                         "'units', which say what its numbers mean");
    return (uint64_t)total_count(joining->counts) <= UINT64_MAX - old->history.largest_id ||
           error_set(error, STATUS_BAD_INPUT, "no IDs are left for new particles");
}

static bool read_joining(const Simulation *old, Simulation *sim, const char *path, Setup *joining,
                         ParticleSet *set, Error *error)
{
    joining->header = sim->header;
    joining->header.time = simulation_time(old);
    /* New particles are given as the run shows its own. */
    joining->source.convention.powers = comoving_usual_powers(CONVENTION_SWIFT);
    if (!setup_read_particles(sim->comm, sim->params, joining, &sim->plan, path, set, error))
        return false;
    uint64_t before = (uint64_t)comm_share(sim->comm, total_count(joining->counts)).first;
    for (size_t i = 0; i < set->count; i++)
        set->id[i] = old->history.largest_id + 1 + before + i;
    return true;
}

static bool gather_particles(const Simulation *old, Simulation *sim, const Edit *edit,
                             Setup *joining, ParticleSet *set, Error *error)
{
    const Extras inputs = plan_inputs(&sim->plan);
    ParticleSet parts[2] = {present_particles(old, &sim->plan, &inputs)};
    for (size_t k = 0; k < edit->dataset_count; k++)
        put_values(sim->params, &edit->datasets[k], &parts[0], error);
    drop_leaving(edit, &parts[0]);
    bool ok = error_agree(sim->comm, error) &&
              (!edit->joining || read_joining(old, sim, edit->joining, joining, &parts[1], error));
    if (ok)
        *set = particle_set_join(parts, COUNT_OF(parts));
    particle_set_free(&parts[0]);
    particle_set_free(&parts[1]);
    set->header = sim->header;
    set->header.time = simulation_time(old);
    return ok;
}

static bool count_particles(Simulation *sim, const ParticleSet *set, Error *error)
{
    memset(sim->counts, 0, sizeof sim->counts);
    for (size_t i = 0; i < set->count; i++)
        sim->counts[set->type[i]]++;
    MPI_Allreduce(MPI_IN_PLACE, sim->counts, PARTICLE_TYPES, MPI_INT64_T, MPI_SUM, sim->comm);
    if (total_count(sim->counts) == 0)
        return error_set(error, STATUS_BAD_INPUT, "no particle would be left");
    return setup_check_ranks(sim->comm, sim->counts, error);
}

static void inherit(Simulation *sim, Simulation *old)
{
    for (size_t k = 0; k < sim->plan.saved.count; k++)
        for (size_t j = 0; j < old->plan.saved.count; j++) {
            const NamedValues *to = &sim->plan.saved.items[k], *from = &old->plan.saved.items[j];
            if (strcmp(to->name, from->name) == 0 && to->count == from->count)
                memcpy(to->values, from->values, to->count * sizeof *to->values);
        }
    statistics_inherit_records(sim, old);
    History *history = &sim->history;
    history->step = old->history.step;
    history->largest_id = old->history.largest_id;
    history->was_altered = true;
    history->meets_next = true;
}

/* A GPU may not have room for both, so the old one waits on the host. */
static bool start_successor(Simulation *old, Simulation *sim, ParticleSet *set, Error *error)
{
    if (!old->backend->device)
        return setup_start(sim, set, error);
    fetch_all(old, TO_CHANGE);
    release_memory(old);
    if (setup_start(sim, set, error))
        return true;
    fetch_all(sim, TO_CHANGE);
    release_memory(sim);
    rebuild_tree(old);
    return false;
}

Simulation *setup_edit(Simulation *old, Params *params, const Edit *edit, Error *error)
{
    MPI_Comm comm = old->comm;
    Setup joining = {.joins = true}, setup = {.source = old->header};
    if (edit->joining && !describe_joining(old, params, edit->joining, &joining, error))
        return NULL;
    /* The modules stay those of all the types that the run has had. */
    for (int type = 0; type < PARTICLE_TYPES; type++)
        setup.counts[type] = old->history.first_counts[type] + joining.counts[type];
    if (!setup_resolve_again(comm, params, &setup, error) || !setup_check(comm, params, error) ||
        !setup_check_device(comm, params, error))
        return NULL;
    Simulation *sim = setup_create(comm, params, setup.counts);
    inherit(sim, old);
    ParticleSet set = {0};
    bool ok = gather_particles(old, sim, edit, &joining, &set, error) &&
              initial_conditions_check(comm, "after the change", &set, error) &&
              count_particles(sim, &set, error) && cosmic_matter_check(comm, params, &set, error) &&
              physics_prepare(comm, params, &set, error) && start_successor(old, sim, &set, error);
    particle_set_free(&set);
    if (ok)
        return sim;
    simulation_free(sim);
    return NULL;
}
