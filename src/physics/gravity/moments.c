#include "physics/gravity/moments.h"

#include <math.h>

/* A particle, or the center of a part. */
typedef struct {
    double mass;
    double x[3], v[3], a[3];
} Body;

static double length_squared(const double x[3])
{
    return x[0] * x[0] + x[1] * x[1] + x[2] * x[2];
}

static double offset_of(const Box *box, int axis, uint64_t position, uint64_t origin)
{
    return (double)(int64_t)(position - origin) * (0x1p-64 * box->range[axis]);
}

static uint64_t displaced(const Box *box, int axis, uint64_t position, double distance)
{
    /* In two halves, as a center may be a whole half of a periodic box away. */
    return position + 2 * (uint64_t)(int64_t)(distance * (0x1p63 / box->range[axis]));
}

/* Sets the mass and the motion of the center, and makes the bodies relative to it. Their positions
 * count from whole->position. */
INLINE void center_bodies(const Box *box, Body *bodies, int count, Moments *whole)
{
    Body sum = {0};
    for (const Body *body = bodies; body < bodies + count; body++) {
        sum.mass += body->mass;
        for (int axis = 0; axis < 3; axis++) {
            sum.x[axis] += body->mass * body->x[axis];
            sum.v[axis] += body->mass * body->v[axis];
            sum.a[axis] += body->mass * body->a[axis];
        }
    }
    whole->mass = sum.mass;
    double per_mass = sum.mass > 0 ? 1 / sum.mass : 0;
    for (int axis = 0; axis < 3; axis++) {
        sum.x[axis] *= per_mass;
        whole->position[axis] = displaced(box, axis, whole->position[axis], sum.x[axis]);
        whole->velocity[axis] = sum.v[axis] * per_mass;
        whole->acceleration[axis] = sum.a[axis] * per_mass;
    }
    for (Body *body = bodies; body < bodies + count; body++)
        for (int axis = 0; axis < 3; axis++) {
            body->x[axis] -= sum.x[axis];
            body->v[axis] -= whole->velocity[axis];
            body->a[axis] -= whole->acceleration[axis];
        }
}

/* What adds up about the center, before it is rounded. */
typedef struct {
    double second[SYMMETRIC], rate[SYMMETRIC], curve[SYMMETRIC];
    double radius, speed, pull, low[3], high[3];
} Spread;

INLINE void add_second_moments(Spread *spread, const Body *body)
{
#pragma GCC unroll 6
    for (int k = 0; k < SYMMETRIC; k++) {
        int i = symmetric_row(k), j = symmetric_column(k);
        double mx = body->mass * body->x[i], mv = body->mass * body->v[i];
        spread->second[k] += mx * body->x[j];
        spread->rate[k] += mx * body->v[j] + mv * body->x[j];
        spread->curve[k] += mv * body->v[j];
    }
}

/* Away from zero, so that a bound holds. */
INLINE float rounded_outward(double bound)
{
    return (float)(bound * (1 + 0x1p-23));
}

INLINE void keep_spread(const Spread *spread, Moments *whole)
{
    for (int k = 0; k < SYMMETRIC; k++) {
        whole->second[k] = spread->second[k];
        whole->rate[k] = (float)spread->rate[k];
        whole->curve[k] = (float)spread->curve[k];
    }
    whole->radius = spread->radius;
    whole->speed = rounded_outward(spread->speed);
    whole->pull = rounded_outward(spread->pull);
    for (int axis = 0; axis < 3; axis++) {
        whole->low[axis] = rounded_outward(spread->low[axis]);
        whole->high[axis] = rounded_outward(spread->high[axis]);
    }
}

static int64_t tick_of_leaf(const State *state, size_t first, int count)
{
    const Particles *particles = &state->particles;
    int64_t now = state->clock.now, tick = 0;
    for (size_t i = first; i < first + (size_t)count; i++)
        tick = MAX(tick, particles->step_end[i] == now ? now : particles->step_begin[i]);
    return tick;
}

Moments moments_of_leaf(const State *state, const Softening *softening, size_t leaf)
{
    const Particles *particles = &state->particles;
    const Box *box = &state->box;
    size_t first = leaf * LEAF_SIZE;
    int count = (int)MIN(particles->count - first, LEAF_SIZE);
    Moments whole = {.tick = tick_of_leaf(state, first, count), .least_softening = INFINITY};
    const double resolution[3] = {box_resolution(box, 0), box_resolution(box, 1),
                                  box_resolution(box, 2)};
    Body bodies[LEAF_SIZE];
    for (int k = 0; k < count; k++) {
        size_t i = first + (size_t)k;
        double elapsed = (double)(whole.tick - particles->step_begin[i]) * state->clock.tick;
        bodies[k].mass = particles->mass[i];
        for (int axis = 0; axis < 3; axis++) {
            uint64_t position = predict_position(particles, axis, i, elapsed, resolution[axis]);
            if (k == 0)
                whole.position[axis] = position;
            bodies[k].x[axis] = offset_of(box, axis, position, whole.position[axis]);
            bodies[k].v[axis] = predict_velocity(particles, axis, i, elapsed);
            bodies[k].a[axis] = particles->acceleration[axis][i];
        }
        float radius = softening_follows_support(softening, particles->type[i])
                           ? particles->support[i]
                           : softening->of_type[particles->type[i]];
        whole.least_softening = MIN(whole.least_softening, radius);
        whole.most_softening = MAX(whole.most_softening, radius);
    }
    center_bodies(box, bodies, count, &whole);
    Spread spread = {0};
    for (const Body *body = bodies; body < bodies + count; body++) {
        add_second_moments(&spread, body);
        spread.radius = MAX(spread.radius, length_squared(body->x));
        spread.speed = MAX(spread.speed, length_squared(body->v));
        spread.pull = MAX(spread.pull, length_squared(body->a));
        for (int axis = 0; axis < 3; axis++) {
            spread.low[axis] = MIN(spread.low[axis], body->x[axis]);
            spread.high[axis] = MAX(spread.high[axis], body->x[axis]);
        }
    }
    spread.radius = sqrt(spread.radius);
    spread.speed = sqrt(spread.speed);
    spread.pull = sqrt(spread.pull);
    keep_spread(&spread, &whole);
    return whole;
}

