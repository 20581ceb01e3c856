/* Runs passes on the host's cores, with OpenMP threads and the vector lanes of an instruction set.
 */
#ifndef ASPHODEL_BACKEND_CPU_CPU_H
#define ASPHODEL_BACKEND_CPU_CPU_H

#include "engine/backend.h"

BackendFactory cpu_backend_create;

#endif
