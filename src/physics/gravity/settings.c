#include "physics/gravity/settings.h"

#include "base/geometry.h"
#include "base/log.h"
#include "params/read.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/ewald.h"
#include "physics/gravity/moments.h"

#define EXTERNAL_KEY(member, kind) PARAM_ROW(ExternalField, #member, member, kind)

static const ParamRow external_rows[] = {
    {EXTERNAL_KEY(type, CHOICE), CHOICES("uniform", "point_mass", "plummer", "hernquist", "nfw"),
     .help = "The shape of the field."},
    {EXTERNAL_KEY(acceleration, REAL), MEASURES(acceleration), .count = 3, .derived = "none",
     .help = "The acceleration of a uniform field, as [x, y, z]."},
    {EXTERNAL_KEY(mass, REAL), MEASURES(mass), POSITIVE, .derived = "none",
     .help = "The total mass; for nfw, 4 pi rho_0 radius^3."},
    {EXTERNAL_KEY(radius, REAL), MEASURES(length), POSITIVE, .derived = "none",
     .help = "The scale radius of plummer, hernquist and nfw."},
    {EXTERNAL_KEY(center, REAL), MEASURES(length), .count = 3, .fallback = "0",
     .help = "Where the mass is."},
    {EXTERNAL_KEY(accretion_radius, REAL), MEASURES(length), POSITIVE,
     .derived = "well inside the gas's first orbits",
     .help = "A point mass swallows the gas that comes this near."},
};

static const ParamTable external_table = {external_rows, COUNT_OF(external_rows),
                                          sizeof(ExternalField)};

static const Measure measure_gravity_constant = {
    .name = "a value of G", .example = "6.674e-8 cm^3/g/s^2", .length = 3, .mass = -1, .time = -2};

#define SETTING(key, member, kind) PARAM_ROW(GravitySettings, key, member, kind)

static const ParamRow rows[] = {
    {SETTING("gravity.self", self, FLAG), .fallback = "false",
     .help = "Let the particles attract each other. In a cosmological run, that is the default."},
    {SETTING("gravity.constant", constant, REAL), MEASURES(gravity_constant), POSITIVE,
     .derived = "G in the run's units", .help = "The gravitational constant."},
    {SETTING("gravity.softening", softening, REAL), MEASURES(length), .count = PARTICLE_TYPES,
     POSITIVE, .derived = "none; with cosmology, 1/25 of the spacing",
     .help = "The Plummer-equivalent length: one value, or a list with one per particle type."},
    {SETTING("gravity.max_physical_softening", max_physical_softening, REAL), MEASURES(length),
     .count = PARTICLE_TYPES, POSITIVE, .derived = "none",
     .help = "With cosmology, the softening is comoving until it has grown to this length."},
    {SETTING("gravity.adaptive_softening", adaptive_softening, FLAG), .fallback = "false",
     .help = "Soften gas over its own support radius, with the terms that keep the energy."},
    {SETTING("gravity.tolerance", tolerance, REAL), .range = "[1e-9, 0.1]", .fallback = "1e-3",
     .help = "A tree node's largest estimated error, relative to the acceleration. With cosmology, "
             "3e-3."},
    {SETTING("gravity.mesh", mesh, INTEGER), .range = "[0, 8192]", .is_fixed = true,
     .derived = "about four cells for each particle",
     .help = "In a periodic box: the cells along its longest side, or 0 for Ewald's sum."},
    {SETTING("gravity.step_accuracy", step_accuracy, REAL), .range = "(0, 1]", .fallback = "0.025",
     .help = "eta in dt = sqrt(2 eta softening / |a|); it also scales the steps of orbits."},
    {SETTING("gravity.external", external, RECORD), .count = PARAM_ANY_COUNT,
     .record = &external_table, .derived = "none",
     .help = "Fixed fields that act on all particles: one mapping or a list."},
};

const ParamTable gravity_keys = {rows, COUNT_OF(rows), sizeof(GravitySettings)};

bool external_has_mass(const Params *params)
{
    const ExternalField *fields = gravity_settings(params)->external.items;
    for (size_t f = 0; f < gravity_settings(params)->external.count; f++)
        if (fields[f].type != EXTERNAL_UNIFORM)
            return true;
    return false;
}

bool gravity_check_softening(const Params *params, const int64_t counts[PARTICLE_TYPES],
                             Error *error)
{
    const GravitySettings *gravity = gravity_settings(params);
    for (int type = 0; gravity->self && type < PARTICLE_TYPES; type++) {
        bool follows_h = type == TYPE_GAS && gravity->adaptive_softening;
        if (counts[type] > 0 && !follows_h && isnan(gravity->softening[type]))
            return params_refuse(
                params,
                params_has(params, "gravity.softening") ? "gravity.softening" : "gravity.self",
                error, "self-gravity needs gravity.softening for the particles of type %d", type);
    }
    return true;
}

