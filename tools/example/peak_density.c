/* Runs a parameter file, prints the highest density at every output time, and saves the end state.
 *
 *     mpirun -np 2 peak_density PARAMS.yml OUT.hdf5 [section.key=value]...
 */
#include <asphodel/asphodel.h>
#include <stdio.h>
#include <stdlib.h>

static int is_first_rank(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank == 0;
}

static AsphodelStatus print_peak(const AsphodelSimulation *simulation, AsphodelError *error)
{
    size_t count = asphodel_count(simulation, ASPHODEL_GAS);
    double *density = malloc((count + 1) * sizeof *density);
    if (!density)
        abort();
    AsphodelStatus status =
        asphodel_read(simulation, ASPHODEL_GAS, "Density", density, count, error);
    double peak = 0;
    for (size_t i = 0; status == ASPHODEL_OK && i < count; i++)
        peak = density[i] > peak ? density[i] : peak;
    free(density);
    MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (status == ASPHODEL_OK && is_first_rank())
        printf("time %g: peak density %.9g\n", asphodel_time(simulation), peak);
    return status;
}

static AsphodelStatus run(const char *input, const char *output, char **assignments,
                          AsphodelError *error)
{
    AsphodelParams *params = NULL;
    AsphodelSimulation *simulation = NULL;
    AsphodelStatus status = asphodel_params_load(MPI_COMM_WORLD, input, &params, error);
    for (; status == ASPHODEL_OK && *assignments; assignments++)
        status = asphodel_params_set(params, *assignments, error);
    if (status == ASPHODEL_OK)
        status = asphodel_create(MPI_COMM_WORLD, params, &simulation, error);
    asphodel_params_free(params);

    while (status == ASPHODEL_OK &&
           asphodel_time(simulation) < asphodel_next_output_time(simulation)) {
        status = asphodel_advance(simulation, asphodel_next_output_time(simulation), error);
        if (status == ASPHODEL_OK)
            status = print_peak(simulation, error);
    }
    if (status == ASPHODEL_OK)
        status = asphodel_write(simulation, output, error);
    asphodel_free(simulation);
    return status;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    AsphodelError error = {"give PARAMS.yml OUT.hdf5 [section.key=value]..."};
    AsphodelStatus status = argc < 3 ? ASPHODEL_BAD_INPUT : run(argv[1], argv[2], argv + 3, &error);
    if (status != ASPHODEL_OK && is_first_rank())
        fprintf(stderr, "peak_density: %s\n", error.message);
    MPI_Finalize();
    return (int)status;
}
