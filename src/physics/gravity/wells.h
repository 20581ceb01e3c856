/* The potentials of the external fields. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_WELLS_H
#define ASPHODEL_PHYSICS_GRAVITY_WELLS_H

#include <math.h>

#include "base/portable_math.h"
#include "physics/gravity/external.h"
#include "physics/gravity/orbit_step.h"

/* The pull of a cusp turns around at once in the center. Steps resolve that down to this share of
 * the scale radius. */
static const double core_of_cusp = 1e-6;

/* A spherical field at some radius, per G M. The acceleration is -pull times the offset. */
typedef struct {
    double potential, pull;
} Well;

/* Navarro, Frenk & White (1996), at x scale radii. The series avoids a cancellation. */
static inline Well nfw_well(double x)
{
    const double series_below = 1e-3;
    if (x < series_below)
        return (Well){-1 + x * (1.0 / 2 - x * (1.0 / 3 - x / 4)),
                      (1.0 / 2 - x * (2.0 / 3 - x * (3.0 / 4 - x * 4 / 5))) / x};
    double logarithm = portable_log(1 + x);
    return (Well){-logarithm / x, (logarithm - x / (1 + x)) / (x * x * x)};
}

static inline double scale_radius(const ExternalField *field)
{
    return field->type == EXTERNAL_POINT_MASS ? 0 : field->radius;
}

static inline double core_radius(const ExternalField *field)
{
    return scale_radius(field) * (field->type == EXTERNAL_PLUMMER ? 1 : core_of_cusp);
}

static inline Well well_of(const ExternalField *field, double r)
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

/* Gas that is about to be swallowed by a point mass meets a uniform sphere, so that its last kick
 * is of the size of the others. */
static inline Well well_for(const ExternalField *field, double r, bool is_gas)
{
    double core = field->accretion_radius;
    if (!is_gas || !(r < core))
        return well_of(field, r);
    return (Well){(r * r / (core * core) - 3) / (2 * core), 1 / (core * core * core)};
}

/* Returns the length of the offset. */
static inline double offset_from_center(const ExternalField *field, const Box *box,
                                        const double position[3], double offset[3])
{
    double squared = 0;
    for (int axis = 0; axis < box->dimension; axis++) {
        offset[axis] = box_nearest_offset(box, axis, position[axis] - field->center[axis]);
        squared += offset[axis] * offset[axis];
    }
    return sqrt(squared);
}

/* Adds what a spherical field does at `position`. A particle right at the center is pulled in no
 * direction. */
static inline void attract_by_sphere(const External *external, const Box *box,
                                     const ExternalField *field, const double position[3],
                                     double acceleration[3], Passage *passage)
{
    double offset[3], r = offset_from_center(field, box, position, offset);
    double distance = passage->is_gas && r < field->accretion_radius ? field->accretion_radius
                                                                     : r + core_radius(field);
    if (distance == 0)
        return;
    double mass = external->constant * field->mass;
    Well well = well_for(field, r, passage->is_gas);
    double pull = r > 0 ? mass * well.pull : 0, nearness = 1 / distance;
    for (int axis = 0; axis < box->dimension; axis++)
        acceleration[axis] -= pull * offset[axis];
    passage->potential += mass * well.potential;
    passage->frequency_squared = MAX(passage->frequency_squared, pull);
    passage->crossing_squared =
        MAX(passage->crossing_squared, passage->speed_squared * nearness * nearness);
}

/* Adds what all fields do, in the user's units and coordinates. `passage` has its speed. */
static inline void external_attract(const External *external, const Box *box,
                                    const double position[3], double acceleration[3],
                                    Passage *passage)
{
    const ExternalField *fields = external->fields;
    for (size_t f = 0; f < external->count; f++)
        for (int axis = 0; axis < box->dimension && fields[f].type == EXTERNAL_UNIFORM; axis++)
            acceleration[axis] += fields[f].acceleration[axis];
    for (size_t f = 0; f < external->count; f++)
        if (fields[f].type != EXTERNAL_UNIFORM)
            attract_by_sphere(external, box, &fields[f], position, acceleration, passage);
}

/* Of all fields together, in the user's units and coordinates. */
static inline double external_potential(const External *external, const Box *box,
                                        const double position[3], bool is_gas)
{
    const ExternalField *fields = external->fields;
    double potential = 0;
    for (size_t f = 0; f < external->count; f++) {
        const ExternalField *field = &fields[f];
        if (field->type == EXTERNAL_UNIFORM) {
            for (int axis = 0; axis < box->dimension; axis++)
                potential -= box->periodic[axis] ? 0 : field->acceleration[axis] * position[axis];
            continue;
        }
        double offset[3], r = offset_from_center(field, box, position, offset);
        if (r + scale_radius(field) > 0 || is_gas)
            potential += external->constant * field->mass * well_for(field, r, is_gas).potential;
    }
    return potential;
}

#endif
