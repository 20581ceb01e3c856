#include "physics/disk/disk.h"

#include "base/lanes.h"

/* Farris et al. (2014): around one mass the sound speed falls as r^-q, and around several it
 * follows their potential. In internal units. */
static double local_speed_squared(const Disk *disk, const Distances *distances)
{
    double nearness = 0;
    for (int k = 0; k < disk->centers.count; k++)
        nearness += disk->weight[k] / distances->to[k];
    double falloff = disk->q == 0.25  ? sqrt(nearness)
                     : disk->q == 0.5 ? nearness
                                      : portable_pow(nearness, 2 * disk->q);
    return disk->reference_speed_squared * falloff;
}

void LANES_NAME(disk_update)(const State *state, const void *constants, size_t i)
{
    const Disk *disk = constants;
    Distances distances;
    measure_distances(&disk->centers, state, i, &distances);
    if (disk->eos.type == EOS_LOCALLY_ISOTHERMAL) {
        double_column(state, disk->energy, 0)[i] =
            local_speed_squared(disk, &distances) / (disk->eos.gamma - 1);
        rate_column(state, disk->energy, 0)[i] = 0;
    }
    if (!disk->viscosity.column)
        return;
    /* Shakura & Sunyaev (1973): alpha c H, with the scale height H = c / Omega. */
    float speed = eos_evaluate(&disk->eos, float_column(state, disk->density, 0)[i],
                               (float)predict_field(state, disk->energy, 0, i))
                      .sound_speed;
    float viscosity =
        (float)(disk->alpha * speed * speed / (distances.frequency * disk->time_unit));
    /* It is a floor: the scheme gets only what its own dissipation lacks. */
    const float least_efficiency = 0.5F, largest_factor = 2;
    float lack = viscosity - float_column(state, disk->numerical_viscosity, 0)[i];
    viscosity = MIN(MAX(lack, 0.0F), largest_factor * viscosity) /
                MAX(1 + float_column(state, disk->shear_excess, 0)[i], least_efficiency);
    float support = state->particles.support[i];
    float_column(state, disk->viscosity, 0)[i] = viscosity;
    limit_step(&state->particles, i, disk->step_factor * support * support / viscosity,
               disk->criterion);
}
