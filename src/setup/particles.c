#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "io/read/duplicate_ids.h"
#include "io/read/initial_conditions.h"
#include "io/read/usual_units.h"
#include "params/read.h"
#include "particles/unit_change.h"
#include "physics/cooling/temperature.h"
#include "physics/cosmology/settings.h"
#include "physics/mhd/settings.h"
#include "physics/modules.h"
#include "physics/sph/settings.h"
#include "physics/star_formation/module.h"
#include "physics/supernovae/settings.h"
#include "setup/cosmic_matter.h"
#include "setup/cosmological_file.h"
#include "setup/filling.h"
#include "setup/magnetic_field.h"
#include "setup/relax.h"
#include "setup/setup.h"
#include "setup/units.h"

/* In box sizes. Round-off puts particles just outside a box; a wrong box puts them farther. */
static const double far_outside = 1e-3;

static bool is_moderate(double value)
{
    return fabs(value) <= LARGEST_INITIAL_VALUE;
}

/* What the source's energy or entropy is multiplied by. */
static double thermal_factor(const Params *params, const SetHeader *source, Units factor)
{
    double speed = factor.length / factor.time;
    return source->energy_is_entropy ? setup_entropy_factor(params, factor) : speed * speed;
}

static bool convert_units(MPI_Comm comm, const Params *params, const SetHeader *source,
                          ParticleSet *set, Error *error)
{
    Units factor = setup_conversion(params, source);
    double speed = factor.length / factor.time;
    double thermal = thermal_factor(params, source, factor);
    for (size_t i = 0; i < set->count; i++) {
        set->mass[i] *= factor.mass;
        set->internal_energy[i] = source->energy_is_temperature
                                      ? gas_energy_at(params, set->internal_energy[i])
                                      : set->internal_energy[i] * thermal;
        bool fits =
            is_moderate(set->mass[i]) && set->mass[i] > 0 && is_moderate(set->internal_energy[i]);
        for (int axis = 0; axis < 3; axis++) {
            set->position[i][axis] *= factor.length;
            set->velocity[i][axis] *= speed;
            fits =
                fits && is_moderate(set->position[i][axis]) && is_moderate(set->velocity[i][axis]);
        }
        if (!fits) {
            params_refuse(params, "units.length", error,
                          "particle %" PRIu64 " has a position, velocity, mass or energy beyond "
                          "%g in the run's units, or a mass of 0",
                          set->id[i], LARGEST_INITIAL_VALUE);
            break;
        }
    }
    return error_agree(comm, error);
}

static void convert_dataset(const Params *params, Units factor, const QuantityRow *row,
                            double *values, size_t count)
{
    double scale = unit_change_of_dataset(factor, row, (int)params->dimension);
    for (size_t i = 0; values && i < count * (size_t)row->components; i++)
        values[i] *= scale;
}

/* Most runs find the densities themselves. */
static void convert_inputs(const Params *params, const Plan *plan, ParticleSet *set)
{
    if (!plan->of_quantity[QUANTITY_DENSITY].is_input) {
        free(set->density);
        set->density = NULL;
    }
    Units factor = setup_conversion(params, &set->header);
    convert_dataset(params, factor, &quantity_table[QUANTITY_DENSITY], set->density, set->count);
    for (size_t k = 0; k < set->extras.count; k++)
        convert_dataset(params, factor, &set->extras.rows[k], set->extra_values[k], set->count);
}

static void heat_cold_gas(MPI_Comm comm, const Params *params, const Setup *setup, ParticleSet *set)
{
    int64_t cold = 0;
    for (size_t i = 0; i < set->count; i++)
        cold += set->type[i] == TYPE_GAS && set->internal_energy[i] == 0;
    cold = comm_sum(comm, cold);
    bool all_cold = cold > 0 && cold == setup->counts[TYPE_GAS];
    double temperature = params->initial_conditions.temperature;
    bool is_cosmic = isnan(temperature) && run_is_cosmological(params) && cold > 0 &&
                     (all_cold || !set->header.energy_is_entropy);
    if (is_cosmic)
        temperature = cosmic_gas_temperature(set->header.time);
    if (isnan(temperature)) {
        if (all_cold && !setup->problem)
            log_warning(comm, "the internal energy is zero everywhere, so the gas starts cold; "
                              "initial_conditions.temperature would give it a temperature");
        return;
    }
    if (all_cold)
        set->header.energy_is_entropy = false;
    if (cold == 0 || set->header.energy_is_entropy) {
        log_warning(comm, "initial_conditions.temperature has no effect: it is for gas whose "
                          "internal energy is zero or absent");
        return;
    }
    double energy = gas_energy_at(params, temperature);
    for (size_t i = 0; i < set->count; i++)
        if (set->type[i] == TYPE_GAS && set->internal_energy[i] == 0)
            set->internal_energy[i] = energy;
    log_info(comm, "%" PRId64 " gas particles start at %.4g K%s", cold, temperature,
             is_cosmic ? ", as the gas of the universe had then, unless "
                         "initial_conditions.temperature is set"
                       : "");
}

/* They play no part where the pressure follows from the density alone. */
static void forget_energies(ParticleSet *set)
{
    set->header.energy_is_entropy = false;
    for (size_t i = 0; i < set->count; i++)
        set->internal_energy[i] = 0;
}

static bool extends_along(MPI_Comm comm, const ParticleSet *set, int axis)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        lowest = fmin(lowest, set->position[i][axis]);
        highest = fmax(highest, set->position[i][axis]);
    }
    lowest = comm_min(comm, lowest);
    return comm_max(comm, highest) > lowest;
}

