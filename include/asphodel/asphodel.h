/* Asphodel as a library. docs/api.md has an example, and says what later releases keep. */
#ifndef ASPHODEL_ASPHODEL_H
#define ASPHODEL_ASPHODEL_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add values, so take any but ASPHODEL_OK as a failure. */
typedef enum {
    ASPHODEL_OK = 0,
    ASPHODEL_FAILED = 1,   /* a step or a write went wrong */
    ASPHODEL_BAD_INPUT = 2 /* the call was refused, and has changed nothing */
} AsphodelStatus;

enum { ASPHODEL_MESSAGE_SIZE = 2048 };

/* Where a call says why it failed, for people to read; it is empty after a success. Every `error`
 * may be NULL. A collective call gives all ranks the same status and message. */
typedef struct {
    char message[ASPHODEL_MESSAGE_SIZE];
} AsphodelError;

/* Particles have GADGET's types: 0 is gas, and 1 to 5 are collisionless. */
enum { ASPHODEL_GAS = 0 };

typedef struct AsphodelParams AsphodelParams;
typedef struct AsphodelSimulation AsphodelSimulation;

/* Such as "0.1.0". */
const char *asphodel_version(void);

/* Either member may be NULL. */
typedef struct {
    /* Takes the notes and warnings that the first rank would print. */
    void (*line)(bool is_warning, const char *text);
    /* Called on every rank during long work ahead of a run, such as a relaxation, of which `share`
     * is done. If it returns true on any, the call fails. */
    bool (*progress)(const char *work, double share);
} AsphodelListener;

/* For all simulations of this process. The struct is copied; NULL restores the printing. */
void asphodel_listen(const AsphodelListener *listener);

/* Collective. Unless OMP_NUM_THREADS is set, shares each node's cores among its ranks, as the
 * program does. If `comm` is only a part of the job, each rank gets one thread. */
void asphodel_share_cores(MPI_Comm comm);

/* Collective. Reads a parameter file, or starts from the defaults if `path` is NULL. On failure,
 * `*params` is NULL. */
AsphodelStatus asphodel_params_load(MPI_Comm comm, const char *path, AsphodelParams **params,
                                    AsphodelError *error);

/* Applies "section.key=value", as --set does. */
AsphodelStatus asphodel_params_set(AsphodelParams *params, const char *assignment,
                                   AsphodelError *error);

/* Takes NULL. */
void asphodel_params_free(AsphodelParams *params);

/* Collective, with the same parameters on every rank. Reads or makes the initial conditions, and
 * finds their densities and forces. `params` and `comm` stay the caller's, to use again or to free.
 * time.end may be left out. On failure, `*simulation` is NULL. */
AsphodelStatus asphodel_create(MPI_Comm comm, const AsphodelParams *params,
                               AsphodelSimulation **simulation, AsphodelError *error);

/* Collective. The same from a checkpoint, of this library or of the program, with its parameters.
 */
AsphodelStatus asphodel_restore(MPI_Comm comm, const char *path, AsphodelSimulation **simulation,
                                AsphodelError *error);

/* Collective. Writes the particles that a run would start with, as `asphodel ic` does, and replaces
 * no file. */
AsphodelStatus asphodel_write_start(MPI_Comm comm, const AsphodelParams *params, const char *path,
                                    AsphodelError *error);

/* Collective. Takes NULL. */
void asphodel_free(AsphodelSimulation *simulation);

double asphodel_time(const AsphodelSimulation *simulation);

/* time.end, or NaN while there is none. */
double asphodel_end_time(const AsphodelSimulation *simulation);

/* How many have been taken since the run began. */
int64_t asphodel_steps(const AsphodelSimulation *simulation);

/* The units of length, mass and time. False if they are cgs only because nobody stated any. */
bool asphodel_units(const AsphodelSimulation *simulation, double cgs[3]);

/* The number mu for which B^2 / (2 mu) is a pressure in those units, where B is what MagneticField
 * holds. 0 in a run without a magnetic field. */
double asphodel_permeability(const AsphodelSimulation *simulation);

/* A text such as "100 kyr" in the run's units, to the same bits as in a parameter file. */
AsphodelStatus asphodel_parse_time(const AsphodelSimulation *simulation, const char *text,
                                   double *time, AsphodelError *error);

/* Every value in force, as YAML. Like snprintf, it returns the length of the whole text. */
size_t asphodel_parameters(const AsphodelSimulation *simulation, char *text, size_t capacity);

/* Collective. Moves time.end to `time`, if that is later or there is none. */
AsphodelStatus asphodel_extend(AsphodelSimulation *simulation, double time, AsphodelError *error);

