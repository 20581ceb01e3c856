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
    Kernel density = kernel_create(params);
    if (kernel_settings(params)->gradient_family == GRADIENT_SAME)
        return density;
    KernelFamily family =
        (KernelFamily)(kernel_settings(params)->gradient_family - GRADIENT_FIRST_FAMILY);
    Kernel gradient = kernel_of_family(family, density.dimension, kernel_settings(params)->q_c);
    gradient.kappa = density.kappa;
    return gradient;
}

double kernel_neighbors(const Kernel *kernel, const Params *params)
{
    if (!isnan(kernel_settings(params)->neighbors))
        return kernel_settings(params)->neighbors;
    return isnan(kernel_settings(params)->eta)
               ? kernel_default_neighbors(kernel)
               : kernel_neighbors_at_eta(kernel, kernel_settings(params)->eta);
}

bool kernel_check_params(const Params *params, Error *error)
{
    Kernel kernel = kernel_create(params);
    double own = unit_ball_volume(kernel.dimension) * kernel.norm * kernel.central_value;
    double neighbors = kernel_neighbors(&kernel, params);
    if (isnan(kernel_settings(params)->h) && neighbors < 1.1 * own)
        return params_refuse(
            params, isnan(kernel_settings(params)->eta) ? "kernel.neighbors" : "kernel.eta", error,
            "%.4g neighbors are too few for this kernel, in which a particle "
            "itself counts as %.4g",
            neighbors, own);
    for (int axis = 0; axis < kernel.dimension; axis++)
        if (params->box.boundaries[axis] == BOUNDARY_PERIODIC &&
            2 * kernel.kappa * kernel_settings(params)->h > params->box.size[axis])
            return params_refuse(
                params, "kernel.h", error,
                "the periodic box (%.4g) is narrower than two support radii (%.4g)",
                params->box.size[axis], 2 * kernel.kappa * kernel_settings(params)->h);
    if (kernel.kappa * kernel_settings(params)->h > walls_narrowest_gap(params))
        return params_refuse(params, "kernel.h", error,
                             "the solid walls are closer (%.4g) than one support radius (%.4g)",
                             walls_narrowest_gap(params),
                             kernel.kappa * kernel_settings(params)->h);
    return true;
}

void kernel_suggest_gradient(Params *params)
{
    /* Müller et al. (2003): under poly6's own gradient, particles pair. */
    if (kernel_settings(params)->family == KERNEL_POLY6)
        params_suggest(params, "kernel.gradient_family", "spiky");
}
