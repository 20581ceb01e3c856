/* Measurements at the end of a built-in problem. All are collective, and the same on any number
 * of ranks. */
#ifndef ASPHODEL_PROBLEMS_REPORT_H
#define ASPHODEL_PROBLEMS_REPORT_H

#include <stdio.h>

#include "base/error.h"
#include "particles/quantity.h"

typedef struct {
    uint64_t id;
    int type;
    double position[3], velocity[3];
    double mass, internal_energy;
    double density, pressure; /* in reports; a liquid may also start with a density */
    double field[3];          /* magnetic, in the units in which B^2 / 2 is a pressure */
    double accretion_radius;  /* at the start, of a sink that has one of its own */
} ProblemParticle;

typedef struct {
    MPI_Comm comm;
    const char *name;
    const Params *params;
    const ParticleView *view;
    double time, age;      /* on the run's clock, and since its start */
    const char *directory; /* for files */
    bool is_scored;        /* the problem's solution applies to the run */
} Report;

enum { REPORT_TERMS = 8 };

/* Sets what a particle that is no sink adds to each sum. The terms start as zeros. */
typedef void ReportTerms(const ProblemParticle *particle, const void *context,
                         double terms[REPORT_TERMS]);

void report_sum(const Report *report, ReportTerms *terms, const void *context,
                double totals[REPORT_TERMS]);
/* The largest first term of any particle. */
double report_maximum(const Report *report, ReportTerms *terms, const void *context);
/* The radius around the origin that holds `fraction` of the mass. */
double report_mass_radius(const Report *report, double fraction);

typedef LIST_OF(ProblemParticle) ProblemParticles;

/* In their order. The caller frees the list. */
ProblemParticles report_sinks(const Report *report);

/* Prints "name: value". */
void report_print(const Report *report, const char *name, double value);
/* The same for what has a meaning only beside the solution, if the run is scored. */
void report_score(const Report *report, const char *name, double value);
/* Prints "name: value", and "exact name: exact" if the run is scored. */
void report_print_pair(const Report *report, const char *name, double value, double exact);

/* Prints what follows the problem's name and the time. */
typedef void SolutionPrinter(FILE *file, const Report *report, const void *context);

/* Writes exact_solution.csv. */
bool report_write_solution(const Report *report, SolutionPrinter *print, const void *context,
                           Error *error);

#endif
