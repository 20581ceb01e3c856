/* What a vector of nodes or of particles does to the targets of a group; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_ENCOUNTER_H
#define ASPHODEL_PHYSICS_GRAVITY_ENCOUNTER_H

#include "physics/gravity/partial_sums.h"
#include "physics/gravity/partner.h"
#include "physics/gravity/split.h"

/* A vector of sources, as a group sees it. */
typedef struct {
    const TargetGroup *group;
    Source source;
    Vector cell, from_first;
    bool compact, split, adaptive;
    float per_reach;
    TargetRange served;
} Encounter;

INLINE Encounter encounter(const TreeArrays *tree, const TargetGroup *group, Source source,
                           bool compact, bool split)
{
    /* What only fills up the vector is moved out of the way. */
    source.fraction[0] =
        lanes_select(lanes_less(lanes_all(0), source.mass), source.fraction[0], lanes_all(0x1p32F));
    Vector cell = cell_lengths(tree);
    return (Encounter){group,
                       source,
                       cell,
                       separation_from(group, 0, &source, cell, true),
                       compact,
                       split,
                       tree->adaptive,
                       split ? 1 / tree->reach : 0,
                       targets_served(tree, group)};
}

INLINE Vector separation(const Encounter *meeting, int t)
{
    return meeting->compact
               ? quick_separation(meeting->group, t, meeting->from_first)
               : separation_from(meeting->group, t, &meeting->source, meeting->cell, true);
}

INLINE Vector times_symmetric(const Lanes q[SYMMETRIC], Vector a)
{
    return (Vector){vector_dot((Vector){q[XX], q[XY], q[XZ]}, a),
                    vector_dot((Vector){q[XY], q[YY], q[YZ]}, a),
                    vector_dot((Vector){q[XZ], q[YZ], q[ZZ]}, a)};
}

/* The tree's part of Newton's force, in units of the distance. */
INLINE Radial unsoftened_radial(const Encounter *meeting, Lanes distance)
{
    Lanes x = lanes_min(distance * meeting->per_reach, lanes_all(1));
    return meeting->split ? short_range(newton_radial(), x, x) : newton_radial();
}

/* Of any radial shape. `inverse` is that of its unit of length. */
INLINE void add_multipole(Slot slot, const Source *nodes, Vector apart, Lanes inverse,
                          Radial radial)
{
    const Lanes *g = radial.g;
    Vector u = vector_scaled(inverse, apart), qu = times_symmetric(nodes->second, u);
    Lanes uqu = vector_dot(qu, u), squared = inverse * inverse, half = 0.5F * squared;
    Lanes along = nodes->mass * g[1] + half * (uqu * g[3] - nodes->trace * g[2]);
    Lanes depth = nodes->mass * g[0] + half * (uqu * g[2] - nodes->trace * g[1]);
    add_field(slot,
              vector_add_scaled(vector_scaled(along * squared, u), -g[2] * squared * squared, qu),
              depth * inverse);
}

INLINE void attract_by_nodes_in_reach(Encounter meeting, Slot slot)
{
    for (int t = meeting.served.first; t < meeting.served.end; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        Lanes squared = vector_dot(apart, apart), inverse = nearness_at(squared).inverse;
        add_multipole(slot, &meeting.source, apart, inverse,
                      unsoftened_radial(&meeting, squared * inverse));
    }
}

/* Outside the softening, only the traceless part of the second moments acts. */
typedef struct {
    Lanes mass, traceless[SYMMETRIC];
} Quadrupole;

INLINE Quadrupole quadrupole_of(const Source *nodes)
{
    Quadrupole body = {.mass = nodes->mass};
#pragma GCC unroll 6
    for (int k = 0; k < SYMMETRIC; k++)
        body.traceless[k] = k < XY ? 3 * nodes->second[k] - nodes->trace : 3 * nodes->second[k];
    return body;
}

INLINE void add_quadrupole(Slot slot, const Quadrupole *body, Vector apart, Nearness near)
{
    Vector e = vector_scaled(near.squared, apart), qe = times_symmetric(body->traceless, e);
    Lanes eqe = vector_dot(qe, e), along = lanes_fma(lanes_all(2.5F), eqe, body->mass);
    Vector pull = {lanes_fma(along, apart.x, -qe.x), lanes_fma(along, apart.y, -qe.y),
                   lanes_fma(along, apart.z, -qe.z)};
    add_scaled_field(slot, near.inverse * near.squared, pull,
                     near.inverse * lanes_fma(lanes_all(0.5F), eqe, body->mass));
}

