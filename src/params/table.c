#include "params/table.h"

#include "base/memory.h"
#include "params/measure.h"

#define KEY(member, kind) PARAM_ROW(Params, #member, member, kind)
#define REGION_KEY(member, kind) PARAM_ROW(Region, #member, member, kind)

static const ParamRow region_rows[] = {
    {REGION_KEY(shape, CHOICE), CHOICES("box", "sphere"),
     .help = "The region's shape. In 2D a sphere is a disk."},
    {REGION_KEY(low, REAL), MEASURES(length), .count = 3, .derived = "none",
     .help = "A box's lowest corner."},
    {REGION_KEY(high, REAL), MEASURES(length), .count = 3, .derived = "none",
     .help = "A box's highest corner."},
    {REGION_KEY(center, REAL), MEASURES(length), .count = 3, .derived = "none",
     .help = "A sphere's center."},
    {REGION_KEY(radius, REAL), MEASURES(length), POSITIVE, .derived = "none",
     .help = "A sphere's radius."},
    {REGION_KEY(velocity, REAL), MEASURES(speed), .count = 3, .fallback = "0",
     .help = "The region's velocity, as [x, y, z]."},
    {REGION_KEY(hydrostatic, FLAG), .fallback = "false",
     .help = "Start under the region's own weight, as if it stood on a floor."},
};

static const ParamTable region_table = {region_rows, COUNT_OF(region_rows), sizeof(Region)};

#define COMPANION_KEY(member) PARAM_ROW(Companion, #member, member, REAL)

static const ParamRow companion_rows[] = {
    {COMPANION_KEY(mass), MEASURES(mass), POSITIVE, .help = "The mass of the planet or the star."},
    {COMPANION_KEY(semimajor_axis), MEASURES(length), POSITIVE,
     .help = "The size of its orbit around all the bodies that lie within."},
    {COMPANION_KEY(eccentricity), .range = "[0, 1)", .fallback = "0",
     .help = "The eccentricity of that orbit. The body starts at its apocenter."},
    {COMPANION_KEY(accretion_radius), MEASURES(length), POSITIVE,
     .derived = "a quarter of its Hill radius", .help = "The radius within which it takes gas."},
};

static const ParamTable companion_table = {companion_rows, COUNT_OF(companion_rows),
                                           sizeof(Companion)};

