#include "physics/cosmology/background.h"

#include <gsl/gsl_integration.h>
#include <math.h>

#include "base/constants.h"
#include "base/portable_math.h"
#include "particles/particle_set.h"

double cosmology_hubble_constant(const Cosmology *cosmology, Units units)
{
    const double per_h = 100 * 1e5 / (1e6 * CGS_PARSEC);
    return cosmology->hubble * per_h * units.time;
}

double cosmology_critical_density(const Cosmology *cosmology, Units units)
{
    double rate = cosmology_hubble_constant(cosmology, units);
    return 3 * rate * rate /
           (8 * M_PI * gravitational_constant_in(units, CGS_GRAVITATIONAL_CONSTANT));
}

double cosmology_curvature(const Cosmology *cosmology)
{
    return 1 - cosmology->matter - cosmology->lambda - cosmology->radiation;
}

double cosmology_expansion_rate(const Cosmology *cosmology, double a)
{
    double diluted =
        cosmology_curvature(cosmology) + (cosmology->matter + cosmology->radiation / a) / a;
    return sqrt(cosmology->lambda + diluted / (a * a));
}

bool cosmology_reaches(const Cosmology *cosmology, double a)
{
    enum { SAMPLES = 4096 };
    /* The integrals lose their digits where the expansion nearly halts. */
    const double least_rate = 0.1;
    for (int k = 1; k <= SAMPLES; k++) {
        double then = fmax(a, 1) * k / SAMPLES;
        if (!(then * cosmology_expansion_rate(cosmology, then) > least_rate))
            return false;
    }
    return true;
}

/* A rule whose points GSL holds as constants, so they are the same on every node. */
static double integral(double (*function)(double, void *), const Cosmology *cosmology, double from,
                       double to)
{
    enum { POINTS = 128 };
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(POINTS);
    double sum =
        gsl_integration_glfixed(&(gsl_function){function, (void *)cosmology}, from, to, rule);
    gsl_integration_glfixed_table_free(rule);
    return sum;
}

static double age_per_root(double root_of_a, void *cosmology)
{
    return 2 / (root_of_a * cosmology_expansion_rate(cosmology, root_of_a * root_of_a));
}

double cosmology_age(const Cosmology *cosmology, double a)
{
    return integral(age_per_root, cosmology, 0, sqrt(a));
}

static double supercomoving_time_per_e_folding(double log_a, void *cosmology)
{
    double a = portable_exp(log_a);
    return 1 / (a * a * cosmology_expansion_rate(cosmology, a));
}

double cosmology_supercomoving_time(const Cosmology *cosmology, double a)
{
    return integral(supercomoving_time_per_e_folding, cosmology, 0, portable_log(a));
}

/* Newton's method in ln a, within a bracket. A size that is never reached counts as too large. */
double cosmology_scale_factor_at(const Cosmology *cosmology, double supercomoving_time)
{
    const double last_change = 1e-9, narrowest = 1e-14;
    double low = portable_log(LEAST_SCALE_FACTOR / 2), high = portable_log(2 * MOST_SCALE_FACTOR);
    double log_a = 0;
    while (high - low > narrowest) {
        double excess =
            integral(supercomoving_time_per_e_folding, cosmology, 0, log_a) - supercomoving_time;
        double change = -excess / supercomoving_time_per_e_folding(log_a, (void *)cosmology);
        if (fabs(change) < last_change)
            return portable_exp(log_a + change);
        *(change > 0 ? &low : &high) = log_a;
        log_a = log_a + change > low && log_a + change < high ? log_a + change : (low + high) / 2;
    }
    return portable_exp(log_a);
}
