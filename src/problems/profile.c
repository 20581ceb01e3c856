#include "problems/profile.h"

#include <stdio.h>

#include "base/geometry.h"
#include "physics/cosmology/settings.h"
#include "physics/sph/settings.h"

double symmetry_locate(const Symmetry *symmetry, const double position[3], double direction[3])
{
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = axis < symmetry->axes ? position[axis] - symmetry->center[axis] : 0;
    if (symmetry->flow == FLOW_X) {
        direction[0] = 1;
        return position[0];
    }
    double radius = vector_length(direction);
    vector_scale(direction, radius > 0 ? 1 / radius : 0);
    if (symmetry->flow == FLOW_AZIMUTHAL) {
        double x = direction[0];
        direction[0] = -direction[1];
        direction[1] = x;
    }
    return radius;
}

double gas_internal_energy(GasState state, double gamma)
{
    return state.density > 0 ? state.pressure / ((gamma - 1) * state.density) : 0;
}

enum { SCORED, DENSITY, DENSITY_ERROR, LOG_DENSITY_ERROR, VELOCITY_ERROR, PRESSURE_ERROR };

static void error_terms(const ProblemParticle *particle, const void *context,
                        double terms[REPORT_TERMS])
{
    const Profile *profile = context;
    double direction[3];
    double coordinate = symmetry_locate(&profile->symmetry, particle->position, direction);
    if (coordinate < profile->scored_from || coordinate > profile->scored_to)
        return;
    GasState exact = profile->at(profile->solution, coordinate);
    terms[SCORED] = 1;
    terms[DENSITY] = particle->density;
    terms[DENSITY_ERROR] = fabs(particle->density - exact.density);
    if (profile->log_density)
        terms[LOG_DENSITY_ERROR] = fabs(log10(particle->density / exact.density));
    terms[VELOCITY_ERROR] = fabs(vector_dot(particle->velocity, direction) - exact.velocity);
    terms[PRESSURE_ERROR] = fabs(particle->pressure - exact.pressure);
}

static void print_errors(const Report *report, const Profile *profile)
{
    double totals[REPORT_TERMS];
    report_sum(report, error_terms, profile, totals);
    report_print(report, "L1 density", totals[DENSITY_ERROR] / totals[SCORED]);
    if (profile->log_density)
        report_print(report, "L1 log density", totals[LOG_DENSITY_ERROR] / totals[SCORED]);
    report_print(report, "L1 velocity", totals[VELOCITY_ERROR] / totals[SCORED]);
    report_print(report, "L1 pressure", totals[PRESSURE_ERROR] / totals[SCORED]);
}

void profile_report_plateau(const Report *report, const Profile *profile, const char *name,
                            double from, double to)
{
    Profile part = *profile;
    part.scored_from = from;
    part.scored_to = to;
    double totals[REPORT_TERMS];
    report_sum(report, error_terms, &part, totals);
    if (report->is_scored && totals[SCORED] > 0)
        report_print_pair(report, name, totals[DENSITY] / totals[SCORED],
                          profile->at(profile->solution, (from + to) / 2).density);
}

void symmetry_print(FILE *file, const Symmetry *symmetry)
{
    static const char *const flows[] = {"x", "radial", "azimuthal"};
    fprintf(file, "# center: %.15g %.15g %.15g\n", symmetry->center[0], symmetry->center[1],
            symmetry->center[2]);
    fprintf(file, "# axes: %.*s\n", 2 * symmetry->axes - 1, "x y z");
    fprintf(file, "# velocity: %s\n", flows[symmetry->flow]);
}

static void print_table(FILE *file, const Report *report, const void *context)
{
    const Profile *profile = context;
    const Symmetry *symmetry = &profile->symmetry;
    symmetry_print(file, symmetry);
    fprintf(file, "%s,density,velocity,pressure,internal_energy\n",
            symmetry->flow == FLOW_X ? "x" : "radius");
    /* Densities are comoving, and pressures are not. */
    double a = run_is_cosmological(report->params) ? report->time : 1;
    for (int row = 0; row < PROFILE_ROWS; row++) {
        double coordinate = profile->extent * (row + 0.5) / PROFILE_ROWS;
        GasState state = profile->at(profile->solution, coordinate);
        fprintf(file, "%.10g,%.10g,%.10g,%.10g,%.10g\n", coordinate, state.density, state.velocity,
                state.pressure,
                a * a * a * gas_internal_energy(state, eos_settings(report->params)->gamma));
    }
}

bool profile_report(const Report *report, const Profile *profile, Error *error)
{
    if (!report->is_scored)
        return true;
    print_errors(report, profile);
    return report_write_solution(report, print_table, profile, error);
}
