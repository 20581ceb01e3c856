#include "physics/sph/kernel.h"

#include <math.h>

static const double usual_cut = 3, gaussian_eta = 1.2;

typedef struct {
    KernelForm form, form_1d;
    double kappa, central_value;
    /* By dimension. For the splines and Wendland's functions, the norms and gammas are those of
     * Dehnen & Aly (2012), table 1. */
    double norm[3], swift_gamma[3], neighbors[3];
} Family;

// clang-format off
static const Family families[] = {
    [KERNEL_CUBIC_SPLINE] = {FORM_CUBIC_SPLINE, FORM_CUBIC_SPLINE, 2, 0.5,
        {8.0 / 3, 80 / (7 * M_PI), 16 / M_PI},
        {1.732051, 1.778002, 1.825742}, {4.8, 18, 48}},
    [KERNEL_QUINTIC_SPLINE] = {FORM_QUINTIC_SPLINE, FORM_QUINTIC_SPLINE, 3, 66.0 / 243,
        {243.0 / 40, 15309 / (478 * M_PI), 2187 / (40 * M_PI)},
        {2.121320, 2.158130, 2.195775}, {7.2, 36, 128}},
    [KERNEL_WENDLAND_C2] = {FORM_WENDLAND_C2, FORM_WENDLAND_C2_1D, 2, 1,
        {5.0 / 4, 7 / M_PI, 21 / (2 * M_PI)},
        {1.620185, 1.897367, 1.936492}, {6, 32, 100}},
    [KERNEL_WENDLAND_C4] = {FORM_WENDLAND_C4, FORM_WENDLAND_C4_1D, 2, 1,
        {3.0 / 2, 9 / M_PI, 495 / (32 * M_PI)},
        {1.936492, 2.171241, 2.207940}, {8, 45, 200}},
    [KERNEL_WENDLAND_C6] = {FORM_WENDLAND_C6, FORM_WENDLAND_C6_1D, 2, 1,
        {55.0 / 32, 78 / (7 * M_PI), 1365 / (64 * M_PI)},
        {2.207940, 2.415229, 2.449490}, {9, 60, 300}},
    [KERNEL_POLY6] = {FORM_POLY6, FORM_POLY6, 1, 1,
        {35.0 / 32, 4 / M_PI, 315 / (64 * M_PI)},
        {1.5, 1.581139, 1.658312}, {5, 18, 48}},
    [KERNEL_SPIKY] = {FORM_SPIKY, FORM_SPIKY, 1, 1,
        {2, 10 / M_PI, 15 / M_PI},
        {1.936492, 1.870829, 1.870829}, {12, 50, 150}},
};
// clang-format on

/* Its norm is that of the whole Gaussian, so the cut loses mass. */
static Kernel gaussian(int dimension, double cut)
{
    double norm = 1;
    for (int axis = 0; axis < dimension; axis++)
        norm *= cut * (M_2_SQRTPI / 2);
    return (Kernel){.family = KERNEL_GAUSSIAN,
                    .form = FORM_GAUSSIAN,
                    .dimension = dimension,
                    .kappa = cut,
                    .swift_gamma = cut * M_SQRT1_2,
                    .norm = (float)norm,
                    .central_value = 1,
                    .cut_squared = (float)(cut * cut)};
}

Kernel kernel_of_family(KernelFamily family, int dimension, double cut)
{
    if (family == KERNEL_GAUSSIAN)
        return gaussian(dimension, isnan(cut) ? usual_cut : cut);
    const Family *row = &families[family];
    return (Kernel){.family = family,
                    .form = dimension == 1 ? row->form_1d : row->form,
                    .dimension = dimension,
                    .kappa = row->kappa,
                    .swift_gamma = row->swift_gamma[dimension - 1],
                    .norm = (float)row->norm[dimension - 1],
                    .central_value = (float)row->central_value};
}

double kernel_neighbors_at_eta(const Kernel *kernel, double eta)
{
    double neighbors = unit_ball_volume(kernel->dimension);
    for (int axis = 0; axis < kernel->dimension; axis++)
        neighbors *= eta * kernel->kappa;
    return neighbors;
}

double kernel_default_neighbors(const Kernel *kernel)
{
    return kernel->family == KERNEL_GAUSSIAN
               ? kernel_neighbors_at_eta(kernel, gaussian_eta)
               : families[kernel->family].neighbors[kernel->dimension - 1];
}
