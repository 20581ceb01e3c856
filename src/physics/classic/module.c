#include "physics/mhd/module.h"
#include "params/read.h"
#include "physics/classic/classic.h"
#include "physics/classic/defaults.h"
#include "physics/sph/sph.h"

static bool has_any(const Params *params, const char *const *keys, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (params_has(params, keys[k]))
            return true;
    return false;
}

static bool describes_kernel(const Params *params)
{
    static const char *const keys[] = {
        "kernel.family", "kernel.gradient_family", "kernel.neighbors", "kernel.eta",
        "kernel.h",      "kernel.sigma_d",         "kernel.w_form",    "expected.neighbors_3d"};
    return has_any(params, keys, COUNT_OF(keys));
}

static void suggest_kernel(Params *params)
{
    /* Classic lets particles meet. Two weigh 16/3, and with fewer neighbors their h goes to 0. */
    if (params->dimension == 1 && kernel_settings(params)->family == KERNEL_CUBIC_SPLINE)
        params_suggest(params, "kernel.neighbors", "6");
    /* A strong shock halves H. It must still reach the next row of a lattice, or that row runs
     * ahead on its own; and the cubic spline pairs with so many neighbors. */
    if (params->dimension == 2 && !describes_kernel(params)) {
        params_suggest(params, "kernel.family", "wendland_c2");
        params_suggest(params, "kernel.neighbors", "42");
    }
}

void classic_suggest_defaults(Params *params)
{
    static const char *const classic_keys[] = {"hydro.viscosity", "hydro.balsara", "hydro.grad_h",
                                               "normalization.mode"};
    if (has_any(params, classic_keys, COUNT_OF(classic_keys)))
        params_suggest(params, "hydro.scheme", "classic");
    const HydroSettings *hydro = hydro_settings(params);
    if (hydro->scheme != SCHEME_CLASSIC)
        return;
    /* The more of the approach a viscosity leaves out as smooth, the harder it must stop the rest.
     */
    double beta_per_alpha = hydro->viscosity == VISCOSITY_RECONSTRUCTED ? 3 : 2;
    params_suggest(params, "hydro.beta", "%.17g", beta_per_alpha * hydro->alpha);
    suggest_kernel(params);
}

static bool resolve(const ResolveContext *run, Error *error)
{
    (void)error;
    classic_suggest_defaults(run->params);
    return true;
}

static void plan_classic(void *self, Plan *plan)
{
    if (!sph_uses(plan, SCHEME_CLASSIC))
        return;
    Classic *classic = self;
    const Scheme plain = {.hydro = &classic->hydro,
                          .constants_size = sizeof *classic,
                          .record = {.floats = CLASSIC_FLOATS, .pack = KERNEL(classic_pack)},
                          .density = KERNEL(classic_density),
                          .forces = KERNEL(classic_forces),
                          .spares_record = true};
    const Scheme normalized = {.hydro = &classic->hydro,
                               .constants_size = sizeof *classic,
                               .record = {.floats = NORMALIZED_FLOATS,
                                          .pack = KERNEL(normalized_pack),
                                          .mirror = KERNEL(normalized_mirror)},
                               .density = KERNEL(classic_density),
                               .gradients = KERNEL(normalized_gradients),
                               .forces = KERNEL(normalized_forces),
                               .is_normalized = true};
    const Scheme magnetic = {.hydro = &classic->hydro,
                             .constants_size = sizeof *classic,
                             .record = {.floats = CLASSIC_FLOATS + MAGNETIC_FLOATS,
                                        .pack = KERNEL(classic_magnetic_pack),
                                        .mirror = KERNEL(classic_magnetic_mirror)},
                             .density = KERNEL(classic_density),
                             .forces = KERNEL(classic_magnetic_forces)};
    const HydroSettings *settings = hydro_settings(plan->params);
    sph_plan_scheme(plan, mhd_attach(plan, &classic->magnetic)            ? &magnetic
                          : settings->normalization == NORMALIZATION_NONE ? &plain
                                                                          : &normalized);
    classic->balsara = plan_field(plan, (FieldRow){.name = "balsara"});
    classic->uses_switch = settings->balsara;
    plan->needs_jerk = true;
}

const Module classic_module = {.resolve = resolve, .size = sizeof(Classic), .plan = plan_classic};
