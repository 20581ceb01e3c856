#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/dataset.h"
#include "io/read/initial_conditions.h"
#include "io/write/cell_index.h"
#include "io/write/snapshot.h"
#include "params/read.h"
#include "physics/modules.h"

/* One span is longer than a batch, and one is empty. */
static const int64_t cuts[] = {0, 1, 700, 700, 701, BATCH_CAPACITY + 2000, BATCH_CAPACITY + 2300};
enum { SPANS = COUNT_OF(cuts) - 1, TOTAL = BATCH_CAPACITY + 2300 };

enum { DYE, SPECIES, TINY, RARE, AGE };
static const Extras extras = {{[DYE] = {"Dye", 1, .gas_only = true, .usual = true},
                               [SPECIES] = {"Species", 5, .gas_only = true, .usual = true},
                               [TINY] = {"Tiny", 1, .gas_only = true, .usual = true},
                               [RARE] = {"Rare", 3, .gas_only = true},
                               [AGE] = {"Age", 1, .time = 1, .usual = true}},
                              .count = 5};

typedef int TypeOf(uint64_t id);

/* The span [700, 701) holds nothing but a removed particle. */
static int mixed_type(uint64_t id)
{
    return id % 11 == 7 ? PARTICLE_TYPES : id % 7 == 3 ? 4 : id % 5 == 0;
}

static int removed_type(uint64_t id)
{
    (void)id;
    return PARTICLE_TYPES;
}

/* A removed particle's values would call for double precision and a huge box. */
static double value_of(uint64_t id, size_t column, size_t component)
{
    if (mixed_type(id) == TYPE_NONE)
        return id % 2 ? 1e300 : NAN;
    return (double)(id * 64 + column * 4 + component + 1) *
           (column == FIRST_EXTRA + TINY ? 1e-60 : 1);
}

static void read_column(const uint64_t *ids, size_t column, size_t count, double *values)
{
    size_t components = (size_t)column_components(&extras, (int)column);
    for (size_t i = 0; i < count * components; i++)
        values[i] = value_of(ids[i / components], column, i % components);
}

static void read_values(const void *ids, Quantity quantity, size_t first, size_t count,
                        double *values)
{
    read_column((const uint64_t *)ids + first, quantity, count, values);
}

static void read_extra(const void *ids, size_t extra, size_t first, size_t count, double *values)
{
    read_column((const uint64_t *)ids + first, FIRST_EXTRA + extra, count, values);
}

/* The spans go to the ranks in turn, but for the last of several ranks, which gets none. */
static void write_dealt(MPI_Comm comm, const char *path, const Params *params, TypeOf *type_of)
{
    Span spans[SPANS];
    uint64_t *ids = NEW_ARRAY(uint64_t, TOTAL);
    uint8_t *types = NEW_ARRAY(uint8_t, TOTAL);
    ParticleView view = {.id = ids,
                         .type = types,
                         .spans = spans,
                         .read = read_values,
                         .extras = &extras,
                         .read_extra = read_extra,
                         .holder = ids};
    view.available = QUANTITY_BIT(QUANTITY_COUNT) - 1;
    for (int s = 0; s < SPANS; s++) {
        if ((s + 1) % MAX(comm_size(comm) - 1, 1) != comm_rank(comm))
            continue;
        spans[view.span_count++] = (Span){cuts[s], cuts[s + 1] - cuts[s]};
        for (int64_t i = cuts[s]; i < cuts[s + 1]; i++, view.count++) {
            ids[view.count] = (uint64_t)i;
            types[view.count] = (uint8_t)type_of((uint64_t)i);
        }
    }
    SnapshotInfo info = {.header = {.dimension = 3}, .params = params, .kernel_gamma = 2};
    Error error = {0};
    assert_true(snapshot_write(comm, path, &info, &view, &error));
    free(ids);
    free(types);
}

static void remove_dealt(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (comm_rank(MPI_COMM_WORLD) == 0)
        assert_true(unlink("dealt.hdf5") == 0 && unlink("dealt.xmf") == 0);
}

