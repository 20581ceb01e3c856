/* The keys of cooling and heating. */
#ifndef ASPHODEL_PHYSICS_COOLING_SETTINGS_H
#define ASPHODEL_PHYSICS_COOLING_SETTINGS_H

#include "engine/module.h"

typedef enum {
    COOLING_NONE,
    COOLING_BETA,
    COOLING_TABLE, /* this and the rest are radiative */
    COOLING_KOYAMA_INUTSUKA,
    COOLING_PRIMORDIAL,
    COOLING_METAL_LINE
} CoolingType;

typedef enum { PER_NH_NH, PER_NE_NH } TableNormalization;

enum { MOST_COOLING_ROWS = 10000 };

/* The mass fraction of metals in the Sun of Anders & Grevesse (1989), which the lines are for. */
static const double SOLAR_METALLICITY = 0.02;

typedef struct {
    CoolingType type;
    double beta;
    char *file;
    ParamList temperatures, lambdas; /* of double */
    TableNormalization per;
    double hydrogen_fraction, heating_rate, metallicity;
} CoolingSettings;

extern const ParamTable cooling_keys;

static inline const CoolingSettings *cooling_settings(const Params *params)
{
    return params_settings(params, &cooling_keys);
}

static inline bool cooling_is_radiative(const Params *params)
{
    return cooling_settings(params)->type >= COOLING_TABLE;
}

/* Whether the molecular weight follows the temperature. */
static inline bool cooling_ionizes(const Params *params)
{
    return cooling_settings(params)->type >= COOLING_PRIMORDIAL;
}

/* n_H in 1/cm^3 at unit density in the run's units, also without cooling. In fewer than three
 * dimensions, the gas is one unit of length thick. */
double hydrogen_per_density(const Params *params);

/* The passive scalar whose first value scales the metal lines, or NULL. */
const char *cooling_metals_scalar(const Params *params);

/* Without such a scalar: that of all gas, in units of the Sun's. A table counts as solar. */
double cooling_uniform_metallicity(const Params *params);

/* Parts of cooling_resolve, for a problem that needs them sooner: the type that the other keys
 * imply, and for a radiative one, the hydrogen fraction and the heating rate. */
void cooling_suggest_type(Params *params);
void cooling_suggest_gas(Params *params);

/* Collective. Completes and checks the keys, and logs what was chosen. */
bool cooling_resolve(const ResolveContext *run, Error *error);

/* Collective. Refuses gas whose metallicity is no mass fraction. */
bool cooling_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error);

#endif
