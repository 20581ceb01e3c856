/* What a problem's file provides. To add a problem, define one Problem and name it in PROBLEMS. */
#ifndef ASPHODEL_PROBLEMS_DEFINITION_H
#define ASPHODEL_PROBLEMS_DEFINITION_H

#include "base/random.h"
#include "params/read.h"
#include "problems/geometry.h"
#include "problems/lattice.h"
#include "problems/numerics.h"
#include "problems/problem.h"
#include "problems/profile.h"

/* What all particles of a problem are made from. */
typedef struct {
    const Params *params;
    Layout layout;
    int64_t count;
    int64_t block_ends[LAYOUT_BLOCKS]; /* the last ID in each */
    Table *table;                      /* filled by `tabulate` */
} Scene;

struct Problem {
    const char *name;
    int dimension;         /* the default */
    int64_t resolution[3]; /* the defaults in 1, 2 and 3 dimensions; 0 where it does not exist */
    bool any_boundaries;   /* whether the user may choose them */
    bool own_box;          /* `configure` settles the box, and runs before `layout` */
    Relaxation relaxation;
    /* Suggests the end time and other defaults, and refuses settings that it cannot serve. */
    bool (*configure)(Params *params, Error *error);
    Layout (*layout)(const Params *params);
    /* Optional. */
    void (*tabulate)(const Params *params, Table *table);
    /* Optional. Completes a particle that has its ID, and the position and mass of its site. Called
     * from several threads. Positions are wrapped into the box afterwards. */
    void (*shape)(const Scene *scene, ProblemParticle *particle);
    /* Optional, and collective. */
    bool (*report)(const Report *report, Error *error);
};

#define PROBLEMS(ROW)                                                                              \
    ROW(box)                                                                                       \
    ROW(column)                                                                                    \
    ROW(dam_break)                                                                                 \
    ROW(drop)                                                                                      \
    ROW(evrard)                                                                                    \
    ROW(glass)                                                                                     \
    ROW(gresho)                                                                                    \
    ROW(jeans)                                                                                     \
    ROW(kelvin_helmholtz)                                                                          \
    ROW(plummer)                                                                                   \
    ROW(poiseuille)                                                                                \
    ROW(polytrope)                                                                                 \
    ROW(regions)                                                                                   \
    ROW(sedov)                                                                                     \
    ROW(sod)                                                                                       \
    ROW(sound_wave)                                                                                \
    ROW(sphere)                                                                                    \
    ROW(square)                                                                                    \
    ROW(tank)

#define DECLARE_PROBLEM(name) extern const Problem problem_##name;
PROBLEMS(DECLARE_PROBLEM)

/* Suggests a real number, to its last bit. */
void problem_suggest(Params *params, const char *key, double value);
/* Suggests self-gravity with G = 1. */
void problem_suggest_gravity(Params *params, double softening);
/* For a solution that exists only between two adiabatic indices. */
bool problem_check_gamma(const Params *params, double least, double most, Error *error);

Random scene_random(const Scene *scene, uint64_t id);

/* Collective. How far the gas is from unit density and from rest. */
bool box_report(const Report *report, Error *error);

#endif
