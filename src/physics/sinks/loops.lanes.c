#include "physics/sinks/loops.h"

#include <math.h>

#include "physics/gravity/images.h"
#include "physics/gravity/spline.h"

INLINE double nearest_image(const Periods *periods, int axis, double offset)
{
    const double rounder = 0x1.8p52;
    return offset -
           periods->period[axis] * (offset * periods->per_period[axis] + rounder - rounder);
}

INLINE double sum_of(const SinkRow row)
{
    return ((row[0] + row[4]) + (row[2] + row[6])) + ((row[1] + row[5]) + (row[3] + row[7]));
}

INLINE double largest_of(const SinkRow row)
{
    double largest = row[0];
    for (int k = 1; k < SINK_BLOCK; k++)
        largest = MAX(largest, row[k]);
    return largest;
}

/* What a block of sinks does at one place. */
typedef struct {
    SinkRow apart[3]; /* to the sink */
    SinkRow squared, nearness, frequency_squared;
    SinkRow acceleration[3];
    SinkRow well; /* the potential per G M */
} Attraction;

static void add_images(const Periods *periods, const SinkRow pull, Attraction *sum)
{
    enum { WIDTH = MAX((int)LANES, (int)SINK_BLOCK) };
    const double length = periods->ewald_length, per_unit = 1 / (length * periods->ewald.unit);
    float apart[3][WIDTH] = {{0}};
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < SINK_BLOCK; k++)
            apart[axis][k] = (float)(sum->apart[axis][k] * per_unit);
    for (int first = 0; first < SINK_BLOCK; first += LANES) {
        Vector offset = {lanes_load(apart[0] + first), lanes_load(apart[1] + first),
                         lanes_load(apart[2] + first)};
        ImageField field =
            field_of_images(&periods->ewald, offset, lanes_all(1), (Lanes[SYMMETRIC]){{0}});
        for (int k = first; k < MIN(first + LANES, SINK_BLOCK); k++) {
            double slope = pull[k] / (length * length);
            sum->acceleration[0][k] += slope * field.acceleration.x[k - first];
            sum->acceleration[1][k] += slope * field.acceleration.y[k - first];
            sum->acceleration[2][k] += slope * field.acceleration.z[k - first];
            sum->well[k] -= field.depth[k - first] / length;
        }
    }
}

INLINE void find_offsets(const Periods *periods, const SinkPlaces *sinks, const double position[3],
                         int width, Attraction *out)
{
    for (int axis = 0; axis < 3; axis++)
#pragma omp simd
        for (int k = 0; k < width; k++)
            out->apart[axis][k] =
                nearest_image(periods, axis, sinks->position[axis][k] - position[axis]);
}

INLINE void attract(const Periods *periods, const SinkPlaces *sinks, const SinkRow core,
                    double least_core, const double position[3], int width,
                    Attraction *restrict out)
{
    find_offsets(periods, sinks, position, width, out);
#pragma omp simd
    for (int k = 0; k < width; k++) {
        double x = out->apart[0][k], y = out->apart[1][k], z = out->apart[2][k];
        double squared = x * x + y * y + z * z, radius = MAX(core[k], least_core);
        double nearness = 1 / sqrt(MAX(squared, radius * radius));
        double frequency_squared = sinks->pull[k] * nearness * (nearness * nearness);
        out->squared[k] = squared;
        out->nearness[k] = nearness;
        out->frequency_squared[k] = frequency_squared;
        out->acceleration[0][k] = frequency_squared * x;
        out->acceleration[1][k] = frequency_squared * y;
        out->acceleration[2][k] = frequency_squared * z;
        out->well[k] = nearness * (0.5 * squared * (nearness * nearness) - 1.5);
    }
    if (width == SINK_BLOCK && periods->ewald.terms)
        add_images(periods, sinks->pull, out);
}

typedef struct {
    SinkRow acceleration[3], potential, frequency_squared, crossing_squared, intrusion, depth;
} PartialPull;

/* The speed past a sink is the mean over the last step, in which the orbits of a tight binary
 * cancel. A sink that was not there then has only its present velocity to go by. */
