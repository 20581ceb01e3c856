#include "physics/sph/kernel_properties.h"

#include <math.h>

#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_gamma.h>

typedef struct {
    const char *text;
    double central_value;
} Formula;

static const Formula formulas[] = {
    [FORM_CUBIC_SPLINE] = {"1 - 1.5 q^2 + 0.75 q^3, and from q = 1 on (2 - q)^3 / 4", 1},
    [FORM_QUINTIC_SPLINE] = {"(3 - q)^5 - 6 (2 - q)^5 + 15 (1 - q)^5, less the negative powers",
                             66},
    [FORM_WENDLAND_C2] = {"(1 - q/2)^4 (1 + 2 q)", 1},
    [FORM_WENDLAND_C4] = {"(1 - q/2)^6 (1 + 3 q + 35 q^2 / 12)", 1},
    [FORM_WENDLAND_C6] = {"(1 - q/2)^8 (1 + 4 q + 6.25 q^2 + 4 q^3)", 1},
    [FORM_WENDLAND_C2_1D] = {"(1 - q/2)^3 (1 + 1.5 q)", 1},
    [FORM_WENDLAND_C4_1D] = {"(1 - q/2)^5 (1 + 2.5 q + 2 q^2)", 1},
    [FORM_WENDLAND_C6_1D] = {"(1 - q/2)^7 (1 + 3.5 q + 4.75 q^2 + 2.625 q^3)", 1},
    [FORM_GAUSSIAN] = {"exp(-q^2)", 1},
    [FORM_POLY6] = {"(1 - q^2)^3", 1},
    [FORM_SPIKY] = {"(1 - q)^3", 1},
};

KernelPoint kernel_at(const Kernel *kernel, double q)
{
    return kernel_probe_portable.at(kernel, q);
}

const char *kernel_formula(const Kernel *kernel)
{
    return formulas[kernel->form].text;
}

double kernel_sigma(const Kernel *kernel)
{
    return kernel_at(kernel, 0).value / formulas[kernel->form].central_value;
}

static double mass_in_shell(double q, void *context)
{
    const Kernel *kernel = context;
    int d = kernel->dimension;
    return d * unit_ball_volume(d) * pow(q, d - 1) * kernel_at(kernel, q).value;
}

double kernel_integral(const Kernel *kernel)
{
    /* The knots of both splines fall between the pieces. */
    enum { PIECES = 6, POINTS = 8 };
    Kernel copy = *kernel;
    gsl_function integrand = {mass_in_shell, &copy};
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(POINTS);
    double integral = 0, width = kernel->kappa / PIECES;
    for (int k = 0; k < PIECES; k++)
        integral += gsl_integration_glfixed(&integrand, k * width, (k + 1) * width, rule);
    gsl_integration_glfixed_table_free(rule);
    return integral;
}

double kernel_lost_mass(const Kernel *kernel)
{
    return kernel->family == KERNEL_GAUSSIAN
               ? gsl_sf_gamma_inc_Q(kernel->dimension / 2.0, kernel->kappa * kernel->kappa)
               : 0;
}

double kernel_slope_jump(const Kernel *kernel)
{
    double cut = kernel->kappa;
    return kernel->family == KERNEL_GAUSSIAN ? M_SQRT2 * cut * exp(0.5 - cut * cut) : 0;
}

double kernel_eta_at_neighbors(const Kernel *kernel, double neighbors)
{
    return pow(neighbors / kernel_neighbors_at_eta(kernel, 1), 1.0 / kernel->dimension);
}

double kernel_lattice_sum(const Kernel *kernel, double neighbors)
{
    double spacing = 1 / kernel_eta_at_neighbors(kernel, neighbors);
    int reach[3] = {0};
    for (int axis = 0; axis < kernel->dimension; axis++)
        reach[axis] = (int)(kernel->kappa / spacing);
    double sum = 0;
    for (int x = -reach[0]; x <= reach[0]; x++)
        for (int y = -reach[1]; y <= reach[1]; y++)
            for (int z = -reach[2]; z <= reach[2]; z++)
                sum += kernel_at(kernel, spacing * hypot(hypot(x, y), z)).value;
    return sum * pow(spacing, kernel->dimension);
}

/* Pairs form where the kernel's Fourier transform is negative (Dehnen & Aly 2012). The numbers are
 * from the relaxation that docs/kernels.md describes. */
double kernel_pairing_limit(const Kernel *kernel)
{
    static const double cubic[] = {INFINITY, 20, 60}, quintic[] = {INFINITY, 48, 190};
    switch (kernel->family) {
    case KERNEL_CUBIC_SPLINE:
        return cubic[kernel->dimension - 1];
    case KERNEL_QUINTIC_SPLINE:
        return quintic[kernel->dimension - 1];
    case KERNEL_POLY6:
        return 0;
    default:
        return INFINITY;
    }
}
