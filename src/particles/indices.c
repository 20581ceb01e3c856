#include "particles/indices.h"

static int compare_indices(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

void indices_sort_unique(IndexList *indices)
{
    if (indices->count == 0)
        return;
    qsort(indices->items, indices->count, sizeof *indices->items, compare_indices);
    size_t kept = 1;
    for (size_t k = 1; k < indices->count; k++)
        if (indices->items[k] != indices->items[kept - 1])
            indices->items[kept++] = indices->items[k];
    indices->count = kept;
}

void leaves_of(const IndexList *particles, IndexList *leaves)
{
    leaves->count = 0;
    for (size_t k = 0; k < particles->count; k++) {
        uint32_t leaf = particles->items[k] / LEAF_SIZE;
        if (leaves->count == 0 || leaves->items[leaves->count - 1] != leaf)
            LIST_APPEND(leaves, leaf);
    }
}

void indices_merge(IndexList *merged, const IndexList *a, const IndexList *b)
{
    LIST_RESERVE(merged, a->count + b->count);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t of_a = i < a->count ? a->items[i] : UINT32_MAX;
        uint32_t of_b = j < b->count ? b->items[j] : UINT32_MAX;
        merged->items[merged->count++] = MIN(of_a, of_b);
        i += of_a <= of_b;
        j += of_b <= of_a;
    }
}
