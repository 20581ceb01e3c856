/* Equations of state, in internal units. The ideal and the locally isothermal gas follow the field
 * of internal energy, and the others the density alone. */
#ifndef ASPHODEL_PHYSICS_SPH_EOS_H
#define ASPHODEL_PHYSICS_SPH_EOS_H

#include <math.h>

#include "base/isa.h"
#include "particles/box.h"

typedef enum {
    EOS_IDEAL,
    EOS_ISOTHERMAL,
    EOS_POLYTROPIC,
    EOS_BAROTROPIC,
    EOS_LOCALLY_ISOTHERMAL,
    EOS_TAIT,
    EOS_LINEAR
} EosType;

enum { MOST_EOS_BREAKS = 8 };

/* From `density` on, P = pressure (rho / density)^exponent. The first piece holds below it too. */
typedef struct {
    double density, pressure, exponent;
} PowerLaw;

/* P / rho */
double power_law_per_density(const PowerLaw *law, double density);

/* A liquid is one power law, less its value at the rest density. */
typedef struct {
    EosType type;
    float gamma;
    float sound_index; /* c^2 rho / P, where the pressure follows the energy */
    bool clamp_pressure;
    int piece_count;
    PowerLaw pieces[MOST_EOS_BREAKS + 1];
} Eos;

typedef struct {
    float pressure, sound_speed;
} Thermodynamics;

static inline bool eos_is_liquid(EosType type)
{
    return type == EOS_TAIT || type == EOS_LINEAR;
}

static inline bool eos_follows_energy(EosType type)
{
    return type == EOS_IDEAL || type == EOS_LOCALLY_ISOTHERMAL;
}

/* Of a liquid. */
static inline float eos_rest_density(const Eos *eos)
{
    return (float)eos->pieces[0].density;
}

/* Where the pressure follows the density alone. */
Thermodynamics eos_barotropic(const Eos *eos, float density);

/* The inverse, for a liquid and a pressure above -stiffness. */
double eos_liquid_density(const Eos *eos, double pressure);

/* Per unit mass. The `evolved` one if the pressure follows that; for other gases, P / ((gamma - 1)
 * rho); for a liquid, the work of compressing it from rest. */
double eos_internal_energy(const Eos *eos, float density, double evolved);

INLINE Thermodynamics ideal_gas(float gamma, float sound_index, float density, float energy)
{
    float pressure_per_density = (gamma - 1) * energy;
    return (Thermodynamics){pressure_per_density * density,
                            sqrtf(sound_index * pressure_per_density)};
}

INLINE Thermodynamics eos_evaluate(const Eos *eos, float density, float energy)
{
    return eos_follows_energy(eos->type) ? ideal_gas(eos->gamma, eos->sound_index, density, energy)
                                         : eos_barotropic(eos, density);
}

/* The same for LEAF_SIZE particles, so that the ideal gas vectorizes. */
INLINE void eos_evaluate_leaf(const Eos *eos, const float *restrict density,
                              const float *restrict energy, float *restrict pressure,
                              float *restrict sound_speed)
{
    const float gamma = eos->gamma, sound_index = eos->sound_index;
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        Thermodynamics gas = ideal_gas(gamma, sound_index, density[k], energy[k]);
        pressure[k] = gas.pressure;
        sound_speed[k] = gas.sound_speed;
    }
    for (size_t k = 0; !eos_follows_energy(eos->type) && k < LEAF_SIZE; k++) {
        Thermodynamics gas = eos_barotropic(eos, density[k]);
        pressure[k] = gas.pressure;
        sound_speed[k] = gas.sound_speed;
    }
}

#endif