INLINE void note_passage(const PresentBlock *sinks, const SinkPlaces *earlier,
                         const SinkTarget *target, const Attraction *now, const Attraction *then,
                         const Periods *periods, int width, PartialPull *restrict sum)
{
    const double elapsed = target->elapsed, per_time = elapsed > 0 ? 1 / elapsed : 0;
#pragma omp simd
    for (int k = 0; k < width; k++) {
        double speed_squared = 0;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            double mean =
                nearest_image(periods, axis, now->apart[axis][k] - then->apart[axis][k]) * per_time;
            double present = sinks->velocity[axis][k] - target->velocity[axis];
            double speed = earlier->pull[k] > 0 ? mean : present;
            speed_squared += speed * speed;
        }
        double crossing =
            sinks->places.pull[k] > 0 ? speed_squared * (now->nearness[k] * now->nearness[k]) : 0;
        /* (a + b)^2 is at most 2 (a^2 + b^2). */
        double swept = sinks->reach[k] * sinks->reach[k] + speed_squared * (elapsed * elapsed);
        double intrusion = sinks->places.pull[k] > 0 ? 2 * swept - now->squared[k] : 0;
        sum->crossing_squared[k] = MAX(sum->crossing_squared[k], crossing);
        sum->frequency_squared[k] = MAX(sum->frequency_squared[k], now->frequency_squared[k]);
        double depth = sinks->places.pull[k] > 0
                           ? sinks->reach[k] - now->squared[k] * now->nearness[k]
                           : -INFINITY;
        sum->depth[k] = MAX(sum->depth[k], depth);
        sum->intrusion[k] = MAX(sum->intrusion[k], intrusion);
    }
}

/* Of the first `width` places of each block. */
INLINE SinkPull pull_of_places(const SinkField *field, const SinkTarget *target, int width,
                               ReactionBlock *restrict reactions)
{
    const Periods periods = field->periods;
    const double mass = target->mass, earlier_mass = target->earlier_mass,
                 half_step = target->elapsed / 2;
    PartialPull sum = {.potential = {0}};
    for (int k = 0; k < SINK_BLOCK; k++)
        sum.depth[k] = -INFINITY;
    for (size_t b = 0; b < blocks_for(field->count); b++) {
        const PresentBlock *sinks = &field->present[b];
        const SinkPlaces *earlier = &field->past[b].at[target->moment];
        Attraction now, then;
        attract(&periods, &sinks->places, sinks->core, target->least_core, target->position, width,
                &now);
        attract(&periods, earlier, sinks->core, target->least_core, target->earlier_position, width,
                &then);
        note_passage(sinks, earlier, target, &now, &then, &periods, width, &sum);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
#pragma omp simd
            for (int k = 0; k < width; k++) {
                double change =
                    earlier_mass * then.acceleration[axis][k] - mass * now.acceleration[axis][k];
                sum.acceleration[axis][k] += now.acceleration[axis][k];
                reactions[b].of[REACTION_FORCE + axis][k] += change;
                reactions[b].of[REACTION_IMPULSE + axis][k] += change * half_step;
            }
#pragma omp simd
        for (int k = 0; k < width; k++) {
            double then_unit = earlier->pull[k] > 0 ? then.well[k] : 0;
            double now_unit = sinks->places.pull[k] > 0 ? now.well[k] : 0;
            sum.potential[k] += sinks->places.pull[k] * now.well[k];
            reactions[b].of[REACTION_WELL][k] += mass * now_unit - earlier_mass * then_unit;
        }
    }
    return (SinkPull){
        {sum_of(sum.acceleration[0]), sum_of(sum.acceleration[1]), sum_of(sum.acceleration[2])},
        sum_of(sum.potential),
        largest_of(sum.frequency_squared),
        largest_of(sum.crossing_squared),
        -largest_of(sum.depth),
        largest_of(sum.intrusion) > 0};
}

/* Most runs have one sink or a few. Empty places add exactly nothing, and can be left out. */
static SinkPull pull(const SinkField *field, const SinkTarget *target,
                     ReactionBlock *restrict reactions)
{
    if (field->count > SINK_BLOCK / 2 || field->periods.ewald.terms)
        return pull_of_places(field, target, SINK_BLOCK, reactions);
    return field->count > 1 ? pull_of_places(field, target, SINK_BLOCK / 2, reactions)
                            : pull_of_places(field, target, 1, reactions);
}

static double potential(const SinkField *field, const double position[3], double least_core)
{
    SinkRow sum = {0};
    for (size_t b = 0; b < blocks_for(field->count); b++) {
        Attraction here;
        attract(&field->periods, &field->present[b].places, field->present[b].core, least_core,
                position, SINK_BLOCK, &here);
        for (int k = 0; k < SINK_BLOCK; k++)
            sum[k] += field->present[b].places.pull[k] * here.well[k];
    }
    return sum_of(sum);
}

