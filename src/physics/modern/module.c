#include "physics/mhd/module.h"
#include "base/symmetric.h"
#include "params/read.h"
#include "physics/modern/modern.h"
#include "physics/sph/sph.h"

typedef struct {
    double damping, conduction;
} ModernSettings;

#define SETTING(key, member, kind) PARAM_ROW(ModernSettings, key, member, kind)

static const ParamRow rows[] = {
    {SETTING("hydro.damping", damping, REAL), .range = "[0, 1]", .derived = "0.5",
     .help = "For modern: the strength of the viscosity that always acts on particle noise."},
    {SETTING("hydro.conduction", conduction, REAL), .range = "[0, 1]", .derived = "0.15",
     .help = "For modern: the strength of the artificial conduction."},
};

static const ParamTable keys = {rows, COUNT_OF(rows), sizeof(ModernSettings)};

/* The first key that asks modern for a part of another scheme, or NULL. */
static const char *foreign_key(const Params *params)
{
    const HydroSettings *hydro = hydro_settings(params);
    if (hydro->normalization != NORMALIZATION_NONE)
        return "normalization.mode";
    if (hydro->viscosity != VISCOSITY_RECONSTRUCTED)
        return "hydro.viscosity";
    if (hydro->balsara)
        return "hydro.balsara";
    return hydro->grad_h ? NULL : "hydro.grad_h";
}

static bool resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    const ModernSettings *settings = params_settings(params, &keys);
    if (hydro_settings(params)->scheme != SCHEME_MODERN) {
        const char *key = !isnan(settings->damping)      ? "hydro.damping"
                          : !isnan(settings->conduction) ? "hydro.conduction"
                                                         : NULL;
        return !key || params_refuse(params, key, error, "%s needs hydro.scheme: modern", key);
    }
    /* The viscosity leaves most of an approach out as smooth, so it must stop the rest hard. */
    params_suggest(params, "hydro.beta", "%.17g", 4 * hydro_settings(params)->alpha);
    params_suggest(params, "hydro.damping", "0.5");
    params_suggest(params, "hydro.conduction", "0.15");
    params_suggest(params, "hydro.balsara", "false");
    const char *key = foreign_key(params);
    return !key || params_refuse(params, key, error,
                                 "the modern scheme has its own gradients and its own viscosity; "
                                 "leave %s out",
                                 key);
}

static void plan_modern(void *self, Plan *plan)
{
    if (!sph_uses(plan, SCHEME_MODERN))
        return;
    Modern *modern = self;
    const Scheme plain = {.hydro = &modern->hydro,
                          .constants_size = sizeof *modern,
                          .record = {.floats = MODERN_FLOATS,
                                     .pack = KERNEL(modern_pack),
                                     .mirror = KERNEL(modern_mirror)},
                          .density = KERNEL(modern_density),
                          .forces = KERNEL(modern_forces),
                          .spares_record = true};
    const Scheme magnetic = {.hydro = &modern->hydro,
                             .constants_size = sizeof *modern,
                             .record = {.floats = MODERN_FLOATS + MAGNETIC_FLOATS,
                                        .pack = KERNEL(modern_magnetic_pack),
                                        .mirror = KERNEL(modern_mirror)},
                             .density = KERNEL(modern_density),
                             .forces = KERNEL(modern_magnetic_forces)};
    sph_plan_scheme(plan, mhd_attach(plan, &modern->magnetic) ? &magnetic : &plain);
    modern->hydro.summed_density =
        plan_field(plan, (FieldRow){"summed_density", .is_scratch = true});
    modern->shock_switch = plan_field(plan, (FieldRow){.name = "shock_switch"});
    modern->matrices = plan_field(plan, (FieldRow){"matrices", FIELD_I32, .components = SYMMETRIC});
    modern->matrix_rates =
        plan_field(plan, (FieldRow){"matrix_rates", FIELD_I32, .components = SYMMETRIC});
    const ModernSettings *settings = params_settings(plan->params, &keys);
    modern->damping = (float)settings->damping;
    modern->conduction = (float)settings->conduction;
    plan->needs_jerk = true;
}

const Module modern_module = {
    .keys = &keys, .resolve = resolve, .size = sizeof(Modern), .plan = plan_modern};
