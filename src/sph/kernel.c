#include "sph/kernel.h"

#include <math.h>

typedef struct {
    double kappa, central_value;
    /* By dimension. The norms and gammas are those of Dehnen & Aly (2012), table 1. */
    double norm[3], swift_gamma[3], neighbors[3];
} Family;

static const Family families[] = {
    [KERNEL_CUBIC_SPLINE] = {2,
                             0.5,
                             {8.0 / 3, 80 / (7 * M_PI), 16 / M_PI},
                             {1.732051, 1.778002, 1.825742},
                             {4.8, 18, 48}},
};

Kernel kernel_create(const Params *params)
{
    const Family *family = &families[params->kernel.family];
    int dimension = (int)params->kernel.dim;
    return (Kernel){.family = params->kernel.family,
                    .dimension = dimension,
                    .kappa = family->kappa,
                    .central_value = (float)family->central_value,
                    .swift_gamma = family->swift_gamma[dimension - 1],
                    .norm = (float)family->norm[dimension - 1]};
}

double unit_ball_volume(int dimension)
{
    return dimension == 1 ? 2 : dimension == 2 ? M_PI : 4 * M_PI / 3;
}

double kernel_neighbors(const Kernel *kernel, const Params *params)
{
    if (!isnan(params->kernel.neighbors))
        return params->kernel.neighbors;
    if (isnan(params->kernel.eta))
        return families[kernel->family].neighbors[kernel->dimension - 1];
    double neighbors = unit_ball_volume(kernel->dimension);
    for (int axis = 0; axis < kernel->dimension; axis++)
        neighbors *= params->kernel.eta * kernel->kappa;
    return neighbors;
}
