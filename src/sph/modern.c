#include "sph/modern.h"

#include <math.h>

#include "params/read.h"

/* The first key that asks for a part of another scheme, or NULL. */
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

void modern_suggest_defaults(Params *params)
{
    params_suggest(params, "hydro.damping", "0.15");
    params_suggest(params, "hydro.conduction", "0.25");
    params_suggest(params, "hydro.balsara", "false");
    params_suggest(params, "time.courant", "0.15");
    params_suggest(params, "time.force_factor", "0.05");
}

bool modern_resolve_params(Params *params, Error *error)
{
    if (params->hydro.scheme != SCHEME_MODERN) {
        const char *key = !isnan(params->hydro.damping)      ? "hydro.damping"
                          : !isnan(params->hydro.conduction) ? "hydro.conduction"
                                                             : NULL;
        return !key || params_refuse(params, key, error, "%s needs hydro.scheme: modern", key);
    }
    modern_suggest_defaults(params);
    const char *key = foreign_key(params);
    return !key || params_refuse(params, key, error,
                                 "the modern scheme has its own gradients and its own viscosity; "
                                 "leave %s out",
                                 key);
}

void modern_suggest_kernel(Params *params)
{
    if (params->hydro.scheme != SCHEME_MODERN)
        return;
    params_suggest(params, "kernel.family", "wendland_c2");
    /* Twice the kernel's usual neighbors in 3D: shear flows need them to stay quiet. */
    if (params->kernel.family == KERNEL_WENDLAND_C2)
        params_suggest(params, "kernel.eta", "1.8");
}
