/* Passive scalars: amounts per unit mass, such as metals or a dye, that the gas carries along. */
#include <inttypes.h>

#include "engine/explain.h"
#include "engine/launch.h"
#include "params/read.h"
#include "physics/scalars/diffusion.h"
#include "physics/scalars/settings.h"
#include "physics/sph/settings.h"

typedef struct {
    Field field;
    int index;
} Component;

typedef struct {
    Diffusion diffusion;
    Component components[MOST_SCALAR_COMPONENTS];
    int component_count;
} Scalars;

/* Neighbors see the values in single precision. */
static bool prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    const double largest = 1e30;
    const ScalarSettings *settings = scalar_settings(params);
    for (size_t s = 0; s < settings->names.count && scalars_diffuse(settings); s++) {
        const char *name = ((char **)settings->names.items)[s];
        size_t components = (size_t)((int64_t *)settings->components.items)[s];
        const double *values = particle_set_dataset(set, name);
        for (size_t k = 0; k < set->count * components && error->status == STATUS_OK; k++)
            if (fabs(values[k]) > largest)
                params_refuse(params, "scalars.names", error,
                              "particle %" PRIu64 " has %s = %.4g, and diffusion takes up to %g; "
                              "scale the dataset down",
                              set->id[k / components], name, values[k], largest);
    }
    return error_agree(comm, error);
}

static void read_component(const void *self, const Simulation *sim, const LeafSample *leaf,
                           double *per_mass)
{
    const Component *component = self;
    memcpy(per_mass, double_column(&sim->state, component->field, component->index) + leaf->first,
           leaf->count * sizeof *per_mass);
}

static void plan_scalar(Scalars *scalars, Plan *plan, const char *name, int components)
{
    Field field =
        plan_field(plan, (FieldRow){plan_keep(plan, memory_format("scalar_%s", name)), FIELD_DOUBLE,
                                    components, .dataset = {name, .gas_only = true, .usual = true},
                                    .is_input = true});
    scalars->diffusion.scalars[scalars->diffusion.count++] = field;
    for (int k = 0; k < components; k++) {
        Component *component = &scalars->components[scalars->component_count++];
        *component = (Component){field, k};
        char *column =
            components > 1 ? memory_format("%s_%d_mass", name, k) : memory_format("%s_mass", name);
        plan_total(plan, (Total){column, .read = read_component, .self = component});
        free(column);
    }
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    ((Diffusion *)self)->diffusivity = (float)(scalar_settings(sim->params)->diffusivity /
                                               scales_unit(&sim->state.box.scales, 2, 0, -1));
    return true;
}

/* A fixed step ignores the criterion, and would slow the diffusion down in every step. */
static bool refuse_long_step(void *self, Simulation *sim, Error *error)
{
    (void)self;
    IndexList flagged = select_flagged(sim, active_gas(&sim->active), FLAG_OVERSHOOTS);
    if (flagged.count > 0) {
        fetch_particles(sim, &flagged, TO_READ);
        size_t i = flagged.items[0];
        double step =
            sim->state.particles.step_limit[i] * scales_unit(&sim->state.box.scales, 0, 0, 1);
        fault_blame(
            sim, i,
            memory_format("would diffuse too far in one time.fixed_step; it needs a step of %.4g",
                          step),
            error);
    }
    LIST_FREE(&flagged);
    return error_agree(sim->comm, error);
}

static void plan_diffusion(Diffusion *diffusion, Plan *plan)
{
    diffusion->kernel = kernel_create_for_gradient(plan->params);
    diffusion->turbulence = (float)scalar_settings(plan->params)->turbulent_diffusion;
    diffusion->criterion = plan_criterion(plan, "diffusion");
    diffusion->expansion = plan_field(plan, (FieldRow){.name = "mixing_expansion"});
    diffusion->share = plan_field(plan, (FieldRow){"mixing_share", .is_scratch = true});
    Field fields[MIXED_SCALARS + MOST_SCALAR_COMPONENTS] = {
        [MIXED_DENSITY] = plan_find_field(plan, "density"),
        [MIXED_EXPANSION] = diffusion->expansion,
        [MIXED_SHARE] = diffusion->share};
    memcpy(fields + MIXED_SCALARS, diffusion->scalars, sizeof diffusion->scalars);

    const Constants constants = CONSTANTS(*diffusion);
    plan_task(plan, STAGE_FIT, NULL, fit, diffusion);
    plan_pass(
        plan, STAGE_FORCES, "diffusion",
        (Pass){.each = KERNEL(diffusion_note_expansion), .constants = constants, .only_gas = true});
    plan_pass(plan, STAGE_FORCES, "diffusion",
              (Pass){.pairs = KERNEL(diffusion_sum_shares),
                     .constants = constants,
                     .record = plan_record(plan, fields, MIXED_SHARE),
                     .reach = REACH_EITHER});
    if (!isnan(plan->params->time.fixed_step))
        plan_fetching_task(plan, STAGE_FORCES, "diffusion", refuse_long_step, NULL);
    plan_pass(plan, STAGE_FORCES, "diffusion",
              (Pass){.pairs = KERNEL(diffusion_transfer),
                     .constants = constants,
                     .record = plan_record(plan, fields, MIXED_SCALARS + diffusion->count),
                     .reach = REACH_EITHER});
}

static void plan_scalars(void *self, Plan *plan)
{
    Scalars *scalars = self;
    const ScalarSettings *settings = scalar_settings(plan->params);
    for (size_t s = 0; s < settings->names.count; s++)
        plan_scalar(scalars, plan, ((char **)settings->names.items)[s],
                    (int)((int64_t *)settings->components.items)[s]);
    if (scalars_diffuse(settings))
        plan_diffusion(&scalars->diffusion, plan);
}

const Module scalars_module = {.keys = &scalar_keys,
                               .resolve = scalars_resolve,
                               .prepare = prepare,
                               .size = sizeof(Scalars),
                               .plan = plan_scalars};
