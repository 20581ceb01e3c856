/* What a file says of the physics of the run that wrote it, in the file's units. */
#ifndef ASPHODEL_PARTICLES_STATED_RUN_H
#define ASPHODEL_PARTICLES_STATED_RUN_H

#include <stdbool.h>

enum { FOREIGN_PHYSICS_SIZE = 32 };

typedef enum {
    STATED_NO_FIELD,
    STATED_CENTRAL_MASS, /* one point mass at the origin */
    STATED_OTHER_FIELD
} StatedField;

/* Up to this `misfit`, two laws count as the same. */
#define LARGEST_DISK_MISFIT 0.02

typedef struct {
    bool is_known;   /* else all is zero */
    bool is_binding; /* it gives a run its defaults, as do the header's gas law and G */
    bool is_partial; /* the file was not meant to start a run, and has no velocities */
    /* P / rho^gamma of a polytropic gas, and else the squared sound speed: of a barotropic gas
     * below its first break, and of a locally isothermal gas at unit distance. 0 if it is not
     * known. */
    double polytropic_constant;
    /* Of a locally isothermal gas: */
    double q;
    double central_mass; /* that the distance refers to; 0 if it is not known */
    double misfit; /* the rms relative error of the sound speed under a run's law; may be NAN */
    bool self_gravity;
    int sink_type; /* 0 if there are no sinks */
    StatedField external;
    char foreign_physics[FOREIGN_PHYSICS_SIZE]; /* what no run has, such as "radiation" */
} StatedRun;

static inline bool stated_run_has_gravity(const StatedRun *run)
{
    return run->self_gravity || run->sink_type != 0 || run->external != STATED_NO_FIELD;
}

#endif
