#include "physics/sph/settings.h"

#include "params/measure.h"

/* P / rho^gamma, where P is a density times a squared speed. */
static Measure polytropic_constant_of(const Params *params)
{
    double power = 1 - eos_settings(params)->gamma;
    return (Measure){.name = "a pressure over a density to the power gamma",
                     .example = "2.5e14 cgs",
                     .length = 2 - (double)params->dimension * power,
                     .mass = power,
                     .time = -2};
}

static Measure stiffness_of(const Params *params)
{
    if (eos_settings(params)->type == EOS_LINEAR)
        return (Measure){
            .name = "a squared speed", .example = "200 m^2/s^2", .length = 2, .time = -2};
    return (Measure){.name = "a pressure",
                     .example = "300 kPa",
                     .length = -1,
                     .mass = 1,
                     .time = -2,
                     .per_volume = true};
}

static const Measure measure_polytropic_constant = {.name = "a value of K",
                                                    .of = polytropic_constant_of};
static const Measure measure_stiffness = {.name = "a stiffness", .of = stiffness_of};

#define SETTING(key, member, kind) PARAM_ROW(SphSettings, key, member, kind)
#define KERNEL_FAMILIES                                                                            \
    "cubic_spline", "quintic_spline", "wendland_c2", "wendland_c4", "wendland_c6", "gaussian",     \
        "poly6", "spiky"

