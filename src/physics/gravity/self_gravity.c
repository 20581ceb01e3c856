#include "physics/gravity/self_gravity.h"

#include <math.h>
#include <omp.h>

#include "backend/gpu/device.h"
#include "engine/launch.h"
#include "engine/stride.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/evaluation.h"
#include "physics/gravity/mesh_stride.h"
#include "physics/gravity/settings.h"
#include "physics/sph/settings.h"

/* About what the tree takes per particle, and a mesh of the default size at its peak. */
enum { TREE_BYTES_EACH = 30, MESH_BYTES_EACH = 130 };

/* Orbits mix the particles faster than flows do, and this tree suffers more from it. */
enum { UPDATES_PER_SORT = 2 };

/* The errors of the tree follow the shape of its nodes. Along one curve they add up to a steady
 * force and torque, which its mirror images take back. */
enum { UPDATES_PER_TURN = 8 };

void self_gravity_free(SelfGravity *gravity)
{
    for (size_t k = 0; k < gravity->walkers.count; k++)
        walker_free(&gravity->walkers.items[k]);
    LIST_FREE(&gravity->walkers);
    LIST_FREE(&gravity->kicked);
    /* The device has gone, and its memory with it. */
    gravity->tree.device = NULL;
    mass_tree_free(&gravity->tree);
    ewald_free(&gravity->ewald);
    long_range_free(&gravity->mesh);
}

static Softening softening_of(const Params *params, const State *state, bool adaptive, double scale)
{
    /* The cube of its inverse, times a mass, has to fit a float. */
    const double least = 0x1p-30;
    Softening softening = {.of_type[TYPE_NONE] = (float)least, .adaptive = adaptive};
    for (int type = 0; type < PARTICLE_TYPES; type++)
        softening.of_type[type] = (float)fmax(
            SPLINE_PER_PLUMMER * gravity_softening(params, type, scale) / state->box.scales.length,
            least);
    return softening;
}

static IndexList all_leaves(const MassTree *tree)
{
    IndexList all = {0};
    for (uint32_t leaf = 0; leaf < tree->leaf_nodes.count; leaf++)
        LIST_APPEND(&all, leaf);
    return all;
}

/* Collective. */
static void update_tree(SelfGravity *gravity, Simulation *sim)
{
    const IndexList *leaves = &sim->active.leaves;
    MassTree *tree = &gravity->tree;
    IndexList changed = {0};
    /* The moments hold the softening, so it changes only when all are measured again. */
    if (stride_ends(sim))
        gravity->softening_scale = sim->state.frame.scale;
    tree->softening = softening_of(sim->params, &sim->state, gravity->adaptive.term.column,
                                   gravity->softening_scale);
    /* In the units of an expanding frame, G grows. */
    gravity->constant = gravity_settings(sim->params)->constant * sim->state.frame.scale /
                        scales_unit(&sim->state.box.scales, 3, -1, -2);
    tree->device = sim->backend->device;
    if (tree->device)
        device_refresh_particles(tree->device);
    if (gravity->rebuilds != sim->rebuilds) {
        gravity->rebuilds = sim->rebuilds;
        gravity->isa = sim->isa;
        tree->domain = &sim->domain;
        tree->state = &sim->state;
        tree->place = ISA_PICK(sim->isa, opening)->place;
        tree->reach = (float)long_range_reach(sim);
        mass_tree_build(tree);
        changed = all_leaves(tree);
    } else {
        indices_merge(&changed, &gravity->kicked, leaves);
    }
    mass_tree_update(tree, &changed);
    LIST_FREE(&changed);
    LIST_RESIZE(&gravity->kicked, leaves->count);
    for (size_t k = 0; k < leaves->count; k++)
        gravity->kicked.items[k] = leaves->items[k];

    if (mass_tree_needs_ewald(tree) && !gravity->ewald.terms)
        gravity->ewald = ewald_create(&tree->state->box);
    while (gravity->walkers.count < (size_t)omp_get_max_threads())
        LIST_APPEND(&gravity->walkers,
                    (Walker){.tree = tree, .opening = ISA_PICK(gravity->isa, opening)});
}

/* Collective. Brings the tree up to date, and the mesh if that is due. */
static void update_sources(SelfGravity *gravity, Simulation *sim)
{
    update_tree(gravity, sim);
    const Device *device = gravity->tree.device;
    const Particles *particles = device ? &device->particles : &sim->state.particles;
    gravity->mesh_depth = particles->of_modules[gravity->mesh.depth.column];
    if (!gravity->mesh.depth.column || !stride_ends(sim))
        return;
    timer_book(sim, gravity->tree_timer);
    fetch_all(sim, TO_CHANGE);
    long_range_update(&gravity->mesh, sim, gravity->constant, mass_tree_total_mass(&gravity->tree));
    timer_book(sim, gravity->mesh_timer);
}

/* Estimates the accelerations, against which the errors of nodes are weighed. */
static bool prime(void *self, Simulation *sim, Error *error)
{
    (void)error;
    /* The first pass goes by the angle alone. Where forces cancel, it finds mostly its own error.
     */
    enum { PASSES = 2 };
    SelfGravity *gravity = self;
    for (size_t i = 0; i < sim->state.particles.count; i++) {
        float_column(&sim->state, gravity->last_acceleration, 0)[i] = INFINITY;
        float_column(&sim->state, gravity->ambient_pull, 0)[i] = INFINITY;
    }
    update_sources(gravity, sim);
    for (int pass = 0; pass < PASSES; pass++)
        evaluate_gravity(gravity, sim, &sim->active.leaves, FOR_PULL);
    return true;
}

