/* Roots and tabulated curves for exact solutions. Their results may feed the state: they use only
 * those parts of GSL that call no elementary function of the C library. */
#ifndef ASPHODEL_PROBLEMS_NUMERICS_H
#define ASPHODEL_PROBLEMS_NUMERICS_H

#include <gsl/gsl_odeiv2.h>

enum { TABLE_ROWS = 1000, TABLE_COLUMNS = 6 };

typedef struct {
    double column[TABLE_COLUMNS][TABLE_ROWS];
} Table;

/* Where `function`, which must cross `target` between `low` and `high`, does so. */
double find_root(double (*function)(double x, const void *context), const void *context,
                 double target, double low, double high);

/* Given the independent variable in column 0, and the unknowns in the next columns of row `first`
 * (the first or the last), fills in the unknowns of the other rows. */
void table_integrate(Table *table, const gsl_odeiv2_system *system, int first);

/* Column `wanted` where the ascending column `known` equals `value`; constant beyond the ends. */
double table_at(const Table *table, int known, double value, int wanted);

#endif
