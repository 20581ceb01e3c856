/* Every setting of a run. The table in table.c describes each member: key, default, range, help.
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
    BOUNDARY_NO_SLIP_HIGH
} Boundary;
typedef enum { STEPPING_INDIVIDUAL, STEPPING_GLOBAL } Stepping;
typedef enum {
    KERNEL_CUBIC_SPLINE,
    KERNEL_QUINTIC_SPLINE,
    KERNEL_WENDLAND_C2,
    KERNEL_WENDLAND_C4,
    KERNEL_WENDLAND_C6,
    KERNEL_GAUSSIAN,
    KERNEL_POLY6,
    KERNEL_SPIKY
} KernelFamily;
/* The families follow in their order. */
typedef enum { GRADIENT_SAME, GRADIENT_FIRST_FAMILY } GradientFamily;
typedef enum {
    NORMALIZATION_NONE,
    NORMALIZATION_SHEPARD,
    NORMALIZATION_GRADIENT
} NormalizationMode;
typedef enum { SEARCH_TREE, SEARCH_LINKED_LIST } SearchType;
typedef enum { SCHEME_CLASSIC, SCHEME_MODERN, SCHEME_LIQUID } SchemeName;
typedef enum { DENSITY_CONTINUITY, DENSITY_SUMMATION, DENSITY_METHODS } DensityMethod;
typedef enum { PRESSURE_MONAGHAN, PRESSURE_MULLER } PressureForm;
typedef enum { REGION_BOX, REGION_SPHERE } RegionShape;
typedef enum {
    VISCOSITY_RECONSTRUCTED,
    VISCOSITY_SIGNAL_VELOCITY,
    VISCOSITY_MONAGHAN_GINGOLD
} ViscosityForm;
typedef enum {
    EOS_IDEAL,
    EOS_ISOTHERMAL,
    EOS_POLYTROPIC,
    EOS_BAROTROPIC,
    EOS_TAIT,
    EOS_LINEAR
} EosType;
typedef enum { PRECISION_MIXED, PRECISION_SINGLE, PRECISION_DOUBLE } Precision;
typedef enum { SIMD_AUTO, SIMD_AVX512, SIMD_AVX2, SIMD_PORTABLE } InstructionSet;
typedef enum {
    EXTERNAL_UNIFORM,
    EXTERNAL_POINT_MASS,
    EXTERNAL_PLUMMER,
    EXTERNAL_HERNQUIST,
    EXTERNAL_NFW
} ExternalType;

/* As in GADGET: type 0 is gas, the others are collisionless. */
enum { TYPE_GAS = 0, PARTICLE_TYPES = 6 };

typedef struct {
    ExternalType type;
    double acceleration[3];
    double mass, radius, center[3];
} ExternalField;

typedef struct {
    RegionShape shape;
    double low[3], high[3], center[3], radius;
    double velocity[3];
    bool hydrostatic;
} Region;

/* A setting that holds any number of values; the table says of which type. */
typedef struct {
    void *items;
    size_t count;
} ParamList;

/* Where each value came from; private to the reader. */
typedef struct ParamOrigins ParamOrigins;

typedef struct {
    struct {
        char *file;
        char *problem;
        int64_t resolution;
        int64_t seed;
        char *profile;
        double relaxation_tolerance;
        double temperature;
        bool take_as_static;
        ParamList regions; /* of Region */
    } initial_conditions;
    struct {
        double length, mass, velocity, time; /* in cgs */
    } units;
    struct {
        Boundary boundaries[3];
        double size[3];
        double restitution;
        bool wall_pressure;
    } box;
    struct {
        double start, end;
        Stepping stepping;
        double courant, force_factor;
        int64_t limiter_ratio;
        double max_step, fixed_step;
    } time;
    struct {
        KernelFamily family;
        GradientFamily gradient_family;
        double q_c;
        int64_t dim;
        double neighbors, eta, h;
        double max_h, tolerance;
        double sigma_d;
        char *w_form;
    } kernel;
    struct {
        NormalizationMode mode;
    } normalization;
    struct {
        SearchType type;
        double cell_size;
        int64_t cells_per_query;
        double verlet_skin, rebuild_displacement;
    } neighbor_search;
    struct {
        double neighbors_3d, tail_mass;
    } expected;
    struct {
        SchemeName scheme;
        ViscosityForm viscosity;
        double alpha, beta, damping, conduction;
        bool balsara, grad_h;
    } hydro;
    struct {
        DensityMethod density;
        PressureForm pressure_form;
        double viscosity, viscous_sound_speed, surface_tension;
        double delta, xsph, artificial_pressure;
    } liquid;
    struct {
        EosType type;
        double gamma, mean_molecular_weight, temperature_floor;
        double sound_speed, polytropic_constant;
        ParamList break_densities, exponents; /* of double */
        double rest_density, stiffness;
        bool clamp_negative_pressure;
    } eos;
    struct {
        bool self;
        double constant;
        double softening[PARTICLE_TYPES];
        bool adaptive_softening;
        double tolerance, step_accuracy;
        ParamList external; /* of ExternalField */
    } gravity;
    struct {
        char *directory;
        double snapshot_interval;
        ParamList snapshot_times; /* of double */
        double statistics_interval;
        ParamList fields; /* of char * */
        bool kernel_diagnostics;
        Precision precision;
        int64_t compression;
    } output;
    struct {
        double interval_seconds, wall_limit_seconds, margin_seconds;
    } checkpoint;
    struct {
        InstructionSet instruction_set;
        double memory_imbalance;
        int64_t message_bytes;
    } parallel;
    ParamOrigins *origins;
} Params;

#endif
