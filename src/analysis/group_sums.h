/* The mass, the center and the velocity of a group, from sums in fixed point, so that the pieces on
 * several ranks add up to the same bits in any order. An ExactSum would be 35 times as large. */
#ifndef ASPHODEL_ANALYSIS_GROUP_SUMS_H
#define ASPHODEL_ANALYSIS_GROUP_SUMS_H

#include "analysis/matter.h"

/* Starts as {0}. What has to be known of a whole group before anything else is added up. */
typedef struct {
    int64_t length;
    uint64_t slabs[3]; /* by axis, which 64ths of the box hold members */
} GroupOutline;

void group_outline_add(GroupOutline *outline, const Matter *matter, const Member *member);
void group_outline_merge(GroupOutline *outline, const GroupOutline *other);

typedef struct {
    __int128 masses[PARTICLE_TYPES], moment[3], momentum[3];
    int64_t lengths[PARTICLE_TYPES];
    uint64_t least_id;
} GroupSums;

#define NO_GROUP_SUMS ((GroupSums){.least_id = UINT64_MAX})

/* Adds matter->members[indices[k]], all of a group with that outline. */
void group_sums_add(GroupSums *sums, const Matter *matter, const GroupOutline *outline,
                    const size_t *indices, size_t count);
void group_sums_merge(GroupSums *sums, const GroupSums *other);

typedef struct {
    double mass, masses[PARTICLE_TYPES];
    double position[3], velocity[3]; /* of the center of mass */
    int64_t length, lengths[PARTICLE_TYPES];
    int64_t offset; /* the members of all groups before it */
} Group;

/* Leaves the offset at 0. */
Group group_of_sums(const GroupSums *sums, const Matter *matter);

#endif
