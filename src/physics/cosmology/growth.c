#include "physics/cosmology/growth.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include "base/portable_math.h"
#include "physics/cosmology/background.h"

/* Each factor D, and its momentum a^2 dD/dt. */
enum { FIRST, FIRST_MOMENTUM, SECOND, SECOND_MOMENTUM, UNKNOWNS };

static double momentum_per_slope(const Cosmology *cosmology, double a)
{
    return a * a * cosmology_expansion_rate(cosmology, a);
}

/* The equations of Bouchet et al. (1995). */
static int per_e_folding(double log_a, const double y[], double slopes[], void *context)
{
    const Cosmology *cosmology = context;
    double a = portable_exp(log_a), inertia = momentum_per_slope(cosmology, a);
    double pull = 1.5 * cosmology->matter * a / inertia;
    slopes[FIRST] = y[FIRST_MOMENTUM] / inertia;
    slopes[SECOND] = y[SECOND_MOMENTUM] / inertia;
    slopes[FIRST_MOMENTUM] = pull * y[FIRST];
    slopes[SECOND_MOMENTUM] = pull * (y[SECOND] - y[FIRST] * y[FIRST]);
    return GSL_SUCCESS;
}

/* From the growing mode of matter and radiation (Meszaros 1974), in equal steps: GSL's step control
 * would call pow. */
static Growth integrate_to(const Cosmology *cosmology, double a)
{
    enum { STEPS = 400 };
    const double early = 1e-4 * LEAST_SCALE_FACTOR, second_order = -3.0 / 7;
    double offset = 2 * cosmology->radiation / (3 * cosmology->matter);
    double momentum = early * momentum_per_slope(cosmology, early);
    double y[UNKNOWNS] = {early + offset, momentum, early * (second_order * early - offset),
                          momentum * (2 * second_order * early - offset)};
    const gsl_odeiv2_system system = {per_e_folding, NULL, UNKNOWNS, (void *)cosmology};
    gsl_odeiv2_step *stepper = gsl_odeiv2_step_alloc(gsl_odeiv2_step_rk8pd, UNKNOWNS);
    double start = portable_log(early), step = (portable_log(a) - start) / STEPS, errors[UNKNOWNS];
    for (int k = 0; k < STEPS; k++)
        gsl_odeiv2_step_apply(stepper, start + k * step, step, y, errors, NULL, NULL, &system);
    gsl_odeiv2_step_free(stepper);
    double inertia = momentum_per_slope(cosmology, a);
    return (Growth){y[FIRST], y[SECOND], y[FIRST_MOMENTUM] / (inertia * y[FIRST]),
                    y[SECOND_MOMENTUM] / (inertia * y[SECOND])};
}

Growth cosmology_growth(const Cosmology *cosmology, double a)
{
    Growth growth = integrate_to(cosmology, a);
    double today = integrate_to(cosmology, 1).first;
    growth.first /= today;
    growth.second /= today * today;
    return growth;
}