/* Some moments at a later tick. */
typedef struct {
    uint64_t position[3];
    double velocity[3];
    Spread spread;
} Later;

/* Unrolled, so that what a caller does not use costs nothing. */
INLINE Later advanced(const State *state, const Moments *earlier, int64_t tick)
{
    const double t = (double)(tick - earlier->tick) * state->clock.tick;
    const double swelling = t * (earlier->speed + t / 2 * earlier->pull);
    Later later;
    Spread *spread = &later.spread;
    spread->radius = earlier->radius + swelling;
    spread->speed = earlier->speed + t * earlier->pull;
    spread->pull = earlier->pull;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const double v = earlier->velocity[axis], a = earlier->acceleration[axis];
        later.position[axis] =
            displaced(&state->box, axis, earlier->position[axis], t * (v + t / 2 * a));
        later.velocity[axis] = v + t * a;
        spread->low[axis] = earlier->low[axis] - swelling;
        spread->high[axis] = earlier->high[axis] + swelling;
    }
#pragma GCC unroll 6
    for (int k = 0; k < SYMMETRIC; k++) {
        const double rate = earlier->rate[k], curve = earlier->curve[k];
        spread->second[k] = earlier->second[k] + t * (rate + t * curve);
        spread->rate[k] = rate + 2 * t * curve;
        spread->curve[k] = curve;
    }
    return later;
}

INLINE void add_part(Spread *whole, const Spread *part, const Body *center)
{
    add_second_moments(whole, center);
    for (int k = 0; k < SYMMETRIC; k++) {
        whole->second[k] += part->second[k];
        whole->rate[k] += part->rate[k];
        whole->curve[k] += part->curve[k];
    }
    double corner[3];
    for (int axis = 0; axis < 3; axis++) {
        double low = center->x[axis] + part->low[axis], high = center->x[axis] + part->high[axis];
        whole->low[axis] = MIN(whole->low[axis], low);
        whole->high[axis] = MAX(whole->high[axis], high);
        corner[axis] = MAX(-low, high);
    }
    double by_sphere = sqrt(length_squared(center->x)) + part->radius;
    double by_box = sqrt(length_squared(corner));
    whole->radius = MAX(whole->radius, MIN(by_sphere, by_box));
    whole->speed = MAX(whole->speed, sqrt(length_squared(center->v)) + part->speed);
    whole->pull = MAX(whole->pull, sqrt(length_squared(center->a)) + part->pull);
}

Moments moments_join(const State *state, const Moments *parts, int count)
{
    Moments whole = {.least_softening = INFINITY};
    for (int k = 0; k < count; k++) {
        whole.tick = MAX(whole.tick, parts[k].tick);
        whole.least_softening = MIN(whole.least_softening, parts[k].least_softening);
        whole.most_softening = MAX(whole.most_softening, parts[k].most_softening);
    }
    Later present[FAN_OUT];
    Body centers[FAN_OUT];
    for (int k = 0; k < count; k++) {
        present[k] = advanced(state, &parts[k], whole.tick);
        centers[k].mass = parts[k].mass;
        for (int axis = 0; axis < 3; axis++) {
            whole.position[axis] = present[0].position[axis];
            centers[k].x[axis] =
                offset_of(&state->box, axis, present[k].position[axis], whole.position[axis]);
            centers[k].v[axis] = present[k].velocity[axis];
            centers[k].a[axis] = parts[k].acceleration[axis];
        }
    }
    center_bodies(&state->box, centers, count, &whole);
    Spread spread = {0};
    for (int k = 0; k < count; k++)
        add_part(&spread, &present[k].spread, &centers[k]);
    keep_spread(&spread, &whole);
    return whole;
}

INLINE void set_multipole(const Moments *moments, const Later *now, float cells,
                          Multipole *multipole)
{
    const double *second = now->spread.second;
    multipole->radius = (float)now->spread.radius + cells;
    multipole->trace = (float)(second[XX] + second[YY] + second[ZZ]);
    multipole->least_softening = moments->least_softening;
    multipole->most_softening = moments->most_softening;
    multipole->mass = (float)moments->mass;
    multipole->xx = (float)second[XX];
    multipole->yy = (float)second[YY];
    multipole->xy = (float)second[XY];
    multipole->xz = (float)second[XZ];
    multipole->yz = (float)second[YZ];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        multipole->cell[axis] = (uint32_t)(now->position[axis] >> 32);
        multipole->fraction[axis] = fraction_of_cell(now->position[axis]);
    }
}

void multipoles_now(const State *restrict state, const Moments *restrict moments, int count,
                    Multipole *restrict multipoles)
{
    /* The walk measures distances in whole cells. */
    const float cells =
        box_cell(&state->box, 0) + box_cell(&state->box, 1) + box_cell(&state->box, 2);
    for (int k = 0; k < count; k++) {
        const Later now = advanced(state, &moments[k], state->clock.now);
        set_multipole(&moments[k], &now, cells, &multipoles[k]);
    }
}
