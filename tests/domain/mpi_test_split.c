#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/random.h"
#include "domain/split.h"
#include "run_with_mpi.h"

enum { SEED = 11 };

typedef OrderKey KeyMaker(Random *random);

static OrderKey uniform(Random *random)
{
    return (OrderKey){{random_bits(random)}};
}

static OrderKey on_all_scales(Random *random)
{
    OrderKey key = {0};
    uint64_t zeros = random_bits(random) % 192;
    key.words[zeros / 64] = random_bits(random) >> zeros % 64;
    return key;
}

/* Like removed particles. */
static OrderKey all_last(Random *random)
{
    (void)random;
    return (OrderKey){{UINT64_MAX, UINT64_MAX, UINT64_MAX}};
}

/* Every rank makes all keys, and so knows the true order. */
static void check_split(KeyMaker *make, size_t total)
{
    Exchange exchange = exchange_create(MPI_COMM_WORLD, 1 << 20);
    OrderKey *all = NEW_ARRAY(OrderKey, total), *own = NEW_ARRAY(OrderKey, total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        Random random = {SEED, i, 0};
        all[i] = make(&random);
        all[i].words[ORDER_PREVIOUS_PLACE] = i;
        if ((int)(random_bits(&random) % (uint64_t)exchange.size) == exchange.rank)
            own[count++] = all[i];
    }
    order_sort(all, total);
    order_sort(own, count);
    Route route = split_keys(&exchange, (int64_t)total, own, count);
    OrderKey *share = route_send(&exchange, &route, own, sizeof *own);
    size_t length = ranges_total(&route.incoming), fair = total / (size_t)exchange.size;
    order_sort(share, length);
    int64_t first = comm_sum_before(exchange.comm, (int64_t)length);
    bool is_wrong =
        memcmp(share, all + first, length * sizeof *all) != 0 || length > fair + fair / 16 + 2;
    free(share);
    free(own);
    free(all);
    route_free(&route);
    assert_int_equal(comm_sum(exchange.comm, (int64_t)length), total);
    assert_false(comm_any(exchange.comm, is_wrong));
}

static void ranks_get_equal_stretches_of_any_keys(void **state)
{
    (void)state;
    KeyMaker *makers[] = {uniform, on_all_scales, all_last};
    const size_t totals[] = {0, 1, 2, 50, 5000};
    for (size_t m = 0; m < COUNT_OF(makers); m++)
        for (size_t t = 0; t < COUNT_OF(totals); t++)
            check_split(makers[m], totals[t]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranks_get_equal_stretches_of_any_keys)};
    RUN_WITH_MPI(tests);
}
