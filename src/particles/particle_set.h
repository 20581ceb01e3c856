/* Particles as files hold them: plain doubles in the user's units and coordinates. */
#ifndef ASPHODEL_PARTICLES_PARTICLE_SET_H
#define ASPHODEL_PARTICLES_PARTICLE_SET_H

#include "base/rows.h"
#include "params/boundary.h"
#include "particles/cosmology.h"
#include "particles/dataset.h"
#include "particles/magnetism.h"
#include "particles/particles.h"
#include "particles/stated_run.h"

static inline int64_t total_count(const int64_t counts[PARTICLE_TYPES])
{
    int64_t total = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        total += counts[type];
    return total;
}

/* In cgs, and 0 where there is none. The unit of time counts only without that of speed. */
typedef struct {
    double length, mass, speed, time;
} PartialUnits;

static inline bool partial_units_exist(const PartialUnits *units)
{
    return units->length + units->mass + units->speed + units->time > 0;
}

/* `constant` is G in the units that `units` are given in. */
static inline double gravitational_constant_in(Units units, double constant)
{
    double speed = units.length / units.time;
    return constant * units.mass / units.length / (speed * speed);
}

/* Of a monatomic gas, which every code assumes unless it is told otherwise. */
#define USUAL_ADIABATIC_INDEX (5.0 / 3)

enum { GAS_LAW_SIZE = 32 };

/* What is known about all particles together; the same on every rank. */
typedef struct {
    double time;
    int dimension;
    double box_size[3]; /* 0 where there is none */
    bool has_boundaries;
    bool periodic[3];
    WallKind walls[3][WALL_SIDES];
    PartialUnits partial_units; /* of a file that states too few to be converted */
    bool has_units;
    bool units_are_assumed; /* by the run that wrote it, because nobody stated any */
    Units units;
    bool cosmological;      /* `time` is a scale factor */
    bool energy_is_entropy; /* `internal_energy` holds P / rho^gamma */
    bool energy_is_temperature;
    /* What a file may state beyond that; 0 where it does not. */
    bool has_dimension;            /* else `dimension` follows from the data */
    bool is_radial;                /* the one coordinate is the radius of spherical shells */
    bool has_inflow[3];            /* gas enters and leaves through both ends of the axis */
    bool is_open_for_gravity_only; /* the gas was periodic along the open axes */
    double adiabatic_index;
    char gas_law[GAS_LAW_SIZE]; /* the name of its equation of state, unless that is ideal */
    double gravitational_constant;
    Cosmology cosmology;
    FileConvention convention;
    StatedRun run;
    Magnetism magnetism;
} SetHeader;

/* Where it states none, those that readers assume. */
static inline Units header_units(const SetHeader *header)
{
    return header->has_units ? header->units : (Units){1, 1, 1};
}

/* In a file or in a run. */
static inline bool header_has_field(const SetHeader *header)
{
    return header->magnetism.is_present || header->magnetism.was_evolved;
}

/* Without units, it does not follow from a size in gauss. */
static inline bool header_states_permeability(const SetHeader *header)
{
    const Magnetism *field = &header->magnetism;
    return field->permeability != 0 || (field->gauss != 0 && header->has_units);
}

static inline double header_permeability(const SetHeader *header)
{
    return magnetism_permeability(&header->magnetism, header_units(header));
}

static inline Boundary header_boundary(const SetHeader *header, int axis)
{
    return header->periodic[axis] ? BOUNDARY_PERIODIC : boundary_with_walls(header->walls[axis]);
}

static inline bool header_has_wall(const SetHeader *header, int axis)
{
    return header->walls[axis][WALL_LOW] != WALL_NONE ||
           header->walls[axis][WALL_HIGH] != WALL_NONE;
}

static inline bool header_has_walls(const SetHeader *header)
{
    return header_has_wall(header, 0) || header_has_wall(header, 1) || header_has_wall(header, 2);
}

/* This rank's share. The shares of ranks 0, 1, ... joined end to end are the same sequence on any
 * number of ranks. */
typedef struct {
    SetHeader header;
    size_t count;
    double (*position)[3];
    double (*velocity)[3];
    double *mass;
    double *internal_energy; /* per unit mass; 0 for collisionless particles */
    double *density;         /* NULL unless given; then 0 where it is not known */
    uint64_t *id;
    uint8_t *type;
    Extras extras;
    double *extra_values[MOST_EXTRAS]; /* all components of a particle together */
} ParticleSet;

/* Leaves the header alone and zeroes the arrays; there are no densities or extras yet. */
void particle_set_allocate(ParticleSet *set, size_t count);
/* Gives an allocated set these extras, as zeros. Their names must outlive it. */
void particle_set_allocate_extras(ParticleSet *set, const Extras *extras);
bool particle_set_has_extra(const ParticleSet *set, const char *name);
/* The values of that extra, which is added as zeros if the set lacks it. */
double *particle_set_need_extra(ParticleSet *set, const QuantityRow *row);
/* The particles of all `parts` but those of TYPE_NONE, with the header and the datasets of the
 * first. Any other that has particles has the same extras, in any order. */
ParticleSet particle_set_join(const ParticleSet *parts, size_t count);
void particle_set_free(ParticleSet *set);

#endif
