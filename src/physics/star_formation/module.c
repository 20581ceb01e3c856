/* Dense, cool gas turns into stars, a whole particle at a time. */
#include "physics/star_formation/module.h"

#include "base/constants.h"
#include "base/random.h"
#include "engine/population.h"
#include "physics/cooling/module.h"
#include "physics/cooling/settings.h"
#include "physics/cooling/temperature.h"
#include "physics/gravity/settings.h"
#include "physics/mhd/module.h"
#include "physics/sph/sph.h"
#include "physics/star_formation/schmidt.h"

/* In seconds: the lives of the heaviest and of the lightest stars that explode. */
static const double FIRST_SUPERNOVA = 3.4e6 * CGS_YEAR, LAST_SUPERNOVA = 37.5e6 * CGS_YEAR;
/* In seconds: by which a star's supernovae may be late. */
static const double MOST_DELAY = 1e6 * CGS_YEAR;

extern const Module star_formation_module;

float *stars_pending_supernovae(const Simulation *sim)
{
    const Schmidt *law = plan_module(&sim->plan, &star_formation_module);
    return float_column(&sim->state, law->pending, 0);
}

/* In the user's units. All of a star's supernovae go off together, at an age that is drawn for its
 * ID. */
static double time_to_supernovae(const Schmidt *law, const Simulation *sim, size_t i)
{
    const State *state = &sim->state;
    if (!(float_column(state, law->pending, 0)[i] > 0))
        return INFINITY;
    double draw = random_uniform(&(Random){law->seed, state->particles.id[i], 0});
    double life = (FIRST_SUPERNOVA + draw * (LAST_SUPERNOVA - FIRST_SUPERNOVA)) /
                  params_units(sim->params).time;
    return life - (state->time - double_column(state, law->formation_time, 0)[i] * law->time_unit);
}

IndexList stars_exploding(const Simulation *sim)
{
    const Schmidt *law = plan_module(&sim->plan, &star_formation_module);
    IndexList stars = {0};
    if (sim->counts[TYPE_STAR] > 0)
        fetch_particles(sim, &sim->active.all, TO_READ);
    for (size_t k = 0; k < sim->active.all.count && sim->counts[TYPE_STAR] > 0; k++)
        if (time_to_supernovae(law, sim, sim->active.all.items[k]) <= 0)
            LIST_APPEND(&stars, sim->active.all.items[k]);
    return stars;
}

/* A star would otherwise sleep through the time of its supernovae. */
static void limit_steps_of_stars(const Schmidt *law, const Simulation *sim)
{
    double delay = MOST_DELAY / params_units(sim->params).time;
    if (sim->counts[TYPE_STAR] > 0)
        fetch_particles(sim, &sim->active.all, TO_CHANGE);
    for (size_t k = 0; k < sim->active.all.count && sim->counts[TYPE_STAR] > 0; k++) {
        size_t i = sim->active.all.items[k];
        double left = time_to_supernovae(law, sim, i);
        if (left > 0)
            limit_step(&sim->state.particles, i, (float)((left + delay) / law->time_unit),
                       law->criterion);
    }
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Schmidt *law = self;
    const Params *params = sim->params;
    const StarFormationSettings *settings = star_formation_settings(params);
    const Scales *scales = &sim->state.box.scales;
    law->time_unit = scales_unit(scales, 0, 0, 1);
    law->least_density =
        settings->hydrogen_density / hydrogen_per_density(params) / scales_unit(scales, -3, 1, 0);
    law->most_energy =
        eos_settings(params)->type == EOS_IDEAL
            ? gas_energy_at(params, settings->max_temperature) / scales_unit(scales, 2, 0, -2)
            : INFINITY;
    double constant = gravity_settings(params)->constant / scales_unit(scales, 3, -1, -2);
    law->rate_factor = settings->efficiency * sqrt(32 * constant / (3 * M_PI));
    law->supernovae_per_mass = settings->feedback ? scales->mass / settings->mass_per_supernova : 0;
    return true;
}

static bool form_stars(void *self, Simulation *sim, Error *error)
{
    (void)error;
    launch(sim, &(Pass){.each = KERNEL(choose_stars),
                        .constants = CONSTANTS(*(Schmidt *)self),
                        .only_gas = true});
    IndexList chosen = select_flagged(sim, active_gas(&sim->active), FLAG_BECOMES_STAR);
    population_convert(sim, &chosen, TYPE_STAR);
    LIST_FREE(&chosen);
    if (stars_give_feedback(sim->params))
        limit_steps_of_stars(self, sim);
    return true;
}

static void read_is_new(const void *self, const Simulation *sim, const LeafSample *leaf,
                        double *per_mass)
{
    const uint8_t *is_new = sim->state.particles.of_modules[((const Schmidt *)self)->is_new.column];
    for (size_t k = 0; k < leaf->count; k++)
        per_mass[k] = is_new[leaf->first + k];
}

static void plan_star_formation(void *self, Plan *plan)
{
    if (!stars_form(plan->params))
        return;
    Schmidt *law = self;
    const Hydro *hydro = sph_of(plan)->scheme.hydro;
    law->seed = (uint64_t)star_formation_settings(plan->params)->seed;
    law->density = hydro->density;
    law->energy = hydro->energy;
    if (mhd_constants(plan))
        law->field_per_density = mhd_constants(plan)->per_density;
    if (eos_settings(plan->params)->type == EOS_IDEAL)
        law->radiated = cooling_plan_radiated(plan);
    law->formation_time =
        plan_field(plan, (FieldRow){"formation_time", FIELD_DOUBLE,
                                    .dataset = {"StellarFormationTime", .time = 1,
                                                .only_type = TYPE_STAR, .usual = true},
                                    .is_input = true});
    law->pending = plan_field(
        plan, (FieldRow){"pending_supernovae",
                         .dataset = {PENDING_SUPERNOVAE, .only_type = TYPE_STAR, .usual = true},
                         .is_input = true});
    law->is_new = plan_field(plan, (FieldRow){"is_new_star", .type = FIELD_U8});
    law->criterion = plan_criterion(plan, "star formation");
    plan->needs_ended_ticks = true;
    plan_task(plan, STAGE_FIT, NULL, fit, law);
    plan_fetching_task(plan, STAGE_KICKED, "star_formation", form_stars, law);
    plan_total(plan,
               (Total){"formed_stellar_mass", .read = read_is_new, .self = law, .is_record = true});
}

const Module star_formation_module = {.keys = &star_formation_keys,
                                      .resolve = star_formation_resolve,
                                      .prepare = star_formation_prepare,
                                      .size = sizeof(Schmidt),
                                      .plan = plan_star_formation};
