/* Ideal MHD on a periodic grid, as the reference of problems that have no closed solution. */
#ifndef ASPHODEL_PROBLEMS_MHD_GRID_H
#define ASPHODEL_PROBLEMS_MHD_GRID_H

#include "problems/mhd_state.h"

typedef struct {
    int cells[2]; /* along x and y; a tube has one along y */
    double spacing, gamma;
    MhdState *states; /* row after row */
} MhdGrid;

/* Allocates the states, for the caller to free, and evolves them from `start` to `age`. Every rank
 * gets the same bits, on any number of threads. */
void mhd_grid_solve(MhdGrid *grid, MhdSolution start, double age);

/* Interpolates linearly between the cells. */
MhdSolution mhd_grid_solution(const MhdGrid *grid);

#endif
