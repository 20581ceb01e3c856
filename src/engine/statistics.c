#include "engine/statistics.h"

#include "base/exact_sum.h"
#include "engine/leaf_sums.h"
#include "engine/view.h"

/* The totals of the plan follow those of the motion. */
enum { MOST_TOTALS = MOST_LEAF_SUMS };

static size_t number_of_totals(const Plan *plan)
{
    return MOTION_TOTALS + plan->totals.count;
}

static const char *name_of(const Plan *plan, size_t total)
{
    static const char *const names[MOTION_TOTALS] = {
        "mass",       "kinetic_energy",     "total_energy",       "momentum_x",        "momentum_y",
        "momentum_z", "angular_momentum_x", "angular_momentum_y", "angular_momentum_z"};
    return total < MOTION_TOTALS ? names[total] : plan->totals.items[total - MOTION_TOTALS].name;
}

static bool is_part_of_energy(const Plan *plan, size_t total)
{
    return total < MOTION_TOTALS ? total == TOTAL_KINETIC_ENERGY
                                 : plan->totals.items[total - MOTION_TOTALS].is_energy;
}

/* What a body takes over from a particle that joins it. */
static bool is_motion(size_t total)
{
    return total < MOTION_TOTALS && total != TOTAL_ENERGY;
}

static bool is_record(const Plan *plan, size_t total)
{
    return total >= MOTION_TOTALS && plan->totals.items[total - MOTION_TOTALS].is_record;
}

/* How much of each total has left in one way. */
static double *plan_ledger(Plan *plan, const char *way, bool shows_motion, bool shows_rest)
{
    double *ledger = plan_keep(plan, NEW_ZEROED(double, number_of_totals(plan)));
    for (size_t total = 0; total < number_of_totals(plan); total++) {
        if (is_part_of_energy(plan, total))
            continue;
        char *name =
            memory_format("%s_%s", way, total == TOTAL_ENERGY ? "energy" : name_of(plan, total));
        plan_saved(plan, name, &ledger[total], 1);
        if ((is_motion(total) ? shows_motion : shows_rest) && !is_record(plan, total))
            plan_statistic(plan, name, &ledger[total]);
        free(name);
    }
    return ledger;
}

void statistics_plan(Simulation *sim)
{
    Plan *plan = &sim->plan;
    if (number_of_totals(plan) > MOST_TOTALS)
        error_abort("internal error: the totals exceed MOST_TOTALS");
    sim->removed = plan_ledger(plan, "removed", plan->removes_particles, plan->removes_particles);
    sim->accreted = plan_ledger(plan, "accreted", plan->accretes_particles,
                                plan->accretes_particles || plan->bodies.rows);
}

static double sum_in_leaf(const Simulation *sim, const Total *total, const LeafSample *leaf)
{
    if (!total->read)
        return 0;
    double terms[LEAF_SIZE] = {0};
    total->read(total->self, sim, leaf, terms);
    return mass_weighted_sum(leaf, terms);
}

static MotionUnits motion_units(const Simulation *sim)
{
    return (MotionUnits){simulation_unit(sim, &quantity_table[QUANTITY_MASS]),
                         simulation_unit(sim, &quantity_table[QUANTITY_VELOCITY])};
}

static void set_total(const Plan *plan, size_t t, double sum, double *sums)
{
    sums[MOTION_TOTALS + t] = sum;
    if (plan->totals.items[t].is_energy)
        sums[TOTAL_ENERGY] += sum;
}

static void sample_totals(const Simulation *sim, const MotionUnits *units, LeafSample *leaf,
                          double *sums)
{
    static MotionSampler *const sample_motion[ISA_COUNT] = KERNEL(sample_motion);
    const Plan *plan = &sim->plan;
    sample_motion[sim->isa](&sim->state, units, leaf, sums);
    for (size_t t = 0; t < plan->totals.count; t++)
        set_total(plan, t, sum_in_leaf(sim, &plan->totals.items[t], leaf), sums);
}

static void terms_of_all_totals(const void *units, const Simulation *sim, size_t first,
                                size_t count, double *sums)
{
    sample_totals(sim, units, &(LeafSample){.first = first, .count = count}, sums);
}

