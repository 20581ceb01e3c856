#include "physics/cosmology/settings.h"

const Module cosmology_module = {.keys = &cosmology_keys, .resolve = cosmology_resolve};
