#include "probe.h"

#include "engine/pairs.h"

void LANES_NAME(probe_sum_arrows)(const State *state, const void *constants, const Group *group)
{
    const ProbeModule *probe = constants;
    const Targets targets = targets_of(state, group);
    Vector sum = {{0}, {0}, {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        Lanes f[4], weight = lanes_positive_part(1 - pair.distance * targets.place.inverse_support);
        gather_fields(targets.records, candidates_of(group, round), 0, f);
        sum = vector_add_scaled(sum, lanes_or_zero(lanes_less(lanes_all(0), pair.mass), weight),
                                (Vector){f[0], f[1], f[2]});
    }
    store_vector(state, probe->arrow_sum, group, sum);
}

/* Every fifth of the first particles splits once, in its first update after the time. */
void LANES_NAME(probe_flag)(const State *state, const void *constants, size_t i)
{
    const ProbeModule *probe = constants;
    if (state->time > probe->split_after && state->particles.id[i] % 5 == 0 &&
        double_column(state, probe->parent, 0)[i] == 0) {
        double_column(state, probe->parent, 0)[i] = (double)state->particles.id[i];
        state->particles.flags[i] |= FLAG_SPAWN;
    }
}

/* The halves move apart along x. Some of the new ones turn into stars. */
void LANES_NAME(probe_split)(const State *state, const void *constants, size_t i)
{
    const ProbeModule *probe = constants;
    const Particles *particles = &state->particles;
    if (!(particles->flags[i] & (FLAG_SPAWN | FLAG_OFFSPRING)))
        return;
    bool is_new = particles->flags[i] & FLAG_OFFSPRING;
    double shift = (is_new ? 0.1 : -0.1) * particles->support[i] * box_resolution(&state->box, 0);
    particles->position[0][i] += (uint64_t)(int64_t)shift;
    particles->mass[i] /= 2;
    double *parent = &double_column(state, probe->parent, 0)[i];
    if (!is_new)
        *parent = -1;
    else if ((uint64_t)*parent % 20 == 0)
        particles->type[i] = 4;
}
