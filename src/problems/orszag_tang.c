/* The vortex of Orszag & Tang (1979), in the compressible form of Ryu, Jones & Frank (1995). */
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/magnetized.h"
#include "problems/mhd_grid.h"

static const double DENSITY = 25 / (36 * M_PI), PRESSURE = 5 / (12 * M_PI), END = 0.5;
/* Later, the current sheets tear in a way that depends on the resolution. */
static const double LAST_SCORED = 1;
/* The cut along x that papers usually show. */
static const double CUT = 0.3125;
/* The reference has as many cells per side as the resolution, within limits. */
enum { LEAST_CELLS = 32, MOST_CELLS = 512 };

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END);
    return true;
}

static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 1);
    block.density = DENSITY;
    block_make_slab(&block, 2, SLAB_CELLS);
    return layout_periodic(block);
}

static MhdState initial_state(const void *context, const double position[3])
{
    (void)context;
    double x = position[0], along_x = -portable_sin_turns(position[1]);
    return (MhdState){
        .density = DENSITY,
        .pressure = PRESSURE,
        .velocity = {along_x, portable_sin_turns(x), 0},
        .field = {PER_ROOT_4_PI * along_x, PER_ROOT_4_PI * portable_sin_turns(2 * x), 0}};
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    magnetized_shape(scene->params, initial_state(NULL, particle->position), particle);
}

enum { MAGNETIC, KINETIC };

static void energy_terms(const ProblemParticle *particle, const void *context,
                         double terms[REPORT_TERMS])
{
    (void)context;
    double volume = particle->mass / particle->density;
    terms[MAGNETIC] = volume * vector_dot(particle->field, particle->field) / 2;
    terms[KINETIC] = particle->mass * vector_dot(particle->velocity, particle->velocity) / 2;
}

static void print_grid_energies(const Report *report, const MhdGrid *grid)
{
    int count = grid->cells[0] * grid->cells[1];
    double magnetic = 0, kinetic = 0;
    for (const MhdState *cell = grid->states; cell < grid->states + count; cell++) {
        magnetic += vector_dot(cell->field, cell->field) / 2;
        kinetic += cell->density * vector_dot(cell->velocity, cell->velocity) / 2;
    }
    report_print(report, "magnetic energy on the grid", magnetic / count);
    report_print(report, "kinetic energy on the grid", kinetic / count);
}

static bool measure(const Report *report, Error *error)
{
    const Params *params = report->params;
    double sum[REPORT_TERMS], volume = params->dimension == 3 ? params->box.size[2] : 1;
    report_sum(report, energy_terms, NULL, sum);
    report_print(report, "magnetic energy", sum[MAGNETIC] / volume);
    report_print(report, "kinetic energy", sum[KINETIC] / volume);
    if (!report->is_scored)
        return true;
    int cells = (int)MIN(MAX(params->initial_conditions.resolution, LEAST_CELLS), MOST_CELLS);
    MhdGrid grid = {{cells, cells}, 1.0 / cells, eos_settings(params)->gamma, NULL};
    mhd_grid_solve(&grid, (MhdSolution){initial_state, NULL}, report->age);
    print_grid_energies(report, &grid);
    magnetized_score(report, mhd_grid_solution(&grid), 0, INFINITY);
    bool written = magnetized_write(report, mhd_grid_solution(&grid), 1, CUT, error);
    free(grid.states);
    return written;
}

static const char *objection(const Params *params, double age)
{
    (void)params;
    return age > LAST_SCORED ? "the flow has become turbulent" : NULL;
}

const Problem problem_orszag_tang = {
    .name = "orszag_tang",
    .dimension = 2,
    .resolution = {0, 256, 128},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .objection = objection,
};