static void images(const SinkField *field, const double position[3], double sums[4])
{
    for (size_t b = 0; b < blocks_for(field->count); b++) {
        const SinkPlaces *sinks = &field->present[b].places;
        Attraction here = {.well = {0}};
        find_offsets(&field->periods, sinks, position, SINK_BLOCK, &here);
        add_images(&field->periods, sinks->pull, &here);
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += sum_of(here.acceleration[axis]);
        for (int k = 0; k < SINK_BLOCK; k++)
            sums[3] += sinks->pull[k] * here.well[k];
    }
}

static Derivatives derivatives(const OrbitBlock *blocks, size_t count, const Periods *periods,
                               size_t target)
{
    const OrbitBlock *own = &blocks[target / SINK_BLOCK];
    const size_t t = target % SINK_BLOCK;
    SinkRow acceleration[3] = {{0}}, jerk[3] = {{0}}, rate = {0}, nearness = {0};
    for (const OrbitBlock *block = blocks; block < blocks + blocks_for(count); block++) {
        const double itself = block == own ? (double)t : -1;
#pragma omp simd
        for (int k = 0; k < SINK_BLOCK; k++) {
#define APART(axis)                                                                                \
    (nearest_image(periods, axis, block->base[axis][k] - own->base[axis][t]) +                     \
     (block->shift[axis][k] - own->shift[axis][t]))
#define SPEED(axis) (block->velocity[axis][k] - own->velocity[axis][t])
            double x = APART(0), y = APART(1), z = APART(2), u = SPEED(0), v = SPEED(1),
                   w = SPEED(2);
#undef APART
#undef SPEED
            double inverse = 1 / sqrt(x * x + y * y + z * z);
            inverse = ((block->pull[k] > 0) & ((double)k != itself)) ? inverse : 0;
            double squared = inverse * inverse, weight = block->pull[k] * inverse * squared;
            double receding = 3 * (x * u + y * v + z * w) * squared;
            acceleration[0][k] += weight * x;
            acceleration[1][k] += weight * y;
            acceleration[2][k] += weight * z;
            jerk[0][k] += weight * (u - receding * x);
            jerk[1][k] += weight * (v - receding * y);
            jerk[2][k] += weight * (w - receding * z);
            double orbit = (block->pull[k] + own->pull[t]) * inverse,
                   flight = u * u + v * v + w * w;
            double fastest = MAX(orbit, flight) * squared;
            rate[k] = MAX(rate[k], fastest);
            nearness[k] = MAX(nearness[k], squared);
        }
    }
    return (Derivatives){
        {sum_of(acceleration[0]), sum_of(acceleration[1]), sum_of(acceleration[2])},
        {sum_of(jerk[0]), sum_of(jerk[1]), sum_of(jerk[2])},
        largest_of(rate),
        1 / largest_of(nearness)};
}

/* Each lane adds up the masses before its own. */
static double binding(const SoftMass *masses, size_t count)
{
    double sum = 0;
    for (size_t first = 0; first < count; first += LANES) {
        const size_t end = MIN(first + LANES, count);
        Lanes depth = {0};
        for (size_t j = 0; j + 1 < end; j++) {
            float squared[LANES] = {0}, radius[LANES], mass[LANES];
            for (size_t l = 0; l < LANES; l++) {
                const SoftMass *own = &masses[MIN(first + l, count - 1)];
                for (int axis = 0; axis < 3; axis++) {
                    float apart = (float)(own->position[axis] - masses[j].position[axis]);
                    squared[l] += apart * apart;
                }
                radius[l] = (own->softening + masses[j].softening) / 2;
                mass[l] = j < first + l ? masses[j].mass : 0;
            }
            Lanes softening = lanes_load(radius),
                  r = lanes_max(lanes_sqrt(lanes_load(squared)), 1e-4F * softening);
            Radial radial = spline_radial(lanes_less(r, softening), r / softening, softening / r);
            depth += lanes_load(mass) * radial.g[0] / lanes_max(r, softening);
        }
        for (size_t i = first; i < end; i++)
            sum += (double)masses[i].mass * depth[i - first];
    }
    return sum;
}

const SinkLoops LANES_NAME(sink_loops) = {pull, potential, derivatives, images, binding};
