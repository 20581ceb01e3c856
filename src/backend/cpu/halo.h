/* The halo of one sweep: ranks send out probes, and get back the leaves that those reach. */
#ifndef ASPHODEL_BACKEND_CPU_HALO_H
#define ASPHODEL_BACKEND_CPU_HALO_H

#include "backend/cpu/neighborhood.h"

/* Probe k goes to ranks[k]. Starts as {0}. */
typedef struct {
    LIST_OF(Probe) probes;
    LIST_OF(int) ranks;
} Requests;

/* Leaves under way. */
typedef struct {
    Route route;
    Transfer transfer;
    char *outgoing, *incoming;
} Import;

/* Collective. Publishes new territories if any rank's gas has left its own. */
void halo_refresh_territories(Neighborhood *neighborhood);

/* Adds a request for each rank whose territory the probe reaches. `buffer` is scratch. */
void halo_request(const Neighborhood *neighborhood, const Probe *probe, const SearchRule *rule,
                  IndexList *buffer, Requests *requests);

/* Moves all of `more` to `requests`. */
void requests_take(Requests *requests, Requests *more);

/* Collective. Frees `requests`. The local leaves may be used until halo_finish. */
Import halo_start(Neighborhood *neighborhood, Requests *requests, const SearchRule *rule);

/* Puts the halo after the local leaves, in global order, and builds its tree. */
void halo_finish(Neighborhood *neighborhood, Import *import);

#endif
