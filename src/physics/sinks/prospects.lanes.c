#include "physics/sinks/prospects.h"

#include "base/lanes.h"
#include "physics/sinks/sink.h"

void LANES_NAME(flag_prospects)(const State *state, const void *constants, size_t first,
                                size_t count)
{
    const Prospects *prospects = constants;
    const int32_t *contacts = contacts_in(state, prospects->contact);
    const float *density = float_column(state, prospects->density, 0);
    uint16_t *flags = state->particles.flags;
    for (size_t i = first; i < first + count; i++) {
        const unsigned found = (contacts && contacts[i] != CONTACT_NONE ? FLAG_NEAR_SINK : 0) |
                               (density[i] > prospects->least_density ? FLAG_DENSE : 0);
        flags[i] = (uint16_t)((flags[i] & ~(FLAG_NEAR_SINK | FLAG_DENSE)) | found);
    }
}
