#include "backend/gpu/sort_kernels.h"

void make_keys_device(const State *state, const void *constants, size_t thread)
{
    const KeyMaking *making = constants;
    making->keys[thread] = order_key_of(state, &making->rule, thread);
    if (state->particles.type[thread] == TYPE_NONE)
        ATOMIC_ADD(making->removed, 1);
}

void sort_few_keys_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const Merge *merge = constants;
    const size_t first = thread * KEYS_OF_THREAD;
    order_sort_few(merge->keys + first, MIN(merge->count - first, KEYS_OF_THREAD));
}

/* A bisection finds how many of each run come before the thread's part (Odeh et al. 2012). */
void merge_keys_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const Merge *merge = constants;
    const OrderKey *keys = merge->keys;
    const size_t first = thread * KEYS_OF_THREAD, start = first & ~(2 * merge->run - 1);
    const size_t middle = MIN(start + merge->run, merge->count),
                 end = MIN(middle + merge->run, merge->count);
    /* Together, the two runs have given `first` - `start` keys. */
    size_t left = first - MIN(first - start, end - middle), most = MIN(first, middle);
    while (left < most) {
        const size_t trial = (left + most) / 2;
        if (order_less(&keys[trial], &keys[middle + (first - trial) - 1]))
            left = trial + 1;
        else
            most = trial;
    }
    size_t right = middle + (first - left);
    for (size_t k = first; k < MIN(first + KEYS_OF_THREAD, end); k++) {
        const bool takes_left =
            right == end || (left < middle && order_less(&keys[left], &keys[right]));
        merge->merged[k] = keys[takes_left ? left++ : right++];
    }
}

void note_sources_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const Merge *merge = constants;
    merge->sources[thread] = (uint32_t)merge->keys[thread].words[ORDER_PREVIOUS_PLACE];
}
