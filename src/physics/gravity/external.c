#include "physics/gravity/external.h"

#include <math.h>

#include "base/portable_math.h"
#include "params/read.h"
#include "physics/gravity/orbit_step.h"
#include "physics/gravity/self_gravity.h"

enum { WORTH_THREADS = 256 };

/* The pull of a cusp turns around at once in the center. Steps resolve that down to this share of
 * the scale radius. */
static const double core_of_cusp = 1e-6;

/* NULL if the field uses all that it was given. */
static const char *surplus_of(const ExternalField *field)
{
    if (field->type == EXTERNAL_UNIFORM) {
        bool has_center = field->center[0] != 0 || field->center[1] != 0 || field->center[2] != 0;
        return has_center || !isnan(field->mass) || !isnan(field->radius)
                   ? "is uniform, and takes no mass, radius or center"
                   : NULL;
    }
    if (field->type == EXTERNAL_POINT_MASS && !isnan(field->radius))
        return "is a point mass, and takes no radius; the type plummer is a softened one";
    for (int axis = 0; axis < 3; axis++)
        if (!isnan(field->acceleration[axis]))
            return "takes no acceleration; give that to another entry, of type uniform";
    return NULL;
}

bool external_check_params(const Params *params, Error *error)
{
    const ExternalField *fields = params->gravity.external.items;
    for (size_t f = 0; f < params->gravity.external.count; f++) {
        const char *surplus = surplus_of(&fields[f]);
        if (surplus)
            return params_refuse(params, "gravity.external", error,
                                 "entry %zu of gravity.external %s", f + 1, surplus);
    }
    return true;
}

bool external_has_mass(const Params *params)
{
    const ExternalField *fields = params->gravity.external.items;
    for (size_t f = 0; f < params->gravity.external.count; f++)
        if (fields[f].type != EXTERNAL_UNIFORM)
            return true;
    return false;
}

/* A spherical field at some radius, per G M. The acceleration is -pull times the offset. */
typedef struct {
    double potential, pull;
} Well;

/* Navarro, Frenk & White (1996), at x scale radii. The series avoids a cancellation. */
static Well nfw_well(double x)
{
    const double series_below = 1e-3;
    if (x < series_below)
        return (Well){-1 + x * (1.0 / 2 - x * (1.0 / 3 - x / 4)),
                      (1.0 / 2 - x * (2.0 / 3 - x * (3.0 / 4 - x * 4 / 5))) / x};
    double logarithm = portable_log(1 + x);
    return (Well){-logarithm / x, (logarithm - x / (1 + x)) / (x * x * x)};
}

static double scale_radius(const ExternalField *field)
{
    return field->type == EXTERNAL_POINT_MASS ? 0 : field->radius;
}

static double core_radius(const ExternalField *field)
{
    return scale_radius(field) * (field->type == EXTERNAL_PLUMMER ? 1 : core_of_cusp);
}

static Well well_of(const ExternalField *field, double r)
{
    double a = scale_radius(field);
    if (field->type == EXTERNAL_NFW) {
        Well well = nfw_well(r / a);
        return (Well){well.potential / a, well.pull / (a * a * a)};
    }
    if (field->type == EXTERNAL_HERNQUIST)
        return (Well){-1 / (r + a), 1 / (r * (r + a) * (r + a))};
    double inverse = 1 / sqrt(r * r + a * a);
    return (Well){-inverse, inverse * inverse * inverse};
}

/* Returns the length of the offset. */
static double offset_from_center(const ExternalField *field, const Box *box,
                                 const double position[3], double offset[3])
{
    double squared = 0;
    for (int axis = 0; axis < box->dimension; axis++) {
        offset[axis] = position[axis] - field->center[axis];
        if (box->periodic[axis])
            offset[axis] = remainder(offset[axis], box->range[axis] * box->scales.length);
        squared += offset[axis] * offset[axis];
    }
    return sqrt(squared);
}

