/* The gas moves under its SPH pressure, with friction, and each particle at a pace of its own,
 * because only the end state matters. A sphere lies in the fixed gravity of its profile, and has
 * the pressure that would balance it. That pressure rises steeply wherever the density is above the
 * profile's, much as in the artificial pressure method of Rosswog (2020). */
#include "setup/relax.h"

#include "base/exact_sum.h"
#include "base/geometry.h"
#include "base/log.h"
#include "base/portable_math.h"
#include "engine/launch.h"
#include "engine/view.h"
#include "params/read.h"
#include "physics/sph/settings.h"
#include "physics/sph/sph.h"
#include "physics/walls/settings.h"
#include "problems/sphere_model.h"
#include "setup/simulation.h"

enum { MOST_ITERATIONS = 1000, ITERATIONS_PER_SORT = 25, ITERATIONS_PER_LINE = 100 };
/* The loosest leaves counted particles as they start, which in a sphere is on its mass radii. */
static const double DEFAULT_TOLERANCE = 0.003, LOOSEST_TOLERANCE = 1;

/* d ln P / d ln rho. A glass is quietest in a run if it has settled as a soft gas; a sphere has to
 * be stiff to keep its density up to a sharp surface. */
static const double GLASS_STIFFNESS = 2, SPHERE_STIFFNESS = 20;
/* The most by which that may raise a particle's P / rho. It keeps the outermost ones bound. */
static const double MOST_BOOST = 2;
/* The share of its last move that a particle repeats; the rest is lost to friction. */
static const double INERTIA = 0.92;
static const double COURANT = 0.8;
/* In support radii. The profile is averaged over REACH to either side, so that a jump in it does
 * not leave particles hopping across. */
static const double LONGEST_MOVE = 0.1, REACH = 0.125;
/* A sphere's density error is taken inside this share of its mass, and should stay below this. */
static const double SCORED_MASS = 0.9, GOOD_DENSITY_ERROR = 0.02;

typedef struct {
    Simulation *sim;
    const Hydro *hydro;
    const SphereModel *sphere; /* NULL for a glass */
} Relaxer;

/* What a particle should have where it is, in internal units. */
typedef struct {
    SphereLayer layer;
    double outward[3];
} Goal;

enum { PARTICLES, RESIDUAL, SCORED, DENSITY_ERROR, SUMS };

typedef struct {
    double residual, density_error; /* both rms */
} Unrest;

static void position_of(const State *state, size_t i, double position[3])
{
    for (int axis = 0; axis < 3; axis++)
        position[axis] = box_decode(&state->box, axis, state->particles.position[axis][i], 0);
}

static Goal goal_of(const Relaxer *relaxer, size_t i)
{
    const State *state = &relaxer->sim->state;
    const Scales *scales = &state->box.scales;
    Goal goal = {.layer = {.density = 1, .mean_density = 1, .pressure = 1}};
    if (relaxer->sphere) {
        position_of(state, i, goal.outward);
        double radius = vector_length(goal.outward);
        vector_scale(goal.outward, radius > 0 ? 1 / radius : 0);
        goal.layer = sphere_model_layer(relaxer->sphere, radius,
                                        REACH * state->particles.support[i] * scales->length);
    }
    double density_unit = scales_unit(scales, -state->box.dimension, 1, 0);
    double energy_unit = scales->velocity * scales->velocity;
    goal.layer.density /= density_unit;
    goal.layer.mean_density /= density_unit;
    goal.layer.pressure /= density_unit * energy_unit;
    goal.layer.gravity *= scales->length / energy_unit;
    goal.layer.slope *= scales->length;
    return goal;
}

/* The excess pressure depends on the place as well as on the density. With the force that follows
 * from that, the gas has an energy to run down, and cannot keep itself in motion. */
static void set_pressures(const Relaxer *relaxer)
{
    const State *state = &relaxer->sim->state;
    const Particles *particles = &state->particles;
    double excess = eos_settings(relaxer->sim->params)->gamma - 1;
#pragma omp parallel for
    for (size_t i = 0; i < particles->count; i++) {
        Goal goal = goal_of(relaxer, i);
        double per_density = goal.layer.pressure / goal.layer.mean_density;
        double boost = fmin(portable_pow(float_column(state, relaxer->hydro->density, 0)[i] /
                                             goal.layer.mean_density,
                                         excess),
                            MOST_BOOST);
        double push = (boost - 1) * per_density * goal.layer.slope - goal.layer.gravity;
        double_column(state, relaxer->hydro->energy, 0)[i] = per_density * boost / excess;
        particles->step_limit[i] = INFINITY;
        for (int axis = 0; axis < 3; axis++)
            particles->next_acceleration[axis][i] = (float)(push * goal.outward[axis]);
    }
    relaxer->sim->backend->invalidate(relaxer->sim->backend, NULL);
}

