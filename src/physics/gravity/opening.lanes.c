/* Which nodes a group of targets may take as a whole. */
#include <math.h>

#include "physics/gravity/partner.h"

/* However small its error seems, a node is opened if its radius is more than this share of its
 * distance: the series converges only outside the radius. */
static const float widest_angle = 0.9F;

/* A node has several further images about as near as the nearest of them. */
static const float error_of_images = 4;

/* The first term left out is the octupole's, of the order of sum(m x^3) / r^5. The sum is at most
 * the trace of the second moments times the radius (Salmon & Warren 1994). */
INLINE Mask is_accurate(const Source *node, Lanes distance, float allowed_error,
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
INLINE Mask is_acceptable(const TargetGroup *group, const Source *node, Lanes distance,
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

/* Whether all of a node has the same nearest image for each target, and the others are far enough.
 * `farthest` is the largest separation along each axis. */
INLINE Mask images_are_acceptable(const Box *box, const TargetGroup *group, const Source *node,
                                  const Lanes farthest[3])
{
    Mask whole = mask_from_bits(ALL_LANES);
    Lanes distance = lanes_all(INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        float side = (float)box->range[axis];
        whole &= lanes_less(farthest[axis] + node->radius, lanes_all(0.499F * side));
        distance = lanes_min(distance, side - farthest[axis]);
    }
    return whole & is_accurate(node, distance, group->allowed_error / error_of_images, INFINITY);
}

INLINE void append_chosen(IndexList *list, unsigned bits, Lanes nodes)
{
    lanes_store(list->items + list->count, lanes_pack(bits, nodes));
    list->count += (size_t)__builtin_popcount(bits);
}

INLINE void judge_all(const TreeArrays *tree, const TargetGroup *group, const IndexList *candidates,
                      bool pending, bool compact, Verdicts *verdicts)
{
    const Vector cell = cell_lengths(tree);
    const bool adaptive = tree->adaptive;
    for (size_t k = 0; k < candidates->count; k += LANES) {
        const Source node = source_of_nodes(tree, candidates->items + k);
        const Vector from_first = separation_from(group, 0, &node, cell, true);
        Lanes nearest = lanes_all(INFINITY), farthest[3] = {{0}, {0}, {0}};
        for (int t = 0; t < group->count; t++) {
            Vector apart = compact ? quick_separation(group, t, from_first)
                                   : separation_from(group, t, &node, cell, false);
            nearest = lanes_min(nearest, vector_dot(apart, apart));
            farthest[0] = lanes_max(farthest[0], lanes_abs(apart.x));
            farthest[1] = lanes_max(farthest[1], lanes_abs(apart.y));
            farthest[2] = lanes_max(farthest[2], lanes_abs(apart.z));
        }
        Lanes distance = lanes_sqrt(nearest), nodes = lanes_load(candidates->items + k);
        unsigned real = (1U << MIN(candidates->count - k, LANES)) - 1;
        Lanes softening = pair_softening(group->most_softening, node.most_softening, adaptive);
        if (tree->reach > 0) {
            distance = lanes_min(distance, lanes_all(compact ? group->horizon : INFINITY));
            real &= mask_bits(
                lanes_less(distance - node.radius, lanes_max(softening, lanes_all(tree->reach))));
        }
        unsigned accepted = real & mask_bits(is_acceptable(group, &node, distance, adaptive));
        unsigned close = mask_bits(lanes_less(distance, softening) |
                                   lanes_less(nearest, partner_reach_squared(group, node.mass)));
        append_chosen(&verdicts->accepted, accepted & ~close, nodes);
        append_chosen(&verdicts->close, accepted & close, nodes);
        unsigned imaged = real;
        if (pending) {
            imaged &=
                accepted | mask_bits(images_are_acceptable(tree->box, group, &node, farthest));
            append_chosen(&verdicts->imaged, imaged, nodes);
            append_chosen(&verdicts->opened_for_images, real & ~imaged, nodes);
        }
        append_chosen(&verdicts->opened, imaged & ~accepted, nodes);
    }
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

static void place(const State *restrict state, const Softening *softening, size_t leaf,
                  MassPoints *restrict points)
{
    const Particles *particles = &state->particles;
    size_t first = leaf * LEAF_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        double resolution = box_resolution(&state->box, axis);
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++) {
            uint64_t position = predict_position(particles, axis, first + k,
                                                 time_since_update(state, first + k), resolution);
            points->cell[axis][k] = (uint32_t)(position >> 32);
            points->fraction[axis][k] = fraction_of_cell(position);
        }
    }
    memcpy(points->mass, particles->mass + first, sizeof points->mass);
    for (size_t k = 0, i = first; k < LEAF_SIZE; k++, i++)
        points->softening[k] = softening_follows_support(softening, particles->type[i])
                                   ? predict_support(state, i, time_asleep(state, i))
                                   : softening->of_type[particles->type[i]];
}

const Opening LANES_NAME(opening) = {judge, place};
