/* Counts and offsets around 2^31 and 2^32, without the memory that so many particles would take. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <unistd.h>

#include "domain/domain.h"
#include "io/hdf5/dataset.h"
#include "run_with_mpi.h"

static const int64_t counts[] = {INT32_MAX, INT64_C(1) << 31, UINT32_MAX, INT64_C(1) << 32,
                                 (INT64_C(1) << 36) + 5};

static void shares_lie_end_to_end(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        Span share = comm_share(MPI_COMM_WORLD, counts[k]);
        assert_int_equal(comm_sum(MPI_COMM_WORLD, share.count), counts[k]);
        assert_int_equal(comm_sum_before(MPI_COMM_WORLD, share.count), share.first);
    }
}

static void every_place_has_its_owner_and_index(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        int64_t each = (counts[k] + LEAF_SIZE - 1) / LEAF_SIZE * LEAF_SIZE;
        Domain domain = domain_create(MPI_COMM_WORLD, 1, NULL, (size_t)each);
        assert_int_equal(domain.total, each * domain.exchange.size);
        assert_int_equal(domain.spans.items[0].first, each * domain.exchange.rank);
        for (int rank = 0; rank < domain.exchange.size; rank++) {
            int64_t last = each * (rank + 1) - 1;
            const Segment *segment = domain_segment_of(&domain, last / LEAF_SIZE);
            assert_int_equal(segment->rank, rank);
            assert_int_equal(segment_local_index(segment, last), each - 1);
        }
        domain_free(&domain);
    }
}

static void a_route_announces_whole_counts(void **state)
{
    (void)state;
    Exchange exchange = exchange_create(MPI_COMM_WORLD, 1);
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        Route route = {0};
        for (int rank = 0; rank < exchange.size; rank++)
            ranges_append(&route.outgoing, rank, (size_t)counts[k]);
        route_announce(&exchange, &route);
        assert_int_equal(ranges_total(&route.incoming), counts[k] * exchange.size);
        route_free(&route);
    }
}

/* The dataset is made here, and so has no room reserved: the file stays sparse. */
static void rows_reach_their_places_in_a_file(void **state)
{
    (void)state;
    int rank = comm_rank(MPI_COMM_WORLD);
    char *path = memory_format("large_counts_%d.hdf5", comm_size(MPI_COMM_WORLD));
    Error error = {0};
    Hdf5File file;
    assert_true(hdf5_create(MPI_COMM_WORLD, path, &file, &error));
    hid_t space = H5Screate_simple(1, (hsize_t[]){(UINT64_C(1) << 32) + 1024}, NULL);
    H5Dclose(H5Dcreate2(file.id, "rows", H5T_NATIVE_UINT8, space, H5P_DEFAULT, H5P_DEFAULT,
                        H5P_DEFAULT));
    H5Sclose(space);

    Span spans[3];
    uint8_t written[2 * COUNT_OF(spans)], read[COUNT_OF(written)];
    for (int64_t s = 0; s < (int64_t)COUNT_OF(spans); s++)
        spans[s] = (Span){MAX((s << 31) - 1, 0) + 2 * (int64_t)rank, 2};
    for (size_t k = 0; k < COUNT_OF(written); k++)
        written[k] = (uint8_t)(1 + k + (size_t)rank * COUNT_OF(written));
    Hdf5Dataset dataset = hdf5_dataset_open(&file, "rows", H5T_NATIVE_UINT8);
    hdf5_dataset_write(&dataset, spans, COUNT_OF(spans), written);
    hdf5_dataset_close(&dataset);
    assert_true(hdf5_commit(&file));

    assert_true(hdf5_open(path, &file, &error));
    dataset = hdf5_dataset_open(&file, "rows", H5T_NATIVE_UINT8);
    assert_int_equal(dataset.shape.rows, (INT64_C(1) << 32) + 1024);
    assert_true(hdf5_dataset_read(&dataset, spans, COUNT_OF(spans), read));
    hdf5_dataset_close(&dataset);
    hdf5_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    unlink(path);
    free(path);
    assert_memory_equal(read, written, sizeof written);
}

int main(void)
{
    hdf5_prepare_mpi();
    const struct CMUnitTest tests[] = {cmocka_unit_test(shares_lie_end_to_end),
                                       cmocka_unit_test(every_place_has_its_owner_and_index),
                                       cmocka_unit_test(a_route_announces_whole_counts),
                                       cmocka_unit_test(rows_reach_their_places_in_a_file)};
    RUN_WITH_MPI(tests);
}
