/* The shock tube of Sod (1978): dense gas for x < 1, thin gas up to x = 2. The box is periodic, so
 * a mirror image of the flow starts at its ends. */
#include "base/memory.h"
#include "base/portable_math.h"
#include "problems/definition.h"

static const GasState DENSE = {1, 0, 1}, THIN = {0.125, 0, 0.1};
static const double END = 0.2;
/* The tube is this many times longer than wide, unless that leaves too few thin cells across. */
enum { ASPECT = 8, LEAST_CELLS_ACROSS = 8 };

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END);
    return true;
}

/* Equal masses need an eighth of the sites on the thin side: cells 8 times as long in 1D, and
 * twice as long otherwise, in 2D with one site in place of two. */
static Layout layout(const Params *params)
{
    int dimension = (int)params->kernel.dim, ratio = dimension == 1 ? 8 : 2;
    Block dense = block_at_resolution(params, ratio);
    Block thin = block_unit(dimension, dense.cells[0] / ratio, dimension == 3);
    thin.corner[0] = 1;
    thin.density = THIN.density;
    int64_t across = MAX(2 * thin.cells[0] / ASPECT, LEAST_CELLS_ACROSS);
    block_make_slab(&thin, 1, across);
    block_make_slab(&dense, 1, ratio * across);
    Layout tube = layout_periodic(dense);
    tube.box_size[0] = 2;
    tube.blocks[tube.block_count++] = thin;
    return tube;
}

static void shape(const Scene *scene, ProblemParticle *particle)
{
    particle->mass = block_site_mass(&scene->layout.blocks[0]);
    particle->internal_energy =
        gas_internal_energy(particle->position[0] < 1 ? DENSE : THIN, scene->params->eos.gamma);
}

/* From left to right: dense gas, a rarefaction, expanded gas, the contact, shocked gas, the shock
 * and thin gas. */
typedef struct {
    double gamma, age;
    double sound_speed, shock_speed;
    GasState expanded, shocked;
} Tube;

/* The dense gas where its sound speed has fallen to `fraction` of the first. */
static GasState rarefied(const Tube *tube, double fraction)
{
    double exponent = 2 / (tube->gamma - 1);
    double ratio = portable_pow(fraction, exponent);
    return (GasState){DENSE.density * ratio, exponent * tube->sound_speed * (1 - fraction),
                      DENSE.pressure * ratio * fraction * fraction};
}

/* Rankine-Hugoniot: the speed of a shock that sets the thin gas moving at `velocity`. */
static double shock_speed(const Tube *tube, double velocity)
{
    double push = (tube->gamma + 1) / 4 * velocity;
    return push + sqrt(push * push + tube->gamma * THIN.pressure / THIN.density);
}

static GasState shocked(const Tube *tube, double velocity)
{
    double speed = shock_speed(tube, velocity);
    return (GasState){THIN.density * speed / (speed - velocity), velocity,
                      THIN.pressure + THIN.density * speed * velocity};
}

static double pressure_jump_at_contact(double fraction, const void *tube)
{
    GasState left = rarefied(tube, fraction);
    return left.pressure - shocked(tube, left.velocity).pressure;
}

static Tube solve(double gamma, double age)
{
    Tube tube = {.gamma = gamma, .age = age};
    tube.sound_speed = sqrt(gamma * DENSE.pressure / DENSE.density);
    tube.expanded = rarefied(&tube, find_root(pressure_jump_at_contact, &tube, 0, 0, 1));
    tube.shocked = shocked(&tube, tube.expanded.velocity);
    tube.shock_speed = shock_speed(&tube, tube.expanded.velocity);
    return tube;
}

static GasState state_at_offset(const Tube *tube, double offset)
{
    if (offset >= tube->shock_speed * tube->age)
        return THIN;
    if (offset >= tube->shocked.velocity * tube->age)
        return tube->shocked;
    if (offset <= -tube->sound_speed * tube->age)
        return DENSE;
    /* In the fan, offset / age = velocity - sound speed. */
    double mach = offset / (tube->age * tube->sound_speed);
    GasState fan = rarefied(tube, (2 - (tube->gamma - 1) * mach) / (tube->gamma + 1));
    return fan.velocity < tube->expanded.velocity ? fan : tube->expanded;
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
    Tube tube = solve(report->params->eos.gamma, report->age);
    bool met = fmax(tube.shock_speed, tube.sound_speed) * tube.age > 0.5;
    Profile profile = {.at = state_at,
                       .solution = &tube,
                       .symmetry = {.flow = FLOW_X, .axes = 1},
                       .extent = 2,
                       .scored_to = 2,
                       .expired = met ? "the waves have met their mirror images" : NULL};
    return profile_report(report, &profile, error);
}

const Problem problem_sod = {
    .name = "sod",
    .dimension = 3,
    .resolution = {800, 256, 120},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
};
