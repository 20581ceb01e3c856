/* The halo of one sweep: ranks send out probes, and get back the leaves that those reach. */
#ifndef ASPHODEL_BACKEND_CPU_HALO_H
#define ASPHODEL_BACKEND_CPU_HALO_H

#include "backend/cpu/neighborhood.h"

/* Collective. As borders_refresh. */
void halo_refresh_borders(Neighborhood *neighborhood);

/* Collective. Settles which leaves go where, and frees `requests`. */
void halo_agree(Neighborhood *neighborhood, Requests *requests, const SearchRule *rule);

/* Collective. Sends those leaves as they are now. The local ones may be used until halo_finish. */
Transfer halo_start(Neighborhood *neighborhood);

/* Puts the halo after the local leaves, in global order, and builds its tree. Until the next
 * halo_agree, each leaf's records arrive in the same place. */
void halo_finish(Neighborhood *neighborhood, Transfer *transfer);

/* The place in the global order of the particle of the halo that has this record. */
int64_t halo_place_of(const Neighborhood *neighborhood, size_t record);

#endif
