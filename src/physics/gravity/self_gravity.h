/* The particles' attraction of each other: a Barnes & Hut (1986) tree with quadrupoles. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SELF_GRAVITY_H
#define ASPHODEL_PHYSICS_GRAVITY_SELF_GRAVITY_H

#include "physics/gravity/walk.h"
#include "physics/sph/hydro.h"

/* About what the tree takes per particle, beside the fields. */
enum { GRAVITY_BYTES_EACH = 70 };

/* Nothing in here outlasts a step that could not be rebuilt from the State, bit for bit. */
typedef struct {
    const Params *params;
    Hydro *hydro;
    Isa isa;
    MassTree tree;
    Ewald ewald;
    double constant;  /* G, in internal units */
    int64_t rebuilds; /* the neighborhood's, when the tree was laid out */
    IndexList kicked; /* the leaves that were active in the last step */
    LIST_OF(Walker) walkers;
    int64_t interactions; /* a running total */
} SelfGravity;

/* Refuses boxes that it cannot handle. */
bool self_gravity_check_params(const Params *params, Error *error);

/* The groups of fields that it needs; none if it is off. */
unsigned self_gravity_field_groups(const Params *params, bool has_gas);

/* Needs no particles yet. Takes the State and the Domain from `hydro`. */
SelfGravity self_gravity_create(const Params *params, Isa isa, Hydro *hydro);
void self_gravity_free(SelfGravity *gravity);

/* Collective, once before the first step, with all particles active. Estimates the accelerations,
 * against which the errors of nodes are weighed. */
void self_gravity_prime(SelfGravity *gravity, const IndexList *leaves);

/* Collective, in every step, once the densities are known. Adds to next_acceleration of the active
 * particles of `leaves`, sets their potential and limits their steps. `gas` is the active gas. */
void self_gravity_accelerate(SelfGravity *gravity, const IndexList *leaves, const IndexList *gas);

/* Collective, between steps. Brings the potential of every particle up to now, at the cost of a
 * step of all. That changes no later step. `leaves` are the active ones. */
void self_gravity_find_potentials(SelfGravity *gravity, const IndexList *leaves);

/* As last found, in the user's units; 0 without self-gravity. */
double self_gravity_potential(const State *state, size_t i);

#endif
