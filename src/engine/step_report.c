#include "engine/step_report.h"

#include <string.h>

enum {
    VALUES = sizeof(StepReport) / sizeof(double),
    SUMS = offsetof(StepReport, most) / sizeof(double)
};

static void combine(StepReport *into, const StepReport *other, size_t sums)
{
    double ours[VALUES], theirs[VALUES];
    memcpy(ours, into, sizeof ours);
    memcpy(theirs, other, sizeof theirs);
    for (size_t k = 0; k < VALUES; k++)
        ours[k] = k < sums ? ours[k] + theirs[k] : MAX(ours[k], theirs[k]);
    memcpy(into, ours, sizeof ours);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature
static void combine_for_mpi(void *in, void *in_out, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int k = 0; k < *count; k++)
        combine((StepReport *)in_out + k, (const StepReport *)in + k, SUMS);
}

void step_report_reduce(Exchange *exchange, StepReport *report)
{
    MPI_Datatype type;
    MPI_Type_contiguous(VALUES, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    MPI_Op operation;
    MPI_Op_create(combine_for_mpi, true, &operation);
    exchange_reduce(exchange, report, 1, type, operation);
    MPI_Op_free(&operation);
    MPI_Type_free(&type);
}

void step_report_accumulate(StepReport *total, const StepReport *step)
{
    combine(total, step, VALUES);
}
