#include "physics/sph/densest.h"

#include "base/log.h"
#include "engine/view.h"
#include "params/read.h"
#include "physics/sph/densest_rule.h"
#include "physics/sph/gas_now.h"
#include "physics/sph/settings.h"

typedef struct {
    const Hydro *hydro;
    DensityLimit limit;
    double largest;
    double end_density; /* in force; 0 for none */
} Densest;

static double largest_on_cpu(const Simulation *sim)
{
    enum { PIECE = 256 };
    size_t count = sim->state.particles.count;
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
    for (size_t first = 0; first < count; first += PIECE) {
        double density[PIECE];
        size_t size = MIN(count - first, PIECE);
        simulation_read(sim, QUANTITY_DENSITY, first, size, density);
#pragma omp simd reduction(max : largest)
        for (size_t k = 0; k < size; k++)
            largest = MAX(largest, density[k]);
    }
    return largest;
}

static double largest_on_device(const Hydro *hydro, const Simulation *sim)
{
    const GasSurvey survey = {*hydro,
                              .unit = simulation_unit(sim, &quantity_table[QUANTITY_DENSITY])};
    double *of_leaf =
        sim->backend->read_leaves(sim->backend, find_largest_density_device, CONSTANTS(survey), 1);
    double largest = 0;
    for (size_t leaf = 0; leaf < leaves_for(sim->state.particles.count); leaf++)
        largest = MAX(largest, of_leaf[leaf]);
    free(of_leaf);
    return largest;
}

static bool measure(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Densest *densest = self;
    densest->largest =
        comm_max(sim->comm, sim->backend->device ? largest_on_device(densest->hydro, sim)
                                                 : largest_on_cpu(sim));
    return true;
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    ((Densest *)self)->limit.end_density = hydro_settings(sim->params)->end_density /
                                           simulation_unit(sim, &quantity_table[QUANTITY_DENSITY]);
    return true;
}

static bool refuse_reached(void *self, Simulation *sim, Error *error)
{
    measure(self, sim, error);
    double largest = ((Densest *)self)->largest, end = hydro_settings(sim->params)->end_density;
    return largest < end || params_refuse(sim->params, "time.end_density", error,
                                          "time.end_density = %.4g is not above the largest "
                                          "density, %.4g; raise it or leave it out",
                                          end, largest);
}

static bool log_end(void *self, Simulation *sim, Error *error)
{
    (void)self, (void)error;
    if (sim->history.ending == ENDING_REACHED)
        log_info(sim->comm,
                 "At time %.6g, gas has reached time.end_density; the run goes on only with a "
                 "higher one, or none",
                 sim->state.time);
    return true;
}

/* A run that has ended at a density goes on with another one, or none. */
static bool resume(void *self, Simulation *sim, Error *error)
{
    Densest *densest = self;
    double wanted = fmax(hydro_settings(sim->params)->end_density, 0);
    if (densest->end_density != wanted)
        sim->history.ending = ENDING_NONE;
    densest->end_density = wanted;
    return log_end(self, sim, error);
}

void densest_plan(Plan *plan, const Hydro *hydro)
{
    Densest *densest = plan_keep(plan, NEW_ZEROED(Densest, 1));
    densest->hydro = hydro;
    plan_statistic(plan, "largest_density", &densest->largest);
    plan_fetching_task(plan, STAGE_MEASURE, NULL, measure, densest);
    densest->end_density = fmax(hydro_settings(plan->params)->end_density, 0);
    plan_saved(plan, "end_density", &densest->end_density, 1);
    plan_task(plan, STAGE_RESUME, NULL, resume, densest);
    if (densest->end_density == 0)
        return;
    densest->limit.density = hydro->density;
    plan_task(plan, STAGE_FIT, NULL, fit, densest);
    plan_task(plan, STAGE_START, NULL, refuse_reached, densest);
    plan_task(plan, STAGE_SYNCHRONIZED, NULL, log_end, densest);
    plan_pass(plan, STAGE_KICKED, "kick",
              (Pass){.each = KERNEL(flag_end_density),
                     .constants = CONSTANTS(densest->limit),
                     .only_gas = true});
}
