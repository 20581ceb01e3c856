#include "backend/cpu/record_pool.h"

#define NO_SLOT UINT32_MAX

void record_pool_prepare(RecordPool *pool, size_t slots, size_t floats, bool expects_halo)
{
    /* Growing later would copy the records. */
    size_t room = expects_halo ? 2 * slots : slots;
    if (!pool->leaf_in_slot) {
        pool->slots = slots;
        pool->leaf_in_slot = NEW_ARRAY(uint32_t, slots);
        stamps_allocate(&pool->stamps, slots);
        LIST_RESERVE(&pool->first_record, room);
        memset(pool->first_record.items, UINT8_MAX, slots * sizeof(uint32_t));
    }
    LIST_RESERVE_ANEW(&pool->records, room * LEAF_SIZE * floats);
    pool->floats = floats;
    record_pool_empty(pool);
}

void record_pool_empty(RecordPool *pool)
{
    for (size_t slot = 0, used = pool->used; slot < used; slot++)
        pool->first_record.items[pool->leaf_in_slot[slot]] = NO_SLOT;
    pool->used = 0;
    stamps_expire_all(&pool->stamps);
}

void record_pool_free(RecordPool *pool)
{
    LIST_FREE(&pool->records);
    LIST_FREE(&pool->first_record);
    free(pool->leaf_in_slot);
    stamps_free(&pool->stamps);
    *pool = (RecordPool){0};
}

float *record_pool_place(RecordPool *pool, size_t leaf)
{
    uint32_t *first = &pool->first_record.items[leaf];
    if (*first == NO_SLOT) {
        size_t slot = atomic_fetch_add_explicit(&pool->used, 1, memory_order_relaxed);
        pool->leaf_in_slot[slot] = (uint32_t)leaf;
        *first = (uint32_t)slot * LEAF_SIZE;
    }
    return record_pool_at(pool, *first);
}
