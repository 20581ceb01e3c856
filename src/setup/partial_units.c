#include "setup/partial_units.h"

#include <math.h>

#include "params/read.h"

/* A parsec or a solar mass may be typed with four digits. */
static const double SAME_UNIT = 1e-3;

enum { KINDS = 4 };
static const struct {
    const char *key, *cgs;
} kinds[KINDS] = {
    {"units.length", "cm"}, {"units.mass", "g"}, {"units.velocity", "cm/s"}, {"units.time", "s"}};

void partial_units_suggest(Params *params, const PartialUnits *stated)
{
    const double sizes[KINDS] = {stated->length, stated->mass, stated->speed, stated->time};
    for (int k = 0; k < KINDS; k++)
        if (sizes[k] > 0)
            params_suggest(params, kinds[k].key, "%.17g", sizes[k]);
}

bool partial_units_check(const Params *params, const PartialUnits *stated, Units run, Error *error)
{
    const double sizes[KINDS] = {stated->length, stated->mass, stated->speed, stated->time};
    const double own[KINDS] = {run.length, run.mass, run.length / run.time, run.time};
    for (int k = 0; k < KINDS; k++)
        if (sizes[k] > 0 && fabs(own[k] / sizes[k] - 1) > SAME_UNIT)
            return params_refuse(params, kinds[k].key, error,
                                 "%s is %.4g %s, and %s has %.4g %s; it can be converted only if "
                                 "it states the units of positions, masses and velocities",
                                 kinds[k].key, own[k], kinds[k].cgs,
                                 params->initial_conditions.file, sizes[k], kinds[k].cgs);
    return true;
}
