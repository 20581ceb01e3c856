/* Lists of particles and of leaves. */
#ifndef ASPHODEL_PARTICLES_INDICES_H
#define ASPHODEL_PARTICLES_INDICES_H

#include "base/memory.h"
#include "particles/particles.h"

void indices_sort_unique(IndexList *indices);

/* Sets `leaves` to those that hold `particles`. */
void leaves_of(const IndexList *particles, IndexList *leaves);

/* Appends those that are in either list to the empty `merged`. */
void indices_merge(IndexList *merged, const IndexList *a, const IndexList *b);

#endif
