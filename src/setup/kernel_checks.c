#include "setup/kernel_checks.h"

#include "base/exact_sum.h"
#include "engine/fetch.h"
#include "params/formula.h"
#include "params/read.h"
#include "params/row.h"
#include "physics/diagnostics/summary.h"
#include "physics/sph/kernel_properties.h"
#include "physics/sph/settings.h"
#include "physics/sph/sph.h"
#include "tree/verlet.h"

/* Below q_c = 2.53 the Gaussian's slope jumps by more than 1% of its peak. */
static const double least_cut = 2.6;
/* Of the default eta. Below it, a particle's own weight spoils its density. */
static const double least_share_of_eta = 0.8;
/* Lengths that agree to the four digits of a report count as equal. */
static const double slack = 1 + 5e-4;

typedef struct {
    MPI_Comm comm;
    const Params *params;
    Kernel kernel;
    int warnings;
} Checker;

#define WARN(checker, ...)                                                                         \
    (params_warn((checker)->comm, (checker)->params, __VA_ARGS__), (void)(checker)->warnings++)

static const char *family_name(KernelFamily family)
{
    return row_named("kernel.family")->choices[family];
}

/* Whether a value is stated and wrong: neither within 0.1%, nor right to its last digit. A single
 * digit counts as two, and a whole number is exact to its units. */
static bool disagrees(double stated, double computed)
{
    if (isnan(stated) || stated == 0)
        return stated == 0 && computed != 0;
    double unit = fmin(pow(10, floor(log10(stated)) - 1), 1);
    while (unit > 1e-4 * stated && fabs(remainder(stated, unit)) > 1e-9 * stated)
        unit /= 10;
    return fabs(stated - computed) > fmax(unit / 2, 1e-3 * computed);
}

/* Returns the sigma that goes with the user's formula, which may be any multiple of ours. Splines
 * are compared on their first piece. */
static double check_formula(Checker *checker)
{
    enum { SAMPLES = 8 };
    const Kernel *kernel = &checker->kernel;
    const char *text = kernel_settings(checker->params)->w_form;
    double center, value;
    if (!text)
        return kernel_sigma(kernel);
    bool readable = formula_evaluate(text, 0, &center), same = readable;
    double sigma = kernel_at(kernel, 0).value / center;
    for (int k = 1; k < SAMPLES && same; k++) {
        double q = (double)k / SAMPLES;
        same = formula_evaluate(text, q, &value) &&
               fabs(sigma * value / kernel_at(kernel, q).value - 1) < 1e-3;
    }
    if (same)
        return sigma;
    WARN(checker, "kernel.w_form",
         "kernel.w_form '%.200s' %s; with q = r / h, %s in %dD is '%s'; write that, or choose "
         "another kernel.family",
         text, readable ? "is another kernel" : "cannot be read as a formula in q",
         family_name(kernel->family), kernel->dimension, kernel_formula(kernel));
    return kernel_sigma(kernel);
}

static void check_stated_values(Checker *checker)
{
    const Params *params = checker->params;
    const Kernel *kernel = &checker->kernel;
    double sigma = check_formula(checker);
    if (disagrees(kernel_settings(params)->sigma_d, sigma))
        WARN(checker, "kernel.sigma_d",
             "kernel.sigma_d is %.4g, but %s in %dD needs %.4g, which is used; correct it or "
             "leave it out",
             kernel_settings(params)->sigma_d, family_name(kernel->family), kernel->dimension,
             sigma);
    if (disagrees(kernel_settings(params)->expected_tail_mass, kernel_lost_mass(kernel)))
        WARN(checker, "expected.tail_mass",
             "expected.tail_mass is %.4g, but this kernel loses %.4g; correct it, or change the "
             "Gaussian's kernel.q_c",
             kernel_settings(params)->expected_tail_mass, kernel_lost_mass(kernel));
    int64_t stated = params->neighbor_search.cells_per_query;
    int64_t cells = search_plan(params, NAN).cells_per_query;
    if (stated != 0 && stated != cells)
        WARN(checker, "neighbor_search.cells_per_query",
             "neighbor_search.cells_per_query is %d, but a query in %dD visits %d cells; correct "
             "it or leave it out",
             (int)stated, kernel->dimension, (int)cells);
}

