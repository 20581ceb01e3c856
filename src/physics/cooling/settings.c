#include "physics/cooling/settings.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "base/constants.h"
#include "base/log.h"
#include "params/read.h"
#include "params/row.h"
#include "physics/disk/module.h"
#include "physics/scalars/settings.h"
#include "physics/sph/settings.h"

/* A larger mass fraction was surely meant in units of the Sun's. */
static const double MOST_METALLICITY = 0.4;

static const double USUAL_HYDROGEN_FRACTION = 0.76;

static const Measure measure_lambda = {.name = "a cooling function",
                                       .example = "1e-22 erg cm^3/s",
                                       .length = 5,
                                       .mass = 1,
                                       .time = -3,
                                       .is_cgs = true};
static const Measure measure_heating = {.name = "a power",
                                        .example = "2e-26 erg/s",
                                        .length = 2,
                                        .mass = 1,
                                        .time = -3,
                                        .is_cgs = true};

#define SETTING(member, kind) PARAM_ROW(CoolingSettings, "cooling." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(type, CHOICE),
     CHOICES("none", "beta", "table", "koyama_inutsuka", "primordial", "metal_line"),
     .fallback = "none",
     .help = "How ideal gas loses heat. Giving a beta or a table selects that type by default."},
    {SETTING(beta, REAL), POSITIVE, .derived = "none",
     .help = "The cooling time, times the angular frequency of a circular orbit."},
    {SETTING(file, PATH), .derived = "none", .may_change = true,
     .help = "A table with the columns temperature (K) and lambda (erg cm^3/s)."},
    {SETTING(temperatures, REAL), MEASURES(temperature), .count = PARAM_ANY_COUNT, POSITIVE,
     .derived = "the file's", .help = "The rising temperatures of the table's rows, in kelvin."},
    {SETTING(lambdas, REAL), MEASURES(lambda), .count = PARAM_ANY_COUNT, .range = "[0, 1e-10]",
     .derived = "the file's",
     .help = "The cooling function at each of those temperatures, in erg cm^3/s."},
    {SETTING(per, CHOICE), CHOICES("nh_nh", "ne_nh"), .fallback = "nh_nh",
     .help = "Whether a volume loses the table's lambda times n_H^2, or times n_e n_H."},
    {SETTING(hydrogen_fraction, REAL), .range = "[0.01, 1]",
     .derived = "0.76; 1 for koyama_inutsuka", .help = "X in n_H = X rho / m_p."},
    {SETTING(heating_rate, REAL), MEASURES(heating), .range = "[0, 1e-10]",
     .derived = "2e-26; 0 for table and primordial",
     .help = "The heating of each hydrogen atom, in erg/s."},
    {SETTING(metallicity, REAL), .range = "[0, 0.4]", .derived = "the gas's own, or 0.02",
     .help = "For metal_line: the mass fraction of metals in all gas. The Sun's is 0.02."},
};

const ParamTable cooling_keys = {rows, COUNT_OF(rows), sizeof(CoolingSettings)};

double hydrogen_per_density(const Params *params)
{
    const Units units = params_units(params);
    double fraction = cooling_is_radiative(params) ? cooling_settings(params)->hydrogen_fraction
                                                   : USUAL_HYDROGEN_FRACTION;
    return fraction * (units.mass / units.length / units.length / units.length) / CGS_PROTON_MASS;
}

static const char *type_name(const Params *params)
{
    return row_named("cooling.type")->choices[cooling_settings(params)->type];
}