INLINE void attract_by_nodes(Encounter meeting, Slot slot)
{
    const Quadrupole body = quadrupole_of(&meeting.source);
    for (int t = meeting.served.first; t < meeting.served.end; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        add_quadrupole(slot, &body, apart, nearness_at(vector_dot(apart, apart)));
    }
}

/* A target and the sources, some of which may be within their softening. */
typedef struct {
    Mask softened;
    Lanes inverse, inverse_squared; /* of the unit of length of `radial` */
    Lanes distance, u;
    Radial radial, of_tree; /* the second leaves out what a mesh does */
} SoftPair;

INLINE SoftPair soft_pair(const Encounter *meeting, int t, Lanes squared)
{
    Lanes softening = pair_softening(meeting->group->points.softening[t],
                                     meeting->source.most_softening, meeting->adaptive);
    Mask softened = lanes_less(squared, softening * softening);
    Lanes per_square = 1 / lanes_max(squared, 1e-8F * softening * softening),
          per_distance = lanes_sqrt(per_square);
    Lanes inverse = lanes_select(softened, 1 / softening, per_distance);
    Lanes distance = squared * per_distance, u = distance * inverse;
    Radial radial = spline_radial(softened, u, softening * per_distance);
    Lanes x = lanes_min(distance * meeting->per_reach, lanes_all(1));
    Lanes unit = lanes_select(
        softened, softening * lanes_min(per_distance, lanes_all(meeting->per_reach)), x);
    return (SoftPair){
        softened, inverse, lanes_select(softened, inverse * inverse, per_square), distance,
        u,        radial,  meeting->split ? short_range(radial, x, unit) : radial};
}

INLINE void note_partners(const Encounter *meeting, int t, Lanes mass, const SoftPair *pair,
                          Slot slot)
{
    Lanes reach = partner_reach_squared(meeting->group, meeting->source.mass);
    if (__builtin_expect(!mask_bits(lanes_less(pair->distance * pair->distance, reach)), true))
        return;
    Lanes pull = pair->radial.g[1] * pair->u * (pair->inverse * pair->inverse);
    Lanes squared = partner_frequency_squared(meeting->group, t, mass, pull, pair->inverse);
    float *place = slot.sums->of[SUM_FREQUENCY] + slot.first;
    lanes_store(place, lanes_max(lanes_load(place), squared));
}

INLINE void attract_by_close_nodes(Encounter meeting, Slot slot)
{
    const Source *nodes = &meeting.source;
    for (int t = meeting.served.first; t < meeting.served.end; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        const SoftPair pair = soft_pair(&meeting, t, vector_dot(apart, apart));
        add_multipole(slot, nodes, apart, pair.inverse, pair.of_tree);
        note_partners(&meeting, t, partner_mass_of_node(nodes, pair.distance), &pair, slot);
    }
}

INLINE void add_monopole(Slot slot, Lanes mass, Vector apart, Lanes inverse, Lanes inverse_squared,
                         Radial radial)
{
    Lanes depth = mass * inverse;
    add_scaled_field(slot, depth * radial.g[1] * inverse_squared, apart, depth * radial.g[0]);
}

INLINE void add_soft_points(const Encounter *meeting, int t, Vector apart, Lanes mass, Slot slot)
{
    const SoftPair pair = soft_pair(meeting, t, vector_dot(apart, apart));
    const Lanes *g = pair.radial.g;
    add_monopole(slot, mass, apart, pair.inverse, pair.inverse_squared, pair.of_tree);
    note_partners(meeting, t, mass, &pair, slot);
    if (meeting->adaptive)
        add_to(slot, SUM_SLOPE,
               lanes_or_zero(pair.softened,
                             mass * pair.inverse_squared * (g[0] - pair.u * pair.u * g[1])));
}

/* A lane that is neither softened nor a partner gets the same bits on either branch. The sources
 * are numbered from `first`, as the targets are. */
INLINE void attract_by_points(Encounter meeting, uint32_t first, Slot slot)
{
    Lanes close = close_reach_squared(meeting.group, &meeting.source, meeting.adaptive);
    for (int t = meeting.served.first; t < meeting.served.end; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        Lanes squared = vector_dot(apart, apart);
        if (__builtin_expect(!mask_bits(lanes_less(squared, close)), true)) {
            const Nearness near = nearness_at(squared);
            add_monopole(slot, meeting.source.mass, apart, near.inverse, near.squared,
                         unsoftened_radial(&meeting, squared * near.inverse));
            continue;
        }
        Lanes from_target = lanes_from_int(lanes_count_up() + (first - meeting.group->index[t]));
        Lanes mass =
            lanes_or_zero(lanes_less(lanes_all(0), lanes_abs(from_target)), meeting.source.mass);
        add_soft_points(&meeting, t, apart, mass, slot);
    }
}

#endif
