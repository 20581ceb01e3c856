#include "problems/spectrum_table.h"

#include "base/log.h"
#include "io/table/listed_table.h"
#include "io/table/read_spectrum.h"
#include "params/row.h"
#include "problems/expanding.h"
#include "problems/realization.h"

#define FILE_KEY "initial_conditions.spectrum"
#define REDSHIFT_KEY "initial_conditions.spectrum_redshift"
#define WAVENUMBERS_KEY "initial_conditions.wavenumbers"
#define POWERS_KEY "initial_conditions.powers"

/* In h/Mpc. What lies beyond adds about 0.1% to sigma_8. */
static const double SIGMA_8_FROM = 0.005, SIGMA_8_TO = 1;
/* Of a number that a file has rounded. */
static const double ROUNDING = 1e-4;

static bool read_file(MPI_Comm comm, Params *params, Error *error)
{
    const ListedTable table = {
        params->initial_conditions.spectrum, FILE_KEY, {WAVENUMBERS_KEY, POWERS_KEY}};
    if (!table.path || !listed_table_needs_file(comm, params, &table, error))
        return error->status == STATUS_OK;
    ParamList columns[LISTED_COLUMNS];
    double stated = NAN;
    if (!spectrum_table_read(comm, table.path, universe_of(params)->hubble,
                             row_named(POWERS_KEY)->range, columns, &stated, error) ||
        !listed_table_fill(params, &table, columns, error))
        return false;
    if (isnan(stated))
        return true;
    problem_suggest(params, REDSHIFT_KEY, stated);
    double redshift = params->initial_conditions.spectrum_redshift;
    return fabs(redshift - stated) <= ROUNDING * (1 + stated) ||
           params_refuse(params, REDSHIFT_KEY, error,
                         REDSHIFT_KEY " is %g, but %s states z = %g; leave the key out", redshift,
                         table.path, stated);
}

static bool check_lists(const Params *params, Error *error)
{
    size_t count = params->initial_conditions.wavenumbers.count;
    const double *k = params->initial_conditions.wavenumbers.items;
    bool is_table = count >= 2 && count <= MOST_SPECTRUM_ROWS &&
                    count == params->initial_conditions.powers.count;
    for (size_t row = 1; row < count; row++)
        is_table = is_table && k[row] > k[row - 1];
    return is_table || params_refuse(params, count ? WAVENUMBERS_KEY : POWERS_KEY, error,
                                     WAVENUMBERS_KEY
                                     " must list 2 to %d rising values, and " POWERS_KEY " as many",
                                     MOST_SPECTRUM_ROWS);
}

static bool covers(const LinearSpectrum *spectrum, double least, double most)
{
    return spectrum->least <= least * (1 + ROUNDING) && spectrum->most >= most * (1 - ROUNDING);
}

static bool check_range(const Params *params, const LinearSpectrum *spectrum, const char *user,
                        double least, double most, Error *error)
{
    const char *path = params->initial_conditions.spectrum;
    return covers(spectrum, least, most) ||
           params_refuse(params, path ? FILE_KEY : WAVENUMBERS_KEY, error,
                         "%s covers k from %.4g to %.4g h/Mpc, but %s needs %.4g to %.4g; make a "
                         "wider table",
                         path ? path : "the table", spectrum->least, spectrum->most, user, least,
                         most);
}

/* CAMB's files do not say which redshift they are for. */
static bool check_amplitude(MPI_Comm comm, const Params *params, const LinearSpectrum *spectrum,
                            Error *error)
{
    const double least_usual = 0.5, most_usual = 1.5;
    double sigma_8 = linear_sigma_8(spectrum);
    if (!params_has(params, REDSHIFT_KEY) && (sigma_8 < least_usual || sigma_8 > most_usual))
        return params_refuse(params, FILE_KEY, error,
                             "the table has sigma_8 = %.4g, so it may not be today's P(k) in "
                             "(Mpc/h)^3; set " REDSHIFT_KEY ", if need be to 0, or "
                             "initial_conditions.sigma_8",
                             sigma_8);
    log_info(comm, "The spectrum's table is taken for z = %g, which makes sigma_8 = %.4f today",
             fmax(params->initial_conditions.spectrum_redshift, 0), sigma_8);
    return true;
}

bool spectrum_table_settle(MPI_Comm comm, Params *params, Error *error)
{
    if (!read_file(comm, params, error))
        return false;
    if (params->initial_conditions.wavenumbers.count + params->initial_conditions.powers.count == 0)
        return !params_has(params, REDSHIFT_KEY) ||
               params_refuse(params, REDSHIFT_KEY, error, REDSHIFT_KEY " needs " FILE_KEY);
    if (!check_lists(params, error))
        return false;
    Realization field = realization_of(params);
    const LinearSpectrum *spectrum = &field.spectrum;
    int64_t most_waves = (params->initial_conditions.resolution - 1) / 2;
    double longest = 2 * M_PI / field.side;
    if (!check_range(params, spectrum, "this box", longest, longest * sqrt(3) * (double)most_waves,
                     error))
        return false;
    if (params_has(params, "initial_conditions.sigma_8"))
        return check_range(params, spectrum, "sigma_8", SIGMA_8_FROM, SIGMA_8_TO, error);
    return !covers(spectrum, SIGMA_8_FROM, SIGMA_8_TO) ||
           check_amplitude(comm, params, spectrum, error);
}
