#include "setup/units.h"

#include <math.h>

#include "base/constants.h"
#include "base/log.h"
#include "params/convert.h"
#include "params/read.h"
#include "params/row.h"
#include "particles/unit_change.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/settings.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "setup/partial_units.h"

Units setup_conversion(const Params *params, const SetHeader *source)
{
    if (!source->has_units)
        return (Units){1, 1, 1};
    Units run = params_units(params);
    return (Units){source->units.length / run.length, source->units.mass / run.mass,
                   source->units.time / run.time};
}

double setup_entropy_factor(const Params *params, Units factor)
{
    return unit_change_of_entropy(factor, eos_settings(params)->gamma);
}

double setup_stated_constant(const Params *params, const SetHeader *source)
{
    Units factor = setup_conversion(params, source);
    Units run_in_source = {1 / factor.length, 1 / factor.mass, 1 / factor.time};
    return gravitational_constant_in(run_in_source, source->gravitational_constant);
}

void setup_show_molecular_weight(MPI_Comm comm, const Params *params)
{
    log_info(comm, "Temperatures are those of gas with a mean molecular weight of %.6g%s",
             eos_settings(params)->mean_molecular_weight,
             params_has(params, "eos.mean_molecular_weight")
                 ? ""
                 : ", unless eos.mean_molecular_weight is set");
}

static bool is_positive(double value)
{
    return isnormal(value) && value > 0;
}

static bool are_usable(Units units)
{
    return is_positive(units.length) && is_positive(units.mass) && is_positive(units.time) &&
           is_positive(units.length / units.time);
}

static void warn_of_assumed_units(MPI_Comm comm, const Params *params, const SetHeader *source)
{
    bool are_known = source->has_units || params_has_units(params);
    bool uses_constant = gravity_settings(params)->self || external_has_mass(params) ||
                         sink_settings(params)->enabled;
    if (!are_known && uses_constant && !source->run.is_binding &&
        !params_has(params, "gravity.constant"))
        log_warning(comm, "the initial conditions state no units, so G has its cgs value; set "
                          "units or gravity.constant if that is not meant");
}

static void report_conversion(MPI_Comm comm, Units factor)
{
    if (factor.length != 1 || factor.mass != 1 || factor.time != 1)
        log_info(comm,
                 "The initial conditions state other units than the run's, and are multiplied by "
                 "%.4g (length), %.4g (mass) and %.4g (time)",
                 factor.length, factor.mass, factor.time);
}

static bool check_cosmological(const Params *params, Error *error)
{
    if (params->units.over_h && !(run_is_cosmological(params) && params->units.hubble > 0))
        return params_refuse(params, "units.over_h", error,
                             "units.over_h needs a cosmological run with cosmology.hubble");
    if (params->units.over_h && params_units_name_h(params))
        return params_refuse(params, "units.over_h", error,
                             "units.over_h is set, and a unit has its own h; keep one of the two");
    const MeasuredList *values = params_measured(params);
    for (size_t k = 0; k < values->count && run_is_cosmological(params); k++) {
        const Measured *value = &values->items[k];
        if (value->row->measure == &measure_time &&
            (rows_share_section(value->owner, row_named("time.end")) ||
             rows_share_section(value->owner, row_named("output.directory"))))
            return error_set(error, STATUS_BAD_INPUT, "%s: " SCALE_FACTOR_HAS_NO_UNIT, value->place,
                             value->row->key, value->text);
    }
    return true;
}

bool setup_resolve_units(MPI_Comm comm, Params *params, const SetHeader *source, Error *error)
{
    Units given = header_units(source);
    if (!are_usable(given))
        return params_refuse(params, "initial_conditions.file", error,
                             "the initial conditions state impossible units: %g cm, %g g, %g s",
                             given.length, given.mass, given.time);
    if (!check_cosmological(params, error))
        return false;
    params_convert_units(params);
    if (params->units.over_h)
        given = units_over(given, 1 / params->units.hubble);
    warn_of_assumed_units(comm, params, source);
    partial_units_suggest(params, &source->partial_units);
    params->units.are_assumed |=
        (!source->has_units || source->units_are_assumed) && !params_has_units(params);
    params_suggest(params, "units.length", "%.17g", given.length);
    params_suggest(params, "units.mass", "%.17g", given.mass);
    /* Both keep the source's unit of speed; the first also keeps its unit of time to the bit. */
    if (params->units.length == given.length)
        params_suggest(params, "units.time", "%.17g", given.time);
    else
        params_suggest(params, "units.velocity", "%.17g", given.length / given.time);

    Units units = params_units(params);
    double constant = gravitational_constant_in(units, CGS_GRAVITATIONAL_CONSTANT);
    if (source->run.is_binding && source->gravitational_constant > 0)
        constant = setup_stated_constant(params, source);
    if (!are_usable(units) || !are_usable(setup_conversion(params, source)) ||
        !is_positive(constant))
        return params_refuse(params, "units.length", error,
                             "units of %g cm, %g g and %g s are beyond double precision",
                             units.length, units.mass, units.time);
    params_suggest(params, "gravity.constant", "%.17g", constant);
    report_conversion(comm, setup_conversion(params, source));
    return partial_units_check(params, &source->partial_units, units, error) &&
           params_convert(params, true, error);
}
