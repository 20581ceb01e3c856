#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "io/hdf5/attribute.h"
#include "io/hdf5/dataset.h"
#include "io/read/initial_conditions.h"
#include "physics/modules.h"

enum { ROWS = 5, WIDEST = 4, PARTS = 3 };

static bool is_first(void)
{
    return comm_rank(MPI_COMM_WORLD) == 0;
}

/* Component c of particle `id` is id + c / 8. */
static void write_dataset(Hdf5File *file, const char *name, int first_id, int rows, int columns)
{
    double values[ROWS * WIDEST];
    for (int row = 0; row < rows; row++)
        for (int c = 0; c < columns; c++)
            values[row * columns + c] = first_id + row + c / 8.0;
    hdf5_write(file, name, (Hdf5Shape){H5T_NATIVE_DOUBLE, rows, columns, 0}, &(Span){0, rows},
               is_first(), values);
}

static void write_gas(Hdf5File *file, int part)
{
    int first_id = 1 + part * ROWS;
    Hdf5Shape column = {H5T_NATIVE_DOUBLE, ROWS, 1, 0};
    hdf5_add_group(file, "PartType0");
    write_dataset(file, "PartType0/ParticleIDs", first_id, ROWS, 1);
    write_dataset(file, "PartType0/Coordinates", first_id, ROWS, 3);
    write_dataset(file, "PartType0/Velocities", first_id, ROWS, 3);
    write_dataset(file, "PartType0/Masses", first_id, ROWS, 1);
    write_dataset(file, "PartType0/dye", first_id, ROWS, 1);
    write_dataset(file, "PartType0/Species", first_id, ROWS, WIDEST);
    write_dataset(file, "PartType0/Short", first_id, ROWS - 1, 1);
    write_dataset(file, "PartType0/Uneven", first_id, ROWS, part);
    if (part == 1)
        write_dataset(file, "PartType0/Once", first_id, ROWS, 1);
    hdf5_write(file, "PartType0/Flawed", column, &(Span){0, ROWS}, is_first(),
               (double[ROWS]){0, part == 2 ? INFINITY : 0});
    hdf5_add_group(file, "PartType0/Group");
}

/* Parallel HDF5 allocates all of a new dataset, so this one is added on one rank. */
static void add_unwritten(const char *path)
{
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, (hsize_t[]){ROWS}, NULL);
    H5Dclose(H5Dcreate2(file, "PartType0/Unwritten", H5T_NATIVE_FLOAT, space, H5P_DEFAULT,
                        H5P_DEFAULT, H5P_DEFAULT));
    H5Sclose(space);
    H5Fclose(file);
}

