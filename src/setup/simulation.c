#include "setup/simulation.h"

#include <inttypes.h>

#include "backend/cpu/cpu.h"
#include "backend/gpu/gpu.h"
#include "base/arithmetic.h"
#include "base/log.h"
#include "engine/fetch.h"
#include "params/read.h"
#include "particles/box_fit.h"
#include "physics/gravity/settings.h"
#include "physics/modules.h"
#include "physics/sph/settings.h"
#include "setup/check_contrasts.h"
#include "setup/magnetic_field.h"

static Isa chosen_isa(const Params *params)
{
    InstructionSet choice = params->parallel.instruction_set;
    return choice == SIMD_AUTO ? isa_widest() : (Isa)(choice - SIMD_AVX512);
}

/* A card has yet to confirm the GPU's bits and its speed, so auto does not take one. */
static bool uses_device(const Params *params)
{
    return params->parallel.device == DEVICE_GPU || params->parallel.device == DEVICE_EMULATED;
}

bool setup_check(MPI_Comm comm, const Params *params, Error *error)
{
    if (!isa_is_supported(chosen_isa(params)))
        params_refuse(params, "parallel.instruction_set", error, "this processor has no %s",
                      isa_name(chosen_isa(params)));
    if (uses_device(params))
        gpu_check(params, error);
    physics_check(params, error);
    return arithmetic_check(comm, error);
}

bool setup_check_device(MPI_Comm comm, const Params *params, Error *error)
{
    return gpu_check_cards(comm, params, error);
}

bool setup_check_ranks(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES], Error *error)
{
    int64_t total = total_count(counts), least = (total - 1) / MOST_PARTICLES_PER_RANK + 1;
    return comm_size(comm) >= least || error_set(error, STATUS_BAD_INPUT,
                                                 "%" PRId64 " particles need at least %" PRId64
                                                 " ranks, because one holds at most %d",
                                                 total, least, MOST_PARTICLES_PER_RANK);
}

static Simulation *create(MPI_Comm comm, const Params *params, const int64_t counts[PARTICLE_TYPES],
                          BackendFactory *backend)
{
    return simulation_create(comm, &(SimulationParts){.params = params,
                                                      .header = setup_header(params),
                                                      .counts = counts,
                                                      .modules = physics_modules,
                                                      .backend = backend,
                                                      .isa = chosen_isa(params)});
}

Simulation *setup_create(MPI_Comm comm, const Params *params, const int64_t counts[PARTICLE_TYPES])
{
    return create(comm, params, counts,
                  uses_device(params) ? gpu_backend_create : cpu_backend_create);
}

Simulation *setup_create_on_cpu(MPI_Comm comm, const Params *params,
                                const int64_t counts[PARTICLE_TYPES])
{
    return create(comm, params, counts, cpu_backend_create);
}

void setup_log_device(const Simulation *sim)
{
    const DeviceChoice choice = sim->params->parallel.device;
    if (sim->backend->device)
        log_info(sim->comm, "The steps are taken on one %s for each rank, as parallel.device asks",
                 gpu_name(sim->backend));
    else if (choice == DEVICE_AUTO && gpu_is_built())
        log_info(sim->comm, "The steps are taken on the CPU, because GPUs are used only with "
                            "parallel.device: gpu");
}

/* Of the gas, spread evenly over the box; in the user's units. */
static double rough_density(const Box *box, int64_t gas_count)
{
    double density = (double)gas_count * box->scales.mass;
    for (int axis = 0; axis < box->dimension; axis++)
        density /= box_extent(box) * box->scales.length;
    return density;
}

/* The internal units have to suit the kernel, free fall and sound as well as the particles. */
static Box fitting_box(const Simulation *sim, const ParticleSet *set)
{
    const Params *params = sim->params;
    const GravitySettings *gravity = gravity_settings(params);
    double h = kernel_settings(params)->h;
    Box box = box_fit(sim->comm, set, isnan(h) ? 0 : 2 * kernel_create(params).kappa * h,
                      params->time.is_open || set->header.cosmological
                          ? 0
                          : params->time.end - params->time.start,
                      gravity->self || sim->plan.bodies.rows ? gravity->constant : 0);
    box_allow_speed(&box,
                    eos_typical_sound_speed(params, rough_density(&box, sim->counts[TYPE_GAS])));
    return box;
}

bool setup_start(Simulation *sim, ParticleSet *set, Error *error)
{
    Box box = fitting_box(sim, set);
    if (!setup_check_field_strength(sim->comm, sim->params, set,
                                    rough_density(&box, sim->counts[TYPE_GAS]), box.scales.velocity,
                                    error)) {
        particle_set_free(set);
        return false;
    }
    simulation_take(sim, box, set);
    fetch_all(sim, TO_READ);
    return check_contrasts(sim->comm, &sim->state, error) &&
           simulation_start(sim, &set->header, error);
}

Simulation *setup_simulation(MPI_Comm comm, Params *params, Error *error)
{
    Setup setup;
    if (!setup_resolve(comm, params, &setup, error) || !setup_check(comm, params, error) ||
        !setup_check_device(comm, params, error) || !setup_check_ranks(comm, setup.counts, error))
        return NULL;
    Simulation *sim = setup_create(comm, params, setup.counts);
    ParticleSet set;
    if (setup_particles(comm, params, &setup, &sim->plan, &set, error) &&
        setup_start(sim, &set, error))
        return sim;
    simulation_free(sim);
    return NULL;
}
