#include "backend/gpu/survey.h"

#include "backend/gpu/carriers.h"
#include "backend/gpu/survey_kernels.h"

/* Sets `particles` to those whose bits are set: among the active ones, or the active gas. */
static void expand(const IndexList *leaves, const LeafBits *bits, bool gas, IndexList *particles)
{
    size_t *starts = NEW_ARRAY(size_t, leaves->count), count = 0;
    for (size_t k = 0; k < leaves->count; k++) {
        starts[k] = count;
        count += (size_t)__builtin_popcount(gas ? bits[k].gas : bits[k].active);
    }
    LIST_RESIZE(particles, count);
#pragma omp parallel for if (leaves->count > 4096)
    for (size_t k = 0; k < leaves->count; k++) {
        uint32_t *item = particles->items + starts[k];
        FOR_EACH_BIT (bit, gas ? bits[k].gas : bits[k].active)
            *item++ = leaves->items[k] * LEAF_SIZE + bit;
    }
    free(starts);
}

void device_list_active(Device *device, Active *active)
{
    const size_t count = active->leaves.count;
    const ActiveSurvey survey = {device_select(device, &active->leaves, &device->indices),
                                 device_result(device, count * sizeof(LeafBits))};
    device_run(device, mark_active_device, CONSTANTS(survey), count);
    LeafBits *bits = NEW_ARRAY(LeafBits, count);
    device_get(device, bits, survey.bits, count * sizeof *bits);
    expand(&active->leaves, bits, false, &active->all);
    active->some_gas.count = 0;
    if (!active->only_gas)
        expand(&active->leaves, bits, true, &active->some_gas);
    free(bits);
}

/* Completes `survey`, whose bits stay on the device. */
static Findings carry_out(Device *device, ThreadKernel *kernel, Survey *survey)
{
    const size_t words = words_for(survey->particles.count);
    survey->findings = device_result(device, sizeof(Findings) + words * sizeof(uint32_t));
    survey->flagged = (uint32_t *)(survey->findings + 1);
    device_run(device, kernel, CONSTANTS(*survey), words);
    Findings findings;
    device_get(device, &findings, survey->findings, sizeof findings);
    return findings;
}

unsigned device_select_flagged(Device *device, const IndexList *targets, Selection on_device,
                               unsigned flags, IndexList *chosen)
{
    chosen->count = 0;
    if (targets->count == 0)
        return 0;
    Survey survey = {.particles = on_device, .flags = flags};
    const unsigned seen = carry_out(device, survey_flags_device, &survey).flags;
    if (seen & flags)
        device_list_bits(device, survey.flagged, targets->count, chosen);
    for (size_t k = 0; k < chosen->count; k++)
        chosen->items[k] = targets->items[chosen->items[k]];
    return seen;
}

double device_sum_work(Device *device, Selection targets)
{
    const Findings findings =
        carry_out(device, survey_work_device, &(Survey){.particles = targets});
    return (double)tally_total(&findings.work);
}

float device_least_step_limit(Device *device)
{
    Survey survey = {.particles.count = device->particles.count};
    const int32_t bits =
        (int32_t)(carry_out(device, survey_step_limits_device, &survey).least_limit +
                  BITS_OF_INFINITY);
    float limit;
    memcpy(&limit, &bits, sizeof limit);
    return limit;
}

Occupied device_occupied(Device *device)
{
    enum { PARTICLES_IN_PART = 256 };
    const size_t count = device->particles.count / PARTICLES_IN_PART + 1;
    const OccupiedParts survey = {device_result(device, count * sizeof(Occupied)), count};
    device_run(device, survey_occupied_device, CONSTANTS(survey), count);
    Occupied *parts = NEW_ARRAY(Occupied, count), all = occupied_by_none();
    device_get(device, parts, survey.parts, count * sizeof *parts);
    for (const Occupied *part = parts; part < parts + count; part++)
        for (int axis = 0; axis < 3; axis++)
            occupied_include(&all, axis, part->low[axis], part->high[axis]);
    free(parts);
    return all;
}

double *device_read_leaves(Device *device, LeafKernel *kernel, Constants constants, size_t width)
{
    const size_t leaves = leaves_for(device->particles.count);
    const LeafJob job = {device_result(device, leaves * width * sizeof(double)), width};
    device_launch(device, carry_LeafKernel, (AnyKernel *)kernel, constants, CONSTANTS(job), leaves);
    double *values = NEW_ARRAY(double, leaves *width);
    device_get(device, values, job.values, leaves * width * sizeof *values);
    return values;
}