/* Its first member has no gas. */
static int write_set(void **state)
{
    (void)state;
    for (int part = 0; part < PARTS; part++) {
        char *path = memory_format("set.%d.hdf5", part);
        Hdf5File file;
        Error error = {0};
        assert_true(hdf5_create(MPI_COMM_WORLD, path, &file, &error));
        hdf5_set(&file, "Header", "NumFilesPerSnapshot", H5T_NATIVE_INT, 1, &(int){PARTS});
        if (part == 0) {
            hdf5_add_group(&file, "PartType1");
            write_dataset(&file, "PartType1/ParticleIDs", 1, ROWS, 1);
            write_dataset(&file, "PartType1/Coordinates", 1, ROWS, 3);
            write_dataset(&file, "PartType1/Velocities", 1, ROWS, 3);
            write_dataset(&file, "PartType1/Masses", 1, ROWS, 1);
            write_dataset(&file, "PartType1/dye", 1, ROWS, 1);
        } else {
            write_gas(&file, part);
        }
        assert_true(hdf5_commit(&file));
        if (part > 0 && is_first())
            add_unwritten(path);
        free(path);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return 0;
}

static void write_table(const char *text)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (is_first()) {
        FILE *file = fopen("table.csv", "w");
        assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void assert_catalog(const char *path, const char *expected)
{
    SetHeader header;
    int64_t counts[PARTICLE_TYPES];
    Catalog catalog;
    Error error = {0};
    assert_true(initial_conditions_describe(MPI_COMM_WORLD, path, false, &header, counts, &catalog,
                                            &error));
    MemoryStream listed;
    FILE *out = memory_stream_open(&listed);
    for (size_t i = 0; i < catalog.count; i++)
        fprintf(out, "%s:%d ", catalog.items[i].name, catalog.items[i].components);
    char *names = memory_stream_finish(&listed);
    assert_string_equal(names, expected);
    free(names);
    LIST_FREE(&catalog);
}

static void assert_read(const char *path, const Extras *wanted)
{
    ParticleSet set;
    Error error = {0};
    assert_true(initial_conditions_read(MPI_COMM_WORLD, path, false, wanted, &set, &error));
    assert_int_equal(set.extras.count, wanted->count);
    for (size_t extra = 0; extra < wanted->count; extra++) {
        const double *value = set.extra_values[extra];
        for (size_t i = 0; i < set.count; i++)
            for (int c = 0; c < wanted->rows[extra].components; c++)
                assert_true(*value++ ==
                            (set.type[i] == TYPE_GAS ? (double)set.id[i] + c / 8.0 : 0));
    }
    particle_set_free(&set);
}

static void assert_refused(const char *path, const char *name, int components, const char *message)
{
    ParticleSet set;
    Error error = {0};
    Extras wanted = {{{.name = name, .components = components}}, 1};
    assert_false(initial_conditions_read(MPI_COMM_WORLD, path, false, &wanted, &set, &error));
    assert_int_equal(error.status, STATUS_BAD_INPUT);
    assert_string_equal(error.message, message);
}

static void a_set_lists_what_all_its_gas_has_whole(void **state)
{
    (void)state;
    assert_catalog("set.0.hdf5", "Flawed:1 Species:4 dye:1 ");
}

static void extras_are_read_for_gas_in_any_letter_case(void **state)
{
    (void)state;
    assert_read("set.0.hdf5", &(Extras){{{.name = "SPECIES", WIDEST}, {.name = "Dye", 1}}, 2});
}

static void a_bad_dataset_is_named(void **state)
{
    (void)state;
    const char *path = "set.0.hdf5";
    assert_refused(path, "Once", 1, "set.2.hdf5: PartType0/Once is missing");
    assert_refused(path, "Unwritten", 1, "set.1.hdf5: PartType0/Unwritten was never written");
    assert_refused(path, "Flawed", 1,
                   "set.0.hdf5: particle 12 has Flawed = inf; it must be finite");
    assert_refused(path, "Uneven", 2,
                   "set.1.hdf5: PartType0/Uneven has 5 rows of 1 values, where 5 rows (one per "
                   "particle) of 2 are expected");
}

static void a_table_offers_its_unknown_columns_of_numbers(void **state)
{
    (void)state;
    write_table("id,type,x,vx,m,u,entropy,note,Dye [-],,logQ\n"
                "1,1,0,0,1,,,star,,7,7\n2,0,0,0,1,1,1,gas,2,7,2\n3,0,0,0,1,1,1,gas,3,7,3\n");
    assert_catalog("table.csv", "Dye:1 logQ:1 ");
    assert_read("table.csv", &(Extras){{{.name = "logq", 1}, {.name = "dye", 1}}, 2});
}

static void a_bad_column_is_named(void **state)
{
    (void)state;
    const char *path = "table.csv";
    write_table("x,m,gap,word,huge,marked\n0.5,1,1,1,1,1\n0.5,1,,high,nan,\"1,5\"\n");
    assert_catalog(path, "gap:1 word:1 huge:1 marked:1 ");
    assert_refused(path, "dye", 1, "table.csv:1: there is no column dye");
    assert_refused(path, "gap", 1, "table.csv:3: column gap has no value");
    assert_refused(path, "word", 1, "table.csv:3: column word has 'high', which is not a number");
    assert_refused(path, "huge", 1, "table.csv: particle 2 has huge = nan; it must be finite");
    assert_refused(path, "gap", 2,
                   "table.csv:1: column gap has one value per particle, where 2 are expected");
    assert_refused(path, "marked", 1,
                   "table.csv:3: '1,5' has a decimal comma, and '0.5' on line 2 a point; use one "
                   "decimal mark, and none for thousands");
}

int main(int argc, char **argv)
{
    physics_register();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_lists_what_all_its_gas_has_whole),
        cmocka_unit_test(extras_are_read_for_gas_in_any_letter_case),
        cmocka_unit_test(a_bad_dataset_is_named),
        cmocka_unit_test(a_table_offers_its_unknown_columns_of_numbers),
        cmocka_unit_test(a_bad_column_is_named),
    };
    MPI_Init(&argc, &argv);
    char directory[] = "/tmp/asphodel-extras-XXXXXX";
    if (is_first() && !mkdtemp(directory))
        error_abort("cannot make %s", directory);
    MPI_Bcast(directory, sizeof directory, MPI_CHAR, 0, MPI_COMM_WORLD);
    int failures = chdir(directory) != 0 || cmocka_run_group_tests(tests, write_set, NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    const char *files[] = {"set.0.hdf5", "set.1.hdf5", "set.2.hdf5", "table.csv"};
    for (size_t f = 0; is_first() && f < COUNT_OF(files); f++)
        unlink(files[f]);
    failures += is_first() && rmdir(directory) != 0;
    MPI_Finalize();
    return failures;
}