static void assert_reads_back(const char *path)
{
    ParticleSet set;
    Error error = {0};
    Extras wanted = extras;
    wanted.count = RARE;
    assert_true(initial_conditions_read(MPI_COMM_SELF, path, true, &wanted, &set, &error));
    size_t i = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        for (uint64_t id = 0; id < TOTAL; id++) {
            if (mixed_type(id) != type)
                continue;
            double share = type == TYPE_GAS;
            assert_true(i < set.count && set.id[i] == id && set.type[i] == type);
            assert_true(set.position[i][2] == value_of(id, QUANTITY_POSITION, 2));
            assert_true(set.mass[i] == value_of(id, QUANTITY_MASS, 0));
            assert_true(set.extra_values[SPECIES][5 * i + 4] ==
                        share * value_of(id, FIRST_EXTRA + SPECIES, 4));
            assert_true(set.extra_values[TINY][i] == share * value_of(id, FIRST_EXTRA + TINY, 0));
            assert_true(set.internal_energy[i++] ==
                        share * value_of(id, QUANTITY_INTERNAL_ENERGY, 0));
        }
    assert_int_equal(set.count, i);
    particle_set_free(&set);
}

static void assert_same_bytes(const char *first, const char *second)
{
    FILE *files[2] = {fopen(first, "rb"), fopen(second, "rb")};
    assert_true(files[0] && files[1]);
    int byte;
    while ((byte = getc(files[0])) == getc(files[1]) && byte != EOF)
        continue;
    assert_true(feof(files[0]) && feof(files[1]));
    fclose(files[0]);
    fclose(files[1]);
}

static void any_dealing_of_spans_gives_the_same_file(void **state)
{
    (void)state;
    Params params;
    params_init(&params);
    write_dealt(MPI_COMM_WORLD, "dealt.hdf5", &params, mixed_type);
    assert_reads_back("dealt.hdf5");
    if (comm_rank(MPI_COMM_WORLD) == 0) {
        write_dealt(MPI_COMM_SELF, "alone.hdf5", &params, mixed_type);
        assert_same_bytes("dealt.hdf5", "alone.hdf5");
        assert_true(unlink("alone.hdf5") == 0 && unlink("alone.xmf") == 0);
    }
    params.output.compression = 1;
    write_dealt(MPI_COMM_WORLD, "dealt.hdf5", &params, mixed_type);
    assert_reads_back("dealt.hdf5");
    params_free(&params);
    remove_dealt();
}

/* Bytes per value; 0 if there is no such dataset. */
static size_t stored_width(const Hdf5File *file, const char *name)
{
    if (!hdf5_has(file, name))
        return 0;
    hid_t dataset = H5Dopen2(file->id, name, H5P_DEFAULT), type = H5Dget_type(dataset);
    size_t width = H5Tget_size(type);
    H5Tclose(type);
    H5Dclose(dataset);
    return width;
}

static void extras_follow_their_rows_and_removed_particles_leave_no_trace(void **state)
{
    (void)state;
    Params params;
    params_init(&params);
    write_dealt(MPI_COMM_WORLD, "dealt.hdf5", &params, mixed_type);
    Hdf5File file;
    Error error = {0};
    assert_true(hdf5_open("dealt.hdf5", &file, &error));
    assert_int_equal(stored_width(&file, "PartType0/Dye"), sizeof(float));
    assert_int_equal(stored_width(&file, "PartType0/Tiny"), sizeof(double));
    assert_int_equal(stored_width(&file, "PartType4/Age"), sizeof(float));
    assert_int_equal(stored_width(&file, "PartType4/Dye"), 0);
    assert_int_equal(stored_width(&file, "PartType0/Rare"), 0);
    assert_true(hdf5_get_real(&file, "PartType4/Age", "U_t exponent", 0) == 1);
    assert_true(hdf5_get_real(&file, "Header", "BoxSize", 0) < 3 * 64 * TOTAL);
    hdf5_close(&file);
    params_free(&params);
    remove_dealt();
}

static void fields_select_extras_by_name(void **state)
{
    (void)state;
    Params params;
    Error error = {0};
    params_init(&params);
    assert_true(params_override(&params, "output.fields=[rare, ParticleIDs]", &error));
    assert_true(snapshot_check_params(&params, &extras, &error));
    const int64_t counts[PARTICLE_TYPES] = {10, 100};
    assert_true(snapshot_bytes(&params, 0, &extras, counts) -
                    snapshot_bytes(&params, 0, NULL, counts) ==
                10 * 3 * 4);
    write_dealt(MPI_COMM_WORLD, "dealt.hdf5", &params, mixed_type);
    Hdf5File file;
    assert_true(hdf5_open("dealt.hdf5", &file, &error));
    assert_true(hdf5_has(&file, "PartType0/Rare") && !hdf5_has(&file, "PartType0/Dye"));
    hdf5_close(&file);
    assert_false(snapshot_check_params(&params, NULL, &error));
    params_free(&params);
    remove_dealt();
}

