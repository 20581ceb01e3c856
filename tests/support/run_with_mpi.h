/* The end of main in a cmocka test that needs MPI. */
#ifndef ASPHODEL_TESTS_RUN_WITH_MPI_H
#define ASPHODEL_TESTS_RUN_WITH_MPI_H

#include <mpi.h>

#define RUN_WITH_MPI(tests)                                                                        \
    MPI_Init(NULL, NULL);                                                                          \
    int failures = cmocka_run_group_tests(tests, NULL, NULL);                                      \
    MPI_Finalize();                                                                                \
    return failures

#endif
