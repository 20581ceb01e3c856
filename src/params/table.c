#include "params/table.h"

#include "base/memory.h"

#define KEY(member, kind) .key = #member, .offset = offsetof(Params, member), .type = PARAM_##kind
#define EXTERNAL_KEY(member, kind)                                                                 \
    .key = #member, .offset = offsetof(ExternalField, member), .type = PARAM_##kind
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define POSITIVE .range = "(0, inf)"
#define NOT_NEGATIVE .range = "[0, inf)"

static const ParamRow external_rows[] = {
    {EXTERNAL_KEY(type, CHOICE), CHOICES("uniform", "point_mass", "plummer", "hernquist", "nfw"),
     .help = "The shape of the field."},
    {EXTERNAL_KEY(acceleration, REAL), .count = 3, .derived = "none",
     .help = "The acceleration of a uniform field, as [x, y, z]."},
    {EXTERNAL_KEY(mass, REAL), POSITIVE, .derived = "none",
     .help = "The total mass; for nfw, 4 pi rho_0 radius^3."},
    {EXTERNAL_KEY(radius, REAL), POSITIVE, .derived = "none",
     .help = "The scale radius of plummer, hernquist and nfw."},
    {EXTERNAL_KEY(center, REAL), .count = 3, .fallback = "0", .help = "Where the mass is."},
};

static const ParamTable external_table = {external_rows, COUNT_OF(external_rows),
                                          sizeof(ExternalField)};