static void a_snapshot_may_have_no_particles_left(void **state)
{
    (void)state;
    Params params;
    params_init(&params);
    params.output.compression = 1;
    write_dealt(MPI_COMM_WORLD, "dealt.hdf5", &params, removed_type);
    ParticleSet set;
    Error error = {0};
    assert_false(initial_conditions_read(MPI_COMM_WORLD, "dealt.hdf5", true, NULL, &set, &error));
    assert_string_equal(error.message, "dealt.hdf5: the file holds no particles");
    params_free(&params);
    remove_dealt();
}

/* Rank r holds the rows r and r + ranks, and row i is (i, -i). */
static bool write_rows(const char *note, bool fail, Error *error)
{
    int64_t rank = comm_rank(MPI_COMM_WORLD);
    int64_t ranks = comm_size(MPI_COMM_WORLD);
    Hdf5File file;
    assert_true(hdf5_create(MPI_COMM_WORLD, "rows.hdf5", &file, error));
    hdf5_set_text(&file, "/", "note", note);
    Hdf5Shape shape = {.type = H5T_NATIVE_INT64, .rows = 2 * ranks, .columns = 2};
    Hdf5Dataset rows = hdf5_dataset_create(&file, "rows", shape);
    if (fail && rank == ranks - 1)
        error_set(error, STATUS_FAILED, "one rank failed");
    hdf5_dataset_write(&rows, (Span[]){{rank, 1}, {rank + ranks, 1}}, 2,
                       (int64_t[]){rank, -rank, rank + ranks, -rank - ranks});
    hdf5_dataset_close(&rows);
    shape.rows = 0;
    hdf5_write(&file, "none", shape, NULL, 0, NULL);
    return hdf5_commit(&file);
}

static void a_failure_on_one_rank_keeps_the_old_file(void **state)
{
    (void)state;
    Error error = {0};
    assert_true(write_rows("old", false, &error));
    assert_false(write_rows("new", true, &error));
    assert_string_equal(error.message, "one rank failed");
    assert_int_not_equal(access("rows.hdf5.partial", F_OK), 0);

    error = (Error){0};
    Hdf5File file;
    assert_true(hdf5_open("rows.hdf5", &file, &error));
    char *note = hdf5_get_text(&file, "/", "note");
    assert_string_equal(note, "old");
    free(note);
    Hdf5Dataset rows = hdf5_dataset_open(&file, "rows", H5T_NATIVE_INT64);
    int64_t last = rows.shape.rows - 1;
    int64_t values[4];
    assert_true(hdf5_dataset_read(&rows, (Span[]){{0, 1}, {last, 1}}, 2, values));
    assert_memory_equal(values, ((int64_t[]){0, 0, last, -last}), sizeof values);
    hdf5_dataset_close(&rows);
    hdf5_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    unlink("rows.hdf5");
}

static void cells_stay_few_and_exact_beyond_32_bits(void **state)
{
    (void)state;
    const int64_t counts[PARTICLE_TYPES] = {((int64_t)1 << 33) + 1, 5};
    CellIndex index = cell_index_create(counts);
    assert_true(index.first_cell[PARTICLE_TYPES] >= 30000 &&
                index.first_cell[PARTICLE_TYPES] <= 40000);
    Placement *placement = NEW_ZEROED(Placement, 1);
    placement->rows[TYPE_GAS] = (Span){counts[TYPE_GAS] - 1, 1};
    placement->members[TYPE_GAS] = placement->storage;
    cell_index_add(&index, &(ParticleBatch){.values = {[QUANTITY_POSITION] = (double[]){1, 2, 3}}},
                   placement);
    assert_true(index.high[index.first_cell[1] - 1][2] == 3);
    free(placement);
    cell_index_free(&index);
}

int main(int argc, char **argv)
{
    physics_register();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_dealing_of_spans_gives_the_same_file),
        cmocka_unit_test(extras_follow_their_rows_and_removed_particles_leave_no_trace),
        cmocka_unit_test(fields_select_extras_by_name),
        cmocka_unit_test(a_snapshot_may_have_no_particles_left),
        cmocka_unit_test(a_failure_on_one_rank_keeps_the_old_file),
        cmocka_unit_test(cells_stay_few_and_exact_beyond_32_bits),
    };
    MPI_Init(&argc, &argv);
    char directory[] = "/tmp/asphodel-snapshot-XXXXXX";
    bool first = comm_rank(MPI_COMM_WORLD) == 0;
    if (first && !mkdtemp(directory))
        error_abort("cannot make %s", directory);
    MPI_Bcast(directory, sizeof directory, MPI_CHAR, 0, MPI_COMM_WORLD);
    int failures = chdir(directory) != 0 || cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    failures += first && rmdir(directory) != 0;
    MPI_Finalize();
    return failures;
}
