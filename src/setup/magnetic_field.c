#include "setup/magnetic_field.h"

#include <inttypes.h>

#include "base/log.h"
#include "params/convert.h"
#include "params/read.h"
#include "particles/quantity.h"
#include "particles/unit_change.h"
#include "physics/mhd/initial_field.h"
#include "physics/mhd/settings.h"
#include "physics/mhd/units.h"
#include "setup/units.h"

/* A factor that is this close to 1 is round-off, and the numbers stay as they are. */
static const double ROUND_OFF = 1e-13;

/* A source that states none is in the run's. */
static Units units_of(const Params *params, const SetHeader *source)
{
    return source->has_units ? source->units : params_units(params);
}

/* Code units stay code units, and any other unit keeps its size. */
static void suggest_unit(Params *params, const SetHeader *source)
{
    const Magnetism *field = &source->magnetism;
    Units units = units_of(params, source), factor = setup_conversion(params, source);
    double permeability = magnetism_permeability(field, units);
    double gauss = field->gauss != 0 ? field->gauss : gauss_for(permeability, units);
    bool is_physical = field->gauss != 0 || (source->has_units && !source->units_are_assumed);
    bool keeps_units = factor.length == 1 && factor.mass == 1 && factor.time == 1;
    const char *name = field_unit_name(gauss);
    if (!isnormal(gauss) || !isnormal(permeability) || (name && strcmp(name, "gauss") == 0))
        return;
    if (is_physical && name)
        params_suggest(params, "mhd.unit", "%s", name);
    else if (!is_physical || keeps_units || permeability_is_of_code(permeability))
        params_suggest(params, "mhd.permeability", "%.17g", permeability);
    else
        params_suggest(params, "mhd.unit", "%.17g G", gauss);
}

void setup_follow_field(MPI_Comm comm, Params *params, const SetHeader *source)
{
    const Magnetism *field = &source->magnetism;
    const char *file = params->initial_conditions.file;
    if (!params_has(params, "mhd.enabled") && field->was_evolved) {
        params_suggest(params, "mhd.enabled", "true");
        log_info(comm, "mhd.enabled is true, as %s states", file);
    } else if (!params_has(params, "mhd.enabled") && field->is_present) {
        log_warning(comm,
                    "%s has a magnetic field, which the run leaves unread unless mhd.enabled is "
                    "true",
                    file);
    }
    bool lacks_units = field->gauss != 0 && !params_has_units(params);
    if (mhd_settings(params)->enabled && magnetism_has_unit(field) && !lacks_units)
        suggest_unit(params, source);
}

static bool refuse_absent(const Params *params, const char *path, const SetHeader *source,
                          Error *error)
{
    if (source->cosmological)
        return params_refuse(params, "mhd.enabled", error,
                             "%s is cosmological, so no magnetic field is read from it; set "
                             "mhd.field",
                             path);
    return params_refuse(params, "mhd.enabled", error,
                         "the run has a magnetic field, and %s gives none to its gas; add "
                         "MagneticField to it (in a table, Bx, By and Bz), or set mhd.field%s",
                         path, source->magnetism.was_evolved ? " or 'mhd.enabled: false'" : "");
}

bool setup_choose_field(MPI_Comm comm, const Params *params, const char *path,
                        const SetHeader *source, bool joins, Extras *inputs, Error *error)
{
    bool is_present = source->magnetism.is_present, is_given = initial_field_is_given(params);
    if (!mhd_settings(params)->enabled || (is_present && (joins || !is_given)))
        return true;
    if (!is_given)
        return refuse_absent(params, path, source, error);
    if (is_present)
        log_info(comm, "mhd.field replaces the magnetic field of %s", path);
    size_t kept = 0;
    for (size_t k = 0; k < inputs->count; k++)
        if (!is_magnetic_field(&inputs->rows[k]))
            inputs->rows[kept++] = inputs->rows[k];
    inputs->count = kept;
    return true;
}

/* In the source's units. Numbers without a unit have the run's convention. */
static double source_permeability(const Params *params, const SetHeader *source)
{
    const Magnetism *field = &source->magnetism;
    double own = mhd_permeability(params);
    bool is_overruled = field->is_presumed && params_is_given(params, "mhd.permeability");
    if (magnetism_has_unit(field) && !is_overruled)
        return magnetism_permeability(field, units_of(params, source));
    if (params_has(params, "mhd.permeability") && permeability_is_of_code(own))
        return own;
    return permeability_for(mhd_gauss(params), units_of(params, source));
}

