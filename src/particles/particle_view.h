#ifndef ASPHODEL_PARTICLES_PARTICLE_VIEW_H
#define ASPHODEL_PARTICLES_PARTICLE_VIEW_H

#include "particles/quantity.h"

/* Collective. Offers position, velocity, mass, internal energy and the extras. The view points to
 * `set` and to `span`, which this call fills; both must outlive it. */
ParticleView particle_set_view(MPI_Comm comm, const ParticleSet *set, Span *span);

#endif
