/* What all SPH schemes share: the fields of gas, the search for the supports, and the outputs. The
 * module does little until the module of the chosen scheme calls sph_plan_scheme. */
#ifndef ASPHODEL_PHYSICS_SPH_SPH_H
#define ASPHODEL_PHYSICS_SPH_SPH_H

#include "engine/launch.h"
#include "engine/module.h"
#include "physics/sph/settings.h"

extern const Module sph_module;

typedef struct {
    /* The start of the constants of all its kernels. sph_plan_scheme fills it. */
    Hydro *hydro;
    size_t constants_size;
    Record record; /* begins as physics/sph/record.h says; its constants are filled in */

    /* Starts with solve_support, and sets the expansion unless the forces do. NULL if the density
     * is integrated in time; then the scheme sets the first supports itself. */
    PairKernel *density[ISA_COUNT];
    /* Over the neighbors within the target's support, once their densities are known; or NULL. */
    PairKernel *gradients[ISA_COUNT];
    /* Over all pairs within either support. Ends with finish_forces. */
    PairKernel *forces[ISA_COUNT];
    bool spares_record; /* as in Pass, for all of these */
    bool is_normalized; /* it has Hydro.partition and the two fields after that */
} Scheme;

/* The module's `self`. */
typedef struct {
    Scheme scheme;
    Pass density;
    int64_t capped; /* local targets of the last update whose support is at its cap */
    int64_t capped_at_last_warning;
} Sph;

/* Whether the run has gas under this scheme. */
static inline bool sph_uses(const Plan *plan, SchemeName scheme)
{
    return plan->has_gas && hydro_settings(plan->params)->scheme == scheme;
}

/* For the plan of a scheme's module. Declares the shared fields, and plans the scheme's passes. */
void sph_plan_scheme(Plan *plan, const Scheme *scheme);

/* Once a scheme is planned. */
static inline const Sph *sph_of(const Plan *plan)
{
    return plan_module(plan, &sph_module);
}

/* The rest is among the module's own files. */

/* The tasks of STAGE_START, STAGE_SUPPORTS and STAGE_SYNCHRONIZED; their `self` is the Sph. */
TaskFunction sph_find_first_densities, sph_find_densities, sph_warn_of_caps;

/* Needs the fields. */
void sph_plan_quantities(Plan *plan, const Hydro *hydro);

#endif
