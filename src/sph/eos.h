/* Equations of state, in internal units. */
#ifndef ASPHODEL_SPH_EOS_H
#define ASPHODEL_SPH_EOS_H

#include <math.h>

#include "base/isa.h"
#include "params/params.h"

typedef struct {
    EosType type;
    float gamma;
} Eos;

typedef struct {
    float pressure, sound_speed;
} Thermodynamics;

static inline Eos eos_create(const Params *params)
{
    return (Eos){params->eos.type, (float)params->eos.gamma};
}

INLINE Thermodynamics eos_evaluate(const Eos *eos, float density, float energy)
{
    float pressure_per_density = (eos->gamma - 1) * energy;
    return (Thermodynamics){pressure_per_density * density,
                            sqrtf(eos->gamma * pressure_per_density)};
}

#endif
