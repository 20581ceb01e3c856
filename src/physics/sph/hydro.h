/* The SPH part of a step. A scheme says what particles tell their neighbors, and lists its passes.
 */
#ifndef ASPHODEL_PHYSICS_SPH_HYDRO_H
#define ASPHODEL_PHYSICS_SPH_HYDRO_H

#include "backend/cpu/images.h"
#include "backend/cpu/neighborhood.h"
#include "physics/liquid/liquid.h"
#include "physics/sph/eos.h"
#include "physics/sph/kernel.h"

enum { MOST_MIDDLE_PASSES = 2 };

/* The context of every function here is the Hydro. A pass writes only to its own targets' fields,
 * and neighbors see the change in the next pass. */
typedef struct {
    unsigned field_groups;
    size_t record_floats;
    LeafDescriber *describe;
    /* For solid walls; NULL if the scheme's own floats are all scalars. */
    RecordMirror *mirror;
    /* Starts with solve_support, and sets the expansion unless the forces do. NULL if the
     * density is integrated in time. */
    GroupWork *density;
    /* Over the neighbors within the target's support; NULL where unused. */
    GroupWork *middle[MOST_MIDDLE_PASSES];
    /* Over all pairs within either support. Ends with finish_forces. */
    GroupWork *forces;
} Scheme;

ISA_DECLARE(Scheme, normalized_classic_scheme);
ISA_DECLARE(Scheme, classic_scheme);
ISA_DECLARE(Scheme, modern_scheme);

/* By liquid.density. Surface tension and the normalizations need the color field. */
typedef struct {
    Scheme plain[DENSITY_METHODS], with_color[DENSITY_METHODS];
} LiquidSchemes;

ISA_DECLARE(LiquidSchemes, liquid_schemes);

/* How the search for a target's support ended. */
typedef enum { SUPPORT_SOLVED, SUPPORT_CAPPED, SUPPORT_OUTGROWN, SUPPORT_NONE } SupportOutcome;

typedef struct {
    const Params *params;
    State *state;
    Neighborhood *neighborhood;
    const Scheme *scheme;
    Kernel kernel;
    Kernel gradient_kernel; /* for the pressure gradient; the same support */
    Eos eos;                /* set by hydro_fit_box */
    Isa isa;
    Walls walls;   /* set by hydro_fit_box */
    Liquid liquid; /* likewise */
    double neighbors;
    bool fixed_support;
    LIST_OF(uint8_t) outcomes; /* for each target of the density pass under way */
    int64_t capped;            /* local targets of the last update whose support is at its cap */
} Hydro;

/* Needs no particles yet. */
Hydro hydro_create(const Params *params, Isa isa, State *state, Neighborhood *neighborhood);
void hydro_free(Hydro *hydro);

/* Refuses settings under which no h can be found. */
bool hydro_check_params(const Params *params, Error *error);

/* Sets state->support_law and the equation of state; again whenever the box changes. */
void hydro_fit_box(Hydro *hydro);

/* First values of the support, from the spacing within each leaf. */
void hydro_guess_supports(Hydro *hydro, int64_t total_particles);

/* Collective. neighborhood_sweep, with the images in solid walls and the Hydro as context. */
void hydro_sweep(Hydro *hydro, const IndexList *targets, float margin, bool mutual,
                 GroupWork *work);

/* Collective. Solves for the supports and densities of the `active` gas. On failure, which all
 * ranks agree on, some particles coincide. */
bool hydro_find_densities(Hydro *hydro, const IndexList *active, const IndexList *leaves,
                          Error *error);

/* Collective. Adds to next_acceleration and next_heating, and limits the steps. */
void hydro_accelerate(Hydro *hydro, const IndexList *active, const IndexList *leaves);

#endif
