/* Every setting of a run. A row of the parameter table describes each: key, default, range, help.
 * A setting without a default stays NAN (reals), 0 (integers), NULL (text) or empty (lists). */
#ifndef ASPHODEL_PARAMS_PARAMS_H
#define ASPHODEL_PARAMS_PARAMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each enum lists its values in the order of its names in table.c. */
typedef enum {
    BOUNDARY_PERIODIC,
    BOUNDARY_OPEN,
    BOUNDARY_REFLECTING,
    BOUNDARY_REFLECTING_LOW,
    BOUNDARY_REFLECTING_HIGH,
    BOUNDARY_FREE_SLIP,
    BOUNDARY_FREE_SLIP_LOW,
    BOUNDARY_FREE_SLIP_HIGH,
    BOUNDARY_NO_SLIP,
    BOUNDARY_NO_SLIP_LOW,
    BOUNDARY_NO_SLIP_HIGH,
    BOUNDARY_OUTFLOW,
    BOUNDARY_OUTFLOW_LOW,
    BOUNDARY_OUTFLOW_HIGH,
    BOUNDARY_REFLECTING_OUTFLOW,
    BOUNDARY_FREE_SLIP_OUTFLOW,
    BOUNDARY_NO_SLIP_OUTFLOW,
    BOUNDARY_OUTFLOW_REFLECTING,
    BOUNDARY_OUTFLOW_FREE_SLIP,
    BOUNDARY_OUTFLOW_NO_SLIP
} Boundary;
typedef enum { STEPPING_INDIVIDUAL, STEPPING_GLOBAL } Stepping;
typedef enum { SEARCH_TREE, SEARCH_LINKED_LIST } SearchType;
typedef enum { REGION_BOX, REGION_SPHERE } RegionShape;
typedef enum { PRECISION_MIXED, PRECISION_SINGLE, PRECISION_DOUBLE } Precision;
typedef enum { CHOSEN_GADGET, CHOSEN_SWIFT } ChosenConvention;
typedef enum { SIMD_AUTO, SIMD_AVX512, SIMD_AVX2, SIMD_PORTABLE } InstructionSet;
typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU, DEVICE_EMULATED } DeviceChoice;
typedef struct {
    RegionShape shape;
    double low[3], high[3], center[3], radius;
    double velocity[3];
    bool hydrostatic;
} Region;

typedef struct {
    double mass, semimajor_axis, eccentricity, accretion_radius;
} Companion;

/* A setting that holds any number of values; the table says of which type. */
typedef struct {
    void *items;
    size_t count;
} ParamList;

enum { MODULE_SETTINGS_BYTES = 2048 };

/* Where each value came from; private to the reader. */
typedef struct ParamOrigins ParamOrigins;

typedef struct {
    struct {
        char *file;
        char *problem;
        int64_t resolution, count;
        int64_t seed;
        char *profile;
        double polytropic_index;
        double relaxation_tolerance;
        double temperature;
        bool take_as_static;
        ChosenConvention convention;
        ParamList regions; /* of Region */
        double star_mass, disk_mass, inner_radius, outer_radius, density_slope;
        ParamList companions; /* of Companion */
        double mass_to_flux;
        bool gas, fixed_amplitudes;
        double sigma_8, spectral_index, spectrum_redshift;
        char *spectrum;
        ParamList wavenumbers, powers; /* of double */
    } initial_conditions;
    struct {
        double length, mass, velocity, time; /* in cgs */
        bool over_h;
        double hubble;    /* a copy of cosmology.hubble; 0 without one */
        bool are_assumed; /* neither the user nor the initial conditions have stated any */
    } units;
    int64_t dimension; /* kernel.dim */

    struct {
        Boundary boundaries[3];
        double size[3];
    } box;
    struct {
        double start, end;
        bool is_open; /* time.end may be absent, or is, and then `end` only stands in for it */
        Stepping stepping;
        double force_factor;
        int64_t limiter_ratio;
        double max_step, fixed_step;
    } time;
    struct {
        SearchType type;
        double cell_size;
        int64_t cells_per_query;
        double verlet_skin, rebuild_displacement;
    } neighbor_search;
    struct {
        char *directory;
        double snapshot_interval;
        ParamList snapshot_times; /* of double */
        double statistics_interval;
        ParamList fields; /* of char * */
        Precision precision;
        int64_t compression;
        bool power_spectrum, groups;
        int64_t power_spectrum_mesh, group_min_members;
        double group_linking_factor, group_linking_length;
    } output;
    struct {
        double interval_seconds, wall_limit_seconds, margin_seconds;
    } checkpoint;
    struct {
        DeviceChoice device;
        InstructionSet instruction_set;
        double memory_imbalance;
        int64_t message_bytes, tile_particles;
    } parallel;
    _Alignas(max_align_t) char of_modules[MODULE_SETTINGS_BYTES]; /* see params_settings */

    ParamOrigins *origins;
} Params;

/* In cgs. */
typedef struct {
    double length, mass, time;
} Units;

/* With the same unit of speed. */
static inline Units units_over(Units units, double hubble)
{
    return (Units){units.length / hubble, units.mass / hubble, units.time / hubble};
}

/* Those of the run, with any h inside them. What `units` leaves out is cm, g and cm/s. */
Units params_units(const Params *params);

#endif
