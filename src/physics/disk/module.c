#include "physics/disk/module.h"

#include "params/read.h"
#include "physics/disk/temperature.h"
#include "physics/gravity/settings.h"
#include "physics/sinks/sinks.h"
#include "physics/sph/sph.h"

/* The fastest mode of the viscosity decays at about 80 nu / H^2. This is per time.courant. */
static const double viscous_step_factor = 0.05;

typedef struct {
    Disk disk;
    DiskHost host;
} DiskRun;

bool disk_check_centers(const ResolveContext *run, const char *key, const char *what, Error *error)
{
    bool has_sinks = run->body_type != TYPE_NONE && run->counts[run->body_type] > 0;
    return has_sinks || external_has_mass(run->params) ||
           params_refuse(run->params, key, error,
                         "%s needs a mass for the gas to orbit: a sink in the initial conditions, "
                         "with a section 'sinks', or one in gravity.external",
                         what);
}

/* The sinks stay in the order of their masses, and the lightest drops out. */
static void add_sink(Centers *centers, int first, const Sink *sink, bool heats)
{
    int place = centers->count;
    centers->count = MIN(centers->count + 1, MOST_CENTERS);
    for (; place > first && centers->items[place - 1].mass < sink->body.mass; place--)
        if (place < MOST_CENTERS) {
            centers->items[place] = centers->items[place - 1];
            centers->heats[place] = centers->heats[place - 1];
        }
    const double *x = sink->body.position;
    if (place == MOST_CENTERS)
        return;
    centers->heats[place] = heats;
    centers->items[place] = (ExternalField){.type = EXTERNAL_POINT_MASS,
                                            .mass = sink->body.mass,
                                            .center = {x[0], x[1], x[2]},
                                            .accretion_radius = CERTAIN_SHARE * sink->radius};
}

static bool is_heating(const Params *params, const Sink *sink)
{
    const ParamList *ids = &eos_settings(params)->heating_sinks;
    for (size_t k = 0; k < ids->count; k++)
        if ((uint64_t)((const int64_t *)ids->items)[k] == sink->body.id)
            return true;
    return false;
}

/* A mistyped ID would otherwise pass for that of a sink that has merged. */
static bool check_heating(void *self, Simulation *sim, Error *error)
{
    (void)self;
    const Sinks *sinks = plan_module(&sim->plan, &sinks_module);
    size_t found = 0, named = eos_settings(sim->params)->heating_sinks.count;
    for (size_t index = 0; index < sinks->all.count; index++)
        found += is_heating(sim->params, sink_at(sinks, index));
    return found >= named || sim->history.step > 0 ||
           params_refuse(sim->params, "eos.heating_sinks", error,
                         "eos.heating_sinks names %zu IDs, and %zu sinks have one of them", named,
                         found);
}

void disk_find_centers(const Simulation *sim, Centers *centers)
{
    const GravitySettings *gravity = gravity_settings(sim->params);
    const ExternalField *fields = gravity->external.items;
    const Box *box = &sim->state.box;
    centers->count = 0;
    centers->constant = gravity->constant;
    for (size_t f = 0; f < gravity->external.count && centers->count < MOST_CENTERS; f++) {
        if (fields[f].type == EXTERNAL_UNIFORM)
            continue;
        ExternalField *center = &centers->items[centers->count++];
        *center = fields[f];
        center->accretion_radius =
            fmax(core_radius(center) / 2, box_cell(box, 0) * box->scales.length);
    }
    const Sinks *sinks = plan_module(&sim->plan, &sinks_module);
    int first = centers->count;
    for (size_t index = 0; index < sinks->all.count; index++)
        add_sink(centers, first, sink_at(sinks, index),
                 is_heating(sim->params, sink_at(sinks, index)));
    /* Also once the last of those that were named has merged into another. */
    bool has_named = false;
    for (int k = first; k < centers->count; k++)
        has_named |= centers->heats[k];
    for (int k = 0; k < centers->count; k++)
        centers->heats[k] = !has_named || (k >= first && centers->heats[k]);
}

static bool update(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Disk *disk = &((DiskRun *)self)->disk;
    disk->eos = sph_of(&sim->plan)->scheme.hydro->eos;
    disk->time_unit = scales_unit(&sim->state.box.scales, 0, 0, 1);
    disk_find_centers(sim, &disk->centers);
    if (disk->eos.type == EOS_LOCALLY_ISOTHERMAL)
        disk_set_temperature_law(disk, &((DiskRun *)self)->host, sim);
    launch(sim,
           &(Pass){.each = KERNEL(disk_update), .constants = CONSTANTS(*disk), .only_gas = true});
    return true;
}

static bool resolve(const ResolveContext *run, Error *error)
{
    const HydroSettings *hydro = hydro_settings(run->params);
    bool is_local = eos_settings(run->params)->type == EOS_LOCALLY_ISOTHERMAL;
    if (hydro->scheme == SCHEME_LIQUID && (is_local || hydro->disk_alpha > 0))
        return params_refuse(run->params, "hydro.scheme", error,
                             "the scheme liquid is not for disks");
    return (!is_local ||
            disk_check_centers(run, "eos.type", "eos.type locally_isothermal", error)) &&
           (!(hydro->disk_alpha > 0) ||
            disk_check_centers(run, "hydro.disk_alpha", "hydro.disk_alpha", error));
}

static void plan_disk(void *self, Plan *plan)
{
    Disk *disk = &((DiskRun *)self)->disk;
    const HydroSettings *settings = hydro_settings(plan->params);
    bool shears = settings->disk_alpha > 0;
    if (!plan->has_gas || !(shears || eos_settings(plan->params)->type == EOS_LOCALLY_ISOTHERMAL))
        return;
    Hydro *hydro = sph_of(plan)->scheme.hydro;
    disk->energy = hydro->energy;
    disk->density = hydro->density;
    if (shears) {
        disk->viscosity = hydro->shear_viscosity =
            plan_field(plan, (FieldRow){.name = "disk_viscosity"});
        disk->shear_excess = hydro->shear_excess =
            plan_field(plan, (FieldRow){.name = "shear_excess"});
        disk->numerical_viscosity = hydro->numerical_viscosity =
            plan_field(plan, (FieldRow){.name = "numerical_viscosity"});
        disk->alpha = settings->disk_alpha;
        disk->step_factor = (float)(viscous_step_factor * settings->courant);
        disk->criterion = plan_criterion(plan, "viscous");
    }
    DiskHost *host = &((DiskRun *)self)->host;
    plan_saved(plan, "disk_host.radius", &host->radius, 1);
    plan_saved(plan, "disk_host.mass", &host->mass, 1);
    plan_task(plan, STAGE_START, NULL, check_heating, self);
    plan_fetching_task(plan, STAGE_GRADIENTS, "disk", update, self);
}

const Module disk_module = {.resolve = resolve, .size = sizeof(DiskRun), .plan = plan_disk};
