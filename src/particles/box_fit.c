#include "particles/box_fit.h"

#include <math.h>

#include "base/exact_sum.h"

/* The extent and the highest speed come to about 2^10 internal units, which centers the densities
 * and gradients of well-resolved setups in the range of a float. */
enum { HEADROOM_BITS = 10 };

/* A speed that crosses the setup more often than this cannot be integrated, so it sets no unit. */
static const double most_crossings = 0x1p30;

static double power_of_two_below(double value)
{
    return ldexp(1, ilogb(value));
}

typedef struct {
    double middle, width;
} Interval;

static Interval interval_between(double low, double high)
{
    return (Interval){low / 2 + high / 2, high - low};
}

/* Collective. */
static Interval interval_of(MPI_Comm comm, double (*vectors)[3], size_t count, int axis)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, vectors[i][axis]);
        high = MAX(high, vectors[i][axis]);
    }
    return interval_between(comm_min(comm, low), comm_max(comm, high));
}

static Interval interval_with(Interval interval, double value)
{
    double low = fmin(interval.middle - interval.width / 2, value);
    double high = fmax(interval.middle + interval.width / 2, value);
    return interval_between(low, high);
}

/* Sets the origin of the open axes to the middle of the particles and walls; returns the extent. */
static double center_on_particles(MPI_Comm comm, const ParticleSet *set, Box *box)
{
    double extent = 0;
    for (int axis = 0; axis < box->dimension; axis++) {
        if (box->periodic[axis]) {
            extent = fmax(extent, set->header.box_size[axis]);
            continue;
        }
        Interval positions = interval_of(comm, set->position, set->count, axis);
        if (set->header.walls[axis][WALL_LOW])
            positions = interval_with(positions, 0);
        if (set->header.walls[axis][WALL_HIGH])
            positions = interval_with(positions, set->header.box_size[axis]);
        box->origin[axis] = positions.middle;
        extent = fmax(extent, positions.width);
    }
    return extent;
}

/* Follows the middle velocity if no particle differs from it by half as much. Returns the highest
 * speed that is left, of the particles or of sound. */
static double follow_bulk_motion(MPI_Comm comm, const ParticleSet *set, Box *box)
{
    /* A no-slip wall is at rest along every axis, and any wall along its own. Expansion slows
     * all motion down. */
    bool held = set->header.cosmological;
    for (int axis = 0; axis < box->dimension; axis++)
        for (int side = 0; side < WALL_SIDES; side++)
            held |= set->header.walls[axis][side] == WALL_NO_SLIP;
    double fastest = 0;
    for (int axis = 0; axis < box->dimension; axis++) {
        Interval velocities = interval_of(comm, set->velocity, set->count, axis);
        if (velocities.width < fabs(velocities.middle) && !held &&
            !header_has_wall(&set->header, axis))
            box->drift[axis] = velocities.middle;
        fastest = fmax(fastest, fabs(velocities.middle - box->drift[axis]) + velocities.width / 2);
    }
    double hottest = 0;
    for (size_t i = 0; i < set->count && !set->header.energy_is_entropy; i++)
        hottest = MAX(hottest, set->internal_energy[i]);
    return fmax(fastest, sqrt(comm_max(comm, hottest)));
}

Box box_fit(MPI_Comm comm, const ParticleSet *set, double least_extent, double duration,
            double gravity_constant)
{
    const SetHeader *header = &set->header;
    Box box = {.dimension = header->dimension, .start = header->time};
    for (int axis = 0; axis < box.dimension; axis++)
        box.periodic[axis] = header->periodic[axis];

    double extent = fmax(center_on_particles(comm, set, &box), least_extent);
    if (extent == 0)
        extent = header->box_size[0] > 0 ? header->box_size[0] : 1;

    ExactSum sum = {0};
    for (size_t i = 0; i < set->count; i++)
        exact_sum_add(&sum, set->mass[i]);
    exact_sum_reduce(comm, &sum, 1);
    double mass = exact_sum_value(&sum);

    double speed =
        fmax(follow_bulk_motion(comm, set, &box), sqrt(gravity_constant * mass / extent));
    double crossing_speed = duration > 0 ? extent / duration : 1;
    speed = speed > 0 ? speed : crossing_speed;
    if (duration > 0)
        speed = fmin(fmax(speed, crossing_speed / most_crossings), crossing_speed * most_crossings);

    box.scales = (Scales){
        .length = ldexp(power_of_two_below(extent), -HEADROOM_BITS),
        .mass = power_of_two_below(mass / (double)comm_sum(comm, (int64_t)set->count)),
        .velocity = ldexp(power_of_two_below(speed), -HEADROOM_BITS),
    };
    double open_range = RANGE_IN_EXTENTS * 2 * power_of_two_below(extent);
    for (int axis = 0; axis < box.dimension; axis++)
        box.range[axis] =
            (box.periodic[axis] ? header->box_size[axis] : open_range) / box.scales.length;
    return box;
}