/* GADGET-4 lets a line or a plane lie along any axes. */
static bool check_orientation(MPI_Comm comm, const Params *params, const SetHeader *source,
                              const ParticleSet *set, Error *error)
{
    int dimension = (int)params->dimension, unused = -1;
    if (!source->has_dimension || source->dimension != dimension || dimension == 3)
        return true;
    for (int axis = 0; axis < 3; axis++) {
        bool extends = extends_along(comm, set, axis);
        if (axis < dimension && !extends)
            unused = axis;
        else if (axis >= dimension && extends && unused >= 0)
            return params_refuse(params, "initial_conditions.file", error,
                                 "the particles extend along %c and not along %c, but a run in %dD "
                                 "uses the first axes; swap the two in the file",
                                 "xyz"[axis], "xyz"[unused], dimension);
    }
    return true;
}

/* A magnetic field also moves gas along the axes on which nothing varies. */
static void flatten_axis(MPI_Comm comm, const Params *params, ParticleSet *set, int axis)
{
    bool may_move = mhd_settings(params)->enabled;
    bool extends = extends_along(comm, set, axis);
    bool moves = false;
    for (size_t i = 0; i < set->count; i++) {
        moves = moves || (set->velocity[i][axis] != 0 && !may_move);
        set->position[i][axis] = 0;
        set->velocity[i][axis] = may_move ? set->velocity[i][axis] : 0;
    }
    if (comm_any(comm, moves) || extends)
        log_warning(comm, "the run has %d dimensions, so positions%s along %c are lost",
                    set->header.dimension, may_move ? "" : " and velocities", "xyz"[axis]);
}

static void report_outsiders(MPI_Comm comm, const ParticleSet *set)
{
    int64_t outsiders = 0;
    for (size_t i = 0; i < set->count; i++) {
        bool outside = false;
        for (int axis = 0; axis < 3; axis++) {
            double size = set->header.box_size[axis];
            double x = set->position[i][axis];
            if (set->header.periodic[axis])
                outside = outside || x < -far_outside * size || x > (1 + far_outside) * size;
        }
        outsiders += outside;
    }
    outsiders = comm_sum(comm, outsiders);
    if (outsiders > 0)
        log_warning(comm,
                    "%" PRId64 " particles lie outside the periodic box and are wrapped into it; "
                    "for an isolated system, set box.boundaries to open",
                    outsiders);
}

/* Into the units and the dimension of the run. Frees `set` on failure. */
static bool adapt(MPI_Comm comm, const Params *params, const Setup *setup, const Plan *plan,
                  ParticleSet *set, Error *error)
{
    SetHeader source = set->header;
    if (!check_orientation(comm, params, &source, set, error) ||
        !convert_units(comm, params, &source, set, error)) {
        particle_set_free(set);
        return false;
    }
    convert_inputs(params, plan, set);
    set->header = setup->header;
    set->header.energy_is_entropy = source.energy_is_entropy;
    if (eos_settings(params)->type == EOS_IDEAL)
        heat_cold_gas(comm, params, setup, set);
    else
        forget_energies(set);
    for (int axis = set->header.dimension; axis < 3; axis++)
        flatten_axis(comm, params, set, axis);
    if (setup->counts[TYPE_GAS] == 0 ||
        setup_complete_field(comm, params, !setup->joins, set, error))
        return true;
    particle_set_free(set);
    return false;
}

bool setup_read_particles(MPI_Comm comm, const Params *params, const Setup *setup, const Plan *plan,
                          const char *path, ParticleSet *set, Error *error)
{
    Extras inputs = plan_inputs(plan);
    bool has_gas = setup->counts[TYPE_GAS] > 0;
    if ((has_gas &&
         !setup_choose_field(comm, params, path, &setup->source, setup->joins, &inputs, error)) ||
        !initial_conditions_read(comm, path, eos_settings(params)->type == EOS_IDEAL, &inputs, set,
                                 error))
        return false;
    if (!run_is_cosmological(params))
        report_unapplied_hubble(comm, path, &set->header);
    set->header = setup->source;
    setup_apply_scale_factor(params, set);
    if (!has_gas || setup_convert_field(comm, params, path, &setup->source, set, error))
        return adapt(comm, params, setup, plan, set, error);
    particle_set_free(set);
    return false;
}

static bool generate(MPI_Comm comm, const Params *params, const Setup *setup, const Plan *plan,
                     ParticleSet *set, Error *error)
{
    *set = (ParticleSet){.header = setup->source};
    problem_generate(comm, setup->problem, params, set);
    return relax_problem(comm, setup->problem, params, set, error) &&
           adapt(comm, params, setup, plan, set, error);
}

static bool check_ids(MPI_Comm comm, const Params *params, const ParticleSet *set, Error *error)
{
    if (!stars_form(params) && !supernovae_are_on(params))
        return true;
    Duplicates duplicates = duplicate_ids_find(comm, set->id, set->count);
    return duplicates.count == 0 ||
           params_refuse(params, "initial_conditions.file", error,
                         "star formation and supernovae tell particles by their IDs, and several "
                         "have the ID %" PRIu64 "; give each its own",
                         duplicates.smallest);
}

bool setup_particles(MPI_Comm comm, Params *params, const Setup *setup, const Plan *plan,
                     ParticleSet *set, Error *error)
{
    const char *path = params->initial_conditions.file;
    if (setup->problem ? !generate(comm, params, setup, plan, set, error)
                       : !setup_read_particles(comm, params, setup, plan, path, set, error))
        return false;
    if ((setup->box_is_guessed && !setup_check_filling(comm, params, set, error)) ||
        !cosmic_matter_check(comm, params, set, error) || !check_ids(comm, params, set, error) ||
        !physics_prepare(comm, params, set, error)) {
        particle_set_free(set);
        return false;
    }
    report_outsiders(comm, set);
    return true;
}
