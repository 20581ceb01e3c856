/* The numbers in brackets are those of the paper's equations. */
#include "problems/eisenstein_hu.h"

#include <math.h>

#include "base/portable_math.h"

/* Of the microwave background (Fixsen 2009), over the paper's 2.7 K. */
static const double THETA = 2.7255 / 2.7;
/* The sound horizon is 0 / 0 without any. */
static const double LEAST_BARYON_SHARE = 1e-8;

static double square(double x)
{
    return x * x;
}

static double cube(double x)
{
    return x * x * x;
}

/* (4). Here and below, `matter` and `baryon` are Omega h^2. */
static double drag_redshift(double matter, double baryon)
{
    double b1 = 0.313 * portable_pow(matter, -0.419) * (1 + 0.607 * portable_pow(matter, 0.674));
    double b2 = 0.238 * portable_pow(matter, 0.223);
    return 1291 * portable_pow(matter, 0.251) / (1 + 0.659 * portable_pow(matter, 0.828)) *
           (1 + b1 * portable_pow(baryon, b2));
}

/* (11) and (12). */
static void fit_cold_matter(TransferFit *fit, double matter)
{
    double share = fit->baryon_share;
    double a1 = portable_pow(46.9 * matter, 0.670) * (1 + portable_pow(32.1 * matter, -0.532));
    double a2 = portable_pow(12.0 * matter, 0.424) * (1 + portable_pow(45.0 * matter, -0.582));
    double b1 = 0.944 / (1 + portable_pow(458 * matter, -0.708));
    double b2 = portable_pow(0.395 * matter, -0.0266);
    fit->alpha_cold = portable_pow(a1, -share) * portable_pow(a2, -cube(share));
    fit->beta_cold = 1 / (1 + b1 * (portable_pow(1 - share, b2) - 1));
}

/* (15). */
static double baryon_suppression(double y)
{
    double root = sqrt(1 + y);
    return y * (-6 * root + (2 + 3 * y) * portable_log((root + 1) / (root - 1)));
}

TransferFit transfer_fit(const Cosmology *universe)
{
    double h = universe->hubble, matter = universe->matter * h * h;
    double share = fmax(universe->baryon / universe->matter, LEAST_BARYON_SHARE);
    double baryon = share * matter, theta4 = square(square(THETA));
    /* (2), (3), (5) and (7). */
    double z_equality = 2.50e4 * matter / theta4, z_drag = drag_redshift(matter, baryon);
    double r_equality = 31.5e3 * baryon / (theta4 * z_equality);
    double r_drag = 31.5e3 * baryon / (theta4 * z_drag);
    TransferFit fit = {.baryon_share = share,
                       .equality = 7.46e-2 * matter / square(THETA) / h,
                       .silk = 1.6 * portable_pow(baryon, 0.52) * portable_pow(matter, 0.73) *
                               (1 + portable_pow(10.4 * matter, -0.95)) / h};
    /* (6), (14), (23) and (24). */
    fit.sound_horizon =
        2 / (3 * fit.equality) * sqrt(6 / r_equality) *
        portable_log((sqrt(1 + r_drag) + sqrt(r_drag + r_equality)) / (1 + sqrt(r_equality)));
    fit.alpha_baryon = 2.07 * fit.equality * fit.sound_horizon * portable_pow(1 + r_drag, -0.75) *
                       baryon_suppression((1 + z_equality) / (1 + z_drag));
    fit.beta_node = 8.41 * portable_pow(matter, 0.435);
    fit.beta_baryon = 0.5 + share + (3 - 2 * share) * sqrt(square(17.2 * matter) + 1);
    fit_cold_matter(&fit, matter);
    return fit;
}

/* (10), (19) and (20). */
static double pressureless(const TransferFit *fit, double k, double alpha, double beta)
{
    double q = k / (13.41 * fit->equality), logarithm = portable_log(M_E + 1.8 * beta * q);
    double c = 14.2 / alpha + 386 / (1 + 69.9 * portable_pow(q, 1.08));
    return logarithm / (logarithm + c * q * q);
}

/* (17) and (18). */
static double of_cold_matter(const TransferFit *fit, double k)
{
    double f = 1 / (1 + square(square(k * fit->sound_horizon / 5.4)));
    return f * pressureless(fit, k, 1, fit->beta_cold) +
           (1 - f) * pressureless(fit, k, fit->alpha_cold, fit->beta_cold);
}

/* (21) and (22). */
static double of_baryons(const TransferFit *fit, double k)
{
    double ks = k * fit->sound_horizon;
    double phase = ks / portable_cbrt(1 + cube(fit->beta_node / ks));
    double damping = portable_exp(-portable_pow(k / fit->silk, 1.4));
    return (pressureless(fit, k, 1, 1) / (1 + square(ks / 5.2)) +
            fit->alpha_baryon / (1 + cube(fit->beta_baryon / ks)) * damping) *
           portable_sin_turns(phase / (2 * M_PI)) / phase;
}

/* (16). */
double transfer_at(const TransferFit *fit, double k)
{
    return fit->baryon_share * of_baryons(fit, k) +
           (1 - fit->baryon_share) * of_cold_matter(fit, k);
}
