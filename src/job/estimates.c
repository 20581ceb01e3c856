#include "job/estimates.h"

#include <inttypes.h>
#include <omp.h>

#include "base/log.h"
#include "engine/view.h"
#include "io/write/snapshot.h"
#include "job/checkpoint.h"
#include "job/outputs.h"

/* What does not shrink in proportion to a rank's share: the program and MPI, the records of a tile
 * per thread, the neighbor lists of a share that fits those tiles, and the halo. */
static double bytes_on_each_rank(const Simulation *sim)
{
    /* Measured on box and evrard. A halo particle also takes room where it comes from. */
    const double program = 30e6, list = 400, halo_particle = 550, halo_per_face_particle = 20;
    const Plan *plan = &sim->plan;
    int ranks = comm_size(sim->comm);
    double gas = (double)sim->counts[TYPE_GAS] / ranks;
    /* With what lies around them. */
    double tiles = 1.5 * (double)sim->params->parallel.tile_particles * omp_get_max_threads();
    size_t floats = MAX(plan->longest_tiled_record, plan->longest_record) - plan->longest_record;
    double halo =
        ranks > 1 ? halo_per_face_particle * pow(gas, 1 - 1.0 / sim->header.dimension) : 0;
    return program + fmin(gas, tiles) * (double)(floats * sizeof(float)) +
           (gas <= tiles ? gas * list : 0) + halo * halo_particle;
}

void estimates_log(const Simulation *sim)
{
    /* The tree and the leaves, beside the fields and the records. */
    enum { OTHER_BYTES_EACH = 50 };
    const Params *params = sim->params;
    size_t bytes_each = columns_bytes_each(&sim->plan.columns, true) +
                        sim->plan.longest_record * sizeof(float) + sim->plan.bytes_each +
                        OTHER_BYTES_EACH;
    double memory = (double)bytes_each * (double)total_count(sim->counts) / comm_size(sim->comm);
    double fixed_bytes = bytes_on_each_rank(sim);
    int64_t snapshots = 1 + outputs_snapshots_after(params, params->time.start);
    double snapshot =
        snapshot_bytes(params, simulation_quantities(sim), &sim->plan.extras, sim->counts);
    double most_share = MIN(params->parallel.memory_imbalance, comm_size(sim->comm));
    log_info(sim->comm, "Memory per rank: about %.4g MB, and up to %.4g MB where steps are uneven",
             (fixed_bytes + memory) / 1e6, (fixed_bytes + memory * most_share) / 1e6);
    log_info(sim->comm, "Memory on any number of ranks: %.4g MB shared out, and %.4g MB on each",
             memory * comm_size(sim->comm) / 1e6, fixed_bytes / 1e6);
    log_info(sim->comm, "Output: %" PRId64 " snapshots of %.4g MB, %.4g MB in all", snapshots,
             snapshot / 1e6, (double)snapshots * snapshot / 1e6);
    log_info(sim->comm, "Checkpoints: %.4g MB each; two are kept, and a third while it is written",
             checkpoint_bytes(sim) / 1e6);
}
