#include "analysis/group_sums.h"

enum { SLABS = 64, SLAB_SHIFT = 26 };

/* Of a term; they leave room for 2^40 members. */
enum { TERM_BITS = 86 };

static int slab_of(const Matter *matter, const Member *member, int axis)
{
    return (int)(matter_place(matter, member, axis) >> SLAB_SHIFT);
}

void group_outline_add(GroupOutline *outline, const Matter *matter, const Member *member)
{
    outline->length++;
    for (int axis = 0; axis < 3; axis++)
        outline->slabs[axis] |= UINT64_C(1) << slab_of(matter, member, axis);
}

void group_outline_merge(GroupOutline *outline, const GroupOutline *other)
{
    outline->length += other->length;
    for (int axis = 0; axis < 3; axis++)
        outline->slabs[axis] |= other->slabs[axis];
}

/* On a periodic axis, a group begins after the widest gap between its members. Unlike the images
 * that are nearest to one member, that holds for a filament longer than half the box. */
static int first_slab(uint64_t slabs)
{
    int first = 0, widest = 0;
    for (int k = 0, gap = 0; k < 2 * SLABS; k++) {
        bool is_filled = slabs >> k % SLABS & 1;
        if (is_filled && gap > widest) {
            widest = gap;
            first = k % SLABS;
        }
        gap = is_filled ? 0 : gap + 1;
    }
    return first;
}

/* Powers of two that bring each kind of value below 1. */
typedef struct {
    double mass, length[3], speed;
} Bases;

static double power_above(double value)
{
    int exponent;
    frexp(value, &exponent);
    return ldexp(1, exponent);
}

static Bases bases_of(const Matter *matter)
{
    Bases bases = {.mass = power_above(matter->heaviest), .speed = power_above(matter->top_speed)};
    for (int axis = 0; axis < 3; axis++)
        bases.length[axis] =
            power_above(2 * fmax(fabs(matter->low[axis]), fabs(matter->high[axis])));
    return bases;
}

void group_sums_add(GroupSums *sums, const Matter *matter, const GroupOutline *outline,
                    const size_t *indices, size_t count)
{
    const Bases bases = bases_of(matter);
    int first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = isinf(matter->period[axis]) ? 0 : first_slab(outline->slabs[axis]);
    for (size_t k = 0; k < count; k++) {
        const Member *member = &matter->members[indices[k]];
        double weight = ldexp(member->mass / bases.mass, TERM_BITS);
        sums->lengths[member->type]++;
        sums->masses[member->type] += (__int128)weight;
        sums->least_id = MIN(sums->least_id, member->id);
        for (int axis = 0; axis < 3; axis++) {
            double shift = slab_of(matter, member, axis) < first[axis] ? matter->period[axis] : 0;
            sums->moment[axis] +=
                (__int128)(weight * ((member->position[axis] + shift) / bases.length[axis]));
            sums->momentum[axis] += (__int128)(weight * (member->velocity[axis] / bases.speed));
        }
    }
}

void group_sums_merge(GroupSums *sums, const GroupSums *other)
{
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        sums->lengths[type] += other->lengths[type];
        sums->masses[type] += other->masses[type];
    }
    for (int axis = 0; axis < 3; axis++) {
        sums->moment[axis] += other->moment[axis];
        sums->momentum[axis] += other->momentum[axis];
    }
    sums->least_id = MIN(sums->least_id, other->least_id);
}

Group group_of_sums(const GroupSums *sums, const Matter *matter)
{
    const Bases bases = bases_of(matter);
    Group group = {.length = total_count(sums->lengths)};
    __int128 weight = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        group.lengths[type] = sums->lengths[type];
        group.masses[type] = ldexp((double)sums->masses[type], -TERM_BITS) * bases.mass;
        weight += sums->masses[type];
    }
    group.mass = ldexp((double)weight, -TERM_BITS) * bases.mass;
    for (int axis = 0; axis < 3; axis++) {
        double center = (double)sums->moment[axis] / (double)weight * bases.length[axis];
        group.position[axis] = fmod(center, matter->period[axis]);
        group.velocity[axis] = (double)sums->momentum[axis] / (double)weight * bases.speed;
    }
    return group;
}
