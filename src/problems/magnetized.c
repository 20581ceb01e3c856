#include "problems/magnetized.h"

#include <string.h>

#include "physics/mhd/settings.h"
#include "physics/sph/settings.h"

static double internal_energy(const Params *params, const MhdState *state)
{
    return gas_internal_energy((GasState){state->density, 0, state->pressure},
                               eos_settings(params)->gamma);
}

void magnetized_shape(const Params *params, MhdState state, ProblemParticle *particle)
{
    memcpy(particle->velocity, state.velocity, sizeof state.velocity);
    memcpy(particle->field, state.field, sizeof state.field);
    particle->internal_energy = internal_energy(params, &state);
}

typedef struct {
    MhdSolution solution;
    double from, to, y;
} Stretch;

static double distance(const double a[3], const double b[3])
{
    return vector_length((double[3]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

enum { SCORED, DENSITY_ERROR, VELOCITY_ERROR, PRESSURE_ERROR, FIELD_ERROR };

static void error_terms(const ProblemParticle *particle, const void *context,
                        double terms[REPORT_TERMS])
{
    const Stretch *stretch = context;
    if (particle->position[0] < stretch->from || particle->position[0] > stretch->to)
        return;
    MhdState exact = stretch->solution.at(stretch->solution.context, particle->position);
    terms[SCORED] = 1;
    terms[DENSITY_ERROR] = fabs(particle->density - exact.density);
    terms[VELOCITY_ERROR] = distance(particle->velocity, exact.velocity);
    terms[PRESSURE_ERROR] = fabs(particle->pressure - exact.pressure);
    terms[FIELD_ERROR] = distance(particle->field, exact.field);
}

void magnetized_score(const Report *report, MhdSolution solution, double from, double to)
{
    double sum[REPORT_TERMS];
    report_sum(report, error_terms, &(Stretch){solution, from, to, NAN}, sum);
    report_score(report, "L1 density", sum[DENSITY_ERROR] / sum[SCORED]);
    report_score(report, "L1 velocity", sum[VELOCITY_ERROR] / sum[SCORED]);
    report_score(report, "L1 pressure", sum[PRESSURE_ERROR] / sum[SCORED]);
    report_score(report, "L1 field",
                 sum[FIELD_ERROR] / sum[SCORED] * sqrt(mhd_permeability(report->params)));
}

static void print_table(FILE *file, const Report *report, const void *context)
{
    const Stretch *line = context;
    if (isnan(line->y))
        symmetry_print(file, &(Symmetry){.flow = FLOW_X, .axes = 1});
    else
        fprintf(file, "# y: %.15g\n", line->y);
    fputs("x,density,velocity,pressure,internal_energy,velocity_y,velocity_z,field_x,field_y,"
          "field_z\n",
          file);
    for (int row = 0; row < PROFILE_ROWS; row++) {
        const double place[3] = {line->to * (row + 0.5) / PROFILE_ROWS, fmax(line->y, 0), 0};
        MhdState state = line->solution.at(line->solution.context, place);
        vector_scale(state.field, sqrt(mhd_permeability(report->params)));
        fprintf(file, "%.10g,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g\n", place[0],
                state.density, state.velocity[0], state.pressure,
                internal_energy(report->params, &state), state.velocity[1], state.velocity[2],
                state.field[0], state.field[1], state.field[2]);
    }
}

bool magnetized_write(const Report *report, MhdSolution solution, double extent, double y,
                      Error *error)
{
    return !report->is_scored ||
           report_write_solution(report, print_table, &(Stretch){solution, 0, extent, y}, error);
}
