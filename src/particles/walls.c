#include "particles/walls.h"

#include <inttypes.h>
#include <math.h>

#include "params/read.h"

enum { WORTH_THREADS = 2048 };

/* Relative to the box size: a file in single precision may be off by this much. */
static const double rounding = 1e-6;

Walls walls_create(const Params *params, const Box *box)
{
    Walls walls = {.restitution = params->box.restitution};
    for (int axis = 0; axis < box->dimension; axis++)
        for (int side = 0; side < WALL_SIDES; side++) {
            WallKind kind = boundary_wall(params->box.boundaries[axis], side);
            if (kind == WALL_NONE)
                continue;
            double coordinate = side == WALL_LOW ? 0 : params->box.size[axis];
            walls.items[walls.count++] =
                (Wall){kind, axis, side == WALL_LOW ? 1 : -1, box_encode(box, axis, coordinate)};
            walls.solid |= wall_is_solid(kind);
        }
    return walls;
}

double walls_narrowest_gap(const Params *params)
{
    double gap = INFINITY;
    for (int axis = 0; axis < params->kernel.dim; axis++) {
        Boundary boundary = params->box.boundaries[axis];
        if (wall_is_solid(boundary_wall(boundary, WALL_LOW)) &&
            wall_is_solid(boundary_wall(boundary, WALL_HIGH)))
            gap = fmin(gap, params->box.size[axis]);
    }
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