/* The keys of the modules come between these rows and the next. */
static const ParamRow first_rows[] = {
    {KEY(initial_conditions.file, PATH), .derived = "none", .may_change = true,
     .excludes = "initial_conditions.problem", .help = "The file that holds the particles."},
    {KEY(initial_conditions.problem, TEXT), .derived = "none", .is_fixed = true,
     .help = "A built-in problem, in place of a file. It brings its own defaults."},
    {KEY(initial_conditions.resolution, INTEGER), .range = "[1, 1e9]", .derived = "the problem's",
     .is_fixed = true,
     .help = "Particles per unit length of a built-in problem, or along a cosmological box."},
    {KEY(initial_conditions.count, INTEGER), .range = "[1, 1e12]", .derived = "none",
     .excludes = "initial_conditions.resolution", .is_fixed = true,
     .help = "For disk, glass and sphere: the exact number of gas particles."},
    {KEY(initial_conditions.seed, INTEGER), NOT_NEGATIVE, .fallback = "1", .is_fixed = true,
     .help = "Selects the random numbers of a built-in problem."},
    {KEY(initial_conditions.profile, PATH), .derived = "none", .may_change = true,
     .help = "For the problem sphere: a table of its density against the radius."},
    {KEY(initial_conditions.polytropic_index, REAL), .range = "[0, 4.5]", .derived = "none",
     .excludes = "initial_conditions.profile", .is_fixed = true,
     .help = "For sphere: makes it the polytrope of this index, with unit mass and radius."},
    {KEY(initial_conditions.relaxation_tolerance, REAL), .range = "[1e-4, 1]", .derived = "0.003",
     .is_fixed = true,
     .help = "For glass and sphere: the rms of |a| h / c^2 below which the gas counts as quiet."},
    {KEY(initial_conditions.temperature, REAL), MEASURES(temperature), POSITIVE, .derived = "none",
     .is_fixed = true,
     .help = "The temperature in kelvin of gas whose internal energy is zero or absent."},
    {KEY(initial_conditions.take_as_static, FLAG), .fallback = "false", .is_fixed = true,
     .help = "Run a cosmological file as it stands, from time 0 and without expansion."},
    {KEY(initial_conditions.convention, CHOICE), CHOICES("gadget", "swift"),
     .derived = "the file's", .is_fixed = true,
     .help = "For a cosmological file: gadget has units over h and velocities over sqrt(a)."},
    {KEY(initial_conditions.regions, RECORD), .count = PARAM_ANY_COUNT, .record = &region_table,
     .derived = "none", .is_fixed = true,
     .help = "What the problem 'regions' fills with liquid: one or a list."},
    {KEY(initial_conditions.star_mass, REAL), MEASURES(mass), POSITIVE, .derived = "1",
     .is_fixed = true, .help = "For the problems disk and orbits: the mass of the central sink."},
    {KEY(initial_conditions.companions, RECORD), .count = PARAM_ANY_COUNT,
     .record = &companion_table, .derived = "the problem's", .is_fixed = true,
     .help = "For disk and orbits: the planets or stars around it, from the inside out."},
    {KEY(initial_conditions.disk_mass, REAL), MEASURES(mass), POSITIVE, .derived = "0.05 star_mass",
     .is_fixed = true, .help = "For disk: the mass of the gas."},
    {KEY(initial_conditions.inner_radius, REAL), MEASURES(length), POSITIVE, .derived = "1",
     .is_fixed = true, .help = "For disk: where the gas begins."},
    {KEY(initial_conditions.outer_radius, REAL), MEASURES(length), POSITIVE,
     .derived = "150 inner_radius", .is_fixed = true, .help = "For disk: where the gas ends."},
    {KEY(initial_conditions.density_slope, REAL), .range = "[-5, 5]", .derived = "1",
     .is_fixed = true, .help = "For disk: the surface density falls as the radius to this power."},
    {KEY(initial_conditions.mass_to_flux, REAL), POSITIVE, .derived = "5", .is_fixed = true,
     .help = "For magnetized_core: its mass over its magnetic flux, in critical ratios."},
    {KEY(initial_conditions.gas, FLAG), .derived = "true if there are baryons", .is_fixed = true,
     .help = "For lcdm: whether the baryons are gas, or count as dark matter."},
    {KEY(initial_conditions.sigma_8, REAL), .range = "(0, 10]", .derived = "the table's, or 0.8102",
     .is_fixed = true,
     .help = "For lcdm: today's linear rms overdensity in spheres of radius 8 Mpc/h."},
    {KEY(initial_conditions.spectral_index, REAL), .range = "[0, 2]", .derived = "0.9665",
     .is_fixed = true, .excludes = "initial_conditions.spectrum initial_conditions.wavenumbers",
     .help = "For lcdm without a table: the slope of the primordial spectrum."},
    {KEY(initial_conditions.fixed_amplitudes, FLAG), .derived = "false", .is_fixed = true,
     .help = "For lcdm: gives every wave its rms amplitude, and leaves only its phase random."},
    {KEY(initial_conditions.spectrum, PATH), .derived = "the fit of Eisenstein & Hu",
     .may_change = true,
     .help = "For lcdm: a table of the linear matter power spectrum, as from CAMB or CLASS."},
    {KEY(initial_conditions.spectrum_redshift, REAL), .range = "[0, 999999]",
     .derived = "the table's, or 0", .is_fixed = true,
     .help = "For lcdm: the redshift that the table is for."},
    {KEY(initial_conditions.wavenumbers, REAL), .range = "[1e-30, 1e30]", .count = PARAM_ANY_COUNT,
     .derived = "the table's", .is_fixed = true,
     .help = "For lcdm: the rising wavenumbers of a table, in h/Mpc."},
    {KEY(initial_conditions.powers, REAL), .range = "[1e-30, 1e30]", .count = PARAM_ANY_COUNT,
     .derived = "the table's", .is_fixed = true,
     .help = "For lcdm: the power at each of those, in (Mpc/h)^3."},
    {KEY(units.length, UNIT), .unit = UNIT_LENGTH, POSITIVE, .derived = "the file's, or cm",
     .is_fixed = true,
     .help = "The unit of length: a name such as kpc, or a number of centimeters."},
    {KEY(units.mass, UNIT), .unit = UNIT_MASS, POSITIVE, .derived = "the file's, or g",
     .is_fixed = true, .help = "The unit of mass: a name such as 1e10 Msun, or a number of grams."},
    {KEY(units.velocity, UNIT), .unit = UNIT_VELOCITY, POSITIVE, .derived = "the file's, or cm/s",
     .excludes = "units.time", .is_fixed = true,
     .help = "The unit of speed: a name such as km/s, or cm/s."},
    {KEY(units.time, UNIT), .unit = UNIT_TIME, POSITIVE, .derived = "length / velocity",
     .is_fixed = true, .help = "The unit of time: a name such as Myr, or a number of seconds."},
    {KEY(units.over_h, FLAG), .derived = "true if they describe a cosmological GADGET file",
     .is_fixed = true, .help = "The units of length, mass and time are the given ones over h."},
    {KEY(box.boundaries, CHOICE), .count = 3,
     CHOICES("periodic", "open", "reflecting", "reflecting_low", "reflecting_high", "free_slip",
             "free_slip_low", "free_slip_high", "no_slip", "no_slip_low", "no_slip_high", "outflow",
             "outflow_low", "outflow_high", "reflecting_outflow", "free_slip_outflow",
             "no_slip_outflow", "outflow_reflecting", "outflow_free_slip", "outflow_no_slip"),
     .derived = "the file's; else periodic if particles fill its box", .is_fixed = true,
     .help = "For all axes, or one per axis. Faces stand at 0 (low), box.size (high) or both."},
    {KEY(box.size, REAL), MEASURES(length), .count = 3, POSITIVE, .derived = "the file's BoxSize",
     .is_fixed = true,
     .help = "One length or one per axis. A periodic axis runs from 0 to its size."},
    {KEY(time.start, REAL), MEASURES(time), .derived = "the file's Time", .is_fixed = true,
     .help = "When the run starts."},
    {KEY(time.end, REAL), MEASURES(time), .may_change = true, .help = "When the run ends."},
    {KEY(time.stepping, CHOICE), CHOICES("individual", "global"), .fallback = "individual",
     .help = "A power-of-two step for each particle, or the shortest step for all."},
    {KEY(time.force_factor, REAL), .range = "(0, 1]", .fallback = "0.1",
     .help = "C in dt = C sqrt(H / |a|), for gas."},
    {KEY(time.limiter_ratio, INTEGER), .range = "[1, 1024]", .fallback = "4",
     .help = "How many times longer than a neighbor's a step may be; a power of two."},
    {KEY(time.max_step, REAL), MEASURES(time), POSITIVE, .derived = "none",
     .help = "The longest step."},
    {KEY(time.fixed_step, REAL), MEASURES(time), POSITIVE, .derived = "none",
     .help = "One step for all particles, in place of the criteria. Outputs shorten it."},
    {PARAM_ROW(Params, "kernel.dim", dimension, INTEGER), .range = "[1, 3]",
     .derived = "the file's, or 3", .is_fixed = true, .help = "The number of dimensions."},
};

