#include "physics/mhd/initial_field.h"

#include <ctype.h>
#include <inttypes.h>

#include "params/convert.h"
#include "params/formula.h"
#include "params/read.h"
#include "physics/mhd/settings.h"
#include "physics/mhd/units.h"

#define KEY "mhd.field"

enum { LONGEST_FORMULA = 1000 };

typedef struct {
    Formula formula;
    double factor; /* to the run's unit */
} Component;

bool initial_field_is_given(const Params *params)
{
    return params_has(params, KEY);
}

static const char *text_of(const Params *params, int axis)
{
    return ((char *const *)mhd_settings(params)->field.items)[axis];
}

/* Takes a unit off the end of `text`, and returns its size in gauss, or 0 if there is none. A lone
 * t or g is rather meant as a time or an acceleration. */
static double cut_unit(char *text)
{
    char *word = strchr(text, '\0');
    while (word > text && (isalpha((unsigned char)word[-1]) || !isascii(word[-1])))
        word--;
    double gauss;
    if ((islower((unsigned char)*word) && !word[1]) || !field_unit_parse(word, &gauss))
        return 0;
    while (word > text && strchr(" *", word[-1]))
        word--;
    *word = '\0';
    return gauss;
}

static bool refuse_formula(const Params *params, int axis, FormulaStop stop, Error *error)
{
    const char *text = text_of(params, axis);
    if (stop.is_too_deep)
        return params_refuse(params, KEY, error,
                             KEY " has more than %d brackets, signs and powers within each other",
                             DEEPEST_FORMULA - 1);
    if (!*stop.at)
        return params_refuse(params, KEY, error, KEY " has '%.200s', which ends too early", text);
    return params_refuse(params, KEY, error,
                         KEY " has '%.200s', which cannot be read from '%.40s'; a formula has x, "
                             "y, z, pi and the functions " FORMULA_FUNCTIONS
                             ", and may end in one unit, such as " FIELD_UNIT_EXAMPLES,
                         text, stop.at);
}

/* The caller frees the formula, also after a failure. */
static bool read_component(const Params *params, int axis, Component *component, Error *error)
{
    const char *given = text_of(params, axis);
    if (strlen(given) > LONGEST_FORMULA)
        return params_refuse(params, KEY, error, "a formula of " KEY " has at most %d characters",
                             LONGEST_FORMULA);
    char text[LONGEST_FORMULA + 1];
    snprintf(text, sizeof text, "%s", given);
    double gauss = cut_unit(text);
    FormulaStop stop;
    if (!formula_read(text, "xyz", &component->formula, &stop) || *stop.at)
        return refuse_formula(params, axis, stop, error);
    component->factor = gauss == 0 ? 1 : gauss / mhd_gauss(params);
    return gauss == 0 || params_has_units(params) ||
           params_refuse(params, KEY, error, KEY " has '%.80s', but " NO_UNITS_ARE_STATED, given);
}

static bool read_components(const Params *params, Component components[3], Error *error)
{
    size_t count = mhd_settings(params)->field.count;
    if (count != 3)
        return params_refuse(params, KEY, error,
                             KEY " takes the three components, as in [0, 0, 5 uG], not %zu", count);
    for (int axis = 0; axis < 3; axis++)
        if (!read_component(params, axis, &components[axis], error))
            return false;
    return true;
}

static void free_components(Component components[3])
{
    for (int axis = 0; axis < 3; axis++)
        LIST_FREE(&components[axis].formula);
}

bool initial_field_check(const Params *params, Error *error)
{
    Component components[3] = {0};
    bool ok = !initial_field_is_given(params) || read_components(params, components, error);
    free_components(components);
    return ok;
}

static void check_values(const Params *params, const ParticleSet *set, const double *field,
                         Error *error)
{
    for (size_t k = 0; k < 3 * set->count && error->status == STATUS_OK; k++) {
        const double *x = set->position[k / 3];
        if (!isfinite(field[k]))
            params_refuse(params, KEY, error,
                          KEY " has '%.200s', which is %g for particle %" PRIu64
                              " at (%.6g, %.6g, %.6g)",
                          text_of(params, (int)(k % 3)), isnan(field[k]) ? NAN : field[k],
                          set->id[k / 3], x[0], x[1], x[2]);
    }
}

bool initial_field_apply(MPI_Comm comm, const Params *params, ParticleSet *set, Error *error)
{
    Component components[3] = {0};
    if (read_components(params, components, error)) {
        double *field = particle_set_need_extra(set, &MAGNETIC_FIELD_ROW);
#pragma omp parallel for
        for (size_t i = 0; i < set->count; i++)
            for (size_t axis = 0; axis < 3 && set->type[i] == TYPE_GAS; axis++)
                field[3 * i + axis] = components[axis].factor *
                                      formula_value(&components[axis].formula, set->position[i]);
        check_values(params, set, field, error);
    }
    free_components(components);
    return error_agree(comm, error);
}
