/* The halo of one sweep: ranks send out probes, and get back the leaves that those reach. */
#ifndef ASPHODEL_BACKEND_CPU_HALO_H
#define ASPHODEL_BACKEND_CPU_HALO_H

#include "backend/cpu/neighborhood.h"

/* Probe k goes to ranks[k]. Starts as {0}. */
typedef struct {
    LIST_OF(Probe) probes;
    LIST_OF(int) ranks;
} Requests;

/* Collective. Publishes new territories if any rank's gas has left its own. */
void halo_refresh_territories(Neighborhood *neighborhood);

/* Adds a request for each rank whose territory the probe reaches. `buffer` is scratch. */
void halo_request(const Neighborhood *neighborhood, const Probe *probe, const SearchRule *rule,
                  IndexList *buffer, Requests *requests);

/* Moves all of `more` to `requests`. */
void requests_take(Requests *requests, Requests *more);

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
