/* The shock tube of Sod (1978): dense gas for x < 1, thin gas up to x = 2. The box is periodic, so
 * a mirror image of the flow starts at its ends. */
#include "base/memory.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"
#include "problems/riemann.h"

static const GasState DENSE = {1, 0, 1}, THIN = {0.125, 0, 0.1};
static const double END = 0.2, WIDTH = 0.25;
enum { LEAST_CELLS_ACROSS = 8 };

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END);
    return true;
}

/* Equal masses need an eighth of the sites on the thin side: cells 8 times as long in 1D, and
 * twice as long otherwise, in 2D with one site in place of two. */
Layout sod_layout(const Params *params, double width)
{
    int dimension = (int)params->dimension, ratio = dimension == 1 ? 8 : 2;
    Block dense = block_at_resolution(params, ratio);
    Block thin = block_unit(dimension, dense.cells[0] / ratio, dimension == 3);
    thin.corner[0] = 1;
    thin.density = THIN.density;
    int64_t across = MAX((int64_t)(width * (double)thin.cells[0]), LEAST_CELLS_ACROSS);
    block_make_slab(&thin, 1, across);
    block_make_slab(&dense, 1, ratio * across);
    Layout tube = layout_periodic(dense);
    tube.box_size[0] = 2;
    tube.blocks[tube.block_count++] = thin;
    return tube;
}

static Layout layout(const Params *params)
{
    return sod_layout(params, WIDTH);
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    particle->mass = block_site_mass(&scene->layout.blocks[0]);
    particle->internal_energy = gas_internal_energy(particle->position[0] < 1 ? DENSE : THIN,
                                                    eos_settings(scene->params)->gamma);
}

/* From left to right: dense gas, a rarefaction, expanded gas, the contact, shocked gas, the shock
 * and thin gas. */
typedef struct {
    Medium dense, thin;
    double age, contact_speed;
} Tube;

static double pressure_jump_at_contact(double velocity, const void *context)
{
    const Tube *tube = context;
    return riemann_rarefied(&tube->dense, velocity).pressure -
           riemann_shocked(&tube->thin, velocity).pressure;
}

static Tube solve(const Params *params, double age)
{
    /* In sound speeds of the dense gas; far above that of the contact. */
    const double fastest = 10;
    Tube tube = {riemann_medium(params, DENSE), riemann_medium(params, THIN), age, 0};
    tube.contact_speed =
        find_root(pressure_jump_at_contact, &tube, 0, 0, fastest * tube.dense.sound_speed);
    return tube;
}

static GasState state_at_offset(const Tube *tube, double offset)
{
    if (offset >= riemann_shock_speed(&tube->thin, tube->contact_speed) * tube->age)
        return tube->thin.state;
    if (offset >= tube->contact_speed * tube->age)
        return riemann_shocked(&tube->thin, tube->contact_speed);
    double in_fan = riemann_fan_velocity(&tube->dense, offset / tube->age);
    return riemann_rarefied(&tube->dense, fmin(in_fan, tube->contact_speed));
}

static GasState state_at(const void *tube, double x)
{
    if (fabs(x - 1) <= 0.5)
        return state_at_offset(tube, x - 1);
    GasState image = state_at_offset(tube, x < 1 ? -x : 2 - x);
    image.velocity = 0 - image.velocity;
    return image;
}

static bool measure(const Report *report, Error *error)
{
    Tube tube = solve(report->params, report->age);
    Profile profile = {.at = state_at,
                       .solution = &tube,
                       .symmetry = {.flow = FLOW_X, .axes = 1},
                       .extent = 2,
                       .scored_to = 2};
    return profile_report(report, &profile, error);
}

static const char *objection(const Params *params, double age)
{
    Tube tube = solve(params, age);
    double fastest =
        fmax(riemann_shock_speed(&tube.thin, tube.contact_speed), tube.dense.sound_speed);
    return fastest * age > 0.5 ? "the waves have met their mirror images" : NULL;
}

const Problem problem_sod = {
    .name = "sod",
    .dimension = 3,
    .resolution = {800, 256, 120},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .follows_isothermal = true,
    .objection = objection,
};
