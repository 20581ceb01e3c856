#include "backend/gpu/survey_kernels.h"

#define FOR_EACH_OF_THREAD(k, survey, thread)                                                      \
    for (size_t k = 32 * (thread); (k) < MIN(32 * (thread) + 32, (survey)->particles.count); (k)++)

void mark_active_device(const State *state, const void *constants, size_t thread)
{
    const ActiveSurvey *survey = constants;
    const size_t leaf = selected(&survey->leaves, thread), first = leaf * LEAF_SIZE;
    unsigned active = 0;
    for (size_t i = first; i < MIN(first + LEAF_SIZE, state->particles.count); i++)
        active |= (unsigned)is_active(state, i) << (i - first);
    survey->bits[thread] =
        (LeafBits){(uint16_t)active, (uint16_t)(active & gas_in_leaf(&state->particles, leaf))};
}

void survey_flags_device(const State *state, const void *constants, size_t thread)
{
    const Survey *survey = constants;
    uint32_t seen = 0, flagged = 0;
    FOR_EACH_OF_THREAD (k, survey, thread) {
        const unsigned flags = state->particles.flags[selected(&survey->particles, k)];
        seen |= flags;
        flagged |= (uint32_t)((flags & survey->flags) != 0) << k % 32;
    }
    survey->flagged[thread] = flagged;
    if (seen)
        ATOMIC_OR(&survey->findings->flags, seen);
}

void survey_work_device(const State *state, const void *constants, size_t thread)
{
    const Survey *survey = constants;
    double work = 0;
    FOR_EACH_OF_THREAD (k, survey, thread)
        work += state->particles.work[selected(&survey->particles, k)];
    tally_add(&survey->findings->work, thread, (uint64_t)work);
}

/* Floats that are not negative have the order of their bits. */
void survey_step_limits_device(const State *state, const void *constants, size_t thread)
{
    const Survey *survey = constants;
    float least = INFINITY;
    FOR_EACH_OF_THREAD (k, survey, thread)
        least = MIN(least, state->particles.step_limit[selected(&survey->particles, k)]);
    int32_t bits;
    memcpy(&bits, &least, sizeof bits);
    atomic_lower(&survey->findings->least_limit, (int64_t)bits - BITS_OF_INFINITY);
}

void survey_occupied_device(const State *state, const void *constants, size_t thread)
{
    const OccupiedParts *survey = constants;
    survey->parts[thread] = occupied_by(state, thread, survey->count);
}
