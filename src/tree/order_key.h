/* What decides the place of a particle in the global order. */
#ifndef ASPHODEL_TREE_ORDER_KEY_H
#define ASPHODEL_TREE_ORDER_KEY_H

#include "particles/motion.h"
#include "tree/hilbert.h"

enum { ORDER_WORDS = 4 };

/* Compares as one number, most significant word first. */
typedef struct {
    uint64_t words[ORDER_WORDS];
} OrderKey;

enum { ORDER_PREVIOUS_PLACE = ORDER_WORDS - 1 };

static inline bool order_less(const OrderKey *a, const OrderKey *b)
{
    for (int w = 0; w < ORDER_WORDS; w++)
        if (a->words[w] != b->words[w])
            return a->words[w] < b->words[w];
    return false;
}

/* By insertion. */
static inline void order_sort_few(OrderKey *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        OrderKey key = keys[i];
        size_t place = i;
        for (; place > 0 && order_less(&key, &keys[place - 1]); place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

/* The same for all particles in one sort. */
typedef struct {
    HilbertCurve curve;
    /* The curve fills a cube around the box, or leaves would be as stretched as the box. */
    double share_of_cube[3], resolution[3];
} OrderRule;

/* Now, with its index for its previous place. */
static inline OrderKey order_key_of(const State *state, const OrderRule *rule, size_t i)
{
    const Particles *particles = &state->particles;
    if (particles->type[i] == TYPE_NONE)
        return (OrderKey){{UINT64_MAX, UINT64_MAX, particles->id[i], i}};
    uint32_t cell[3]; /* 0 on an unused axis, which has no range */
    for (int axis = 0; axis < 3; axis++) {
        uint64_t position = predict_position(particles, axis, i, time_since_update(state, i),
                                             rule->resolution[axis]);
        uint32_t from_edge =
            (uint32_t)(position >> 32) + (state->box.periodic[axis] ? 0 : 1U << 31);
        cell[axis] = (uint32_t)(from_edge * rule->share_of_cube[axis]);
    }
    HilbertKey key = hilbert_key(&rule->curve, cell);
    return (OrderKey){{key.high, (uint64_t)key.low << 32, particles->id[i], i}};
}

#endif
