find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# test_*.c runs alone; mpi_test_*.c runs on one rank and on several.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c mpi_test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE asphodel_library ${CMOCKA_LIBRARY})
  target_include_directories(${name} PRIVATE support)
  add_test(NAME ${name} COMMAND ${name})
  if(name MATCHES "^mpi_")
    # Without mpirun, processes would share Open MPI's session directory, and remove it in turn.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                         OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/${name}_session)
    add_test(NAME ${name}_3_ranks
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:${name}>)
  endif()
endforeach()

# These are built elsewhere; this shows them to the warnings and the linters.
file(GLOB fuzz_sources CONFIGURE_DEPENDS support/*.c fuzz/*.c ../tools/example/*.c
     ../src/backend/gpu/program.c)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_link_libraries(fuzz_targets PRIVATE asphodel_dependencies)

file(GLOB probe_sources CONFIGURE_DEPENDS engine/probe/*.c)
add_library(probe_module OBJECT ${probe_sources})
target_link_libraries(probe_module PRIVATE asphodel_dependencies)
target_compile_definitions(probe_module PRIVATE LANES_TARGET=portable
                           LANES_HEADER="base/lanes_portable.h")
