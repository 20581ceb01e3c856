/* Which nodes a group of targets may take as a whole. */
#include <math.h>

#include "physics/gravity/partner.h"

/* However small its error seems, a node is opened if its radius is more than this share of its
 * distance: the series converges only outside the radius. */
static const float widest_angle = 0.9F;

/* The same for a group's radius, if the node is to go into the group's series. */
static const float widest_angle_of_series = 0.6F;

/* A node has several further images about as near as the nearest of them. */
static const float error_of_images = 4;

/* Beyond so many radii of a group, it does not pay to look for the target that is nearest. */
static const float radii_to_afar = 4;

/* A vector of nodes, as a group sees them. */
typedef struct {
    Lanes radius, trace, least_softening, most_softening, mass;
    Vector from_first;
    Lanes to_middle;
    Lanes distance;    /* no target is nearer */
    Lanes farthest[3]; /* the largest separation along each axis, if images are pending */
} Sighting;

/* The first term left out is the octupole's, of the order of sum(m x^3) / r^5. The sum is at most
 * the trace of the second moments times the radius (Salmon & Warren 1994). */
INLINE Mask is_accurate(const Sighting *node, Lanes distance, float allowed_error,
                        float allowed_mass_error)
{
    Lanes inverse = 1 / distance, squared = inverse * inverse, angle = node->radius * inverse;
    Lanes mass_error = node->trace * squared * angle;
    return lanes_less(angle, lanes_all(widest_angle)) &
           lanes_at_most(mass_error, lanes_all(allowed_mass_error)) &
           lanes_at_most(mass_error * squared, lanes_all(allowed_error));
}

/* Where one softening holds for all its pairs with a target, a node can be expanded inside of it
 * too, and the force there is no rougher than Newton's at half the softening. */
INLINE Mask is_acceptable(const TargetGroup *group, const Sighting *node, Lanes distance,
                          bool adaptive)
{
    Lanes least = pair_softening(group->least_softening, node->least_softening, adaptive);
    Lanes most = pair_softening(group->most_softening, node->most_softening, adaptive);
    Mask outside = lanes_less(most + node->radius, distance);
    Mask uniform =
        lanes_at_most(node->most_softening, least) & mask_from_bits(adaptive ? 0 : ALL_LANES);
    distance = lanes_select(uniform, lanes_max(distance, 0.5F * least), distance);
    return (uniform | outside) &
           is_accurate(node, distance, group->allowed_error, group->allowed_mass_error);
}

/* Whether all of a node has the same nearest image for each target, and the others are far. */
INLINE Mask images_are_acceptable(const Box *box, const TargetGroup *group, const Sighting *node)
{
    const Lanes *farthest = node->farthest;
    Mask whole = mask_from_bits(ALL_LANES);
    Lanes distance = lanes_all(INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        float side = (float)box->range[axis];
        whole &= lanes_less(farthest[axis] + node->radius, lanes_all(0.499F * side));
        distance = lanes_min(distance, side - farthest[axis]);
    }
    return whole & is_accurate(node, distance, group->allowed_error / error_of_images, INFINITY);
}

/* The series leaves out terms of the order of (m s^4 + 3 s^2 sum(m x^2)) / r^6, for a group of
 * radius s. Unlike the octupoles, they have one sign for all nodes in one direction. With this
 * weight, they do not raise the error of the forces. */
INLINE Mask fits_series(const TargetGroup *group, const Sighting *node)
{
    const float weight = 8;
    Lanes inverse = 1 / node->to_middle, angle = group->radius * inverse,
          gap = node->to_middle - group->radius;
    Lanes mass_error = weight * (angle * angle) *
                       (node->mass * (angle * angle) + 3 * node->trace * (inverse * inverse));
    return lanes_less(angle, lanes_all(widest_angle_of_series)) &
           lanes_less(node->mass, lanes_all(group->heaviest_in_series)) &
           lanes_at_most(mass_error, lanes_min(group->allowed_error * (gap * gap),
                                               lanes_all(group->allowed_mass_error)));
}

INLINE void append_chosen(IndexList *list, unsigned bits, Lanes nodes)
{
    lanes_store(list->items + list->count, lanes_pack(bits, nodes));
    list->count += (size_t)__builtin_popcount(bits);
}

INLINE void sight(const TreeArrays *tree, const TargetGroup *group, const uint32_t *nodes,
                  Vector cell, Sighting *seen)
{
    const Source node = outline_of_nodes(tree, nodes);
    seen->radius = node.radius;
    seen->trace = node.trace;
    seen->least_softening = node.least_softening;
    seen->most_softening = node.most_softening;
    seen->mass = node.mass;
    seen->from_first = separation_from(group, 0, &node, cell, false);
}

INLINE void measure_from_targets(const TreeArrays *tree, const TargetGroup *group,
                                 const uint32_t *nodes, Vector cell, bool pending, bool compact,
                                 Sighting *seen)
{
    const Mask afar =
        lanes_less(lanes_all(tree->box->periodic[0] ? INFINITY : radii_to_afar * group->radius),
                   seen->to_middle);
    seen->distance = seen->to_middle - group->radius;
    if (mask_bits(afar) == ALL_LANES)
        return;
    const Source node = outline_of_nodes(tree, nodes);
    Lanes nearest = lanes_all(INFINITY), farthest[3] = {{0}, {0}, {0}};
    for (int t = 0; t < group->count; t++) {
        Vector apart = compact ? quick_separation(group, t, seen->from_first)
                               : separation_from(group, t, &node, cell, false);
        nearest = lanes_min(nearest, vector_dot(apart, apart));
        farthest[0] = lanes_max(farthest[0], lanes_abs(apart.x));
        farthest[1] = lanes_max(farthest[1], lanes_abs(apart.y));
        farthest[2] = lanes_max(farthest[2], lanes_abs(apart.z));
    }
    seen->distance = lanes_select(afar, seen->distance, lanes_sqrt(nearest));
    if (pending)
        memcpy(seen->farthest, farthest, sizeof farthest);
}