/* The next snapshot time that the parameters ask for; time.end once none is left. */
double asphodel_next_output_time(const AsphodelSimulation *simulation);

/* Collective. Brings all particles to exactly `time`, between now and time.end. Writes no file.
 * If there is no time.end, `time` becomes it.
 * At time.end_density it stops short, for good, which asphodel_time shows.
 * After ASPHODEL_FAILED the simulation can still be read and written, but not advanced. */
AsphodelStatus asphodel_advance(AsphodelSimulation *simulation, double time, AsphodelError *error);

typedef enum {
    ASPHODEL_UNDER_WAY,
    ASPHODEL_ARRIVED, /* all steps have ended at the time that was asked for */
    ASPHODEL_ENDED    /* the run has reached time.end_density */
} AsphodelProgress;

/* Collective. A part of that way: one step, and more until about `seconds` of wall time have
 * passed. Where it pauses changes no bit. Under way, particles are read as predicted within their
 * steps. */
AsphodelStatus asphodel_step(AsphodelSimulation *simulation, double time, double seconds,
                             AsphodelProgress *progress, AsphodelError *error);

typedef struct {
    const char *name; /* holds until the simulation is changed or freed */
    int components;
    int length, mass, time, temperature; /* the exponents of its unit */
    bool is_measured;                    /* after asphodel_step, it needs asphodel_measure */
} AsphodelField;

/* The fields that particles of `type` have in this run, by `index` from 0. False past the last. */
bool asphodel_field(const AsphodelSimulation *simulation, int type, size_t index,
                    AsphodelField *field);

/* Collective. Finds the fields that no step needs, such as "Potential". It changes no later bit. */
void asphodel_measure(AsphodelSimulation *simulation);

typedef struct {
    const char *name; /* holds until the simulation is changed or freed */
    double value;
} AsphodelStatistic;

/* The present row of statistics.csv, without the time. Returns how many columns there are.
 * Collective, unless `capacity` is 0. */
size_t asphodel_statistics(AsphodelSimulation *simulation, AsphodelStatistic *statistics,
                           size_t capacity);

/* How many particles of `type` this rank holds; 0 for a type that does not exist. Which ones they
 * are, and their order, change with every step. */
size_t asphodel_count(const AsphodelSimulation *simulation, int type);

/* Copies a field of this rank's particles of `type`, in the run's units. Fields have the names of a
 * snapshot's datasets, such as "Density". A vector has x, y and z for each particle, in any
 * dimension. `capacity` counts the doubles that `values` has room for. */
AsphodelStatus asphodel_read(const AsphodelSimulation *simulation, int type, const char *field,
                             double *values, size_t capacity, AsphodelError *error);

/* Copies their IDs, in the same order. */
AsphodelStatus asphodel_read_ids(const AsphodelSimulation *simulation, int type, uint64_t *ids,
                                 size_t capacity, AsphodelError *error);

/* The next three calls are collective. Each checks the particles as it would initial conditions,
 * and finds densities and forces anew, which costs a few steps. On failure nothing has changed. */

typedef struct {
    int type;
    const char *field;    /* one that a run reads from initial conditions, or "Temperature" */
    const double *values; /* for this rank's particles of that type, as asphodel_read gives them */
} AsphodelValues;

/* Replaces `count` fields at once. Every rank names the same. */
AsphodelStatus asphodel_change(AsphodelSimulation *simulation, const AsphodelValues *fields,
                               size_t count, AsphodelError *error);

/* Each rank removes those of its particles that have one of its `ids`. */
AsphodelStatus asphodel_remove(AsphodelSimulation *simulation, const uint64_t *ids, size_t count,
                               AsphodelError *error);

/* Adds the particles of a file of initial conditions, in its order, with IDs from `*first_id` up.
 * `assignments` end with NULL, and give what they need, such as "sinks.enabled=true". The last
 * three arguments may be NULL. */
AsphodelStatus asphodel_add(AsphodelSimulation *simulation, const char *path,
                            const char *const *assignments, uint64_t *first_id,
                            AsphodelError *error);

/* Collective, at any step. Replaces an earlier checkpoint once the new one is whole, and no other
 * file. */
AsphodelStatus asphodel_checkpoint(const AsphodelSimulation *simulation, const char *path,
                                   AsphodelError *error);

/* Collective. Writes a snapshot and its XDMF side file. Refuses to replace either. */
AsphodelStatus asphodel_write(const AsphodelSimulation *simulation, const char *path,
                              AsphodelError *error);

#ifdef __cplusplus
}
#endif

#endif
