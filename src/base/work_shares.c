#include "base/work_shares.h"

#include "base/threads.h"

WorkShares work_shares_create(size_t first, size_t end)
{
    const size_t threads = (size_t)omp_get_max_threads(), count = end - first;
    WorkShares shares = {NEW_ARRAY(WorkShare, threads), threads, threads_chunk(count, 32)};
    for (size_t t = 0; t < threads; t++) {
        atomic_init(&shares.of_thread[t].next, first + count * t / threads);
        shares.of_thread[t].end = first + count * (t + 1) / threads;
    }
    return shares;
}

void work_shares_free(WorkShares *shares)
{
    free(shares->of_thread);
    *shares = (WorkShares){0};
}

bool work_shares_next(const WorkShares *shares, Chunk *chunk)
{
    const size_t thread = (size_t)omp_get_thread_num();
    for (; chunk->shares_done < shares->threads; chunk->shares_done++) {
        WorkShare *share = &shares->of_thread[(thread + chunk->shares_done) % shares->threads];
        chunk->first =
            atomic_fetch_add_explicit(&share->next, shares->chunk_size, memory_order_relaxed);
        chunk->end = MIN(chunk->first + shares->chunk_size, share->end);
        if (chunk->first < share->end)
            return true;
    }
    return false;
}