static const ParamRow last_rows[] = {
    {KEY(neighbor_search.type, CHOICE), CHOICES("tree", "linked_list"), .fallback = "tree",
     .help =
         "How neighbors are found. Both give the same bits, and the tree is as fast or faster."},
    {KEY(neighbor_search.cell_size, REAL), MEASURES(length), POSITIVE,
     .derived = "the radius of the Verlet list",
     .help = "The side of the linked list's cells. Cells that are too small are widened."},
    {KEY(neighbor_search.cells_per_query, INTEGER), .range = "[1, 1e6]", .derived = "3^d",
     .help = "How many cells you expect a search to visit. It is checked, never used."},
    {KEY(neighbor_search.verlet_skin, REAL), MEASURES(length), POSITIVE,
     .derived = "1.2 H, of the largest H", .help = "The radius of the linked list's Verlet list."},
    {KEY(neighbor_search.rebuild_displacement, REAL), MEASURES(length), POSITIVE,
     .derived = "(verlet_skin - H) / 2",
     .help = "How far a particle may move before the Verlet list is rebuilt."},
    {KEY(output.directory, PATH), .fallback = "out", .may_change = true,
     .help = "Where the run writes."},
    {KEY(output.snapshot_interval, REAL), MEASURES(time), POSITIVE, .derived = "none",
     .may_change = true, .list_goes_to = "output.snapshot_times",
     .excludes = "output.snapshot_times",
     .help = "The time between snapshots, or a list of times. Start and end are always written."},
    {KEY(output.snapshot_times, REAL), MEASURES(time), .count = PARAM_ANY_COUNT, .derived = "none",
     .may_change = true, .help = "The times of snapshots, in place of an interval."},
    {KEY(output.statistics_interval, REAL), MEASURES(time), POSITIVE, .derived = "1/50 of the run",
     .may_change = true, .help = "The least time between rows of statistics.csv, snapshots aside."},
    {KEY(output.fields, TEXT), .count = PARAM_ANY_COUNT, .derived = "the usual ones",
     .may_change = true, .help = "The datasets of a snapshot, by name, or all."},
    {KEY(output.precision, CHOICE), CHOICES("mixed", "single", "double"), .fallback = "mixed",
     .may_change = true,
     .help = "The precision of snapshots. mixed keeps only coordinates and velocities in double."},
    {KEY(output.compression, INTEGER), .range = "[0, 9]", .fallback = "0", .may_change = true,
     .help = "The gzip level of snapshots."},
    {KEY(output.power_spectrum, FLAG), .fallback = "false", .may_change = true,
     .help = "Whether the matter power spectrum is written with every snapshot."},
    {KEY(output.power_spectrum_mesh, INTEGER), .range = "[4, 8192]",
     .derived = "twice the particles per side", .may_change = true,
     .help = "The cells of the power spectrum's mesh along the longest side of the box."},
    {KEY(output.groups, FLAG), .fallback = "false", .may_change = true,
     .help = "Whether a catalog of friends-of-friends groups is written with every snapshot."},
    {KEY(output.group_linking_factor, REAL), .range = "(0, 2]", .fallback = "0.2",
     .excludes = "output.group_linking_length", .may_change = true,
     .help = "The linking length over the mean spacing of the dark matter."},
    {KEY(output.group_linking_length, REAL), MEASURES(length), POSITIVE,
     .derived = "from the factor", .may_change = true,
     .help = "The linking length itself, which is comoving in a cosmological run."},
    {KEY(output.group_min_members, INTEGER), .range = "[1, inf)", .fallback = "32",
     .may_change = true, .help = "The fewest particles, of all types, that a group may have."},
    {KEY(checkpoint.interval_seconds, REAL), MEASURES(wall_time), NOT_NEGATIVE, .fallback = "3600",
     .may_change = true,
     .help = "The wall time between checkpoints; 0 writes one after every step."},
    {KEY(checkpoint.wall_limit_seconds, REAL), MEASURES(wall_time), POSITIVE,
     .derived = "the Slurm job's, or none", .may_change = true,
     .help = "Write a checkpoint and stop before this much wall time is up."},
    {KEY(checkpoint.margin_seconds, REAL), MEASURES(wall_time), NOT_NEGATIVE,
     .derived = "from the last write's time", .may_change = true,
     .help = "How long before the wall limit the run stops."},
    {KEY(parallel.device, CHOICE), CHOICES("auto", "cpu", "gpu", "emulated"), .fallback = "auto",
     .may_change = true,
     .help = "Where the steps are taken. auto is the CPU, gpu gives each rank an NVIDIA card, and "
             "emulated runs the GPU's code on the CPU, for tests."},
    {KEY(parallel.instruction_set, CHOICE), CHOICES("auto", "avx512", "avx2", "portable"),
     .fallback = "auto", .may_change = true,
     .help = "The vector instructions of the pair loops. All give the same bits."},
    {KEY(parallel.memory_imbalance, REAL), .range = "[1, 100]", .fallback = "2", .may_change = true,
     .help = "The most particles that a rank may hold, relative to the mean."},
    {KEY(parallel.tile_particles, INTEGER), .range = "[1, 134217728]", .fallback = "131072",
     .may_change = true,
     .help = "How many particles a thread keeps ready for their neighbors, and keeps neighbor "
             "lists for. More cost memory, and save time if that covers all of its own. On a GPU, "
             "the memory of the longer lists follows it."},
    {KEY(parallel.message_bytes, INTEGER), .range = "[64, 2147483647]", .fallback = "1073741824",
     .may_change = true, .help = "Longer MPI messages are split."},
};