/* The acceleration field holds the last move, which goes with its particle through a sort and, as
 * the clock stands still, enters no prediction. */
static void move_particle(const Relaxer *relaxer, size_t i, ExactSum sums[SUMS])
{
    State *state = &relaxer->sim->state;
    Particles *particles = &state->particles;
    SphereLayer layer = goal_of(relaxer, i).layer;
    double support = particles->support[i], force[3], move[3];
    double step = fmin(particles->step_limit[i], COURANT / 2 * sqrt(support / layer.gravity));
    /* A steep profile makes the pressure depend strongly on the place. */
    double steepness = layer.slope * support / 3;
    double pace = step * step / (1 + steepness * steepness);
    for (int axis = 0; axis < 3; axis++) {
        force[axis] = particles->next_acceleration[axis][i];
        move[axis] = INERTIA * particles->acceleration[axis][i] + pace * force[axis];
    }
    vector_scale(move, fmin(1, LONGEST_MOVE * support / vector_length(move)));
    for (int axis = 0; axis < state->box.dimension; axis++) {
        particles->acceleration[axis][i] = (float)move[axis];
        particles->position[axis][i] +=
            (uint64_t)(int64_t)(move[axis] * box_resolution(&state->box, axis));
    }

    double usual_force = layer.pressure / layer.mean_density / (support / 2) + layer.gravity;
    double residual = vector_length(force) / usual_force;
    exact_sum_add(&sums[PARTICLES], 1);
    exact_sum_add(&sums[RESIDUAL], residual * residual);
    if (layer.enclosed_mass < SCORED_MASS) {
        double error = float_column(state, relaxer->hydro->density, 0)[i] / layer.density - 1;
        exact_sum_add(&sums[SCORED], 1);
        exact_sum_add(&sums[DENSITY_ERROR], error * error);
    }
}

static Unrest move_particles(const Relaxer *relaxer)
{
    ExactSum sums[SUMS] = {0};
#pragma omp parallel
    {
        ExactSum own[SUMS] = {0};
#pragma omp for
        for (size_t i = 0; i < relaxer->sim->state.particles.count; i++)
            move_particle(relaxer, i, own);
#pragma omp critical
        for (int s = 0; s < SUMS; s++)
            exact_sum_merge(&sums[s], &own[s]);
    }
    exact_sum_reduce(relaxer->sim->comm, sums, SUMS);
    return (Unrest){sqrt(exact_sum_value(&sums[RESIDUAL]) / exact_sum_value(&sums[PARTICLES])),
                    sqrt(exact_sum_value(&sums[DENSITY_ERROR]) / exact_sum_value(&sums[SCORED]))};
}

static bool find_forces(const Relaxer *relaxer, bool sort, Error *error)
{
    Simulation *sim = relaxer->sim;
    if (sort)
        sort_particles(sim, 0);
    rebuild_tree(sim);
    find_active(sim);
    if (!launch_stage(sim, STAGE_SUPPORTS, error))
        return false;
    set_pressures(relaxer);
    return launch_stage(sim, STAGE_FORCES, error);
}

static void report_outcome(const Relaxer *relaxer, int iterations, Unrest unrest, double tolerance)
{
    MPI_Comm comm = relaxer->sim->comm;
    log_info(comm, "Relaxed in %d iterations: residual force %.4g, rms density error %.4g%%%s",
             iterations, unrest.residual, 100 * unrest.density_error,
             relaxer->sphere ? " inside 90% of the mass" : "");
    if (!(unrest.residual <= tolerance))
        log_warning(comm,
                    "the gas did not get as quiet as initial_conditions.relaxation_tolerance "
                    "asks (%.4g) within %d iterations",
                    tolerance, iterations);
    if (relaxer->sphere && !(unrest.density_error <= GOOD_DENSITY_ERROR))
        log_warning(comm,
                    "the density is %.4g%% rms off the profile, which changes faster than the "
                    "particles can follow; raise initial_conditions.%s",
                    100 * unrest.density_error,
                    relaxer->sim->params->initial_conditions.count ? "count" : "resolution");
}

static bool iterate(const Relaxer *relaxer, double tolerance, Error *error)
{
    MPI_Comm comm = relaxer->sim->comm;
    Particles *particles = &relaxer->sim->state.particles;
    for (int axis = 0; axis < 3; axis++)
        memset(particles->acceleration[axis], 0, particles->count * sizeof(float));
    Unrest unrest = {INFINITY, INFINITY};
    int done = 0;
    double first_residual = 0;
    while (unrest.residual > tolerance && done < MOST_ITERATIONS) {
        if (!find_forces(relaxer, ++done % ITERATIONS_PER_SORT == 0, error))
            return false;
        unrest = move_particles(relaxer);
        if (done % ITERATIONS_PER_LINE == 0)
            log_info(comm, "Relaxing: after %d iterations, the residual force is %.4g", done,
                     unrest.residual);
        /* The residual falls about exponentially. */
        first_residual = fmax(first_residual, unrest.residual);
        double share = log(first_residual / unrest.residual) / log(first_residual / tolerance);
        if (!log_progress(comm, "Relaxing", fmax(share, (double)done / MOST_ITERATIONS), error))
            return false;
    }
    report_outcome(relaxer, done, unrest, tolerance);
    return true;
}

