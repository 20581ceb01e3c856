#include "io/write/cell_index.h"

#include <math.h>

#include "base/memory.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/dataset.h"

/* Every rank holds the bounds of all cells, so their number is limited. */
enum { SHORTEST_CELL = 256, MOST_CELLS = 32768 };
/* swiftsimio widens the bounds to at least the nominal size, which must not be 0 for flat sets. */
static const double NOMINAL_SIZE_PER_BOX = 1e-6;

CellIndex cell_index_create(const int64_t counts[PARTICLE_TYPES])
{
    CellIndex index = {0};
    int64_t total = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        total += index.counts[type] = counts[type];
    index.cell_length = MAX(SHORTEST_CELL, total / MOST_CELLS + 1);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        index.first_cell[type + 1] =
            index.first_cell[type] + (counts[type] + index.cell_length - 1) / index.cell_length;
    size_t cells = (size_t)index.first_cell[PARTICLE_TYPES];
    index.low = memory_allocate(cells, sizeof *index.low);
    index.high = memory_allocate(cells, sizeof *index.high);
    for (size_t cell = 0; cell < cells; cell++)
        for (int axis = 0; axis < 3; axis++) {
            index.low[cell][axis] = INFINITY;
            index.high[cell][axis] = -INFINITY;
        }
    return index;
}

void cell_index_free(CellIndex *index)
{
    free(index->low);
    free(index->high);
}

static void enclose(double low[3], double high[3], const double position[3])
{
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = MIN(position[axis], low[axis]);
        high[axis] = MAX(position[axis], high[axis]);
    }
}

void cell_index_add(CellIndex *index, const ParticleBatch *batch, const Placement *placement)
{
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        Span rows = placement->rows[type];
        for (int64_t i = 0; i < rows.count;) {
            int64_t run = (rows.first + i) / index->cell_length;
            int64_t cell = index->first_cell[type] + run;
            int64_t end = MIN(rows.count, (run + 1) * index->cell_length - rows.first);
            for (; i < end; i++)
                enclose(index->low[cell], index->high[cell],
                        batch->values[QUANTITY_POSITION] + (size_t)3 * placement->members[type][i]);
        }
    }
}

/* Adding 0 turns -0 into 0: which of the two a minimum keeps depends on the partition. */
static void merge_bounds(MPI_Comm comm, double *bounds, int count, MPI_Op operation, size_t width)
{
    MPI_Allreduce(MPI_IN_PLACE, bounds, count, MPI_DOUBLE, operation, comm);
    for (int i = 0; i < count; i++)
        bounds[i] = (width == sizeof(float) ? (float)bounds[i] : bounds[i]) + 0.0;
}

static void write_from_first_rank(Hdf5File *file, const char *name, Hdf5Shape shape,
                                  const void *values)
{
    Span all = {0, shape.rows};
    hdf5_write(file, name, shape, &all, comm_rank(file->comm) == 0, values);
}

static void write_of_type(Hdf5File *file, const char *group, int type, Hdf5Shape shape,
                          const void *values)
{
    hdf5_add_group(file, group);
    char *name = memory_format("%s/PartType%d", group, type);
    write_from_first_rank(file, name, shape, values);
    free(name);
}

static void write_type(const CellIndex *index, Hdf5File *file, int type)
{
    int64_t cells = index->first_cell[PARTICLE_TYPES];
    int64_t *counts = NEW_ARRAY(int64_t, (size_t)cells);
    int64_t *offsets = NEW_ARRAY(int64_t, (size_t)cells);
    int *files = NEW_ZEROED(int, (size_t)cells);
    int64_t done = 0;
    for (int64_t cell = 0; cell < cells; cell++) {
        offsets[cell] = done;
        counts[cell] = cell < index->first_cell[type]
                           ? 0
                           : MIN(index->cell_length, index->counts[type] - done);
        done += counts[cell];
    }
    Hdf5Shape integers = {.type = H5T_NATIVE_INT64, .rows = cells, .columns = 1};
    Hdf5Shape points = {.type = H5T_NATIVE_DOUBLE, .rows = cells, .columns = 3};
    write_of_type(file, "Cells/Counts", type, integers, counts);
    write_of_type(file, "Cells/OffsetsInFile", type, integers, offsets);
    integers.type = H5T_NATIVE_INT;
    write_of_type(file, "Cells/Files", type, integers, files);
    write_of_type(file, "Cells/MinPositions", type, points, index->low);
    write_of_type(file, "Cells/MaxPositions", type, points, index->high);
    free(counts);
    free(offsets);
    free(files);
}

static void write_centers(const CellIndex *index, Hdf5File *file)
{
    int64_t cells = index->first_cell[PARTICLE_TYPES];
    double(*centers)[3] = memory_allocate((size_t)cells, sizeof *centers);
    for (int64_t cell = 0; cell < cells; cell++)
        for (int axis = 0; axis < 3; axis++)
            centers[cell][axis] = index->low[cell][axis] / 2 + index->high[cell][axis] / 2;
    Hdf5Shape shape = {.type = H5T_NATIVE_DOUBLE, .rows = cells, .columns = 3};
    write_from_first_rank(file, "Cells/Centres", shape, centers);
    free(centers);
}

void cell_index_write(CellIndex *index, Hdf5File *file, size_t width, double box_side)
{
    int cells = (int)index->first_cell[PARTICLE_TYPES];
    merge_bounds(file->comm, (double *)index->low, 3 * cells, MPI_MIN, width);
    merge_bounds(file->comm, (double *)index->high, 3 * cells, MPI_MAX, width);
    double size = NOMINAL_SIZE_PER_BOX * box_side;
    hdf5_add_group(file, "Cells");
    hdf5_set(file, "Cells/Meta-data", "size", H5T_NATIVE_DOUBLE, 3, (double[]){size, size, size});
    hdf5_set(file, "Cells/Meta-data", "dimension", H5T_NATIVE_INT, 3, (int[]){cells, 1, 1});
    hdf5_set(file, "Cells/Meta-data", "nr_cells", H5T_NATIVE_INT, 1, &cells);
    write_centers(index, file);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (index->counts[type] > 0)
            write_type(index, file, type);
}
