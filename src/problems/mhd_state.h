/* The state of magnetized gas, in the units in which B^2 / 2 is a pressure. */
#ifndef ASPHODEL_PROBLEMS_MHD_STATE_H
#define ASPHODEL_PROBLEMS_MHD_STATE_H

enum { MHD_VALUES = 9 };

typedef union {
    struct {
        double density, pressure, velocity[3], field[3];
        double cleaning; /* the potential psi of Dedner et al. (2002), on a grid */
    };
    double values[MHD_VALUES];
} MhdState;

/* A solution, as a function of place. */
typedef struct {
    MhdState (*at)(const void *context, const double position[3]);
    const void *context;
} MhdSolution;

#endif
