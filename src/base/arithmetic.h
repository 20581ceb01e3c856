/* Whether floating-point operations are rounded as written, which "One answer" rests on. */
#ifndef ASPHODEL_BASE_ARITHMETIC_H
#define ASPHODEL_BASE_ARITHMETIC_H

#include "base/error.h"

/* Collective. Refuses a build whose compiler took liberties with the arithmetic, and warns of a
 * processor that the calling program has set to round otherwise. */
bool arithmetic_check(MPI_Comm comm, Error *error);

#endif