/* For each leaf. */
typedef struct {
    double *of_motion, *of_total[MOST_TOTALS]; /* NULL for one that is zero */
} DeviceTerms;

static void terms_from_device(const void *context, const Simulation *sim, size_t first,
                              size_t count, double *sums)
{
    (void)count;
    const DeviceTerms *terms = context;
    const size_t leaf = first / LEAF_SIZE;
    memcpy(sums, terms->of_motion + leaf * MOTION_TOTALS, MOTION_TOTALS * sizeof *sums);
    for (size_t t = 0; t < sim->plan.totals.count; t++)
        set_total(&sim->plan, t, terms->of_total[t] ? terms->of_total[t][leaf] : 0, sums);
}

static bool device_reads_all(const Simulation *sim)
{
    for (size_t t = 0; t < sim->plan.totals.count; t++)
        if (sim->plan.totals.items[t].read && !sim->plan.totals.items[t].read_on_device)
            return false;
    return sim->backend->device;
}

/* Collective. */
static void sum_on_device(const Simulation *sim, MotionUnits units, double *values)
{
    const Plan *plan = &sim->plan;
    DeviceTerms terms = {.of_motion = sim->backend->read_leaves(sim->backend, sum_motion_device,
                                                                CONSTANTS(units), MOTION_TOTALS)};
    for (size_t t = 0; t < plan->totals.count; t++) {
        const Total *total = &plan->totals.items[t];
        terms.of_total[t] = total->read ? total->read_on_device(total->self, sim, units) : NULL;
    }
    sum_known_terms(sim, terms_from_device, &terms, number_of_totals(plan), values);
    for (size_t t = 0; t < plan->totals.count; t++)
        free(terms.of_total[t]);
    free(terms.of_motion);
}

static double departed(const Simulation *sim, size_t index)
{
    return sim->removed[MOTION_TOTALS + index] + sim->accreted[MOTION_TOTALS + index];
}

/* What belongs to none of the particles that there are now. */
static void add_the_rest(const Simulation *sim, double *values)
{
    const Plan *plan = &sim->plan;
    double sums[MOST_TOTALS] = {0};
    for (size_t k = 0; k < simulation_body_count(sim); k++) {
        const Body *body = simulation_body(sim, k);
        double terms[MOTION_TOTALS];
        moving_mass_terms(body->mass, body->position, body->velocity, terms);
        for (int total = 0; total < MOTION_TOTALS; total++)
            sums[total] += terms[total];
        for (int axis = 0; axis < 3; axis++)
            sums[TOTAL_ANGULAR_MOMENTUM + axis] += body->spin[axis];
    }
    for (size_t t = 0, column = MOTION_TOTALS; t < plan->totals.count; t++, column++) {
        const Total *total = &plan->totals.items[t];
        sums[column] = total->of_bodies ? *total->of_bodies : 0;
        sums[column] += total->is_record ? departed(sim, t) : 0;
        sums[TOTAL_ENERGY] += total->is_energy ? sums[column] : 0;
    }
    for (size_t total = 0; total < number_of_totals(plan); total++)
        values[total] += sums[total];
}

static void book(Simulation *sim, const IndexList *leaving, unsigned accreted, double *ledger)
{
    const size_t totals = number_of_totals(&sim->plan);
    const MotionUnits units = motion_units(sim);
    ExactSum *sums = NEW_ZEROED(ExactSum, totals);
    for (size_t k = 0; k < leaving->count; k++) {
        const size_t i = leaving->items[k];
        const unsigned flags = sim->state.particles.flags[i];
        if ((flags & FLAG_ACCRETED) != accreted)
            continue;
        double terms[MOST_TOTALS];
        sample_totals(sim, &units, &(LeafSample){.first = i, .count = 1, .are_leaving = true},
                      terms);
        for (size_t total = 0; total < totals; total++)
            exact_sum_add(&sums[total], flags & FLAG_JOINED && is_motion(total) ? 0 : terms[total]);
    }
    exact_sum_reduce(sim->comm, sums, (int)totals);
    for (size_t total = 0; total < totals; total++)
        ledger[total] += exact_sum_value(&sums[total]);
    free(sums);
}