/* The user's kernel, in ideal gas without viscosity, under the scheme whose forces are the gradient
 * of an energy. The result borrows from both arguments. */
static Params relaxation_params(const Params *defaults, const Params *user,
                                const SphereModel *sphere)
{
    double length = sphere ? sphere->radius : 1;
    Params params = *defaults;
    params.origins = user->origins;
    params.initial_conditions.count = user->initial_conditions.count;
    params.units = user->units;
    params.box = user->box;
    params.dimension = user->dimension;
    params.parallel = user->parallel;
    params.time.start = 0;
    params.time.end = 1;
    *(WallSettings *)params_settings(&params, &wall_keys) = *wall_settings(user);
    SphSettings *sph = params_settings(&params, &sph_keys);
    sph->kernel = *kernel_settings(user);
    sph->kernel.h /= length;
    sph->kernel.max_h /= length;
    sph->hydro.courant = COURANT;
    sph->hydro.scheme = SCHEME_CLASSIC;
    sph->hydro.alpha = sph->hydro.beta = 0;
    sph->eos.gamma = sphere ? SPHERE_STIFFNESS : GLASS_STIFFNESS;
    return params;
}

static void take_positions(const Simulation *sim, double mass, double energy, ParticleSet *set)
{
    const Particles *particles = &sim->state.particles;
    particle_set_allocate(set, particles->count);
    for (size_t i = 0; i < particles->count; i++) {
        position_of(&sim->state, i, set->position[i]);
        set->id[i] = particles->id[i];
        set->mass[i] = mass;
        set->internal_energy[i] = energy;
    }
}

static bool relax(MPI_Comm comm, const Params *user, const SphereModel *sphere, ParticleSet *set,
                  Error *error)
{
    if (user->initial_conditions.count > 0 &&
        user->initial_conditions.relaxation_tolerance == LOOSEST_TOLERANCE)
        return true;
    Params defaults;
    params_init(&defaults);
    Params params = relaxation_params(&defaults, user, sphere);
    int64_t counts[PARTICLE_TYPES] = {[TYPE_GAS] = comm_sum(comm, (int64_t)set->count)};
    double energy = comm_max(comm, set->count ? set->internal_energy[0] : 0);
    double mass = comm_max(comm, set->count ? set->mass[0] : 0);
    double tolerance = user->initial_conditions.relaxation_tolerance;
    Simulation *sim = setup_create_on_cpu(comm, &params, counts);
    Relaxer relaxer = {sim, sph_of(&sim->plan)->scheme.hydro, sphere};
    bool ok = setup_start(sim, set, error) &&
              iterate(&relaxer, isnan(tolerance) ? DEFAULT_TOLERANCE : tolerance, error);
    if (ok)
        take_positions(sim, mass, energy, set);
    simulation_free(sim);
    params_free(&defaults);
    return ok;
}

bool relax_check(MPI_Comm comm, const Problem *problem, const Params *params, Error *error)
{
    Relaxation kind = problem_relaxation(problem);
    if (kind == RELAX_NOTHING && !isnan(params->initial_conditions.relaxation_tolerance))
        return params_refuse(params, "initial_conditions.relaxation_tolerance", error,
                             "only the problems glass and sphere are relaxed");
    if (kind != RELAX_SPHERE)
        return !params->initial_conditions.profile ||
               params_refuse(params, "initial_conditions.profile", error,
                             "initial_conditions.profile is for the problem sphere");
    if (!params->initial_conditions.profile && isnan(params->initial_conditions.polytropic_index))
        return params_refuse(params, "initial_conditions.problem", error,
                             "sphere needs initial_conditions.profile, a table of its density "
                             "against the radius, or initial_conditions.polytropic_index");
    SphereModel model;
    if (!sphere_model_load(comm, params, true, &model, error))
        return false;
    sphere_model_free(&model);
    return true;
}

bool relax_problem(MPI_Comm comm, const Problem *problem, const Params *params, ParticleSet *set,
                   Error *error)
{
    Relaxation kind = problem_relaxation(problem);
    if (kind != RELAX_SPHERE)
        return kind == RELAX_NOTHING || relax(comm, params, NULL, set, error);
    SphereModel model;
    if (!sphere_model_load(comm, params, false, &model, error)) {
        particle_set_free(set);
        return false;
    }
    sphere_model_stretch(&model, set);
    bool ok = relax(comm, params, &model, set, error);
    if (ok)
        sphere_model_finish(comm, &model, params, set);
    sphere_model_free(&model);
    return ok;
}