static bool check_source(const Params *params, const char *path, const SetHeader *source,
                         double permeability, Error *error)
{
    const Magnetism *field = &source->magnetism;
    if (field->is_in_doubt && !params_has(params, "mhd.permeability") &&
        !params_has(params, "mhd.unit"))
        return params_refuse(params, "mhd.enabled", error,
                             "%s states no unit for its magnetic field; set mhd.unit, or "
                             "'mhd.permeability: 1' for Phantom's code units",
                             path);
    if (field->gauss != 0 && !params_has_units(params))
        return params_refuse(params, "mhd.enabled", error,
                             "the magnetic field of %s has a unit, but " NO_UNITS_ARE_STATED, path);
    /* Its density per area stays, so the field can keep either its size or its effect. */
    if (params->dimension < 3 && setup_conversion(params, source).length != 1 &&
        !(permeability_is_of_code(permeability) && params_has(params, "mhd.permeability")))
        return params_refuse(params, "units.length", error,
                             "in %dD a magnetic field refers to gas that is one unit of length "
                             "thick, so the run needs the units.length of %s, %.17g cm",
                             (int)params->dimension, path, source->units.length);
    return true;
}

bool setup_convert_field(MPI_Comm comm, const Params *params, const char *path,
                         const SetHeader *source, ParticleSet *set, Error *error)
{
    if (!mhd_settings(params)->enabled || !particle_set_has_extra(set, MAGNETIC_FIELD))
        return true;
    double permeability = source_permeability(params, source);
    if (!check_source(params, path, source, permeability, error))
        return false;
    double pressure =
        unit_change_of_dataset(setup_conversion(params, source), &quantity_table[QUANTITY_PRESSURE],
                               (int)params->dimension);
    double factor = sqrt(mhd_permeability(params) / permeability * pressure);
    if (fabs(factor - 1) < ROUND_OFF)
        return true;
    char words[CONVENTION_SIZE];
    field_convention(permeability, units_of(params, source),
                     params_has_units(params) && !source->units_are_assumed, words);
    log_info(comm, "The magnetic field of %s is in %s, and is multiplied by %.6g", path, words,
             factor);
    double *field = particle_set_need_extra(set, &MAGNETIC_FIELD_ROW);
    for (size_t k = 0; k < 3 * set->count; k++)
        field[k] *= factor;
    return true;
}

static bool check_values(MPI_Comm comm, const Params *params, const ParticleSet *set, double limit,
                         Error *error)
{
    const double *field = particle_set_dataset(set, MAGNETIC_FIELD);
    char words[CONVENTION_SIZE];
    mhd_convention(params, words);
    for (size_t k = 0; field && k < 3 * set->count && error->status == STATUS_OK; k++)
        if (set->type[k / 3] == TYPE_GAS && !(fabs(field[k]) <= limit))
            params_refuse(params, "mhd.field", error,
                          "particle %" PRIu64 " has a magnetic field of %.4g, in %s, and this "
                          "setup can hold %.2g at most; is that unit meant?",
                          set->id[k / 3], field[k], words, limit);
    return error_agree(comm, error);
}

bool setup_complete_field(MPI_Comm comm, const Params *params, bool replaces, ParticleSet *set,
                          Error *error)
{
    if (!mhd_settings(params)->enabled)
        return true;
    const char *problem = params->initial_conditions.problem;
    bool has_own = particle_set_has_extra(set, MAGNETIC_FIELD);
    bool is_given = initial_field_is_given(params);
    if (!has_own && !is_given)
        return params_refuse(params, "mhd.enabled", error,
                             "%s has no magnetic field of its own; set mhd.field, as in [0, 0, 1]",
                             problem);
    if (is_given && has_own && replaces)
        log_info(comm, "mhd.field replaces the magnetic field of %s", problem);
    if (is_given && (replaces || !has_own) && !initial_field_apply(comm, params, set, error))
        return false;
    return check_values(comm, params, set, LARGEST_INITIAL_VALUE, error);
}

bool setup_check_field_strength(MPI_Comm comm, const Params *params, const ParticleSet *set,
                                double density, double speed, Error *error)
{
    /* Its square has to fit into single precision, with room for gradients. */
    const double largest_ratio = 1e12;
    return !mhd_settings(params)->enabled ||
           check_values(comm, params, set,
                        largest_ratio * speed * sqrt(mhd_permeability(params) * density), error);
}
