#include "engine/simulation.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/log.h"
#include "base/portable_math.h"
#include "engine/step.h"
#include "params/read.h"
#include "physics/gravity/external.h"
#include "setup/check_contrasts.h"
#include "setup/setup.h"

static Isa chosen_isa(const Params *params)
{
    InstructionSet choice = params->parallel.instruction_set;
    return choice == SIMD_AUTO ? isa_widest() : (Isa)(choice - SIMD_AVX512);
}

bool simulation_check_params(MPI_Comm comm, const Params *params, Error *error)
{
    if (!isa_is_supported(chosen_isa(params)))
        params_refuse(params, "parallel.instruction_set", error, "this processor has no %s",
                      isa_name(chosen_isa(params)));
    hydro_check_params(params, error);
    self_gravity_check_params(params, error);
    external_check_params(params, error);
    return arithmetic_check(comm, error);
}

bool simulation_check_ranks(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES], Error *error)
{
    int64_t total = total_count(counts), least = (total - 1) / MOST_PARTICLES_PER_RANK + 1;
    return comm_size(comm) >= least || error_set(error, STATUS_BAD_INPUT,
                                                 "%" PRId64 " particles need at least %" PRId64
                                                 " ranks, because one holds at most %d",
                                                 total, least, MOST_PARTICLES_PER_RANK);
}

Simulation *simulation_create(MPI_Comm comm, const Params *params,
                              const int64_t counts[PARTICLE_TYPES])
{
    Simulation *sim = NEW_ZEROED(Simulation, 1);
    MPI_Comm_dup(comm, &sim->comm);
    sim->params = params;
    sim->header = setup_header(params);
    memcpy(sim->counts, counts, sizeof sim->counts);
    sim->isa = chosen_isa(params);
    sim->hydro = hydro_create(params, sim->isa, &sim->state, &sim->neighborhood);
    const Scheme *scheme = sim->hydro.scheme;
    sim->neighborhood = neighborhood_create(&sim->domain, &sim->state, sim->isa,
                                            simulation_has_gas(sim) ? scheme->record_floats : 0,
                                            scheme->describe, &sim->hydro);
    sim->gravity = self_gravity_create(params, sim->isa, &sim->hydro);
    /* Balance as soon as the first steps are known. */
    sim->lost_work = INFINITY;
    sim->expected_imbalance = 1;
    return sim;
}

void simulation_free(Simulation *sim)
{
    if (!sim)
        return;
    active_free(&sim->active);
    self_gravity_free(&sim->gravity);
    hydro_free(&sim->hydro);
    neighborhood_release(&sim->neighborhood);
    domain_free(&sim->domain);
    particles_free(&sim->state.particles);
    MPI_Comm_free(&sim->comm);
    free(sim);
}

unsigned simulation_field_groups(const Simulation *sim)
{
    return FIELDS_MOTION | self_gravity_field_groups(sim->params, simulation_has_gas(sim)) |
           (external_has_mass(sim->params) ? FIELDS_EXTERNAL : 0) |
           (simulation_has_gas(sim) ? sim->hydro.scheme->field_groups : 0);
}

double simulation_time(const Simulation *sim)
{
    return epoch_time(&sim->history.epoch, sim->state.clock.now);
}

/* All that follows from the box and the particles' shares. */
static void settle_in(Simulation *sim)
{
    const Params *params = sim->params;
    sim->domain = domain_create(sim->comm, (size_t)params->parallel.message_bytes,
                                sim->state.particles.count);
    sim->active.only_gas = sim->counts[TYPE_GAS] == sim->domain.total;
    sim->state.least_energy = params->eos.temperature_floor * setup_energy_per_kelvin(params) /
                              scales_unit(&sim->state.box.scales, 2, 0, -2);
    hydro_fit_box(&sim->hydro);
}

/* Entropies stay in the user's units, until there are densities. */
static void take_particles(Simulation *sim, const ParticleSet *set)
{
    const Box *box = &sim->state.box;
    Particles *particles = &sim->state.particles;
    particles_allocate(particles, simulation_field_groups(sim), set->count);
    double energy_unit = set->header.energy_is_entropy ? 1 : scales_unit(&box->scales, 2, 0, -2);
    double density_unit = scales_unit(&box->scales, -box->dimension, 1, 0);
#pragma omp parallel for
    for (size_t i = 0; i < set->count; i++) {
        particles->id[i] = set->id[i];
        particles->type[i] = set->type[i];
        particles->mass[i] = (float)(set->mass[i] / box->scales.mass);
        for (int axis = 0; axis < box->dimension; axis++) {
            particles->position[axis][i] = box_encode(box, axis, set->position[i][axis]);
            particles->velocity[axis][i] =
                (set->velocity[i][axis] - box->drift[axis]) / box->scales.velocity;
        }
        if (set->type[i] == TYPE_GAS)
            particles->energy[i] = set->internal_energy[i] / energy_unit;
        if (set->type[i] == TYPE_GAS && set->density)
            particles->density[i] = (float)(set->density[i] / density_unit);
    }
}

