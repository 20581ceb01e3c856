#include "problems/wave.h"

#include "base/geometry.h"
#include "base/portable_math.h"
#include "problems/numerics.h"

double wave_density(double x)
{
    return 1 + WAVE_AMPLITUDE * portable_sin_turns(x);
}

static double mass_before(double x, const void *context)
{
    (void)context;
    return x + WAVE_AMPLITUDE * (1 - portable_cos_turns(x)) / (2 * M_PI);
}

void wave_shape(const Profile *profile, double gamma, ProblemParticle *particle)
{
    particle->position[0] = find_root(mass_before, NULL, particle->position[0], 0, 1);
    GasState state = profile->at(profile->solution, particle->position[0]);
    particle->velocity[0] = state.velocity;
    particle->internal_energy = gas_internal_energy(state, gamma);
}

enum { MASS, VOLUME, DENSITY_SINE, DENSITY_COSINE, VELOCITY_SINE, VELOCITY_COSINE, ENERGY };

static void summary_terms(const ProblemParticle *particle, const void *context,
                          double terms[REPORT_TERMS])
{
    (void)context;
    double sine = portable_sin_turns(particle->position[0]);
    double cosine = portable_cos_turns(particle->position[0]);
    double volume = particle->mass / particle->density;
    terms[MASS] = particle->mass;
    terms[VOLUME] = volume;
    terms[DENSITY_SINE] = volume * (particle->density - 1) * sine;
    terms[DENSITY_COSINE] = volume * (particle->density - 1) * cosine;
    terms[VELOCITY_SINE] = volume * particle->velocity[0] * sine;
    terms[VELOCITY_COSINE] = volume * particle->velocity[0] * cosine;
    terms[ENERGY] = particle->mass * vector_dot(particle->velocity, particle->velocity) / 2;
}

static Mode mode(double sine, double cosine, double volume)
{
    return (Mode){2 * hypot(sine, cosine) / volume, atan2(-cosine, sine) / (2 * M_PI)};
}

WaveSummary wave_summarize(const Report *report)
{
    double sum[REPORT_TERMS];
    report_sum(report, summary_terms, NULL, sum);
    return (WaveSummary){mode(sum[DENSITY_SINE], sum[DENSITY_COSINE], sum[VOLUME]),
                         mode(sum[VELOCITY_SINE], sum[VELOCITY_COSINE], sum[VOLUME]),
                         sum[ENERGY] / sum[MASS]};
}

Profile wave_profile(GasState (*at)(const void *solution, double x), const void *solution)
{
    return (Profile){.at = at,
                     .solution = solution,
                     .symmetry = {.flow = FLOW_X, .axes = 1},
                     .extent = 1,
                     .scored_to = 1};
}

double wave_breaking_time(double gamma)
{
    return 1 / (M_PI * (gamma + 1) * WAVE_AMPLITUDE);
}
