/* That of a build without ASPHODEL_GPU. */
#include "backend/gpu/program.h"

const Program gpu_program = {NULL, NULL, 0};