static void check_cut(Checker *checker)
{
    const Params *params = checker->params;
    Kernel gaussian =
        kernel_of_family(KERNEL_GAUSSIAN, checker->kernel.dimension, kernel_settings(params)->q_c);
    if (checker->kernel.family != KERNEL_GAUSSIAN &&
        kernel_create_for_gradient(params).family != KERNEL_GAUSSIAN) {
        if (!isnan(kernel_settings(params)->q_c))
            WARN(checker, "kernel.q_c", "kernel.q_c has no effect on %s; leave it out",
                 family_name(checker->kernel.family));
    } else if (gaussian.kappa < least_cut) {
        WARN(checker, "kernel.q_c",
             "kernel.q_c = %.4g is too small: the cut loses %.4g%% of the mass, and the slope "
             "jumps there by %.4g%% of its peak, which makes shells of noise; raise it to 3, or "
             "at least to %.4g",
             gaussian.kappa, 100 * kernel_lost_mass(&gaussian), 100 * kernel_slope_jump(&gaussian),
             least_cut);
    }
}

static const char *neighbors_key(const Params *params)
{
    const KernelSettings *kernel = kernel_settings(params);
    return !isnan(kernel->h)           ? "kernel.h"
           : !isnan(kernel->eta)       ? "kernel.eta"
           : !isnan(kernel->neighbors) ? "kernel.neighbors"
                                       : "kernel.family";
}

/* The setting that would give `wanted` neighbors, in the user's own terms. The caller frees it. */
static char *remedy(const Checker *checker, double neighbors, double wanted)
{
    const Params *params = checker->params;
    double eta = kernel_eta_at_neighbors(&checker->kernel, wanted);
    if (!isnan(kernel_settings(params)->h))
        return memory_format("kernel.h to about %.4g",
                             kernel_settings(params)->h * eta /
                                 kernel_eta_at_neighbors(&checker->kernel, neighbors));
    return isnan(kernel_settings(params)->eta) ? memory_format("kernel.neighbors to %.4g", wanted)
                                               : memory_format("kernel.eta to %.4g", eta);
}

static void check_spacing(Checker *checker, double neighbors)
{
    const Kernel *kernel = &checker->kernel;
    const char *key = neighbors_key(checker->params);
    double usual = kernel_default_neighbors(kernel);
    double eta = kernel_eta_at_neighbors(kernel, neighbors);
    double sum = kernel_lattice_sum(kernel, fmin(neighbors, 10 * usual));
    char *setting = remedy(checker, neighbors, usual);
    if (eta < least_share_of_eta * kernel_eta_at_neighbors(kernel, usual))
        WARN(checker, key,
             "h is too short for the spacing: %s has about %.4g neighbors in place of its usual "
             "%.4g, and the density of a lattice is %.4g times the true one; raise %s",
             family_name(kernel->family), neighbors, usual, sum, setting);
    else if (sum < LEAST_PARTITION)
        WARN(checker, key,
             "the partition of unity of a lattice with true volumes is %.4g, under %.4g, so "
             "summed densities are as much too low; %s%s",
             sum, LEAST_PARTITION, kernel->family == KERNEL_GAUSSIAN ? "raise " : "set ",
             kernel->family == KERNEL_GAUSSIAN ? "kernel.q_c" : setting);
    free(setting);
}

static void check_pairing(Checker *checker, double neighbors)
{
    Kernel gradient = kernel_create_for_gradient(checker->params);
    double limit = kernel_pairing_limit(&gradient);
    if (neighbors <= limit || limit == 0)
        return;
    char *setting = remedy(checker, neighbors, kernel_default_neighbors(&gradient));
    WARN(checker, neighbors_key(checker->params),
         "particles pair with %.4g neighbors, because %s in %dD keeps them apart only up to %.4g; "
         "lower %s, or use a Wendland kernel such as wendland_c2",
         neighbors, family_name(gradient.family), gradient.dimension, limit, setting);
    free(setting);
}

static void check_neighbors(Checker *checker, double neighbors)
{
    check_spacing(checker, neighbors);
    check_pairing(checker, neighbors);
    Kernel in_3d =
        kernel_of_family(checker->kernel.family, 3, kernel_settings(checker->params)->q_c);
    double eta = kernel_eta_at_neighbors(&checker->kernel, neighbors);
    double stated = kernel_settings(checker->params)->expected_neighbors_3d;
    if (disagrees(stated, kernel_neighbors_at_eta(&in_3d, eta)))
        WARN(checker, "expected.neighbors_3d",
             "expected.neighbors_3d is %.4g, but eta = %.4g gives %.4g neighbors in 3D; correct "
             "it, or set kernel.eta to %.4g",
             stated, eta, kernel_neighbors_at_eta(&in_3d, eta),
             kernel_eta_at_neighbors(&in_3d, stated));
}

int kernel_check_settings(MPI_Comm comm, const Params *params)
{
    Checker checker = {comm, params, kernel_create(params), 0};
    check_stated_values(&checker);
    check_cut(&checker);
    Kernel gradient = kernel_create_for_gradient(params);
    if (kernel_pairing_limit(&gradient) == 0)
        WARN(&checker, "kernel.gradient_family",
             "particles pair under the gradient of %s, whatever their neighbor number; set "
             "kernel.gradient_family to spiky",
             family_name(gradient.family));
    if (isnan(kernel_settings(params)->h))
        check_neighbors(&checker, kernel_neighbors(&checker.kernel, params));
    return checker.warnings;
}

