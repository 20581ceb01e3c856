/* The back end that keeps the particles on a GPU, and takes whole steps there. */
#ifndef ASPHODEL_BACKEND_GPU_GPU_H
#define ASPHODEL_BACKEND_GPU_GPU_H

#include "engine/backend.h"

/* For parallel.device: gpu, once gpu_check_cards has passed, or for emulated. */
BackendFactory gpu_backend_create;

/* Refuses settings that this back end lacks. */
bool gpu_check(const Params *params, Error *error);

/* Collective. Refuses parallel.device: gpu unless every rank can have a card of its own. */
bool gpu_check_cards(MPI_Comm comm, const Params *params, Error *error);

/* Whether this program has the kernels for a real card. */
bool gpu_is_built(void);

/* Such as "NVIDIA H100". */
const char *gpu_name(const Backend *backend);

#endif
