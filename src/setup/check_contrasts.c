#include "setup/check_contrasts.h"

#include <inttypes.h>

/* In units of about the mean mass, and in single precision. */
static const float least_mass = 1e-25F;

/* Searches cannot tell the particles of one cell apart, so their cost is quadratic. */
enum { MOST_CROWDED = 4096 };

static bool check_masses(MPI_Comm comm, const State *state, Error *error)
{
    const Particles *particles = &state->particles;
    for (size_t i = 0; i < particles->count && error->status == STATUS_OK; i++)
        if (particles->type[i] == TYPE_GAS && particles->mass[i] < least_mass)
            error_set(error, STATUS_BAD_INPUT,
                      "particle %" PRIu64 " has less than %g of the mean mass, which is about %.4g",
                      particles->id[i], least_mass, state->box.scales.mass);
    return error_agree(comm, error);
}

static bool is_crowded(const Particles *particles, size_t leaf)
{
    uint64_t differing = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t *positions = particles->position[axis] + leaf * LEAF_SIZE;
        differing |= positions[0] ^ positions[LEAF_SIZE - 1];
    }
    return differing >> 32 == 0 && gas_in_leaf(particles, leaf) == (1U << LEAF_SIZE) - 1;
}

static bool check_crowding(MPI_Comm comm, const State *state, Error *error)
{
    const Particles *particles = &state->particles;
    const Box *box = &state->box;
    int64_t crowded = 0;
    size_t first = 0;
    for (size_t leaf = leaves_for(particles->count); leaf-- > 0;)
        if (is_crowded(particles, leaf)) {
            crowded += LEAF_SIZE;
            first = leaf * LEAF_SIZE;
        }
    int64_t total = comm_sum(comm, crowded);
    if (total > MOST_CROWDED && crowded > 0)
        error_set(error, STATUS_BAD_INPUT,
                  "particle %" PRIu64 " and about %" PRId64 " others coincide with their neighbors "
                  "to within %.4g, in a setup about %.4g across; move them apart, or remove "
                  "particles that lie far away",
                  particles->id[first], total, box_cell(box, 0) * box->scales.length,
                  box_extent(box) * box->scales.length);
    return error_agree(comm, error);
}

bool check_contrasts(MPI_Comm comm, const State *state, Error *error)
{
    return check_masses(comm, state, error) && check_crowding(comm, state, error);
}