/* NULL if nothing is missing. */
static const char *complete_field(ExternalField *field, int dimension)
{
    if (field->type == EXTERNAL_UNIFORM) {
        for (int axis = 0; axis < 3; axis++)
            if (axis >= dimension)
                field->acceleration[axis] = 0;
            else if (isnan(field->acceleration[axis]))
                return "an acceleration for each axis";
        return NULL;
    }
    if (isnan(field->mass))
        return "a mass";
    return field->type != EXTERNAL_POINT_MASS && isnan(field->radius) ? "a radius" : NULL;
}

static bool check_external_fields(Params *params, Error *error)
{
    ExternalField *fields = gravity_settings(params)->external.items;
    for (size_t i = 0; i < gravity_settings(params)->external.count; i++) {
        const char *missing = complete_field(&fields[i], (int)params->dimension);
        if (missing)
            return params_refuse(params, "gravity.external", error,
                                 "entry %zu of gravity.external needs %s", i + 1, missing);
    }
    return true;
}

bool gravity_resolve(const ResolveContext *run, Error *error)
{
    bool is_cosmological = run_is_cosmological(run->params);
    if (is_cosmological) {
        params_suggest(run->params, "gravity.self", "true");
        /* No orbit in such a box is followed for long, and its particles only sample a fluid. */
        params_suggest(run->params, "gravity.tolerance", "3e-3");
    } else if (params_has(run->params, "gravity.max_physical_softening")) {
        return params_refuse(run->params, "gravity.max_physical_softening", error,
                             "gravity.max_physical_softening needs a cosmological run");
    }
    if (!gravity_settings(run->params)->self && params_has(run->params, "gravity.softening"))
        log_warning(run->comm, "gravity.softening has no effect without gravity.self");
    int64_t counts[PARTICLE_TYPES];
    for (int type = 0; type < PARTICLE_TYPES; type++)
        counts[type] = type == run->body_type ? 0 : run->counts[type];
    /* softening_suggest has to see the masses. */
    bool comes_later = is_cosmological && !params_has(run->params, "gravity.softening");
    return (comes_later || gravity_check_softening(run->params, counts, error)) &&
           check_external_fields(run->params, error);
}

/* NULL if the field uses all that it was given. */
static const char *surplus_of(const ExternalField *field)
{
    if (field->type != EXTERNAL_POINT_MASS && !isnan(field->accretion_radius))
        return "takes no accretion_radius, which is for a point_mass";
    if (field->type == EXTERNAL_UNIFORM) {
        bool has_center = field->center[0] != 0 || field->center[1] != 0 || field->center[2] != 0;
        return has_center || !isnan(field->mass) || !isnan(field->radius)
                   ? "is uniform, and takes no mass, radius or center"
                   : NULL;
    }
    if (field->type == EXTERNAL_POINT_MASS && !isnan(field->radius))
        return "is a point mass, and takes no radius; it has an accretion_radius, and the type "
               "plummer is a softened one";
    for (int axis = 0; axis < 3; axis++)
        if (!isnan(field->acceleration[axis]))
            return "takes no acceleration; give that to another entry, of type uniform";
    return NULL;
}

static bool refuse_surplus(const Params *params, Error *error)
{
    const ExternalField *fields = gravity_settings(params)->external.items;
    for (size_t f = 0; f < gravity_settings(params)->external.count; f++) {
        const char *surplus = surplus_of(&fields[f]);
        if (surplus)
            return params_refuse(params, "gravity.external", error,
                                 "entry %zu of gravity.external %s", f + 1, surplus);
    }
    return true;
}

static bool check_box(const Params *params, Error *error)
{
    const GravitySettings *gravity = gravity_settings(params);
    if (!gravity->self)
        return !gravity->adaptive_softening ||
               params_refuse(params, "gravity.adaptive_softening", error,
                             "gravity.adaptive_softening needs gravity.self");
    if (params->dimension != 3)
        return params_refuse(params, "gravity.self", error,
                             "self-gravity needs three dimensions, and this run has %d",
                             (int)params->dimension);
    int periodic = 0;
    for (int axis = 0; axis < 3; axis++)
        periodic += params->box.boundaries[axis] == BOUNDARY_PERIODIC;
    if (periodic == 0)
        return true;
    if (periodic < 3)
        return params_refuse(params, "box.boundaries", error,
                             "self-gravity needs a box that is periodic along all axes or none");
    const double *size = params->box.size;
    double shortest = fmin(size[0], fmin(size[1], size[2]));
    if (longest_side(size) > EWALD_MOST_ASPECT * shortest)
        return params_refuse(params, "box.size", error,
                             "with self-gravity, no side of a periodic box may be more than %d "
                             "times as long as another",
                             EWALD_MOST_ASPECT);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (2 * SPLINE_PER_PLUMMER * gravity->softening[type] > shortest)
            return params_refuse(params, "gravity.softening", error,
                                 "a softening of %.4g reaches beyond half the periodic box; the "
                                 "limit is %.4g",
                                 gravity->softening[type], shortest / (2 * SPLINE_PER_PLUMMER));
    return true;
}

bool gravity_check(const Params *params, Error *error)
{
    return check_box(params, error) && refuse_surplus(params, error);
}
