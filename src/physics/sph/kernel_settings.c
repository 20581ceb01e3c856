#include "params/read.h"
#include "physics/sph/settings.h"
#include "physics/walls/settings.h"

Kernel kernel_create(const Params *params)
{
    return kernel_of_family(kernel_settings(params)->family, (int)params->dimension,
                            kernel_settings(params)->q_c);
}

Kernel kernel_create_for_gradient(const Params *params)
{
    const KernelSettings *kernel = kernel_settings(params);
    Kernel density = kernel_create(params);
    if (kernel->gradient_family == GRADIENT_SAME)
        return density;
    KernelFamily family = (KernelFamily)(kernel->gradient_family - GRADIENT_FIRST_FAMILY);
    Kernel gradient = kernel_of_family(family, density.dimension, kernel->q_c);
    gradient.kappa = density.kappa;
    return gradient;
}

double kernel_neighbors(const Kernel *kernel, const Params *params)
{
    const KernelSettings *settings = kernel_settings(params);
    if (!isnan(settings->neighbors))
        return settings->neighbors;
    return isnan(settings->eta) ? kernel_default_neighbors(kernel)
                                : kernel_neighbors_at_eta(kernel, settings->eta);
}

bool kernel_check_params(const Params *params, Error *error)
{
    const KernelSettings *settings = kernel_settings(params);
    Kernel kernel = kernel_create(params);
    double own = unit_ball_volume(kernel.dimension) * kernel.norm * kernel.central_value;
    double neighbors = kernel_neighbors(&kernel, params);
    if (isnan(settings->h) && neighbors < 1.1 * own)
        return params_refuse(params, isnan(settings->eta) ? "kernel.neighbors" : "kernel.eta",
                             error,
                             "%.4g neighbors are too few for this kernel, in which a particle "
                             "itself counts as %.4g",
                             neighbors, own);
    for (int axis = 0; axis < kernel.dimension; axis++)
        if (params->box.boundaries[axis] == BOUNDARY_PERIODIC &&
            2 * kernel.kappa * settings->h > params->box.size[axis])
            return params_refuse(
                params, "kernel.h", error,
                "the periodic box (%.4g) is narrower than two support radii (%.4g)",
                params->box.size[axis], 2 * kernel.kappa * settings->h);
    if (kernel.kappa * settings->h > walls_narrowest_gap(params))
        return params_refuse(params, "kernel.h", error,
                             "the solid walls are closer (%.4g) than one support radius (%.4g)",
                             walls_narrowest_gap(params), kernel.kappa * settings->h);
    return true;
}

void kernel_suggest_gradient(Params *params)
{
    /* Müller et al. (2003): under poly6's own gradient, particles pair. */
    if (kernel_settings(params)->family == KERNEL_POLY6)
        params_suggest(params, "kernel.gradient_family", "spiky");
}
