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

/* Collective. Makes no particles. */
void problem_describe(MPI_Comm comm, const Problem *problem, const Params *params,
                      SetHeader *header, int64_t counts[PARTICLE_TYPES]);

/* Collective. Each rank makes its own share. */
void problem_generate(MPI_Comm comm, const Problem *problem, const Params *params,
                      ParticleSet *set);

/* Collective. Prints the errors against the exact solution at `time`, and writes that solution to
 * exact_solution.csv in `directory`. */
bool problem_report(MPI_Comm comm, const Problem *problem, const Params *params, double time,
                    const ParticleView *view, const char *directory, Error *error);

#endif