const char *cooling_metals_scalar(const Params *params)
{
    const CoolingSettings *settings = cooling_settings(params);
    const ParamList *names = &scalar_settings(params)->names;
    if (settings->type != COOLING_METAL_LINE || !isnan(settings->metallicity))
        return NULL;
    for (size_t k = 0; k < names->count; k++)
        if (fnmatch("@(Metallicity|MetalMassFraction?(s)|GFM_Metallicity)?(_+(0))",
                    ((char **)names->items)[k], FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return ((char **)names->items)[k];
    return NULL;
}

double cooling_uniform_metallicity(const Params *params)
{
    const CoolingSettings *settings = cooling_settings(params);
    if (settings->type == COOLING_METAL_LINE)
        return settings->metallicity / SOLAR_METALLICITY;
    return settings->type == COOLING_PRIMORDIAL ? 0 : 1;
}

static bool refuse_idle_keys(const Params *params, Error *error)
{
    const CoolingSettings *settings = cooling_settings(params);
    bool is_table = settings->type == COOLING_TABLE;
    const struct {
        const char *key;
        bool is_idle;
    } uses[] = {
        {"cooling.beta", !isnan(settings->beta) && settings->type != COOLING_BETA},
        {"cooling.file", settings->file && !is_table},
        {"cooling.temperatures", settings->temperatures.count > 0 && !is_table},
        {"cooling.lambdas", settings->lambdas.count > 0 && !is_table},
        {"cooling.per", settings->per != PER_NH_NH && !is_table},
        {"cooling.hydrogen_fraction",
         !isnan(settings->hydrogen_fraction) && !cooling_is_radiative(params)},
        {"cooling.heating_rate", !isnan(settings->heating_rate) && !cooling_is_radiative(params)},
        {"cooling.metallicity",
         !isnan(settings->metallicity) && settings->type != COOLING_METAL_LINE},
    };
    for (size_t k = 0; k < COUNT_OF(uses); k++)
        if (uses[k].is_idle)
            return params_refuse(
                params, uses[k].key, error,
                "cooling.type %s has no use for %s; remove it or choose another type",
                type_name(params), uses[k].key);
    return true;
}

static bool check_rows(const Params *params, Error *error)
{
    const CoolingSettings *settings = cooling_settings(params);
    size_t count = settings->temperatures.count;
    if (count == 0 && settings->lambdas.count == 0)
        return params_refuse(
            params, "cooling.type", error,
            "cooling.type table needs cooling.file, or cooling.temperatures and cooling.lambdas");
    if (count < 2 || count > MOST_COOLING_ROWS || settings->lambdas.count != count)
        return params_refuse(params, count ? "cooling.temperatures" : "cooling.lambdas", error,
                             "cooling.temperatures lists %zu values and cooling.lambdas %zu; both "
                             "need the same number, from 2 to %d",
                             count, settings->lambdas.count, MOST_COOLING_ROWS);
    return params_check_ascending(params, "cooling.temperatures", &settings->temperatures, error);
}

static void describe(MPI_Comm comm, const Params *params)
{
    const CoolingSettings *settings = cooling_settings(params);
    log_info(
        comm,
        "Cooling is of type %s, per %s, with n_H = %g rho / m_p and a heating rate of %g erg/s",
        type_name(params), settings->per == PER_NE_NH ? "n_e n_H" : "n_H^2",
        settings->hydrogen_fraction, settings->heating_rate);
    const double *temperatures = settings->temperatures.items;
    if (settings->type == COOLING_TABLE)
        log_info(comm, "Its table has %zu rows from %.4g to %.4g K, and colder gas does not cool",
                 settings->temperatures.count, temperatures[0],
                 temperatures[settings->temperatures.count - 1]);
    if (cooling_metals_scalar(params))
        log_info(comm, "Its metal lines follow the mass fraction %s, which is %g in the Sun",
                 cooling_metals_scalar(params), SOLAR_METALLICITY);
    else if (settings->type == COOLING_METAL_LINE)
        log_info(comm, "Its metal lines are those of %.4g times the Sun's metallicity",
                 cooling_uniform_metallicity(params));
    if (cooling_ionizes(params))
        log_info(comm, "Temperatures follow from the ionization of hydrogen and helium, and not "
                       "from eos.mean_molecular_weight");
    if (params->units.are_assumed)
        log_warning(comm, "the initial conditions state no units, so cooling takes them as cgs; "
                          "set units if that is not meant");
}

void cooling_suggest_type(Params *params)
{
    const CoolingSettings *settings = cooling_settings(params);
    if (!isnan(settings->beta))
        params_suggest(params, "cooling.type", "beta");
    if (settings->file || settings->temperatures.count > 0)
        params_suggest(params, "cooling.type", "table");
}

void cooling_suggest_gas(Params *params)
{
    CoolingType type = cooling_settings(params)->type;
    params_suggest(params, "cooling.hydrogen_fraction", "%g",
                   type == COOLING_KOYAMA_INUTSUKA ? 1 : USUAL_HYDROGEN_FRACTION);
    params_suggest(params, "cooling.heating_rate",
                   type == COOLING_TABLE || type == COOLING_PRIMORDIAL ? "0" : "2e-26");
}

static bool resolve_radiative(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    CoolingType type = cooling_settings(params)->type;
    if (type == COOLING_TABLE && !check_rows(params, error))
        return false;
    cooling_suggest_gas(params);
    if (type == COOLING_METAL_LINE && !cooling_metals_scalar(params))
        params_suggest(params, "cooling.metallicity", "%g", SOLAR_METALLICITY);
    describe(run->comm, params);
    return true;
}

bool cooling_resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    const CoolingSettings *settings = cooling_settings(params);
    cooling_suggest_type(params);
    if (!refuse_idle_keys(params, error))
        return false;
    if (settings->type == COOLING_NONE)
        return true;
    if (eos_settings(params)->type != EOS_IDEAL)
        return params_refuse(
            params, "cooling.type", error,
            "cooling needs eos.type: ideal; every other gas has its temperature set");
    if (cooling_is_radiative(params))
        return resolve_radiative(run, error);
    if (isnan(settings->beta))
        return params_refuse(params, "cooling.type", error, "cooling.type beta needs cooling.beta");
    return disk_check_centers(run, "cooling.type", "cooling.type beta", error);
}

bool cooling_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    const char *name = cooling_metals_scalar(params);
    for (size_t k = 0; name && k < set->extras.count; k++) {
        const QuantityRow *row = &set->extras.rows[k];
        for (size_t i = 0;
             strcmp(row->name, name) == 0 && i < set->count && error->status == STATUS_OK; i++) {
            double metals = set->extra_values[k][i * (size_t)row->components];
            if (set->type[i] == TYPE_GAS && !(metals >= 0 && metals <= MOST_METALLICITY))
                params_refuse(params, "cooling.type", error,
                              "particle %" PRIu64
                              " has %s = %.4g, and cooling needs a mass fraction "
                              "from 0 to %g; the Sun's is %g",
                              set->id[i], name, metals, MOST_METALLICITY, SOLAR_METALLICITY);
        }
    }
    return error_agree(comm, error);
}
