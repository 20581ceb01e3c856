/* Equations of state, in internal units. All but the ideal gas are functions of the density alone.
 */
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

/* Of a liquid. */
static inline float eos_rest_density(const Eos *eos)
{
    return (float)eos->pieces[0].density;
}

/* For all but the ideal gas. */
Thermodynamics eos_barotropic(const Eos *eos, float density);

/* The inverse, for a liquid and a pressure above -stiffness. */
double eos_liquid_density(const Eos *eos, double pressure);

/* Per unit mass. For the ideal gas, the `evolved` one; for other gases, P / ((gamma - 1) rho); for
 * a liquid, the work of compressing it from rest. */
double eos_internal_energy(const Eos *eos, float density, double evolved);

INLINE Thermodynamics ideal_gas(float gamma, float density, float energy)
{
    float pressure_per_density = (gamma - 1) * energy;
    return (Thermodynamics){pressure_per_density * density, sqrtf(gamma * pressure_per_density)};
}

INLINE Thermodynamics eos_evaluate(const Eos *eos, float density, float energy)
{
    return eos->type == EOS_IDEAL ? ideal_gas(eos->gamma, density, energy)
                                  : eos_barotropic(eos, density);
}

/* The same for LEAF_SIZE particles, so that the ideal gas vectorizes. */
INLINE void eos_evaluate_leaf(const Eos *eos, const float *restrict density,
                              const float *restrict energy, float *restrict pressure,
                              float *restrict sound_speed)
{
    const float gamma = eos->gamma;
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        Thermodynamics gas = ideal_gas(gamma, density[k], energy[k]);
        pressure[k] = gas.pressure;
        sound_speed[k] = gas.sound_speed;
    }
    for (size_t k = 0; eos->type != EOS_IDEAL && k < LEAF_SIZE; k++) {
        Thermodynamics gas = eos_barotropic(eos, density[k]);
        pressure[k] = gas.pressure;
        sound_speed[k] = gas.sound_speed;
    }
}

#endif
