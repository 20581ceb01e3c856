/* Values that carry their unit, such as "100 kyr". They are read in cgs, and become numbers in the
 * run's units once those are known, which may take the initial conditions. */
#ifndef ASPHODEL_PARAMS_MEASURE_H
#define ASPHODEL_PARAMS_MEASURE_H

#include "base/memory.h"
#include "params/unit.h"

/* What a key measures. */
struct Measure {
    const char *name, *example;
    double length, mass, time, temperature; /* the exponents of its unit, in three dimensions */
    bool per_volume;                        /* in fewer dimensions, per area or per length */
    bool is_cgs; /* the key is in seconds or kelvin, whatever the run's units */
    /* For a key whose dimension follows from other keys; the members above then do not count. */
    Measure (*of)(const Params *params);
};

extern const Measure measure_length, measure_mass, measure_time, measure_speed,
    measure_acceleration, measure_density, measure_diffusivity, measure_temperature,
    measure_wall_time;

/* A part of a row. */
#define MEASURES(what) .measure = &measure_##what

typedef struct {
    const ParamRow *row, *owner; /* they differ for a member of a record */
    double *item;                /* where the row keeps it */
    double cgs;
    Dimension dimension;
    int hubble;    /* the power of h that `cgs` lacks */
    bool says_cgs; /* in place of a unit, for a dimension that is hard to write */
    char *place, *text;
} Measured;

typedef LIST_OF(Measured) MeasuredList;

/* Fills in the members from `cgs` to `says_cgs`. False if the text is no number with a unit. */
bool measured_parse(const char *text, Measured *value);
void measured_free(Measured *value);

/* Whether it is one of `measure` in that many dimensions. */
bool measured_fits(const Measured *value, const Measure *measure, int dimension);

/* With the h of `params`. */
double measured_in_cgs(const Measured *value, const Params *params);

/* In the run's units, as far as `params` has them; see params_units. */
double measured_number(const Measured *value, const Measure *measure, const Params *params);

/* Why it does not fit, or is no value at all. The caller frees the text. */
char *measure_complaint(const char *key, const Measure *measure, int dimension, const char *text);

#endif
