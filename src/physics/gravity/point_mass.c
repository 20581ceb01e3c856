#include "physics/gravity/point_mass.h"

#include "base/log.h"
#include "engine/simulation.h"
#include "physics/gravity/kepler.h"
#include "physics/gravity/settings.h"
#include "physics/gravity/wells.h"

/* The default radius lies well inside the orbit of every gas particle. One that falls straight in
 * cannot tell places apart that are much finer than its support. */
static const double share_of_pericenter = 0.25, share_of_support = 0.1;

typedef struct {
    ExternalField *field;
    size_t entry;
    double default_radius; /* 0 until it is needed */
} PointMass;

static double pericenter(const ExternalField *field, const Simulation *sim, size_t i)
{
    double position[3], velocity[3], offset[3] = {0};
    predict_for_user(&sim->state, i, position, velocity);
    if (offset_from_center(field, &sim->state.box, position, offset) == 0)
        return 0;
    return kepler_orbit(gravity_settings(sim->params)->constant * field->mass, offset, velocity)
        .pericenter;
}

static double default_radius(const ExternalField *field, const Simulation *sim)
{
    const Particles *particles = &sim->state.particles;
    double radius = INFINITY, unit = sim->state.box.scales.length;
    for (size_t i = 0; i < particles->count; i++)
        if (particles->type[i] == TYPE_GAS)
            radius = fmin(radius, fmax(share_of_pericenter * pericenter(field, sim, i),
                                       share_of_support * particles->support[i] * unit));
    return comm_min(sim->comm, radius);
}

static bool settle_radius(void *self, Simulation *sim, Error *error)
{
    (void)error;
    PointMass *point = self;
    if (!isnan(point->field->accretion_radius))
        return true;
    if (point->default_radius == 0)
        point->default_radius = default_radius(point->field, sim);
    point->field->accretion_radius = point->default_radius;
    log_info(sim->comm,
             "The point mass in entry %zu of gravity.external swallows the gas within %.4g of it; "
             "its accretion_radius sets another",
             point->entry + 1, point->default_radius);
    return true;
}

void point_masses_plan(Plan *plan, ExternalField *fields, size_t count)
{
    for (size_t f = 0; f < count && plan->has_gas; f++) {
        if (fields[f].type != EXTERNAL_POINT_MASS)
            continue;
        PointMass *point = plan_keep(plan, NEW_ARRAY(PointMass, 1));
        *point = (PointMass){.field = &fields[f], .entry = f};
        char *name = memory_format("accretion_radius_%zu", f);
        plan_saved(plan, name, &point->default_radius, 1);
        free(name);
        plan_task(plan, STAGE_START, NULL, settle_radius, point);
        plan_task(plan, STAGE_RESUME, NULL, settle_radius, point);
        plan_pass(plan, STAGE_KICKED, "gravity",
                  (Pass){.each = KERNEL(point_mass_accrete),
                         .constants = CONSTANTS(fields[f]),
                         .only_gas = true});
        plan->accretes_particles = true;
    }
}
