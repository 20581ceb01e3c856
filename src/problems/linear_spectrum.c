#include "problems/linear_spectrum.h"

#include <gsl/gsl_interp.h>

#include "base/portable_math.h"
#include "problems/expanding.h"

/* A power law between two rows. */
static double interpolate(const LinearSpectrum *spectrum, double k)
{
    size_t row = gsl_interp_bsearch(spectrum->wavenumbers, k, 0, spectrum->rows - 1);
    const double *x = spectrum->wavenumbers + row, *y = spectrum->powers + row;
    return y[0] * portable_pow(y[1] / y[0], portable_log(k / x[0]) / portable_log(x[1] / x[0]));
}

double linear_power(const LinearSpectrum *spectrum, double k)
{
    if (spectrum->rows > 0)
        return spectrum->factor * interpolate(spectrum, k);
    double transfer = transfer_at(&spectrum->fit, k);
    return spectrum->factor * portable_pow(k, spectrum->index) * transfer * transfer;
}

static double top_hat_window(double x)
{
    double turns = x / (2 * M_PI);
    return 3 * (portable_sin_turns(turns) - x * portable_cos_turns(turns)) / (x * x * x);
}

/* By the midpoint rule in ln k. */
double linear_sigma_8(const LinearSpectrum *spectrum)
{
    enum { POINTS = 8192 };
    const double radius = 8, least = fmax(spectrum->least, 1e-5), most = fmin(spectrum->most, 1e2);
    double step = portable_log(most / least) / POINTS, sum = 0;
    for (int point = 0; point < POINTS; point++) {
        double k = least * portable_exp((point + 0.5) * step), window = top_hat_window(k * radius);
        sum += k * k * k * linear_power(spectrum, k) * window * window;
    }
    return sqrt(fmax(sum * step, 0) / (2 * M_PI * M_PI));
}

LinearSpectrum linear_spectrum(const Params *params)
{
    LinearSpectrum spectrum = {.rows = params->initial_conditions.wavenumbers.count,
                               .wavenumbers = params->initial_conditions.wavenumbers.items,
                               .powers = params->initial_conditions.powers.items,
                               .fit = transfer_fit(universe_of(params)),
                               .index = params->initial_conditions.spectral_index,
                               .factor = 1,
                               .most = INFINITY};
    if (spectrum.rows > 0) {
        spectrum.least = spectrum.wavenumbers[0];
        spectrum.most = spectrum.wavenumbers[spectrum.rows - 1];
    }
    double sigma_8 = params->initial_conditions.sigma_8;
    double then = 1 / (1 + fmax(params->initial_conditions.spectrum_redshift, 0));
    double scale = isnan(sigma_8) ? 1 / cosmology_growth(universe_of(params), then).first
                                  : sigma_8 / linear_sigma_8(&spectrum);
    spectrum.factor = scale * scale;
    return spectrum;
}
