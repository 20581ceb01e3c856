/* What a problem's file provides. To add a problem, define one Problem and name it in PROBLEMS. */
#ifndef ASPHODEL_PROBLEMS_DEFINITION_H
#define ASPHODEL_PROBLEMS_DEFINITION_H

#include "base/geometry.h"
#include "base/random.h"
#include "params/read.h"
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
} ProblemScene;

/* What its numbers are in. */
typedef enum {
    UNITS_NONE,
    UNITS_SI,                /* m, kg and s */
    UNITS_STELLAR,           /* au, Msun and yr */
    UNITS_STELLAR_IF_NEEDED, /* those, if one of its own values has a unit */
    UNITS_INTERSTELLAR       /* pc, Msun and Myr */
} ProblemUnits;

struct Problem {
    const char *name;
    int dimension;         /* the default */
    int64_t resolution[3]; /* the defaults in 1, 2 and 3 dimensions; 0 where it does not exist */
    bool any_boundaries;   /* whether the user may choose them */
    bool own_box;          /* `configure` settles the box, and runs before `layout` */
    bool takes_count;      /* initial_conditions.count may stand for the resolution */
    bool is_magnetic;      /* it turns mhd on */
    Relaxation relaxation;
    ProblemUnits units;
    const Cosmology *universe; /* the default of a cosmological problem, which sets its units */
    /* Suggests the end time and other defaults, and refuses settings that it cannot serve. */
    bool (*configure)(Params *params, Error *error);
    /* Optional, and collective. Reads the files that its keys name. A restart goes without. */
    bool (*read_files)(MPI_Comm comm, Params *params, Error *error);
    Layout (*layout)(const Params *params);
    /* Optional. */
    void (*tabulate)(const Params *params, Table *table);
    /* Optional, and collective. Changes this rank's share of the sites as a whole. */
    void (*perturb)(MPI_Comm comm, const ProblemScene *scene, ParticleSet *set);
    /* Optional. Completes a particle that has its ID, and the position and mass of its site. Called
     * from several threads. Positions are wrapped into the box afterwards. */
    void (*shape)(const ProblemScene *scene, ProblemParticle *particle);
    /* Optional, and collective. */
    bool (*report)(const Report *report, Error *error);
    /* A run is scored only if its physics is the problem's own, but for the keys that the solution
     * follows: patterns such as "eos.gamma|box.*". */
    const char *follows;
    bool follows_isothermal; /* and eos.type, if that is isothermal */
    /* Optional. Why the solution does not hold with those keys or at this age; NULL if it does. */
    const char *(*objection)(const Params *params, double age);
};

#define PROBLEMS(ROW)                                                                              \
    ROW(alfven_wave)                                                                               \
    ROW(bondi)                                                                                     \
    ROW(boss_bodenheimer)                                                                          \
    ROW(box)                                                                                       \
    ROW(brio_wu)                                                                                   \
    ROW(column)                                                                                    \
    ROW(cooling_box)                                                                               \
    ROW(dam_break)                                                                                 \
    ROW(disk)                                                                                      \
    ROW(drop)                                                                                      \
    ROW(evrard)                                                                                    \
    ROW(field_loop)                                                                                \
    ROW(glass)                                                                                     \
    ROW(gresho)                                                                                    \
    ROW(jeans)                                                                                     \
    ROW(kelvin_helmholtz)                                                                          \
    ROW(lcdm)                                                                                      \
    ROW(magnetized_core)                                                                           \
    ROW(noh)                                                                                       \
    ROW(orbits)                                                                                    \
    ROW(orszag_tang)                                                                               \
    ROW(plummer)                                                                                   \
    ROW(poiseuille)                                                                                \
    ROW(polytrope)                                                                                 \
    ROW(pythagorean)                                                                               \
    ROW(radiative_shock)                                                                           \
    ROW(rayleigh_taylor)                                                                           \
    ROW(regions)                                                                                   \
    ROW(ring)                                                                                      \
    ROW(ryu_jones)                                                                                 \
    ROW(sedov)                                                                                     \
    ROW(shu)                                                                                       \
    ROW(sod)                                                                                       \
    ROW(sound_wave)                                                                                \
    ROW(sphere)                                                                                    \
    ROW(square)                                                                                    \
    ROW(streams)                                                                                   \
    ROW(supernova_remnant)                                                                         \
    ROW(tank)                                                                                      \
    ROW(thermal_instability)                                                                       \
    ROW(turbulence)                                                                                \
    ROW(zeldovich)

#define DECLARE_PROBLEM(name) extern const Problem problem_##name;
PROBLEMS(DECLARE_PROBLEM)

/* Suggests a real number, to its last bit. */
void problem_suggest(Params *params, const char *key, double value);
/* A `configure` for a problem that only ends at time 1. */
bool problem_end_at_time_one(Params *params, Error *error);
/* Suggests self-gravity with G = 1. */
void problem_suggest_gravity(Params *params, double softening);
/* Suggests a uniform gravitational field along one axis. */
void problem_suggest_uniform_gravity(Params *params, int axis, double acceleration);
/* Refuses a box.size other than `size`. */
bool problem_suggest_size(Params *params, const double size[3], Error *error);
/* For a solution that exists only between two adiabatic indices. */
bool problem_check_gamma(const Params *params, double least, double most, Error *error);

static inline int up_axis(const Params *params)
{
    return (int)params->dimension - 1;
}

Random scene_random(const ProblemScene *scene, uint64_t id);

/* Sod's tube: unit density for x < 1, and an eighth of it up to x = 2, in sites of one mass. It is
 * `width` wide, or eight cells of the thin side if that is more. */
Layout sod_layout(const Params *params, double width);

/* Collective. How far the gas is from unit density and from rest. */
bool box_report(const Report *report, Error *error);

#endif
