/* An exact solution that depends on one coordinate. It can set a particle's state, score a run
 * and be written out. */
#ifndef ASPHODEL_PROBLEMS_PROFILE_H
#define ASPHODEL_PROBLEMS_PROFILE_H

#include "problems/report.h"

/* Of exact_solution.csv. */
enum { PROFILE_ROWS = 2000 };

typedef struct {
    double density, velocity, pressure;
} GasState;

/* The direction of the velocity. Along x, the coordinate is x; otherwise it is a radius. */
typedef enum { FLOW_X, FLOW_RADIAL, FLOW_AZIMUTHAL } Flow;

typedef struct {
    Flow flow;
    int axes; /* how many of x, y and z the radius is measured over */
    double center[3];
} Symmetry;

typedef struct {
    GasState (*at)(const void *solution, double coordinate);
    const void *solution;
    Symmetry symmetry;
    double extent;                 /* the file covers the coordinates from 0 to here */
    double scored_from, scored_to; /* the particles that count in the errors */
    bool log_density;              /* also report the density's error in dex */
} Profile;

/* A position's coordinate, and the unit vector of the flow there (zero at the center). */
double symmetry_locate(const Symmetry *symmetry, const double position[3], double direction[3]);

/* The notes on it in exact_solution.csv. */
void symmetry_print(FILE *file, const Symmetry *symmetry);

/* Of an ideal gas; zero in a vacuum. */
double gas_internal_energy(GasState state, double gamma);

/* Collective. Prints the mean density of the particles between two coordinates, beside the exact
 * one halfway between them. */
void profile_report_plateau(const Report *report, const Profile *profile, const char *name,
                            double from, double to);

/* Collective. If the run is scored, prints the L1 errors and writes exact_solution.csv. */
bool profile_report(const Report *report, const Profile *profile, Error *error);

#endif
