/* Whether a problem's solution applies to a run. */
#ifndef ASPHODEL_PROBLEMS_PREMISES_H
#define ASPHODEL_PROBLEMS_PREMISES_H

#include "problems/problem.h"

/* Why it does not, for the caller to free; NULL if it does. */
char *premises_objection(const Problem *problem, const Params *params, double age,
                         bool was_altered);

/* Refuses a key that is for some built-in problems, and not for this one. Takes NULL. */
bool premises_check_own_keys(const Problem *problem, const Params *params, Error *error);

#endif
