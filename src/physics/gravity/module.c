#include "physics/gravity/module.h"

#include "engine/view.h"
#include "physics/gravity/mesh_size.h"
#include "physics/gravity/point_mass.h"
#include "physics/gravity/potential.h"
#include "physics/gravity/self_gravity.h"
#include "physics/gravity/settings.h"
#include "physics/gravity/softening.h"

typedef struct {
    SelfGravity among_particles;
    External external;
    FurtherMasses further; /* or {0} */
} Gravity;

extern const Module gravity_module;

static bool resolve(const ResolveContext *run, Error *error)
{
    return gravity_resolve(run, error) && mesh_size_resolve(run, error);
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    External *external = &((Gravity *)self)->external;
    const Scales *scales = &sim->state.box.scales;
    external->time_unit = scales_unit(scales, 0, 0, 1);
    external->acceleration_unit = scales_unit(scales, 1, 0, -2);
    external->potential_unit = scales_unit(scales, 2, 0, -2);
    return true;
}

/* That of the external fields and the further masses, and `share` of self-gravity's as last found.
 */
static double potential_at(const Gravity *gravity, const Simulation *sim, size_t i,
                           const double position[3], double share)
{
    const FurtherMasses *further = &gravity->further;
    double potential = potential_of_fields(&gravity->external, &sim->state, i, position, share);
    return further->potential ? potential + further->potential(further->self, sim, i, position)
                              : potential;
}

static void read_potential(const void *self, const Simulation *sim, Quantity quantity, size_t first,
                           size_t count, double *values)
{
    (void)quantity;
    for (size_t k = 0; k < count; k++) {
        double position[3];
        simulation_read(sim, QUANTITY_POSITION, first + k, 1, position);
        values[k] = potential_at(self, sim, first + k, position, 1);
    }
}

static void read_potential_energy(const void *self, const Simulation *sim, const LeafSample *leaf,
                                  double *per_mass)
{
    for (size_t k = 0; k < leaf->count; k++)
        per_mass[k] =
            potential_at(self, sim, leaf->first + k, leaf->position[k], share_of_pairs(leaf));
}

/* Of constants that begin with an External. */
static void list_fields(const void *constants, ConstantArray arrays[MOST_CONSTANT_ARRAYS])
{
    const External *external = constants;
    arrays[0] = (ConstantArray){&external->fields, external->count * sizeof *external->fields};
}

static double *read_potential_energy_on_device(const void *self, const Simulation *sim,
                                               MotionUnits units)
{
    const PotentialSurvey survey = {((const Gravity *)self)->external, units};
    return sim->backend->read_leaves(sim->backend, sum_potential_energy_device,
                                     CONSTANTS_WITH_ARRAYS(survey, list_fields), 1);
}

static void plan_gravity(void *self, Plan *plan)
{
    Gravity *gravity = self;
    const GravitySettings *settings = gravity_settings(plan->params);
    External *external = &gravity->external;
    bool acts = settings->self || settings->external.count > 0;
    /* The tables of a run have these columns even without gravity. */
    plan_timer(plan, "gravity");
    plan_counter(plan, "gravity_interactions");
    plan_total(plan, (Total){"potential_energy", true, acts ? read_potential_energy : NULL,
                             .self = gravity, .read_on_device = read_potential_energy_on_device});
    if (!acts)
        return;

    if (settings->self)
        self_gravity_plan(&gravity->among_particles, plan);
    ExternalField *fields = plan_keep(plan, NEW_ARRAY(ExternalField, settings->external.count));
    for (size_t f = 0; f < settings->external.count; f++)
        fields[f] = ((const ExternalField *)settings->external.items)[f];
    *external = (External){.fields = fields,
                           .count = settings->external.count,
                           .constant = settings->constant,
                           .step_accuracy = settings->step_accuracy,
                           .self_potential = gravity->among_particles.potential,
                           .criterion = plan_criterion(plan, "gravity")};
    if (external_has_mass(plan->params))
        external->last_step = plan_field(plan, (FieldRow){.name = "external_step"});
    if (external->count > 0)
        plan_pass(plan, STAGE_FORCES, "gravity",
                  (Pass){.each = KERNEL(external_accelerate),
                         .constants = CONSTANTS_WITH_ARRAYS(*external, list_fields)});
    plan_task(plan, STAGE_FIT, NULL, fit, gravity);
    plan_quantity(plan, QUANTITY_POTENTIAL, read_potential, gravity);
    point_masses_plan(plan, fields, external->count);
}

void gravity_plan_further(Plan *plan, FurtherMasses masses)
{
    Gravity *gravity = plan_module(plan, &gravity_module);
    gravity->further = masses;
    plan_total(plan, (Total){"potential_energy", true, read_potential_energy, gravity,
                             .of_bodies = masses.own_energy});
    plan_quantity(plan, QUANTITY_POTENTIAL, read_potential, gravity);
}

const External *gravity_external(const Plan *plan)
{
    return &((const Gravity *)plan_module(plan, &gravity_module))->external;
}

static void free_gravity(void *self)
{
    self_gravity_free(&((Gravity *)self)->among_particles);
}

const Module gravity_module = {.keys = &gravity_keys,
                               .resolve = resolve,
                               .check = gravity_check,
                               .prepare = softening_suggest,
                               .size = sizeof(Gravity),
                               .plan = plan_gravity,
                               .free = free_gravity};
