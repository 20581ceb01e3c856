/* A snapshot's `Cells` group. A cell is a run of consecutive particles of one type with its true
 * bounds, which is compact because particles follow a space-filling curve. */
#ifndef ASPHODEL_IO_WRITE_CELL_INDEX_H
#define ASPHODEL_IO_WRITE_CELL_INDEX_H

#include "io/hdf5/file.h"
#include "io/write/survey.h"

typedef struct {
    int64_t counts[PARTICLE_TYPES];
    int64_t cell_length;                    /* particles; a type's last cell may have fewer */
    int64_t first_cell[PARTICLE_TYPES + 1]; /* of each type, then the number of cells */
    double (*low)[3], (*high)[3];
} CellIndex;

CellIndex cell_index_create(const int64_t counts[PARTICLE_TYPES]);
void cell_index_free(CellIndex *index);

void cell_index_add(CellIndex *index, const ParticleBatch *batch, const Placement *placement);

/* Collective. `width` is that of the coordinates in the file. */
void cell_index_write(CellIndex *index, Hdf5File *file, size_t width, double box_side);

#endif