static const ParamRow rows[] = {
    {KEY(initial_conditions.file, PATH), .derived = "none", .may_change = true,
     .excludes = "initial_conditions.problem", .help = "The file that holds the particles."},
    {KEY(initial_conditions.problem, TEXT), .derived = "none",
     .help = "A built-in problem, in place of a file. It brings its own defaults."},
    {KEY(initial_conditions.resolution, INTEGER), .range = "[1, 1e9]", .derived = "the problem's",
     .help = "Particles per unit length of a built-in problem."},
    {KEY(initial_conditions.seed, INTEGER), NOT_NEGATIVE, .fallback = "1",
     .help = "Selects the random numbers of a built-in problem."},
    {KEY(initial_conditions.temperature, REAL), POSITIVE, .derived = "none",
     .help = "In kelvin, for gas whose internal energy is zero or absent."},
    {KEY(initial_conditions.take_as_static, FLAG), .fallback = "false",
     .help = "Run a cosmological file as it stands, from time 0 and without expansion."},

    {KEY(units.length, UNIT), .unit = UNIT_LENGTH, POSITIVE, .derived = "the file's, or cm",
     .help = "The unit of length: a name such as kpc, or a number of centimeters."},
    {KEY(units.mass, UNIT), .unit = UNIT_MASS, POSITIVE, .derived = "the file's, or g",
     .help = "The unit of mass: a name such as 1e10 Msun, or a number of grams."},
    {KEY(units.velocity, UNIT), .unit = UNIT_VELOCITY, POSITIVE, .derived = "the file's, or cm/s",
     .excludes = "units.time", .help = "The unit of speed: a name such as km/s, or cm/s."},
    {KEY(units.time, UNIT), .unit = UNIT_TIME, POSITIVE, .derived = "length / velocity",
     .help = "The unit of time: a name such as Myr, or a number of seconds."},

    {KEY(box.boundaries, CHOICE), .count = 3, CHOICES("periodic", "open"),
     .derived = "the file's; else periodic if there is a box size",
     .help = "For all axes, or a list with one per axis."},
    {KEY(box.size, REAL), .count = 3, POSITIVE, .derived = "the file's BoxSize",
     .help = "One length or one per axis. A periodic axis runs from 0 to its size."},

    {KEY(time.start, REAL), .derived = "the file's Time", .help = "When the run starts."},
    {KEY(time.end, REAL), .may_change = true, .help = "When the run ends."},
    {KEY(time.stepping, CHOICE), CHOICES("individual", "global"), .fallback = "individual",
     .help = "A power-of-two step for each particle, or the shortest step for all."},
    {KEY(time.courant, REAL), .range = "(0, 1]", .fallback = "0.2",
     .help = "C in dt = C H / v_signal, with H the support radius and v_signal near 2 c."},
    {KEY(time.force_factor, REAL), .range = "(0, 1]", .fallback = "0.1",
     .help = "C in dt = C sqrt(H / |a|), for gas."},
    {KEY(time.limiter_ratio, INTEGER), .range = "[1, 1024]", .fallback = "4",
     .help = "How many times longer than a neighbor's a step may be; a power of two."},
    {KEY(time.max_step, REAL), POSITIVE, .derived = "none", .help = "The longest step."},
    {KEY(time.fixed_step, REAL), POSITIVE, .derived = "none",
     .help = "One step for all particles, whatever the criteria say. Outputs shorten it."},

    {KEY(kernel.family, CHOICE), CHOICES("cubic_spline"), .fallback = "cubic_spline",
     .help = "The smoothing kernel."},
    {KEY(kernel.dim, INTEGER), .range = "[1, 3]", .derived = "the file's, or 3",
     .help = "The number of dimensions."},
    {KEY(kernel.neighbors, REAL), .range = "[2, 10000]", .derived = "the kernel's (48 in 3D)",
     .excludes = "kernel.eta kernel.h", .help = "The weighted neighbor number that sets each h."},
    {KEY(kernel.eta, REAL), .range = "[0.5, 10]", .derived = "none", .excludes = "kernel.h",
     .help = "Sets h = eta (m / rho)^(1/d), in place of a neighbor number."},
    {KEY(kernel.h, REAL), POSITIVE, .derived = "none",
     .help = "One fixed h for all particles. The cubic spline reaches to 2 h."},
    {KEY(kernel.max_h, REAL), POSITIVE, .derived = "what the box allows",
     .help = "A cap on h, for particles that are alone."},
    {KEY(kernel.tolerance, REAL), .range = "[1e-5, 0.1]", .fallback = "1e-3",
     .help = "The relative error of the neighbor number at which h has converged."},

    {KEY(hydro.scheme, CHOICE), CHOICES("classic"), .fallback = "classic",
     .help = "The form of the SPH equations."},
    {KEY(hydro.viscosity, CHOICE), CHOICES("signal_velocity", "monaghan_gingold"),
     .fallback = "signal_velocity", .help = "The form of the artificial viscosity."},
    {KEY(hydro.alpha, REAL), .range = "[0, 100]", .fallback = "0.8",
     .help = "The strength of the viscosity's linear term."},
    {KEY(hydro.beta, REAL), .range = "[0, 200]", .derived = "2 alpha",
     .help = "The strength of the viscosity's quadratic term."},
    {KEY(hydro.balsara, FLAG), .fallback = "true", .help = "Turn the viscosity down in shear."},
    {KEY(hydro.grad_h, FLAG), .fallback = "true",
     .help = "The Springel-Hernquist correction for varying h."},

    {KEY(eos.type, CHOICE), CHOICES("ideal"), .fallback = "ideal",
     .help = "The equation of state."},
    {KEY(eos.gamma, REAL), .range = "(1, 10]", .fallback = "5/3", .help = "The adiabatic index."},
    {KEY(eos.mean_molecular_weight, REAL), POSITIVE, .fallback = "1",
     .help = "In proton masses; relates temperature and internal energy."},
    {KEY(eos.temperature_floor, REAL), NOT_NEGATIVE, .fallback = "0",
     .help = "In kelvin. Gas never gets colder."},

    {KEY(gravity.self, FLAG), .fallback = "false", .help = "Let the particles attract each other."},
    {KEY(gravity.constant, REAL), POSITIVE, .derived = "G in the run's units",
     .help = "The gravitational constant."},
    {KEY(gravity.softening, REAL), .count = PARTICLE_TYPES, POSITIVE, .derived = "none",
     .help = "The Plummer-equivalent length: one value, or a list with one per particle type."},
    {KEY(gravity.adaptive_softening, FLAG), .fallback = "false",
     .help = "Soften gas over its own support radius, with the terms that keep the energy."},
    {KEY(gravity.tolerance, REAL), .range = "[1e-9, 0.1]", .fallback = "1e-3",
     .help = "A tree node's largest estimated error, relative to the acceleration."},
    {KEY(gravity.step_accuracy, REAL), .range = "(0, 1]", .fallback = "0.025",
     .help = "eta in dt = sqrt(2 eta softening / |a|)."},
    {KEY(gravity.external, RECORD), .count = PARAM_ANY_COUNT, .record = &external_table,
     .derived = "none", .help = "Fixed fields that act on all particles: one mapping or a list."},

    {KEY(output.directory, PATH), .fallback = "out", .may_change = true,
     .help = "Where the run writes."},
    {KEY(output.snapshot_interval, REAL), POSITIVE, .derived = "none", .may_change = true,
     .list_goes_to = "output.snapshot_times", .excludes = "output.snapshot_times",
     .help = "The time between snapshots, or a list of times. Start and end are always written."},
    {KEY(output.snapshot_times, REAL), .count = PARAM_ANY_COUNT, .derived = "none",
     .may_change = true, .help = "The times of snapshots, in place of an interval."},
    {KEY(output.statistics_interval, REAL), POSITIVE, .derived = "1/50 of the run",
     .may_change = true, .help = "The least time between rows of statistics.csv, snapshots aside."},
    {KEY(output.fields, TEXT), .count = PARAM_ANY_COUNT, .derived = "the usual ones",
     .may_change = true, .help = "The datasets of a snapshot, by name, or all."},
    {KEY(output.precision, CHOICE), CHOICES("mixed", "single", "double"), .fallback = "mixed",
     .may_change = true,
     .help = "Of snapshots. mixed: coordinates and velocities double, the rest single."},
    {KEY(output.compression, INTEGER), .range = "[0, 9]", .fallback = "0", .may_change = true,
     .help = "The gzip level of snapshots."},

    {KEY(checkpoint.interval_seconds, REAL), NOT_NEGATIVE, .fallback = "3600", .may_change = true,
     .help = "The wall time between checkpoints; 0 writes one after every step."},
    {KEY(checkpoint.wall_limit_seconds, REAL), POSITIVE, .derived = "the Slurm job's, or none",
     .may_change = true, .help = "Write a checkpoint and stop before this much wall time is up."},
    {KEY(checkpoint.margin_seconds, REAL), NOT_NEGATIVE, .derived = "from the last write's time",
     .may_change = true, .help = "How long before the wall limit the run stops."},

    {KEY(parallel.instruction_set, CHOICE), CHOICES("auto", "avx512", "avx2", "portable"),
     .fallback = "auto", .may_change = true,
     .help = "The vector instructions of the pair loops. All give the same bits."},
    {KEY(parallel.memory_imbalance, REAL), .range = "[1, 100]", .fallback = "2",
     .may_change = true, .help = "The most particles that a rank may hold, relative to the mean."},
    {KEY(parallel.message_bytes, INTEGER), .range = "[64, 2147483647]", .fallback = "1073741824",
     .may_change = true, .help = "Longer MPI messages are split."},
};

const ParamTable parameter_table = {rows, COUNT_OF(rows), sizeof(Params)};
