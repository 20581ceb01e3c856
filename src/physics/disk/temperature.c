#include "physics/disk/temperature.h"

#include "base/exact_sum.h"
#include "base/log.h"
#include "engine/fetch.h"
#include "physics/sph/settings.h"

static double mass_within(const ExternalField *center, double radius)
{
    return center->mass * well_of(center, radius).pull * radius * radius * radius;
}

/* Collective. The center that pulls hardest on the most gas, and the mean distance of that gas. */
static int find_primary(const Centers *centers, const Simulation *sim, double *mean_distance)
{
    const State *state = &sim->state;
    fetch_all(sim, TO_READ);
    ExactSum *votes = NEW_ZEROED(ExactSum, 2 * (size_t)MOST_CENTERS), *sums = votes + MOST_CENTERS;
    for (size_t i = 0; i < state->particles.count; i++) {
        if (state->particles.type[i] != TYPE_GAS)
            continue;
        Distances distances;
        measure_distances(centers, state, i, &distances);
        int best = 0;
        double hardest = 0, distance = 0;
        for (int k = 0; k < centers->count; k++) {
            double r = distances.to[k], pull = mass_within(&centers->items[k], r) / (r * r);
            if (centers->heats[k] && pull > hardest) {
                hardest = pull;
                distance = r;
                best = k;
            }
        }
        exact_sum_add(&votes[best], 1);
        exact_sum_add(&sums[best], distance);
    }
    exact_sum_reduce(sim->comm, votes, 2 * MOST_CENTERS);
    int primary = 0;
    for (int k = 1; k < centers->count; k++)
        primary = exact_sum_value(&votes[k]) > exact_sum_value(&votes[primary]) ? k : primary;
    *mean_distance = exact_sum_value(&sums[primary]) / exact_sum_value(&votes[primary]);
    free(votes);
    return primary;
}

/* Collective. Both stars of a binary count for the disk around them, and only one for its own. */
static DiskHost find_host(const Centers *centers, const Simulation *sim, double radius)
{
    double extent;
    const ExternalField *primary = &centers->items[find_primary(centers, sim, &extent)];
    DiskHost host = {.radius = radius};
    for (const ExternalField *center = centers->items; center < centers->items + centers->count;
         center++)
        if (centers->heats[center - centers->items] &&
            !(offset_from_center(primary, &sim->state.box, center->center, (double[3]){0}) >
              extent))
            host.mass += mass_within(center, radius);
    log_info(sim->comm, "eos.aspect_ratio is that of a disk around a mass of %.6g", host.mass);
    return host;
}

void disk_set_temperature_law(Disk *disk, DiskHost *host, const Simulation *sim)
{
    const EosSettings *eos = eos_settings(sim->params);
    const Centers *centers = &disk->centers;
    double radius = eos->reference_radius;
    if (!isnan(eos->central_mass))
        *host = (DiskHost){.radius = radius, .mass = eos->central_mass};
    else if (host->radius != radius)
        *host = find_host(centers, sim, radius);
    for (int k = 0; k < centers->count; k++)
        disk->weight[k] =
            centers->heats[k] ? radius * mass_within(&centers->items[k], radius) / host->mass : 0;
    double ratio = eos->aspect_ratio / sim->state.box.scales.velocity;
    disk->reference_speed_squared = ratio * ratio * centers->constant * host->mass / radius;
    disk->q = eos->q;
}