/* On the `real` lanes. */
INLINE void pass_verdicts(const TreeArrays *tree, const TargetGroup *group, const Sighting *node,
                          Lanes nodes, unsigned real, bool pending, bool compact,
                          Verdicts *verdicts)
{
    const bool adaptive = tree->adaptive;
    Lanes distance = node->distance;
    Lanes softening = pair_softening(group->most_softening, node->most_softening, adaptive);
    if (tree->reach > 0) {
        distance = lanes_min(distance, lanes_all(compact ? group->horizon : INFINITY));
        real &= mask_bits(
            lanes_less(distance - node->radius, lanes_max(softening, lanes_all(tree->reach))));
    }
    unsigned accepted = real & mask_bits(is_acceptable(group, node, distance, adaptive));
    unsigned close = mask_bits(
        lanes_less(distance, softening) |
        lanes_less(node->distance * node->distance, partner_reach_squared(group, node->mass)));
    unsigned distant = group->expands ? mask_bits(fits_series(group, node)) : 0;
    append_chosen(&verdicts->distant, accepted & ~close & distant, nodes);
    append_chosen(&verdicts->accepted, accepted & ~close & ~distant, nodes);
    if (accepted & close)
        append_chosen(&verdicts->close, accepted & close, nodes);
    unsigned imaged = real;
    if (pending) {
        imaged &= accepted | mask_bits(images_are_acceptable(tree->box, group, node));
        append_chosen(&verdicts->imaged, imaged, nodes);
        append_chosen(&verdicts->opened_for_images, real & ~imaged, nodes);
    }
    append_chosen(&verdicts->opened, imaged & ~accepted, nodes);
}

INLINE void judge_all(const TreeArrays *restrict tree, const TargetGroup *restrict group,
                      const IndexList *candidates, bool pending, bool compact, Verdicts *verdicts)
{
    const Vector cell = cell_lengths(tree);
    Verdicts lists = *verdicts;
    for (size_t first = 0; first < candidates->count; first += NODE_BLOCK) {
        const uint32_t *nodes = candidates->items + first;
        const size_t count = MIN(candidates->count - first, NODE_BLOCK);
        Sighting seen[NODE_BLOCK / LANES];
        for (size_t k = 0; k < count; k += LANES)
            sight(tree, group, nodes + k, cell, &seen[k / LANES]);
        for (size_t k = 0; k < count; k += LANES)
            seen[k / LANES].to_middle =
                vector_length(separation_from_middle(group, seen[k / LANES].from_first));
        for (size_t k = 0; k < count; k += LANES)
            measure_from_targets(tree, group, nodes + k, cell, pending, compact, &seen[k / LANES]);
        for (size_t k = 0; k < count; k += LANES)
            pass_verdicts(tree, group, &seen[k / LANES], lanes_load(nodes + k),
                          (1U << MIN(count - k, LANES)) - 1, pending, compact, &lists);
    }
    *verdicts = lists;
}

static void judge(const TreeArrays *tree, const TargetGroup *group, const IndexList *candidates,
                  bool pending, Verdicts *verdicts)
{
    if (pending)
        judge_all(tree, group, candidates, true, false, verdicts);
    else if (group->compact)
        judge_all(tree, group, candidates, false, true, verdicts);
    else
        judge_all(tree, group, candidates, false, false, verdicts);
}

/* Where the particles of a leaf are now, in whole cells and fractions of one. */
static void place(const State *restrict state, const Softening *softening, size_t leaf,
                  MassPoints *restrict points)
{
    const Particles *particles = &state->particles;
    const size_t first = leaf * LEAF_SIZE;
    double elapsed[LEAF_SIZE];
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++)
        elapsed[k] = time_since_update(state, first + k);
    for (int axis = 0; axis < 3; axis++) {
        const double per_cell = 0x1p-32 * box_resolution(&state->box, axis);
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++) {
            uint64_t position = particles->position[axis][first + k];
            double cells = fraction_of_cell(position) +
                           per_cell * predict_displacement(particles, axis, first + k, elapsed[k]);
            int32_t whole = (int32_t)floor(cells);
            points->cell[axis][k] = (uint32_t)(position >> 32) + (uint32_t)whole;
            points->fraction[axis][k] = (float)(cells - whole);
        }
    }
    memcpy(points->mass, particles->mass + first, sizeof points->mass);
    float supports[LEAF_SIZE];
    const uint8_t *types = particles->type + first;
    if (softening->adaptive)
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++)
            supports[k] = predict_support(state, first + k, time_asleep(state, first + k));
    for (size_t k = 0; k < LEAF_SIZE; k++)
        points->softening[k] = softening_follows_support(softening, types[k])
                                   ? supports[k]
                                   : softening->of_type[types[k]];
}

const Opening LANES_NAME(opening) = {judge, place};
