#include "physics/sph/gas_params.h"

#include <math.h>

#include "base/memory.h"
#include "params/read.h"

static bool has_any(const Params *params, const char *const *keys, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (params_has(params, keys[k]))
            return true;
    return false;
}

void gas_choose_scheme(Params *params)
{
    static const char *const classic_keys[] = {"hydro.viscosity", "hydro.balsara", "hydro.grad_h",
                                               "normalization.mode"};
    if (has_any(params, classic_keys, COUNT_OF(classic_keys)))
        params_suggest(params, "hydro.scheme", "classic");
}

/* The first key that asks modern for a part of another scheme, or NULL. */
static const char *foreign_key(const Params *params)
{
    if (params->normalization.mode != NORMALIZATION_NONE)
        return "normalization.mode";
    if (params->hydro.viscosity != VISCOSITY_RECONSTRUCTED)
        return "hydro.viscosity";
    if (params->hydro.balsara)
        return "hydro.balsara";
    return params->hydro.grad_h ? NULL : "hydro.grad_h";
}

/* The more of the approach a viscosity leaves out as smooth, the harder it must stop the rest. */
static double beta_per_alpha(const Params *params)
{
    if (params->hydro.scheme == SCHEME_MODERN)
        return 4;
    return params->hydro.viscosity == VISCOSITY_RECONSTRUCTED ? 3 : 2;
}

bool gas_resolve_params(Params *params, Error *error)
{
    params_suggest(params, "hydro.beta", "%.17g", beta_per_alpha(params) * params->hydro.alpha);
    if (params->hydro.scheme != SCHEME_MODERN) {
        const char *key = !isnan(params->hydro.damping)      ? "hydro.damping"
                          : !isnan(params->hydro.conduction) ? "hydro.conduction"
                                                             : NULL;
        return !key || params_refuse(params, key, error, "%s needs hydro.scheme: modern", key);
    }
    params_suggest(params, "hydro.damping", "0.5");
    params_suggest(params, "hydro.conduction", "0.15");
    params_suggest(params, "hydro.balsara", "false");
    const char *key = foreign_key(params);
    return !key || params_refuse(params, key, error,
                                 "the modern scheme has its own gradients and its own viscosity; "
                                 "leave %s out",
                                 key);
}

static bool describes_kernel(const Params *params)
{
    static const char *const keys[] = {
        "kernel.family", "kernel.gradient_family", "kernel.neighbors", "kernel.eta",
        "kernel.h",      "kernel.sigma_d",         "kernel.w_form",    "expected.neighbors_3d"};
    return has_any(params, keys, COUNT_OF(keys));
}

void gas_suggest_kernel(Params *params)
{
    if (params->hydro.scheme != SCHEME_CLASSIC)
        return;
    /* Classic lets particles meet. Two weigh 16/3, and with fewer neighbors their h goes to 0. */
    if (params->kernel.dim == 1 && params->kernel.family == KERNEL_CUBIC_SPLINE)
        params_suggest(params, "kernel.neighbors", "6");
    /* A strong shock halves H. It must still reach the next row of a lattice, or that row runs
     * ahead on its own; and the cubic spline pairs with so many neighbors. */
    if (params->kernel.dim == 2 && !describes_kernel(params)) {
        params_suggest(params, "kernel.family", "wendland_c2");
        params_suggest(params, "kernel.neighbors", "42");
    }
}
