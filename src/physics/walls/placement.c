#include "physics/walls/placement.h"

#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "params/read.h"
#include "physics/walls/settings.h"

/* Relative to the box size: a file in single precision may be off by this much. */
static const double rounding = 1e-6;

bool walls_check_particles(MPI_Comm comm, const Params *params, ParticleSet *set, Error *error)
{
    const SetHeader *header = &set->header;
    for (size_t i = 0; i < set->count && error->status == STATUS_OK; i++)
        for (int axis = 0; axis < header->dimension; axis++) {
            double size = header->box_size[axis], x = set->position[i][axis];
            double inside = header->walls[axis][WALL_LOW] ? MAX(x, 0) : x;
            inside = header->walls[axis][WALL_HIGH] ? MIN(inside, size) : inside;
            set->position[i][axis] = inside;
            if (fabs(x - inside) > rounding * size) {
                const char *face =
                    header->walls[axis][x > inside] == WALL_OUTFLOW ? "outflow face" : "wall";
                params_refuse(params, "box.boundaries", error,
                              "particle %" PRIu64 " is at %c = %.4g, behind the %s at %.4g; "
                              "%ss stand at 0 and at box.size",
                              set->id[i], "xyz"[axis], x, face, inside, face);
                break;
            }
        }
    return error_agree(comm, error);
}

/* Collective. The least distance of gas from a wall that is above `beyond`. */
static double next_layer(MPI_Comm comm, const ParticleSet *set, int axis, int side, double beyond)
{
    double wall = side == WALL_LOW ? 0 : set->header.box_size[axis], nearest = INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        double distance = fabs(set->position[i][axis] - wall);
        if (set->type[i] == TYPE_GAS && distance > beyond)
            nearest = MIN(nearest, distance);
    }
    return comm_min(comm, nearest);
}

typedef struct {
    double clearance; /* of the first layer; infinite without a wall */
    double wanted;    /* half the distance between layers if the first is on the wall, or 0 */
} Room;

/* Collective. The third layer keeps a stray particle on the wall from passing for a lattice. */
static Room room_at(MPI_Comm comm, const ParticleSet *set, int axis, int side)
{
    if (set->header.walls[axis][side] != WALL_REFLECTING)
        return (Room){INFINITY, 0};
    double blur = rounding * set->header.box_size[axis];
    double first = next_layer(comm, set, axis, side, -1);
    if (first > blur)
        return (Room){first, 0};
    double second = next_layer(comm, set, axis, side, blur);
    double third = next_layer(comm, set, axis, side, second + blur);
    return (Room){0, isfinite(second) ? fmin(second, third - second) / 2 : 0};
}

/* The gas is shifted as far as it can be while the far wall keeps as much room, and squeezed for
 * the rest. So a lattice stays even, whether it has sites on one wall or on both. */
static double shift_at_far_wall(Room near, Room far)
{
    return fmin(fmax(far.clearance - near.wanted, 0), near.wanted);
}

void walls_make_room(MPI_Comm comm, const Params *params, ParticleSet *set)
{
    for (int axis = 0; wall_settings(params)->wall_pressure && axis < set->header.dimension;
         axis++) {
        Room low = room_at(comm, set, axis, WALL_LOW), high = room_at(comm, set, axis, WALL_HIGH);
        if (low.wanted == 0 && high.wanted == 0)
            continue;
        double at_low = low.wanted - shift_at_far_wall(high, low);
        double at_high = shift_at_far_wall(low, high) - high.wanted;
        double size = set->header.box_size[axis];
        double scale = at_high == at_low ? 1 : size / (size + at_low - at_high);
        for (size_t i = 0; i < set->count; i++)
            if (set->type[i] == TYPE_GAS)
                set->position[i][axis] = scale * (set->position[i][axis] + at_low);
        log_warning(comm,
                    "gas starts on a reflecting wall, so it is moved along %c by up to %.4g to "
                    "leave half a spacing there",
                    "xyz"[axis], fmax(low.wanted, high.wanted));
    }
}
