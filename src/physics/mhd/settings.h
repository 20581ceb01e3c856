/* The keys of magnetic fields. */
#ifndef ASPHODEL_PHYSICS_MHD_SETTINGS_H
#define ASPHODEL_PHYSICS_MHD_SETTINGS_H

#include "engine/module.h"

typedef enum { MAGNETIC_WALL_PSEUDOVECTOR, MAGNETIC_WALL_CONDUCTING } MagneticWallKind;

typedef struct {
    bool enabled;
    ParamList field; /* of char * */
    char *unit;
    double permeability;
    MagneticWallKind walls[3];
} MhdSettings;

extern const ParamTable mhd_keys;

static inline const MhdSettings *mhd_settings(const Params *params)
{
    return params_settings(params, &mhd_keys);
}

/* The number mu for which B^2 / (2 mu) is a pressure in the run's units, where B is what
 * MagneticField holds. */
double mhd_permeability(const Params *params);

/* The size of that unit in gauss. */
double mhd_gauss(const Params *params);

bool mhd_resolve(const ResolveContext *run, Error *error);

#endif
