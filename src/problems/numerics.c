#include "problems/numerics.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_interp.h>
#include <gsl/gsl_roots.h>

enum { MOST_ITERATIONS = 100 };
static const double ROOT_TOLERANCE = 1e-15;

typedef struct {
    double (*function)(double x, const void *context);
    const void *context;
    double target;
} Equation;

static double residual(double x, void *context)
{
    const Equation *equation = context;
    return equation->function(x, equation->context) - equation->target;
}

double find_root(double (*function)(double x, const void *context), const void *context,
                 double target, double low, double high)
{
    gsl_function equation = {residual, &(Equation){function, context, target}};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    gsl_root_fsolver_set(solver, &equation, low, high);
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        gsl_root_fsolver_iterate(solver);
        if (gsl_root_test_interval(solver->x_lower, solver->x_upper, ROOT_TOLERANCE,
                                   ROOT_TOLERANCE) == GSL_SUCCESS)
            break;
    }
    double root = gsl_root_fsolver_root(solver);
    gsl_root_fsolver_free(solver);
    return root;
}

/* One eighth-order step for each row: GSL's step control would call pow. */
void table_integrate(Table *table, const gsl_odeiv2_system *system, int first)
{
    gsl_odeiv2_step *stepper = gsl_odeiv2_step_alloc(gsl_odeiv2_step_rk8pd, system->dimension);
    const double *x = table->column[0];
    int direction = first == 0 ? 1 : -1;
    for (int row = first; row != TABLE_ROWS - 1 - first; row += direction) {
        double y[TABLE_COLUMNS], error[TABLE_COLUMNS];
        for (size_t k = 0; k < system->dimension; k++)
            y[k] = table->column[k + 1][row];
        gsl_odeiv2_step_apply(stepper, x[row], x[row + direction] - x[row], y, error, NULL, NULL,
                              system);
        for (size_t k = 0; k < system->dimension; k++)
            table->column[k + 1][row + direction] = y[k];
    }
    gsl_odeiv2_step_free(stepper);
}

double table_at(const Table *table, int known, double value, int wanted)
{
    const double *x = table->column[known], *y = table->column[wanted];
    if (value <= x[0])
        return y[0];
    if (value >= x[TABLE_ROWS - 1])
        return y[TABLE_ROWS - 1];
    size_t row = gsl_interp_bsearch(x, value, 0, TABLE_ROWS - 1);
    return y[row] + (y[row + 1] - y[row]) * (value - x[row]) / (x[row + 1] - x[row]);
}
