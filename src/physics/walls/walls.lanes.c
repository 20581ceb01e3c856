#include "physics/walls/walls.h"

#include "base/lanes.h"

void LANES_NAME(walls_reflect)(const State *state, const void *constants, size_t i)
{
    const Walls *walls = constants;
    const Faces *faces = &walls->faces;
    const Particles *particles = &state->particles;
    bool bounced = false;
    for (int w = 0; w < faces->count; w++) {
        const Face *wall = &faces->items[w];
        uint64_t *position = &particles->position[wall->axis][i];
        if (face_clearance(wall, *position) >= 0)
            continue;
        *position = 2 * wall->position - *position;
        double *velocity = &particles->velocity[wall->axis][i];
        if (*velocity * wall->inward < 0)
            *velocity *= -walls->restitution;
        bounced = true;
    }
    /* A very narrow gap may have been crossed again. */
    for (const Face *wall = faces->items; bounced && wall < faces->items + faces->count; wall++)
        if (face_clearance(wall, particles->position[wall->axis][i]) < 0)
            particles->position[wall->axis][i] = wall->position;
}