ParamTable parameter_table = {.item_size = sizeof(Params)};

/* Where the settings of a module begin in Params. */
typedef struct {
    const ParamTable *keys;
    size_t offset;
} SettingsPlace;

static LIST_OF(SettingsPlace) places;
static LIST_OF(ParamRow) all_rows;

static void append_rows(const ParamRow *rows, size_t count, size_t offset)
{
    for (size_t k = 0; k < count; k++) {
        LIST_APPEND(&all_rows, rows[k]);
        all_rows.items[all_rows.count - 1].offset += offset;
    }
}

void params_register(const ParamTable *const *tables, size_t count)
{
    append_rows(first_rows, COUNT_OF(first_rows), 0);
    size_t used = 0;
    for (size_t k = 0; k < count; k++) {
        size_t offset = offsetof(Params, of_modules) + used;
        used += (tables[k]->item_size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
        if (used > MODULE_SETTINGS_BYTES)
            error_abort("internal error: the modules' settings exceed MODULE_SETTINGS_BYTES");
        LIST_APPEND(&places, (SettingsPlace){tables[k], offset});
        append_rows(tables[k]->rows, tables[k]->count, offset);
    }
    append_rows(last_rows, COUNT_OF(last_rows), 0);
    parameter_table.rows = all_rows.items;
    parameter_table.count = all_rows.count;
}

void *params_settings(const Params *params, const ParamTable *keys)
{
    for (size_t k = 0; k < places.count; k++)
        if (places.items[k].keys == keys)
            return (char *)params + places.items[k].offset;
    error_abort("internal error: the module of %s is not registered", keys->rows->key);
}
