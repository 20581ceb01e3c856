/* Built-in problems: their settings, their particles and their exact solutions. */
#ifndef ASPHODEL_PROBLEMS_PROBLEM_H
#define ASPHODEL_PROBLEMS_PROBLEM_H

#include "base/error.h"
#include "particles/quantity.h"

typedef struct Problem Problem;

/* What is left to do, with the help of the pair loops, after problem_generate. */
typedef enum { RELAX_NOTHING, RELAX_GLASS, RELAX_SPHERE } Relaxation;

/* Takes NULL. */
Relaxation problem_relaxation(const Problem *problem);

/* Finds initial_conditions.problem, suggests its defaults to `params` (box, dimension, end time
 * and so on) and checks the settings against it. NULL on error. */
const Problem *problem_select(Params *params, Error *error);

/* Collective. After that, unless the run is restarted. */
bool problem_read_files(MPI_Comm comm, const Problem *problem, Params *params, Error *error);

/* Collective. Makes no particles. */
void problem_describe(MPI_Comm comm, const Problem *problem, const Params *params,
                      SetHeader *header, int64_t counts[PARTICLE_TYPES]);

/* Collective. Each rank makes its own share. */
void problem_generate(MPI_Comm comm, const Problem *problem, const Params *params,
                      ParticleSet *set);

/* Whether the key has a say in what the exact solution is, and not only in how well it is met. */
bool problem_key_is_physical(const char *key);

/* Collective. Prints the errors against the exact solution at `time`, and writes that solution to
 * exact_solution.csv in `directory`; or says why that solution does not apply. `was_altered`
 * tells that a restart has changed a key of which problem_key_is_physical. */
bool problem_report(MPI_Comm comm, const Problem *problem, const Params *params, double time,
                    bool was_altered, const ParticleView *view, const char *directory,
                    Error *error);

#endif
