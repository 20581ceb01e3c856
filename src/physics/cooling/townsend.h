/* The exact solution for cooling that is a power law between the rows of a table (Townsend 2009),
 * in internal units. */
#ifndef ASPHODEL_PHYSICS_COOLING_TOWNSEND_H
#define ASPHODEL_PHYSICS_COOLING_TOWNSEND_H

#include "physics/cooling/curve.h"

/* From `energy` up to the next row, -d ln u / dt = rho rate (u / energy)^-power. */
typedef struct {
    double energy, rate, power;
    double span; /* cooling_times_to_row from the next row */
} TownsendRow;

/* Where the user's rows are far apart, further ones lie between them. Those change no law, and keep
 * every energy within reach of the series from its row. */
typedef struct {
    const TownsendRow *rows;     /* from the floor up; the last has an infinite energy */
    const uint32_t *row_at_cell; /* for each of the curve's: that of its lowest energy */
    size_t count;                /* of the rows */
} TownsendTable;

/* How long it takes to cool from `energy` to the row, in the row's own cooling times. */
INLINE double cooling_times_to_row(const TownsendRow *row, double energy)
{
    double height = (energy - row->energy) * per_log_mean(row->energy, energy);
    return height * exp_ratio(row->power * height);
}

/* For an energy above the curve's floor. `exposure` is the density times the time. */
INLINE double townsend_cool(const TownsendTable *table, const Curve *curve, double energy,
                            double exposure)
{
    int64_t cell = MIN(cell_of_energy(energy), curve->last_cell) - curve->first_cell;
    const TownsendRow *row = &table->rows[table->row_at_cell[cell]];
    /* The first step is the only one that is common, and needs no branch. */
    for (row += row[1].energy < energy; row[1].energy < energy;)
        row++;
    if (row->rate == 0)
        return energy;
    double left = cooling_times_to_row(row, energy) - exposure * row->rate;
    for (; left <= 0; row--) {
        if (row == table->rows || row[-1].rate == 0)
            return row->energy;
        left = row[-1].span + left * (row[-1].rate / row->rate);
    }
    return row->energy * quick_exp(left * per_log_mean(1, 1 + row->power * left));
}

#endif
