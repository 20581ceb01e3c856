#include "engine/statistics.h"

#include "base/exact_sum.h"
#include "engine/view.h"

/* The totals of the plan follow those of the motion. */
enum { MOST_TOTALS = 64 };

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
    for (size_t k = 0; k < LEAF_SIZE; k++)
        terms[k] *= leaf->mass[k];
    return leaf_sum(terms);
}

static MotionUnits motion_units(const Simulation *sim)
{
    return (MotionUnits){simulation_unit(sim, &quantity_table[QUANTITY_MASS]),
                         simulation_unit(sim, &quantity_table[QUANTITY_VELOCITY])};
}

/* Of the particles [first, first + count) of one leaf. */
static void add_particles(const Simulation *sim, const MotionUnits *units, size_t first,
                          size_t count, bool are_leaving, ExactSum *totals)
{
    static MotionSampler *const sample_motion[ISA_COUNT] = KERNEL(sample_motion);
    const Plan *plan = &sim->plan;
    LeafSample leaf = {.first = first, .count = count, .are_leaving = are_leaving};
    double sums[MOST_TOTALS];
    sample_motion[sim->isa](&sim->state, units, &leaf, sums);
    for (size_t t = 0; t < plan->totals.count; t++) {
        const Total *total = &plan->totals.items[t];
        sums[MOTION_TOTALS + t] = sum_in_leaf(sim, total, &leaf);
        if (total->is_energy)
            sums[TOTAL_ENERGY] += sums[MOTION_TOTALS + t];
    }
    bool has_joined = are_leaving && sim->state.particles.flags[first] & FLAG_JOINED;
    for (size_t total = 0; total < number_of_totals(plan); total++)
        exact_sum_add(&totals[total], has_joined && is_motion(total) ? 0 : sums[total]);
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

/* Collective. Adds the sums of all ranks to `values`, and frees them. */
static void finish_sums(const Simulation *sim, ExactSum *sums, double *values)
{
    exact_sum_reduce(sim->comm, sums, (int)number_of_totals(&sim->plan));
    for (size_t total = 0; total < number_of_totals(&sim->plan); total++)
        values[total] += exact_sum_value(&sums[total]);
    free(sums);
}

static void book(Simulation *sim, const IndexList *leaving, unsigned accreted, double *ledger)
{
    ExactSum *sums = NEW_ZEROED(ExactSum, number_of_totals(&sim->plan));
    const MotionUnits units = motion_units(sim);
    for (size_t k = 0; k < leaving->count; k++)
        if ((sim->state.particles.flags[leaving->items[k]] & FLAG_ACCRETED) == accreted)
            add_particles(sim, &units, leaving->items[k], 1, true, sums);
    finish_sums(sim, sums, ledger);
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
    size_t count = sim->state.particles.count, totals = number_of_totals(&sim->plan);
    ExactSum *sums = NEW_ZEROED(ExactSum, totals);
    const MotionUnits units = motion_units(sim);
#pragma omp parallel
    {
        ExactSum *mine = NEW_ZEROED(ExactSum, totals);
#pragma omp for nowait
        for (size_t first = 0; first < count; first += LEAF_SIZE)
            add_particles(sim, &units, first, MIN(count - first, LEAF_SIZE), false, mine);
#pragma omp critical
        for (size_t total = 0; total < totals; total++)
            exact_sum_merge(&sums[total], &mine[total]);
        free(mine);
    }
    double values[MOST_TOTALS] = {0};
    finish_sums(sim, sums, values);
    add_the_rest(sim, values);
    return in_order(&sim->plan, values);
}

static double sum_over_particles(const Simulation *sim, const Total *total)
{
    size_t count = sim->state.particles.count;
    ExactSum sum = {0};
#pragma omp parallel
    {
        ExactSum mine = {0};
#pragma omp for nowait
        for (size_t first = 0; first < count; first += LEAF_SIZE) {
            LeafSample leaf = {.first = first, .count = MIN(count - first, LEAF_SIZE)};
            simulation_read(sim, QUANTITY_MASS, first, leaf.count, leaf.mass);
            exact_sum_add(&mine, sum_in_leaf(sim, total, &leaf));
        }
#pragma omp critical
        exact_sum_merge(&sum, &mine);
    }
    exact_sum_reduce(sim->comm, &sum, 1);
    return exact_sum_value(&sum);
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