/* Adds to next_acceleration of the active particles, sets their potential and limits their steps.
 */
static bool accelerate(void *self, Simulation *sim, Error *error)
{
    SelfGravity *gravity = self;
    /* A module may have created a new type. */
    if (!gravity_check_softening(sim->params, sim->counts, error))
        return false;
    update_sources(gravity, sim);
    sim->report.sum.counters[gravity->interactions_counter] +=
        (double)evaluate_gravity(gravity, sim, &sim->active.leaves, FOR_FORCES);
    sim->backend->invalidate(sim->backend, &sim->active.leaves);
    return true;
}

/* Brings the potential of every particle up to now, at the cost of a step of all. */
static bool find_potentials(void *self, Simulation *sim, Error *error)
{
    (void)error;
    SelfGravity *gravity = self;
    if (simulation_updated_all(sim) && (!gravity->mesh.depth.column || stride_ends(sim)))
        return true;
    update_tree(gravity, sim);
    IndexList all = all_leaves(&gravity->tree);
    float *depths = NULL, *copy = NULL;
    Device *device = gravity->tree.device;
    if (gravity->mesh.depth.column) {
        fetch_all(sim, TO_READ);
        depths = long_range_depths(&gravity->mesh, sim, mass_tree_total_mass(&gravity->tree));
        if (device)
            copy = device_duplicate(device, depths, sim->state.particles.count * sizeof *depths);
    }
    gravity->mesh_depth = copy ? copy : depths;
    evaluate_gravity(gravity, sim, &all, FOR_POTENTIAL);
    if (copy)
        device_discard(device, copy);
    free(depths);
    LIST_FREE(&all);
    return true;
}

static bool limit_stride(void *self, Simulation *sim, Error *error)
{
    (void)error;
    if (stride_ends(sim))
        ((SelfGravity *)self)->longest_stride = mesh_longest_stride(sim);
    return true;
}

static bool release_tree(void *self, Simulation *sim, Error *error)
{
    (void)sim, (void)error;
    SelfGravity *gravity = self;
    if (gravity->tree.device)
        device_walks_release(&gravity->device_walks, gravity->tree.device);
    mass_tree_free(&gravity->tree);
    return true;
}

static void plan_adaptive_softening(Adaptive *adaptive, Plan *plan)
{
    *adaptive = (Adaptive){.kernel = kernel_create(plan->params),
                           .density = plan_find_field(plan, "density"),
                           .grad_h = plan_find_field(plan, "grad_h"),
                           .term = plan_field(plan, (FieldRow){.name = "softening_term"})};
    plan_pass(plan, STAGE_FORCES, "gravity",
              (Pass){.pairs = KERNEL(adaptive_accelerate),
                     .constants = CONSTANTS(*adaptive),
                     .record = plan_record(plan, &adaptive->term, 1),
                     .reach = REACH_EITHER,
                     .skips_images = true});
}

static void plan_mesh(SelfGravity *gravity, Plan *plan)
{
    LongRange *mesh = &gravity->mesh;
    mesh->acceleration = plan_field(plan, (FieldRow){"mesh_acceleration", .is_vector = true});
    mesh->depth = plan_field(plan, (FieldRow){.name = "mesh_depth"});
    gravity->tree_timer = plan_timer(plan, "gravity");
    gravity->mesh_timer = plan_timer(plan, "mesh");
    plan->slow_acceleration = mesh->acceleration;
    if (!stepping_is_global(plan->params)) {
        gravity->longest_stride = INFINITY;
        plan->longest_stride = &gravity->longest_stride;
        plan_saved(plan, "longest_stride", &gravity->longest_stride, 1);
        plan_fetching_task(plan, STAGE_KICKED, "mesh", limit_stride, gravity);
    }
    plan->bytes_each += MESH_BYTES_EACH;
}

void self_gravity_plan(SelfGravity *gravity, Plan *plan)
{
    const GravitySettings *settings = gravity_settings(plan->params);
    gravity->potential = plan_field(plan, (FieldRow){.name = "potential"});
    /* Checkpoints of format 1 have this name. */
    gravity->last_acceleration = plan_field(plan, (FieldRow){.name = "gravity_pull"});
    gravity->ambient_pull = plan_field(plan, (FieldRow){.name = "ambient_pull"});
    gravity->steepness = plan_field(plan, (FieldRow){.name = "steepness"});
    gravity->last_step = plan_field(plan, (FieldRow){.name = "self_gravity_step"});
    gravity->criterion = plan_criterion(plan, "gravity");
    gravity->interactions_counter = plan_counter(plan, "gravity_interactions");
    gravity->step_accuracy = settings->step_accuracy;

    plan_task(plan, STAGE_START, NULL, prime, gravity);
    plan_fetching_task(plan, STAGE_FORCES, "gravity", accelerate, gravity);
    if (settings->mesh > 0)
        plan_mesh(gravity, plan);
    if (run_is_cosmological(plan->params))
        plan_saved(plan, "softening_scale", &gravity->softening_scale, 1);
    if (settings->adaptive_softening && plan->has_gas)
        plan_adaptive_softening(&gravity->adaptive, plan);
    plan_fetching_task(plan, STAGE_MEASURE, NULL, find_potentials, gravity);
    plan_fetching_task(plan, STAGE_RELEASE, NULL, release_tree, gravity);
    plan->measuring_is_costly = true;
    plan->bytes_each += TREE_BYTES_EACH;
    plan->updates_per_sort = UPDATES_PER_SORT;
    plan->updates_per_turn = UPDATES_PER_TURN;
}
