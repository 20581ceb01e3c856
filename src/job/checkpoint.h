/* One checkpoint file: all that decides a run's future, in a form that no rank count shows in. */
#ifndef ASPHODEL_JOB_CHECKPOINT_H
#define ASPHODEL_JOB_CHECKPOINT_H

#include "job/outputs.h"

/* Rises only if a name changes its meaning. What a file lacks reads as zero, or as a key's default,
 * so adding a field, a member or a key needs no new version. */
enum { CHECKPOINT_FORMAT = 1 };

/* All but the particles. */
typedef struct {
    int64_t counts[PARTICLE_TYPES];
    int64_t body_counts[PARTICLE_TYPES]; /* beside those */
    int64_t removed_rows; /* rows of removed particles, which keep their places until a sort */
    bool units_are_assumed;
    Box box;
    Clock clock;
    double time;
    History history;
    OutputCounts outputs;

    int format;
    char *version;    /* of the program that wrote it */
    char *parameters; /* every value in force, as YAML */
    char *given_keys; /* see restart_given_keys */
} Checkpoint;

/* Collective, between steps. Whatever was at `path` stays until the new file is whole. */
bool checkpoint_write(const char *path, Simulation *sim, const OutputCounts *outputs,
                      const char *given_keys, Error *error);

/* About the size of the file; the simulation needs no particles yet. */
double checkpoint_bytes(const Simulation *sim);

bool checkpoint_recognizes(const char *path);

/* That of its run. False if the header is damaged. */
bool checkpoint_read_identity(const char *path, uint64_t *identity);

/* Collective. Reads all but the particles, and verifies the whole file. checkpoint_free follows
 * either outcome. A `format` above CHECKPOINT_FORMAT tells a later release's file from damage. */
bool checkpoint_read(MPI_Comm comm, const char *path, Checkpoint *checkpoint, Error *error);
void checkpoint_free(Checkpoint *checkpoint);

/* Collective. Gives a new simulation the state of a file that checkpoint_read has accepted.
 * simulation_resume comes next. */
bool checkpoint_load(const char *path, const Checkpoint *checkpoint, Simulation *sim, Error *error);

#endif
