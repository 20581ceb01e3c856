#include "physics/walls/walls.h"

#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "params/read.h"

enum { WORTH_THREADS = 2048 };

/* Relative to the box size: a file in single precision may be off by this much. */
static const double rounding = 1e-6;

/* Mirror images keep a liquid from ever reaching the wall, and so would undo a restitution. */
bool walls_resolve_params(Params *params, Error *error)
{
    bool reflecting = boundaries_include(params, WALL_REFLECTING);
    bool bounces = params->box.restitution < 1;
    if (reflecting)
        params_suggest(params, "box.wall_pressure",
                       params->hydro.scheme == SCHEME_LIQUID && bounces ? "false" : "true");
    if (bounces && !reflecting && !boundaries_include(params, WALL_FREE_SLIP) &&
        !boundaries_include(params, WALL_NO_SLIP))
        return params_refuse(params, "box.restitution", error,
                             "box.restitution is for walls, and box.boundaries has none");
    return reflecting || params->box.wall_pressure || !params_has(params, "box.wall_pressure") ||
           params_refuse(params, "box.wall_pressure", error,
                         "box.wall_pressure is for reflecting walls, and box.boundaries has none");
}

Walls walls_create(const Params *params, const Box *box)
{
    Walls walls = {.restitution = params->box.restitution};
    for (int axis = 0; axis < box->dimension; axis++)
        for (int side = 0; side < WALL_SIDES; side++) {
            WallKind kind = boundary_wall(params->box.boundaries[axis], side);
            if (kind == WALL_NONE)
                continue;
            double coordinate = side == WALL_LOW ? 0 : params->box.size[axis];
            bool solid = boundary_is_solid(params, axis, side);
            walls.items[walls.count++] = (Wall){kind, solid, axis, side == WALL_LOW ? 1 : -1,
                                                box_encode(box, axis, coordinate)};
            walls.solid |= solid;
        }
    return walls;
}

double walls_narrowest_gap(const Params *params)
{
    double gap = INFINITY;
    for (int axis = 0; axis < params->kernel.dim; axis++)
        if (boundary_is_solid(params, axis, WALL_LOW) && boundary_is_solid(params, axis, WALL_HIGH))
            gap = fmin(gap, params->box.size[axis]);
    return gap;
}

static bool reflect(const Walls *walls, Particles *particles, size_t i)
{
    bool bounced = false;
    for (int w = 0; w < walls->count; w++) {
        const Wall *wall = &walls->items[w];
        uint64_t *position = &particles->position[wall->axis][i];
        if (wall_clearance(wall, *position) >= 0)
            continue;
        *position = 2 * wall->position - *position;
        double *velocity = &particles->velocity[wall->axis][i];
        if (*velocity * wall->inward < 0)
            *velocity *= -walls->restitution;
        bounced = true;
    }
    /* A very narrow gap may have been crossed again. */
    for (const Wall *wall = walls->items; bounced && wall < walls->items + walls->count; wall++)
        if (wall_clearance(wall, particles->position[wall->axis][i]) < 0)
            particles->position[wall->axis][i] = wall->position;
    return bounced;
}

void walls_reflect(const Walls *walls, Particles *particles, const IndexList *active,
                   IndexList *moved)
{
#pragma omp parallel for if (active->count > WORTH_THREADS)
    for (size_t k = 0; k < active->count; k++)
        if (reflect(walls, particles, active->items[k])) {
#pragma omp critical
            LIST_APPEND(moved, active->items[k] / LEAF_SIZE);
        }
}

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
                params_refuse(params, "box.boundaries", error,
                              "particle %" PRIu64 " is at %c = %.4g, behind the wall at %.4g; "
                              "walls stand at 0 and at box.size",
                              set->id[i], "xyz"[axis], x, inside);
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
    for (int axis = 0; params->box.wall_pressure && axis < set->header.dimension; axis++) {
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
