/* Asphodel as a library. docs/api.md has an example, and says what later releases keep. */
#ifndef ASPHODEL_ASPHODEL_H
#define ASPHODEL_ASPHODEL_H

#include <mpi.h>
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
 * On failure, `*simulation` is NULL. */
AsphodelStatus asphodel_create(MPI_Comm comm, const AsphodelParams *params,
                               AsphodelSimulation **simulation, AsphodelError *error);

/* Collective. Takes NULL. */
void asphodel_free(AsphodelSimulation *simulation);

double asphodel_time(const AsphodelSimulation *simulation);

/* The next snapshot time that the parameters ask for; time.end once none is left. */
double asphodel_next_output_time(const AsphodelSimulation *simulation);

/* Collective. Brings all particles to exactly `time`, between now and time.end. Writes no file.
 * At time.end_density it stops short, for good, which asphodel_time shows.
 * After ASPHODEL_FAILED the simulation can still be read and written, but not advanced. */
AsphodelStatus asphodel_advance(AsphodelSimulation *simulation, double time, AsphodelError *error);

/* How many particles of `type` this rank holds; 0 for a type that does not exist. Which ones they
 * are, and their order, change with every advance. */
size_t asphodel_count(const AsphodelSimulation *simulation, int type);

/* Copies a field of this rank's particles of `type`, in the run's units. Fields have the names of a
 * snapshot's datasets, such as "Density". A vector has x, y and z for each particle, in any
 * dimension. `capacity` counts the doubles that `values` has room for. */
AsphodelStatus asphodel_read(const AsphodelSimulation *simulation, int type, const char *field,
                             double *values, size_t capacity, AsphodelError *error);

/* Copies their IDs, in the same order. */
AsphodelStatus asphodel_read_ids(const AsphodelSimulation *simulation, int type, uint64_t *ids,
                                 size_t capacity, AsphodelError *error);

/* Collective. Writes a snapshot and its XDMF side file. Refuses to replace either. */
AsphodelStatus asphodel_write(const AsphodelSimulation *simulation, const char *path,
                              AsphodelError *error);

#ifdef __cplusplus
}
#endif

#endif