void box_allow_speed(Box *box, double speed)
{
    if (isnormal(speed))
        box->scales.velocity =
            fmax(box->scales.velocity, ldexp(power_of_two_below(speed), -HEADROOM_BITS));
}

void box_double_range(Box *box, Particles *particles)
{
    for (int axis = 0; axis < box->dimension; axis++) {
        if (box->periodic[axis])
            continue;
        box->range[axis] *= 2;
        for (size_t i = 0; i < particles->count; i++)
            particles->position[axis][i] = (uint64_t)((int64_t)particles->position[axis][i] / 2);
    }
}

/* Collective. In steps of a position, around the faces and what all ranks have occupied. */
static Interval occupied_steps(MPI_Comm comm, const Occupied *mine, const Faces *faces, int axis)
{
    Interval occupied =
        interval_between(comm_min(comm, mine->low[axis]), comm_max(comm, mine->high[axis]));
    for (const Face *face = faces->items; face < faces->items + faces->count; face++)
        if (face->axis == axis)
            occupied = interval_with(occupied, (double)(int64_t)face->position);
    return occupied;
}

Shrinking box_plan_shrinking(MPI_Comm comm, const Box *box, const Params *params,
                             const Occupied *mine)
{
    /* A little is not worth it, and would soon be undone. */
    enum { LEAST_HALVINGS = 4, MOST_HALVINGS = 32 };
    const Faces faces = box_faces(box, params, ~(1U << WALL_NONE));
    /* As at the start, all open axes get one range, which suits the periodic ones too. */
    Shrinking shrinking = {0};
    double extent = 0, range = 0;
    for (int axis = 0; axis < box->dimension; axis++) {
        if (box->periodic[axis]) {
            extent = fmax(extent, box->range[axis]);
            continue;
        }
        Interval occupied = occupied_steps(comm, mine, &faces, axis);
        shrinking.middle[axis] = occupied.middle;
        extent = fmax(extent, occupied.width / box_resolution(box, axis));
        range = box->range[axis];
    }
    int halvings =
        extent > 0 && range > 0 ? MIN(ilogb(range / RANGE_IN_EXTENTS / extent), MOST_HALVINGS) : 0;
    shrinking.halvings = halvings < LEAST_HALVINGS ? 0 : halvings;
    return shrinking;
}

void box_shrink(State *state, const Shrinking *shrinking)
{
    Box *box = &state->box;
    const int halvings = shrinking->halvings;
    for (int axis = 0; axis < box->dimension; axis++) {
        if (box->periodic[axis])
            continue;
        int64_t shift = (int64_t)shrinking->middle[axis];
        box->origin[axis] += (double)shift / box_resolution(box, axis) * box->scales.length;
        box->range[axis] = ldexp(box->range[axis], -halvings);
        uint64_t *position = state->particles.position[axis];
        for (size_t i = 0; i < state->particles.count; i++)
            position[i] = (position[i] - (uint64_t)shift) << halvings;
    }
}

Faces box_faces(const Box *box, const Params *params, unsigned kinds)
{
    Faces faces = {0};
    for (int axis = 0; axis < box->dimension; axis++)
        for (int side = 0; side < WALL_SIDES; side++) {
            WallKind kind = boundary_wall(params->box.boundaries[axis], side);
            if (!(kinds >> kind & 1))
                continue;
            double coordinate = side == WALL_LOW ? 0 : params->box.size[axis];
            faces.items[faces.count++] =
                (Face){axis, side == WALL_LOW ? 1 : -1, box_encode(box, axis, coordinate),
                       kind == WALL_NO_SLIP};
        }
    return faces;
}