SearchPlan search_plan(const Params *params, double support)
{
    double radius = params->neighbor_search.verlet_skin;
    if (!(radius > support) && !isnan(support))
        radius = VERLET_RADIUS * support;
    return (SearchPlan){fmax(params->neighbor_search.cell_size, radius), radius,
                        fmin(params->neighbor_search.rebuild_displacement, (radius - support) / 2),
                        lround(pow(3, (double)params->dimension))};
}

static void check_search(Checker *checker, double support)
{
    const Params *params = checker->params;
    SearchPlan plan = search_plan(params, support);
    if (params->neighbor_search.verlet_skin <= support)
        WARN(checker, "neighbor_search.verlet_skin",
             "neighbor_search.verlet_skin = %.4g is the whole radius of the list, and must exceed "
             "the largest support radius, %.4g; it is widened, so set it to %.4g",
             params->neighbor_search.verlet_skin, support, plan.list_radius);
    if (params->neighbor_search.cell_size * slack < plan.cell_size)
        WARN(checker, "neighbor_search.cell_size",
             "cells of %.4g are too small: a list of radius %.4g needs cells of %.4g; they are "
             "widened, so set neighbor_search.cell_size to that or leave it out",
             params->neighbor_search.cell_size, plan.list_radius, plan.cell_size);
    if (params->neighbor_search.rebuild_displacement > plan.displacement + (slack - 1) * support)
        WARN(checker, "neighbor_search.rebuild_displacement",
             "neighbor_search.rebuild_displacement = %.4g would let two particles cross the list's "
             "margin; the list is rebuilt sooner, so set it to %.4g or raise verlet_skin",
             params->neighbor_search.rebuild_displacement, plan.displacement);
}

int kernel_check_reach(MPI_Comm comm, const Params *params, KernelReach reach)
{
    Checker checker = {comm, params, kernel_create(params), 0};
    if (!isnan(kernel_settings(params)->h) && !isnan(reach.neighbors))
        check_neighbors(&checker, reach.neighbors);
    if (params->neighbor_search.type == SEARCH_LINKED_LIST)
        check_search(&checker, reach.support);
    else if (!isnan(params->neighbor_search.cell_size) ||
             !isnan(params->neighbor_search.verlet_skin) ||
             !isnan(params->neighbor_search.rebuild_displacement))
        WARN(&checker, "neighbor_search.type",
             "cell_size, verlet_skin and rebuild_displacement have no effect on the tree; leave "
             "them out, or set neighbor_search.type to linked_list");
    return checker.warnings;
}

KernelReach kernel_reach_of_settings(const Params *params)
{
    const KernelSettings *settings = kernel_settings(params);
    Kernel kernel = kernel_create(params);
    if (!isnan(settings->h))
        return (KernelReach){NAN, kernel.kappa * settings->h};
    double support = params->neighbor_search.cell_size;
    /* Cells as wide as the list were sized for it, and not for the kernel. */
    if (isnan(support) || support == params->neighbor_search.verlet_skin)
        support = params->neighbor_search.verlet_skin / VERLET_RADIUS;
    if (!isnan(settings->max_h))
        support = kernel.kappa * settings->max_h;
    return (KernelReach){kernel_neighbors(&kernel, params), support};
}

KernelReach kernel_reach_of_particles(const Simulation *sim)
{
    if (!sim->plan.has_gas)
        return (KernelReach){NAN, NAN};
    fetch_all(sim, TO_READ);
    const Particles *particles = &sim->state.particles;
    const Hydro *hydro = sph_of(&sim->plan)->scheme.hydro;
    const float *density = float_column(&sim->state, hydro->density, 0);
    bool is_fixed = supports_are_fixed(&sim->state);
    ExactSum sum = {0};
    double largest = 0;
    for (size_t i = 0; i < particles->count; i++) {
        if (particles->type[i] != TYPE_GAS)
            continue;
        largest = MAX(largest, particles->support[i]);
        if (is_fixed)
            exact_sum_add(&sum, (double)density[i] / particles->mass[i]);
    }
    largest = comm_max(sim->comm, largest);
    exact_sum_reduce(sim->comm, &sum, 1);
    int dimension = hydro->kernel.dimension;
    double in_support = unit_ball_volume(dimension) * pow(largest, dimension) *
                        exact_sum_value(&sum) / (double)sim->counts[TYPE_GAS];
    return (KernelReach){is_fixed ? in_support : hydro->neighbors,
                         largest * sim->state.box.scales.length};
}