static const ParamRow rows[] = {
    {SETTING("time.courant", hydro.courant, REAL), .range = "(0, 1]", .fallback = "0.25",
     .help = "C in dt = C H / v_signal, with H the support radius and v_signal near 2 c."},
    {SETTING("time.end_density", hydro.end_density, REAL), MEASURES(density), POSITIVE,
     .derived = "none", .may_change = true,
     .help = "The run ends early, with a snapshot, once any gas is as dense."},
    {SETTING("kernel.family", kernel.family, CHOICE), CHOICES(KERNEL_FAMILIES),
     .fallback = "cubic_spline", .help = "The smoothing kernel."},
    {SETTING("kernel.gradient_family", kernel.gradient_family, CHOICE),
     CHOICES("same", KERNEL_FAMILIES), .fallback = "same",
     .help = "The kernel of the pressure gradient. With poly6, the default is spiky."},
    {SETTING("kernel.q_c", kernel.q_c, REAL), .range = "[1, 6]", .derived = "3",
     .help = "Where the Gaussian is cut, in units of h."},
    {SETTING("kernel.neighbors", kernel.neighbors, REAL), .range = "[2, 10000]",
     .derived = "the kernel's (48 in 3D)", .excludes = "kernel.eta kernel.h",
     .help = "The weighted neighbor number that sets each h."},
    {SETTING("kernel.eta", kernel.eta, REAL), .range = "[0.5, 10]", .derived = "none",
     .excludes = "kernel.h",
     .help = "Sets h = eta (m / rho)^(1/d), in place of a neighbor number."},
    {SETTING("kernel.h", kernel.h, REAL), MEASURES(length), POSITIVE, .derived = "none",
     .help = "One fixed h for all particles. The cubic spline reaches to 2 h."},
    {SETTING("kernel.max_h", kernel.max_h, REAL), MEASURES(length), POSITIVE,
     .derived = "what the box allows", .help = "A cap on h, for particles that are alone."},
    {SETTING("kernel.tolerance", kernel.tolerance, REAL), .range = "[1e-5, 0.1]",
     .fallback = "1e-3",
     .help = "The relative error of the neighbor number at which h has converged."},
    {SETTING("kernel.sigma_d", kernel.sigma_d, REAL), POSITIVE, .derived = "none",
     .help = "The kernel's normalization as you know it. It is checked, never used."},
    {SETTING("kernel.w_form", kernel.w_form, TEXT), .derived = "none",
     .help = "The kernel's formula as you know it, such as exp(-q^2). It is checked, never used."},
    {SETTING("normalization.mode", hydro.normalization, CHOICE),
     CHOICES("none", "shepard", "normalized_gradient"), .fallback = "none",
     .help = "Corrects the kernel where its sum over the neighbors is not 1."},
    {SETTING("expected.neighbors_3d", kernel.expected_neighbors_3d, REAL), POSITIVE,
     .derived = "none",
     .help = "The neighbor number that you expect of these settings in 3D. It is checked."},
    {SETTING("expected.tail_mass", kernel.expected_tail_mass, REAL), NOT_NEGATIVE,
     .derived = "none",
     .help = "The share of the mass that you expect the kernel's cut to lose. It is checked."},
    {SETTING("hydro.scheme", hydro.scheme, CHOICE), CHOICES("classic", "modern", "liquid"),
     .fallback = "modern", .is_fixed = true,
     .help = "The form of the SPH equations. Setting a key of classic makes that the default."},
    {SETTING("hydro.viscosity", hydro.viscosity, CHOICE),
     CHOICES("reconstructed", "signal_velocity", "monaghan_gingold"), .fallback = "reconstructed",
     .help = "For classic and liquid: the form of the artificial viscosity."},
    {SETTING("hydro.alpha", hydro.alpha, REAL), .range = "[0, 100]", .fallback = "1",
     .help = "The strength of the viscosity's linear term."},
    {SETTING("hydro.beta", hydro.beta, REAL), .range = "[0, 400]",
     .derived = "4 alpha; less for the other schemes",
     .help = "The strength of the viscosity's quadratic term."},
    {SETTING("hydro.disk_alpha", hydro.disk_alpha, REAL), .range = "[0, 10]", .derived = "none",
     .help = "Shakura and Sunyaev's alpha, which gives a disk the viscosity alpha c^2 / Omega."},
    {SETTING("hydro.balsara", hydro.balsara, FLAG), .fallback = "true",
     .help = "For classic: turn the viscosity down in shear."},
    {SETTING("hydro.grad_h", hydro.grad_h, FLAG), .fallback = "true",
     .help = "For classic and liquid: the Springel-Hernquist correction for varying h."},
    {SETTING("eos.type", eos.type, CHOICE),
     CHOICES("ideal", "isothermal", "polytropic", "barotropic", "locally_isothermal", "tait",
             "linear"),
     .fallback = "ideal", .help = "The equation of state."},
    {SETTING("eos.gamma", eos.gamma, REAL), .range = "(1, 10]", .fallback = "5/3",
     .help = "The adiabatic index. For tait, the exponent, which is 7 unless given."},
    {SETTING("eos.mean_molecular_weight", eos.mean_molecular_weight, REAL), POSITIVE,
     .fallback = "1",
     .help = "In proton masses; relates temperature and internal energy. With cosmology, 0.59."},
    {SETTING("eos.temperature_floor", eos.temperature_floor, REAL), MEASURES(temperature),
     NOT_NEGATIVE, .fallback = "0", .help = "In kelvin. Gas never gets colder."},
    {SETTING("eos.sound_speed", eos.sound_speed, REAL), MEASURES(speed), POSITIVE,
     .derived = "none", .excludes = "eos.stiffness",
     .help = "For isothermal gas, barotropic gas below its first break, or a liquid at rest."},
    {SETTING("eos.polytropic_constant", eos.polytropic_constant, REAL),
     MEASURES(polytropic_constant), POSITIVE, .derived = "none",
     .help = "K in the polytropic P = K rho^gamma."},
    {SETTING("eos.break_densities", eos.break_densities, REAL), MEASURES(density),
     .count = PARAM_ANY_COUNT, POSITIVE, .derived = "none",
     .help = "Up to 8 ascending densities at which barotropic gas changes its exponent."},
    {SETTING("eos.exponents", eos.exponents, REAL), .count = PARAM_ANY_COUNT, .range = "(0, 10]",
     .derived = "none", .help = "d ln P / d ln rho above each break. Below the first it is 1."},
    {SETTING("eos.aspect_ratio", eos.aspect_ratio, REAL), .range = "(0, 1]", .derived = "none",
     .help = "Of a locally isothermal disk: its scale height over its radius, at "
             "eos.reference_radius."},
    {SETTING("eos.reference_radius", eos.reference_radius, REAL), MEASURES(length), POSITIVE,
     .derived = "none", .help = "Where a locally isothermal disk has eos.aspect_ratio."},
    {SETTING("eos.central_mass", eos.central_mass, REAL), MEASURES(mass), POSITIVE,
     .derived = "that which the gas orbits",
     .help = "The mass around which a locally isothermal disk has eos.aspect_ratio."},
    {SETTING("eos.heating_sinks", eos.heating_sinks, INTEGER), .count = PARAM_ANY_COUNT,
     NOT_NEGATIVE, .derived = "all sinks and fields",
     .help =
         "The IDs of the sinks whose distances set the temperature of a locally isothermal disk."},
    {SETTING("eos.q", eos.q, REAL), .range = "[0, 2]", .derived = "0.25",
     .help = "The sound speed of locally isothermal gas falls as the radius to this power."},
    {SETTING("eos.rest_density", eos.rest_density, REAL), MEASURES(density), POSITIVE,
     .derived = "none", .help = "rho_0, at which a liquid (tait, linear) has no pressure."},
    {SETTING("eos.stiffness", eos.stiffness, REAL), MEASURES(stiffness), POSITIVE,
     .derived = "from eos.sound_speed",
     .help = "K in tait's P = K ((rho / rho_0)^gamma - 1), or k in linear's P = k (rho - rho_0)."},
    {SETTING("eos.clamp_negative_pressure", eos.clamp_negative_pressure, FLAG), .fallback = "false",
     .help =
         "Cuts a liquid's pressure off at 0. On by default for a summed density with a surface."},
};

const ParamTable sph_keys = {rows, COUNT_OF(rows), sizeof(SphSettings)};
