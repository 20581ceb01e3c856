#include "setup/stated.h"

#include <math.h>
#include <string.h>

#include "base/log.h"
#include "params/number.h"
#include "params/read.h"
#include "params/row.h"
#include "physics/gravity/external.h"
#include "physics/gravity/settings.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "setup/units.h"

/* People round what they copy from a header. */
static const double ROUNDING = 1e-5;

static bool differs(double value, double stated, double tolerance)
{
    return !(fabs(value - stated) <= tolerance * fabs(stated));
}

/* Tait's exponent is no adiabatic index, and the linear law has neither. */
static bool gamma_carries_over(const Params *params, const SetHeader *source)
{
    const char *const *names = row_named("eos.type")->choices;
    bool from_tait = strcmp(source->gas_law, names[EOS_TAIT]) == 0;
    bool from_linear = strcmp(source->gas_law, names[EOS_LINEAR]) == 0;
    return source->adiabatic_index != 0 && !from_linear &&
           eos_settings(params)->type != EOS_LINEAR &&
           from_tait == (eos_settings(params)->type == EOS_TAIT);
}

static bool is_usable_gamma(double gamma)
{
    return isfinite(gamma) && number_in_range(gamma, row_named("eos.gamma")->range);
}

static bool check_gas(MPI_Comm comm, const Params *params, const SetHeader *source, Error *error)
{
    const char *file = params->initial_conditions.file;
    double gamma = source->adiabatic_index;
    if (eos_settings(params)->type == EOS_IDEAL && !params_has(params, "eos.gamma") &&
        gamma_carries_over(params, source) && !is_usable_gamma(gamma))
        return params_refuse(params, "initial_conditions.file", error,
                             "%s states an adiabatic index of %g%s; set eos.type or eos.gamma",
                             file, gamma, gamma == 1 ? ", which is an isothermal gas" : "");
    if (source->gas_law[0] && !source->run.is_binding && !params_has(params, "eos.type"))
        log_warning(comm,
                    "%s has the equation of state '%s', and the run has an ideal gas unless "
                    "eos.type is set",
                    file, source->gas_law);
    return true;
}

static bool check_axis(const Params *params, const SetHeader *source, int axis, Error *error)
{
    const char *file = params->initial_conditions.file;
    if (source->has_inflow[axis])
        return params_refuse(params, "initial_conditions.file", error,
                             "%s has inflow and outflow boundaries along %c (REFLECTIVE_%c=2), "
                             "which a run cannot have; set box.boundaries",
                             file, "xyz"[axis], "XYZ"[axis]);
    if (header_has_wall(source, axis) && header_boundary(source, axis) == BOUNDARY_OPEN)
        return params_refuse(params, "initial_conditions.file", error,
                             "%s has walls of two kinds along %c, which a run cannot have; set "
                             "box.boundaries",
                             file, "xyz"[axis]);
    return true;
}

bool setup_check_stated(MPI_Comm comm, const Params *params, const SetHeader *source, Error *error)
{
    const char *file = params->initial_conditions.file;
    if (source->is_radial && !params_has(params, "kernel.dim"))
        return params_refuse(params, "initial_conditions.file", error,
                             "%s holds spherical shells (ONEDIMS_SPHERICAL), and a run in one "
                             "dimension is planar; set kernel.dim to run it as that",
                             file);
    bool has_boundaries = params_has(params, "box.boundaries");
    for (int axis = 0; !has_boundaries && axis < source->dimension; axis++)
        if (!check_axis(params, source, axis, error))
            return false;
    if (source->is_open_for_gravity_only && !has_boundaries)
        log_warning(comm,
                    "%s has open boundaries for gravity and periodic ones for gas "
                    "(GRAVITY_NOT_PERIODIC); the run's are open unless box.boundaries is set",
                    file);
    return check_gas(comm, params, source, error);
}

void setup_suggest_gamma(Params *params, const SetHeader *source)
{
    if (gamma_carries_over(params, source) && is_usable_gamma(source->adiabatic_index))
        params_suggest(params, "eos.gamma", "%.17g", source->adiabatic_index);
}

static void report_axis(MPI_Comm comm, const Params *params, const SetHeader *source, int axis)
{
    const char *file = params->initial_conditions.file;
    double size = source->box_size[axis] * setup_conversion(params, source).length;
    Boundary boundary = params->box.boundaries[axis], stated = header_boundary(source, axis);
    if (size > 0 && !isnan(params->box.size[axis]) &&
        differs(params->box.size[axis], size, ROUNDING))
        log_warning(comm, "box.size is %.6g along %c, where %s states %.6g", params->box.size[axis],
                    "xyz"[axis], file, size);
    if (source->has_boundaries && (boundary != stated || source->has_inflow[axis]))
        log_warning(comm, "box.boundaries is %s along %c, where %s states %s",
                    boundary_name(boundary), "xyz"[axis], file,
                    source -> has_inflow[axis] ? "inflow and outflow" : boundary_name(stated));
}

static void report_gravity(MPI_Comm comm, const Params *params, const SetHeader *source)
{
    const GravitySettings *gravity = gravity_settings(params);
    double stated = setup_stated_constant(params, source);
    if ((gravity->self || external_has_mass(params) || sink_settings(params)->enabled) &&
        stated > 0 && differs(gravity->constant, stated, SPREAD_OF_G))
        log_warning(comm, "gravity.constant is %.6g, where %s states %.6g", gravity->constant,
                    params->initial_conditions.file, stated);
}

void setup_report_differences(MPI_Comm comm, const Params *params, const SetHeader *source)
{
    const EosSettings *eos = eos_settings(params);
    const char *file = params->initial_conditions.file;
    int dimension = (int)params->dimension;
    if (source->has_dimension && dimension != source->dimension)
        log_warning(comm, "kernel.dim is %d, where %s states %d", dimension, file,
                    source->dimension);
    for (int axis = 0; axis < dimension && axis < source->dimension; axis++)
        report_axis(comm, params, source, axis);
    double gamma = source->adiabatic_index;
    bool are_isothermal = gamma == 1 && eos->type == EOS_ISOTHERMAL;
    if (gamma_carries_over(params, source) && !are_isothermal) {
        if (differs(eos->gamma, gamma, ROUNDING))
            log_warning(comm, "eos.gamma is %.6g, where %s states %.6g", eos->gamma, file, gamma);
        else if (gamma != USUAL_ADIABATIC_INDEX)
            log_info(comm, "eos.gamma is %.6g, as %s states", gamma, file);
    }
    report_gravity(comm, params, source);
}