static void turn_entropy_into_energy(Simulation *sim)
{
    Particles *particles = &sim->state.particles;
    const Scales *scales = &sim->state.box.scales;
    double gamma = sim->params->eos.gamma;
    double density_unit = scales_unit(scales, -sim->header.dimension, 1, 0);
    for (size_t i = 0; i < particles->count; i++)
        particles->energy[i] *= portable_pow(particles->density[i] * density_unit, gamma - 1) /
                                (gamma - 1) / scales_unit(scales, 2, 0, -2);
}

void simulation_warn_of_caps(Simulation *sim)
{
    int64_t capped = comm_sum(sim->comm, sim->hydro.capped);
    if (capped <= 2 * sim->capped_at_last_warning)
        return;
    sim->capped_at_last_warning = capped;
    log_warning(sim->comm,
                "h is capped at %.4g for %" PRId64
                " particle%s with fewer than %.4g neighbors, at time %.4g",
                sim->state.support_law.largest * sim->state.box.scales.length /
                    sim->hydro.kernel.kappa,
                capped, capped == 1 ? "" : "s", sim->hydro.neighbors, simulation_time(sim));
}

/* A few lonely particles may reach the cap on their support. If many reach that of a periodic box,
 * the box is too small for the neighbor number. */
static bool check_capped(Simulation *sim, Error *error)
{
    const Box *box = &sim->state.box;
    int64_t capped = comm_sum(sim->comm, sim->hydro.capped), gas = sim->counts[TYPE_GAS];
    float largest = sim->state.support_law.largest;
    if (largest == (float)box_periodic_limit(box) && capped > gas / 100 &&
        (double)gas > sim->hydro.neighbors)
        return params_refuse(
            sim->params, "box.size", error,
            "the periodic box (%.4g at its narrowest) is narrower than two support "
            "radii of %" PRId64 " particles; use more particles, fewer "
            "kernel.neighbors or a wider box",
            2 * largest * box->scales.length, capped);
    simulation_warn_of_caps(sim);
    return true;
}

static bool find_first_densities(Simulation *sim, bool from_entropy, Error *error)
{
    step_activate(sim);
    if (!hydro_find_densities(&sim->hydro, active_gas(&sim->active), &sim->active.leaves, error)) {
        error->status = STATUS_BAD_INPUT;
        return false;
    }
    if (from_entropy)
        turn_entropy_into_energy(sim);
    neighborhood_rebuild(&sim->neighborhood);
    return check_capped(sim, error);
}

/* Of the gas, spread evenly over the box; in the user's units. */
static double rough_density(const Simulation *sim)
{
    const Box *box = &sim->state.box;
    double density = (double)sim->counts[TYPE_GAS] * box->scales.mass;
    for (int axis = 0; axis < box->dimension; axis++)
        density /= box_extent(box) * box->scales.length;
    return density;
}

bool simulation_start(Simulation *sim, ParticleSet *set, Error *error)
{
    const Params *params = sim->params;
    State *state = &sim->state;
    double start = params->time.start;
    double least_extent =
        sim->hydro.fixed_support ? 2 * sim->hydro.kernel.kappa * params->kernel.h : 0;
    state->box = box_fit(sim->comm, set, least_extent, params->time.end - start,
                         params->gravity.self ? params->gravity.constant : 0);
    box_allow_speed(&state->box, eos_typical_sound_speed(params, rough_density(sim)));
    take_particles(sim, set);
    bool from_entropy = set->header.energy_is_entropy;
    particle_set_free(set);
    settle_in(sim);

    /* The first forces come from a step of length zero, at the end of an epoch of its own. */
    sim->history.epoch = epoch_begin(state, start, next_output_time(params, start));
    sim->history.epoch.stop = 0;
    sim->history.epoch.stop_time = start;
    domain_sort(&sim->domain, state, 0);
    if (!check_contrasts(sim->comm, state, error))
        return false;
    if (simulation_has_gas(sim))
        hydro_guess_supports(&sim->hydro, sim->domain.total);
    neighborhood_rebuild(&sim->neighborhood);
    if (simulation_has_gas(sim) && !find_first_densities(sim, from_entropy, error))
        return false;
    step_activate(sim);
    if (params->gravity.self)
        self_gravity_prime(&sim->gravity, &sim->active.leaves);
    return step_update_active(sim, error);
}

void simulation_resume(Simulation *sim)
{
    settle_in(sim);
    domain_adopt(&sim->domain, &sim->state.particles, domain_equal_segments(&sim->domain));
    neighborhood_rebuild(&sim->neighborhood);
    tree_due_leaves(&sim->neighborhood.tree, sim->state.clock.now, &sim->active.leaves);
    active_collect(&sim->active, &sim->state);
}
