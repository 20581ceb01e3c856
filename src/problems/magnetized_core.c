/* The core of Price, Tricco & Bate (2012): one solar mass turns about a uniform field, in a warm
 * medium. It collapses to a sink, and the field that it winds up drives gas out along the axis. */
#include "base/constants.h"
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/cloud.h"

/* In cgs. */
static const Cloud CORE = {.radius = 4e16,
                           .angular_speed = 1.77e-13,
                           .creation_density = 1e-10,
                           .accretion_radius = 5 * CGS_ASTRONOMICAL_UNIT,
                           .free_fall_times = 1.2};
static const double SOUND_SPEED = 2.2e4;
/* The core is so many times denser than the medium, and the box about so many radii long. */
static const double CONTRAST = 30, BOX_RADII = 4;
/* The pressure of barotropic gas has to rise with its density, so the medium cannot quite balance
 * the core. It is isothermal up to this compression, from which on the pressure hardly rises until
 * the gas is as dense and as cold as the core. */
static const double WARM_COMPRESSION = 1.2, COOLING_EXPONENT = 0.01;
/* In cm/s. Gas belongs to the outflow if it leaves the sink faster than this, and closer to the
 * axis than to the equator. */
static const double LEAST_OUTFLOW_SPEED = 5e4;

static double core_density(const Params *params)
{
    double volume = 4 * M_PI / 3 * CORE.radius * CORE.radius * CORE.radius;
    return cloud_density(params, CGS_SOLAR_MASS / volume);
}

static void suggest_barotropic_law(Params *params)
{
    double cold = core_density(params), warm = cold * WARM_COMPRESSION / CONTRAST;
    problem_suggest(params, "eos.sound_speed",
                    cloud_speed(params, SOUND_SPEED) *
                        portable_pow(cold / warm, (1 - COOLING_EXPONENT) / 2));
    params_suggest(params, "eos.break_densities", "[%.17g, %.17g, %.17g]", warm, cold,
                   cloud_density(params, OPAQUE_DENSITY));
    params_suggest(params, "eos.exponents", "[%.17g, 1, %.17g]", COOLING_EXPONENT, OPAQUE_EXPONENT);
}

static bool configure(Params *params, Error *error)
{
    params_suggest(params, "initial_conditions.mass_to_flux", "5");
    if (!cloud_configure(params, &CORE, error))
        return false;
    if (eos_settings(params)->type == EOS_BAROTROPIC)
        suggest_barotropic_law(params);
    else
        problem_suggest(params, "eos.sound_speed", cloud_speed(params, SOUND_SPEED));
    return true;
}

/* The box is a whole number of the medium's cells, so that all sites have one mass. */
static Layout layout(const Params *params)
{
    double radius = CORE.radius / params_units(params).length;
    Block core = block_ball(params);
    core.spacing *= radius;
    double spacing = core.spacing * portable_cbrt(CONTRAST);
    Block medium = block_unit(3, llround(BOX_RADII * radius / spacing), true);
    medium.spacing = spacing;
    medium.cavity = radius / spacing;
    double side = (double)medium.cells[0] * spacing;
    core.corner[0] = core.corner[1] = core.corner[2] = side / 2 - radius;
    return (Layout){{side, side, side}, 2, {core, medium}};
}

/* The critical ratio is that of Mouschovias & Spitzer (1976), 0.53 / (3 pi) sqrt(5 / G) in Gaussian
 * units. */
static double field_strength(const Params *params)
{
    double critical = 0.53 / (3 * M_PI) * sqrt(5 / CGS_GRAVITATIONAL_CONSTANT);
    double flux = CGS_SOLAR_MASS / (params->initial_conditions.mass_to_flux * critical);
    double gauss = flux / (M_PI * CORE.radius * CORE.radius);
    return cloud_speed(params, gauss) * sqrt(cloud_density(params, 1) / (4 * M_PI));
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    const Params *params = scene->params;
    int64_t in_core = scene->block_ends[0];
    particle->mass = CGS_SOLAR_MASS / params_units(params).mass / (double)in_core;
    particle->field[2] = field_strength(params);
    double middle = scene->layout.box_size[0] / 2;
    const double offset[3] = {particle->position[0] - middle, particle->position[1] - middle};
    if ((int64_t)particle->id <= in_core)
        cloud_rotation(params, &CORE, offset, particle->velocity);
}

typedef struct {
    ProblemParticle sink;
    double least_speed;
} Outflow;

enum { HEIGHT, MASS, MOMENTUM };

static void outflow_terms(const ProblemParticle *particle, const void *context,
                          double terms[REPORT_TERMS])
{
    const Outflow *outflow = context;
    double offset[3], velocity[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = particle->position[axis] - outflow->sink.position[axis];
        velocity[axis] = particle->velocity[axis] - outflow->sink.velocity[axis];
    }
    double radius = vector_length(offset), speed = vector_dot(velocity, offset) / radius;
    if (speed > outflow->least_speed && fabs(offset[2]) > radius * M_SQRT1_2) {
        terms[HEIGHT] = fabs(offset[2]);
        terms[MASS] = particle->mass;
        terms[MOMENTUM] = particle->mass * speed;
    }
}

static void print_outflow(const Report *report, const ProblemParticle *sink)
{
    Outflow outflow = {*sink, cloud_speed(report->params, LEAST_OUTFLOW_SPEED)};
    double sum[REPORT_TERMS];
    report_sum(report, outflow_terms, &outflow, sum);
    report_print(report, "outflow mass", sum[MASS]);
    report_print(report, "outflow speed", sum[MASS] > 0 ? sum[MOMENTUM] / sum[MASS] : 0);
    report_print(report, "outflow extent", report_maximum(report, outflow_terms, &outflow));
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    ProblemParticles sinks = cloud_report(report, &CORE);
    if (sinks.count > 0) {
        report_print(report, "mass of the sink", sinks.items[0].mass);
        print_outflow(report, &sinks.items[0]);
    }
    LIST_FREE(&sinks);
    return true;
}

const Problem problem_magnetized_core = {
    .name = "magnetized_core",
    .dimension = 3,
    .resolution = {0, 0, 46},
    .is_magnetic = true,
    .units = UNITS_STELLAR,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "*",
};