void statistics_book_removal(Simulation *sim, const IndexList *leaving)
{
    if (sim->plan.removes_particles)
        book(sim, leaving, 0, sim->removed);
    if (sim->plan.accretes_particles || sim->plan.bodies.rows)
        book(sim, leaving, FLAG_ACCRETED, sim->accreted);
}

void statistics_book_gain(Simulation *sim, double energy)
{
    sim->accreted[TOTAL_ENERGY] -= energy;
}

const double *statistics_removed_momentum(const Simulation *sim)
{
    return sim->removed + TOTAL_MOMENTUM;
}

/* The parts of the energy stand before their sum. */
static Statistics in_order(const Plan *plan, const double *totals)
{
    Statistics row = {0};
    LIST_APPEND(&row, (Statistic){name_of(plan, TOTAL_MASS), totals[TOTAL_MASS]});
    for (int parts = 1; parts >= 0; parts--)
        for (size_t total = TOTAL_MASS + 1; total < number_of_totals(plan); total++)
            if (is_part_of_energy(plan, total) == parts)
                LIST_APPEND(&row, (Statistic){name_of(plan, total), totals[total]});
    for (size_t k = 0; k < plan->statistics.count; k++)
        LIST_APPEND(&row,
                    (Statistic){plan->statistics.items[k].name, *plan->statistics.items[k].values});
    return row;
}

Statistics statistics_columns(const Simulation *sim)
{
    return in_order(&sim->plan, (const double[MOST_TOTALS]){0});
}

Statistics statistics_measure(Simulation *sim)
{
    simulation_measure(sim);
    const MotionUnits units = motion_units(sim);
    double values[MOST_TOTALS] = {0};
    if (device_reads_all(sim))
        sum_on_device(sim, units, values);
    else
        sum_over_leaves(sim, terms_of_all_totals, &units, number_of_totals(&sim->plan), values);
    add_the_rest(sim, values);
    return in_order(&sim->plan, values);
}

static void terms_of_total(const void *total, const Simulation *sim, size_t first, size_t count,
                           double *sums)
{
    LeafSample leaf = {.first = first, .count = count};
    simulation_read(sim, QUANTITY_MASS, first, count, leaf.mass);
    *sums = sum_in_leaf(sim, total, &leaf);
}

static double sum_over_particles(const Simulation *sim, const Total *total)
{
    double sum = 0;
    sum_over_leaves(sim, terms_of_total, total, 1, &sum);
    return sum;
}

static void read_kinetic_energy(const void *self, const Simulation *sim, const LeafSample *leaf,
                                double *per_mass)
{
    (void)self;
    double v[LEAF_SIZE][3];
    simulation_read(sim, QUANTITY_VELOCITY, leaf->first, leaf->count, *v);
    for (size_t k = 0; k < leaf->count; k++)
        per_mass[k] = (v[k][0] * v[k][0] + v[k][1] * v[k][1] + v[k][2] * v[k][2]) / 2;
}

static void read_ones(const void *self, const Simulation *sim, const LeafSample *leaf,
                      double *per_mass)
{
    (void)self, (void)sim;
    for (size_t k = 0; k < leaf->count; k++)
        per_mass[k] = 1;
}

double statistics_mass(const Simulation *sim)
{
    return sum_over_particles(sim, &(Total){.read = read_ones});
}

double statistics_kinetic_energy(const Simulation *sim)
{
    return sum_over_particles(sim, &(Total){.read = read_kinetic_energy});
}

double statistics_sum(const Simulation *sim, const char *name)
{
    for (size_t t = 0; t < sim->plan.totals.count; t++)
        if (strcmp(sim->plan.totals.items[t].name, name) == 0)
            return sum_over_particles(sim, &sim->plan.totals.items[t]) + departed(sim, t);
    return 0;
}

void statistics_inherit_records(Simulation *sim, const Simulation *old)
{
    for (size_t total = 0; total < number_of_totals(&sim->plan); total++)
        if (is_record(&sim->plan, total))
            sim->removed[total] =
                statistics_sum(old, name_of(&sim->plan, total)) - sim->accreted[total];
}
