#include "problems/mhd_tube.h"

#include "physics/sph/settings.h"
#include "problems/hlld.h"
#include "problems/mhd_grid.h"

static const double LENGTH = 2;
/* The reference has so many cells per unit of resolution, within limits. */
enum { REFINEMENT = 10, LEAST_CELLS = 500, MOST_CELLS = 6000 };

static MhdState initial_state(const void *context, const double position[3])
{
    const MhdTube *tube = context;
    return position[0] < 1 ? tube->left : tube->right;
}

bool mhd_tube_report(const Report *report, const MhdTube *tube, Error *error)
{
    if (!report->is_scored)
        return true;
    int64_t wanted = REFINEMENT * report->params->initial_conditions.resolution;
    int cells = (int)MIN(MAX(wanted, LEAST_CELLS), MOST_CELLS);
    MhdGrid grid = {{cells, 1}, LENGTH / cells, eos_settings(report->params)->gamma, NULL};
    mhd_grid_solve(&grid, (MhdSolution){initial_state, tube}, report->age);
    magnetized_score(report, mhd_grid_solution(&grid), tube->scored_from, tube->scored_to);
    bool written = magnetized_write(report, mhd_grid_solution(&grid), LENGTH, NAN, error);
    free(grid.states);
    return written;
}

const char *mhd_tube_objection(const Params *params, const MhdTube *tube, double age)
{
    double gamma = eos_settings(params)->gamma;
    double rightward = mhd_fast_speed(&tube->left, gamma) + tube->left.velocity[0];
    double leftward = mhd_fast_speed(&tube->right, gamma) - tube->right.velocity[0];
    return rightward * age > tube->scored_from || leftward * age > LENGTH - tube->scored_to
               ? "waves from the ends of the tube have reached its middle part"
               : NULL;
}