double external_potential(const Params *params, const Box *box, const double position[3])
{
    const ExternalField *fields = params->gravity.external.items;
    double potential = 0;
    for (size_t f = 0; f < params->gravity.external.count; f++) {
        const ExternalField *field = &fields[f];
        if (field->type == EXTERNAL_UNIFORM) {
            for (int axis = 0; axis < box->dimension; axis++)
                potential -= box->periodic[axis] ? 0 : field->acceleration[axis] * position[axis];
            continue;
        }
        double offset[3], r = offset_from_center(field, box, position, offset);
        if (r + scale_radius(field) > 0)
            potential += params->gravity.constant * field->mass * well_of(field, r).potential;
    }
    return potential;
}

/* What all particles share. */
typedef struct {
    State *state;
    const Params *params;
    double time, time_unit, acceleration_unit;
} Scene;

/* Adds what a spherical field does at `position`, in the user's units. A particle right at the
 * center is pulled in no direction. */
static void attract(const Scene *scene, const ExternalField *field, const double position[3],
                    double acceleration[3], Passage *passage)
{
    const Box *box = &scene->state->box;
    double offset[3], r = offset_from_center(field, box, position, offset);
    double distance = r + core_radius(field);
    if (distance == 0)
        return;
    double mass = scene->params->gravity.constant * field->mass;
    Well well = well_of(field, r);
    double pull = r > 0 ? mass * well.pull : 0;
    for (int axis = 0; axis < box->dimension; axis++)
        acceleration[axis] -= pull * offset[axis];
    passage->potential += mass * well.potential;
    passage->frequency_squared = MAX(passage->frequency_squared, pull);
    passage->nearness = MAX(passage->nearness, 1 / distance);
}

/* Returns a passage through no field yet. */
static Passage locate(const Scene *scene, size_t i, double position[3])
{
    const State *state = scene->state;
    const Box *box = &state->box;
    Passage passage = {.is_gas = state->particles.type[i] == TYPE_GAS,
                       .potential = self_gravity_potential(state, i)};
    double elapsed = time_since_update(state, i);
    for (int axis = 0; axis < box->dimension; axis++) {
        uint64_t fixed =
            predict_position(&state->particles, axis, i, elapsed, box_resolution(box, axis));
        position[axis] = box_decode(box, axis, fixed, scene->time);
        double velocity =
            predict_velocity(&state->particles, axis, i, elapsed) * box->scales.velocity +
            box->drift[axis];
        passage.speed_squared += velocity * velocity;
    }
    return passage;
}

static void attract_by_spheres(const Scene *scene, size_t i, double acceleration[3])
{
    const ExternalField *fields = scene->params->gravity.external.items;
    double position[3];
    Passage passage = locate(scene, i, position);
    for (size_t f = 0; f < scene->params->gravity.external.count; f++)
        if (fields[f].type != EXTERNAL_UNIFORM)
            attract(scene, &fields[f], position, acceleration, &passage);
    double step = orbit_step_in_fields(&passage, scene->params->gravity.step_accuracy);
    limit_step_symmetrically(scene->state, i, step / scene->time_unit,
                             &scene->state->particles.external_step[i]);
}

static void accelerate(const Scene *scene, size_t i)
{
    const ExternalField *fields = scene->params->gravity.external.items;
    Particles *particles = &scene->state->particles;
    int dimension = scene->state->box.dimension;
    double acceleration[3] = {0};
    for (size_t f = 0; f < scene->params->gravity.external.count; f++)
        for (int axis = 0; axis < dimension && fields[f].type == EXTERNAL_UNIFORM; axis++)
            acceleration[axis] += fields[f].acceleration[axis];
    if (particles->groups & FIELDS_EXTERNAL)
        attract_by_spheres(scene, i, acceleration);
    for (int axis = 0; axis < dimension; axis++)
        particles->next_acceleration[axis][i] +=
            (float)(acceleration[axis] / scene->acceleration_unit);
}

void external_accelerate(State *state, const Params *params, const IndexList *active, double time)
{
    if (params->gravity.external.count == 0)
        return;
    const Scales *scales = &state->box.scales;
    Scene scene = {state, params, time, scales_unit(scales, 0, 0, 1),
                   scales_unit(scales, 1, 0, -2)};
#pragma omp parallel for if (active->count > WORTH_THREADS)
    for (size_t k = 0; k < active->count; k++)
        accelerate(&scene, active->items[k]);
}
