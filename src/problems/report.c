#include "problems/report.h"

#include <math.h>
#include <string.h>

#include "base/exact_sum.h"
#include "base/geometry.h"
#include "base/log.h"
#include "base/memory.h"
#include "io/staged_file.h"
#include "particles/magnetism.h"
#include "physics/mhd/settings.h"

enum { BATCH = 256, BISECTIONS = 32 };

static const struct {
    Quantity quantity;
    size_t offset;
} members[] = {
    {QUANTITY_POSITION, offsetof(ProblemParticle, position)},
    {QUANTITY_VELOCITY, offsetof(ProblemParticle, velocity)},
    {QUANTITY_MASS, offsetof(ProblemParticle, mass)},
    {QUANTITY_INTERNAL_ENERGY, offsetof(ProblemParticle, internal_energy)},
    {QUANTITY_DENSITY, offsetof(ProblemParticle, density)},
    {QUANTITY_PRESSURE, offsetof(ProblemParticle, pressure)},
};

/* What the view does not offer stays zero. */
static void read_batch(const ParticleView *view, size_t first, size_t count, ProblemParticle *batch)
{
    for (size_t i = 0; i < count; i++)
        batch[i] =
            (ProblemParticle){.id = view_id(view, first + i), .type = view_type(view, first + i)};
    for (size_t m = 0; m < COUNT_OF(members); m++) {
        Quantity quantity = members[m].quantity;
        if (!(view->available >> quantity & 1))
            continue;
        double values[3 * BATCH];
        view->read(view->holder, quantity, first, count, values);
        size_t width = (size_t)quantity_table[quantity].components;
        for (size_t i = 0; i < count; i++)
            memcpy((char *)&batch[i] + members[m].offset, &values[i * width],
                   width * sizeof *values);
    }
}

static void read_fields(const Report *report, size_t first, size_t count, ProblemParticle *batch)
{
    const ParticleView *view = report->view;
    for (size_t extra = 0; view->extras && extra < view->extras->count; extra++) {
        if (!is_magnetic_field(&view->extras->rows[extra]))
            continue;
        double values[3 * BATCH], unit = sqrt(mhd_permeability(report->params));
        view->read_extra(view->holder, extra, first, count, values);
        for (size_t k = 0; k < 3 * count; k++)
            batch[k / 3].field[k % 3] = values[k] / unit;
    }
}

typedef struct {
    ExactSum sums[REPORT_TERMS];
    double maximum;
} Tally;

static void tally_particles(const Report *report, ReportTerms *terms, const void *context,
                            Tally *tally)
{
    const ParticleView *view = report->view;
    *tally = (Tally){.maximum = -INFINITY};
    size_t end = view->count - view->bodies.count;
    for (size_t first = 0; first < end; first += BATCH) {
        ProblemParticle batch[BATCH];
        size_t count = MIN(end - first, (size_t)BATCH);
        read_batch(view, first, count, batch);
        read_fields(report, first, count, batch);
        for (size_t i = 0; i < count; i++) {
            if (batch[i].type == TYPE_NONE)
                continue;
            double values[REPORT_TERMS] = {0};
            terms(&batch[i], context, values);
            tally->maximum = fmax(tally->maximum, values[0]);
            for (int k = 0; k < REPORT_TERMS; k++)
                if (values[k] != 0)
                    exact_sum_add(&tally->sums[k], values[k]);
        }
    }
}

void report_sum(const Report *report, ReportTerms *terms, const void *context,
                double totals[REPORT_TERMS])
{
    Tally tally;
    tally_particles(report, terms, context, &tally);
    exact_sum_reduce(report->comm, tally.sums, REPORT_TERMS);
    for (int k = 0; k < REPORT_TERMS; k++)
        totals[k] = exact_sum_value(&tally.sums[k]);
}

double report_maximum(const Report *report, ReportTerms *terms, const void *context)
{
    Tally tally;
    tally_particles(report, terms, context, &tally);
    return comm_max(report->comm, tally.maximum);
}

static void radius_term(const ProblemParticle *particle, const void *context,
                        double terms[REPORT_TERMS])
{
    (void)context;
    terms[0] = vector_length(particle->position);
}

enum { MASS_INSIDE, MASS_IN_ALL };

static void mass_terms(const ProblemParticle *particle, const void *radius,
                       double terms[REPORT_TERMS])
{
    if (vector_length(particle->position) <= *(const double *)radius)
        terms[MASS_INSIDE] = particle->mass;
    terms[MASS_IN_ALL] = particle->mass;
}

double report_mass_radius(const Report *report, double fraction)
{
    double low = 0, high = report_maximum(report, radius_term, NULL);
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2, mass[REPORT_TERMS];
        report_sum(report, mass_terms, &middle, mass);
        if (mass[MASS_INSIDE] < fraction * mass[MASS_IN_ALL])
            low = middle;
        else
            high = middle;
    }
    return high;
}

ProblemParticles report_sinks(const Report *report)
{
    const ParticleView *view = report->view;
    ProblemParticles sinks = {.count = view->bodies.count};
    ProblemParticle *mine = NEW_ARRAY(ProblemParticle, sinks.count);
    for (size_t k = 0; k < sinks.count; k++)
        read_batch(view, view->count - sinks.count + k, 1, &mine[k]);
    sinks.items = comm_gather(report->comm, mine, sizeof *mine, &sinks.count);
    free(mine);
    return sinks;
}

void report_print(const Report *report, const char *name, double value)
{
    log_info(report->comm, "%s: %#.4g", name, value);
}

void report_score(const Report *report, const char *name, double value)
{
    if (report->is_scored)
        report_print(report, name, value);
}

void report_print_pair(const Report *report, const char *name, double value, double exact)
{
    report_print(report, name, value);
    if (report->is_scored)
        log_info(report->comm, "exact %s: %#.4g", name, exact);
}

bool report_write_solution(const Report *report, SolutionPrinter *print, const void *context,
                           Error *error)
{
    char *path = memory_format("%s/exact_solution.csv", report->directory);
    StagedFile file;
    if (comm_rank(report->comm) == 0 && staged_open(&file, path, error)) {
        fprintf(file.stream, "# problem: %s\n# time: %.15g\n", report->name, report->time);
        print(file.stream, report, context);
        staged_close(&file, error);
    }
    free(path);
    return error_agree(report->comm, error);
}
