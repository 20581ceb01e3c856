#include "physics/driving/gas.h"

#include "base/geometry.h"
#include "engine/leaf_sums.h"
#include "physics/sph/sph.h"

enum { MASS, VECTOR, SPEED_SQUARED = VECTOR + 3, ENERGY, TERMS };

/* Sets what a gas particle has per unit mass, for the terms after MASS. */
typedef void Terms(const Simulation *sim, const void *context, size_t i, double terms[TERMS]);

typedef struct {
    Terms *terms_of;
    const void *context;
} Average;

static void weigh_by_mass(const void *context, const Simulation *sim, size_t first, size_t count,
                          double *sums)
{
    const Average *of = context;
    const Particles *particles = &sim->state.particles;
    double terms[TERMS] = {[MASS] = 1};
    for (size_t i = first; i < first + count; i++) {
        if (particles->type[i] != TYPE_GAS)
            continue;
        of->terms_of(sim, of->context, i, terms);
        for (int k = 0; k < TERMS; k++)
            sums[k] += particles->mass[i] * terms[k];
    }
}

/* In internal units; means[MASS] is the total. */
static void average(const Simulation *sim, Terms *terms_of, const void *context,
                    double means[TERMS])
{
    sum_over_leaves(sim, weigh_by_mass, &(Average){terms_of, context}, TERMS, means);
    for (int k = MASS + 1; k < TERMS; k++)
        means[k] = means[MASS] > 0 ? means[k] / means[MASS] : 0;
}

static void state_terms(const Simulation *sim, const void *energy, size_t i, double terms[TERMS])
{
    const State *state = &sim->state;
    double elapsed = time_since_update(state, i);
    for (int axis = 0; axis < 3; axis++)
        terms[VECTOR + axis] = predict_smooth_velocity(state, axis, i, elapsed);
    terms[SPEED_SQUARED] = vector_dot(&terms[VECTOR], &terms[VECTOR]);
    terms[ENERGY] = predict_by_rate(state, *(const Field *)energy, 0, i, elapsed);
}

GasMeans gas_measure(const Simulation *sim)
{
    const Hydro *hydro = sph_of(&sim->plan)->scheme.hydro;
    const Box *box = &sim->state.box;
    double means[TERMS];
    average(sim, state_terms, &hydro->energy, means);
    if (means[MASS] == 0)
        return (GasMeans){0};
    double unit = box->scales.velocity, density = means[MASS];
    for (int axis = 0; axis < box->dimension; axis++)
        density /= box->range[axis];
    double variance = means[SPEED_SQUARED] - vector_dot(&means[VECTOR], &means[VECTOR]);
    Thermodynamics mixed = eos_evaluate(&hydro->eos, (float)density, (float)means[ENERGY]);
    GasMeans gas = {.mass = means[MASS] * box->scales.mass,
                    .speed = sqrt(fmax(variance, 0)) * unit,
                    .energy = means[ENERGY] * unit * unit,
                    .sound_speed = mixed.sound_speed * unit};
    for (int axis = 0; axis < 3; axis++)
        gas.velocity[axis] = means[VECTOR + axis] * unit + box->drift[axis];
    return gas;
}

static void answer_terms(const Simulation *sim, const void *preview, size_t i, double terms[TERMS])
{
    for (int axis = 0; axis < 3; axis++)
        terms[VECTOR + axis] =
            float_column(&sim->state, ((const Preview *)preview)->answer, axis)[i];
}

void gas_preview(Simulation *sim, const Preview *preview, double mean[3])
{
    const Particles *particles = &sim->state.particles;
    IndexList gas = {0};
    for (size_t i = 0; i < particles->count; i++)
        if (particles->type[i] == TYPE_GAS)
            LIST_APPEND(&gas, (uint32_t)i);
    launch_on(sim, &(Pass){.each = KERNEL(driving_preview), .constants = CONSTANTS(*preview)},
              &gas);
    LIST_FREE(&gas);
    double means[TERMS];
    average(sim, answer_terms, preview, means);
    memcpy(mean, &means[VECTOR], 3 * sizeof *mean);
}
