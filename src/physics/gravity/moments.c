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

INLINE void add_second_moments(Moments *whole, const Body *body)
{
#pragma GCC unroll 6
    for (int k = 0; k < SYMMETRIC; k++) {
        int i = symmetric_row(k), j = symmetric_column(k);
        double mx = body->mass * body->x[i], mv = body->mass * body->v[i];
        whole->second[0][k] += mx * body->x[j];
        whole->second[1][k] += mx * body->v[j] + mv * body->x[j];
        whole->second[2][k] += mv * body->v[j];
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
    for (const Body *body = bodies; body < bodies + count; body++) {
        add_second_moments(&whole, body);
        whole.radius = MAX(whole.radius, length_squared(body->x));
        whole.speed = MAX(whole.speed, length_squared(body->v));
        whole.pull = MAX(whole.pull, length_squared(body->a));
        for (int axis = 0; axis < 3; axis++) {
            whole.low[axis] = MIN(whole.low[axis], body->x[axis]);
            whole.high[axis] = MAX(whole.high[axis], body->x[axis]);
        }
    }
    whole.radius = sqrt(whole.radius);
    whole.speed = sqrt(whole.speed);
    whole.pull = sqrt(whole.pull);
    return whole;
}

/* Member by member and unrolled, so that what a caller does not use costs nothing. */
INLINE Moments advanced(const State *state, const Moments *earlier, int64_t tick)
{
    const double t = (double)(tick - earlier->tick) * state->clock.tick;
    const double swelling = t * (earlier->speed + t / 2 * earlier->pull);
    Moments later;
    later.tick = tick;
    later.mass = earlier->mass;
    later.radius = earlier->radius + swelling;
    later.speed = earlier->speed + t * earlier->pull;
    later.pull = earlier->pull;
    later.least_softening = earlier->least_softening;
    later.most_softening = earlier->most_softening;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const double v = earlier->velocity[axis], a = earlier->acceleration[axis];
        later.position[axis] =
            displaced(&state->box, axis, earlier->position[axis], t * (v + t / 2 * a));
        later.velocity[axis] = v + t * a;
        later.acceleration[axis] = a;
        later.low[axis] = earlier->low[axis] - swelling;
        later.high[axis] = earlier->high[axis] + swelling;
    }
#pragma GCC unroll 6
    for (int k = 0; k < SYMMETRIC; k++) {
        const double rate = earlier->second[1][k], curve = earlier->second[2][k];
        later.second[0][k] = earlier->second[0][k] + t * (rate + t * curve);
        later.second[1][k] = rate + 2 * t * curve;
        later.second[2][k] = curve;
    }
    return later;
}

static void add_part(Moments *whole, const Moments *part, const Body *center)
{
    add_second_moments(whole, center);
    for (int power = 0; power < 3; power++)
        for (int k = 0; k < SYMMETRIC; k++)
            whole->second[power][k] += part->second[power][k];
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
    whole->least_softening = MIN(whole->least_softening, part->least_softening);
    whole->most_softening = MAX(whole->most_softening, part->most_softening);
}

Moments moments_join(const State *state, const Moments *parts, int count)
{
    Moments whole = {.least_softening = INFINITY}, present[FAN_OUT];
    for (int k = 0; k < count; k++)
        whole.tick = MAX(whole.tick, parts[k].tick);
    Body centers[FAN_OUT];
    for (int k = 0; k < count; k++) {
        present[k] = advanced(state, &parts[k], whole.tick);
        centers[k].mass = present[k].mass;
        for (int axis = 0; axis < 3; axis++) {
            whole.position[axis] = present[0].position[axis];
            centers[k].x[axis] =
                offset_of(&state->box, axis, present[k].position[axis], whole.position[axis]);
            centers[k].v[axis] = present[k].velocity[axis];
            centers[k].a[axis] = present[k].acceleration[axis];
        }
    }
    center_bodies(&state->box, centers, count, &whole);
    for (int k = 0; k < count; k++)
        add_part(&whole, &present[k], &centers[k]);
    return whole;
}

INLINE void set_multipole(const Moments *now, float cells, Multipole *multipole)
{
    const double *second = now->second[0];
    multipole->radius = (float)now->radius + cells;
    multipole->trace = (float)(second[XX] + second[YY] + second[ZZ]);
    multipole->least_softening = now->least_softening;
    multipole->most_softening = now->most_softening;
    multipole->mass = (float)now->mass;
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
        const Moments now = advanced(state, &moments[k], state->clock.now);
        set_multipole(&now, cells, &multipoles[k]);
    }
}
