cmake_minimum_required(VERSION 3.18)
project(Asphodel VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Smoothed particle hydrodynamics with one answer on any number of ranks")

option(ASPHODEL_GPU "Compile the kernels for NVIDIA cards too (needs Clang and LLVM 19 or later)" OFF)
option(ASPHODEL_TESTS "Build the unit tests (needs cmocka)" OFF)
option(ASPHODEL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ASPHODEL_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The program and the Python package's library are linked from the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(GSL REQUIRED)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)
# The second name is that of HDF5 2.
if(NOT HDF5_IS_PARALLEL AND NOT HDF5_PROVIDES_PARALLEL)
  message(FATAL_ERROR "This HDF5 was built without MPI; set HDF5_ROOT to a parallel build.")
endif()
# Earlier ones cannot be told to do without file locks.
if(HDF5_VERSION AND (HDF5_VERSION VERSION_LESS 1.10.7 OR
   (HDF5_VERSION VERSION_GREATER_EQUAL 1.11 AND HDF5_VERSION VERSION_LESS 1.12.1)))
  message(FATAL_ERROR "This is HDF5 ${HDF5_VERSION}; use 1.10.7 or a later 1.10, or 1.12.1 or later.")
endif()
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_LIBRARY fftw3f REQUIRED)
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

# The same bits on every instruction set need every operation rounded as written: no contraction
# into FMA and no fast-math, which Intel's compiler and some sites' CFLAGS turn on.
if(CMAKE_C_COMPILER_ID MATCHES "Intel" OR CMAKE_C_COMPILER MATCHES "icx$")
  add_compile_options(-fp-model=precise -no-ftz -Wno-overriding-option)
else()
  add_compile_options(-fno-fast-math)
endif()
# The two -fno flags change no result, and let loops vectorize.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math
                    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
# Clang warns of each loop that it leaves scalar, which depends on the instruction set.
add_compile_options($<$<C_COMPILER_ID:Clang,IntelLLVM>:-Wno-pass-failed>)
if(ASPHODEL_WERROR)
  add_compile_options(-Werror)
endif()
if(ASPHODEL_SANITIZE)
  add_compile_options(-g1 -fno-omit-frame-pointer -fsanitize=address,undefined
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

add_library(asphodel_dependencies INTERFACE)
target_include_directories(asphodel_dependencies INTERFACE src include)
target_include_directories(asphodel_dependencies SYSTEM INTERFACE
                           ${HDF5_INCLUDE_DIRS} ${FFTW_INCLUDE_DIR} ${YAML_INCLUDE_DIR})
target_compile_definitions(asphodel_dependencies INTERFACE
                           _GNU_SOURCE ASPHODEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(asphodel_dependencies INTERFACE
                      MPI::MPI_C OpenMP::OpenMP_C GSL::gsl ${HDF5_LIBRARIES} ${FFTW_LIBRARY}
                      ${YAML_LIBRARY} ${CMAKE_DL_LIBS} m)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE lane_sources CONFIGURE_DEPENDS src/*.lanes.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
# A GPU has the kernels of the engine and the modules, and others of its own.
file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS
     src/engine/*.lanes.c src/physics/*.lanes.c src/*.device.c)
list(REMOVE_ITEM sources ${lane_sources} ${device_sources} ${cli_sources})
if(ASPHODEL_GPU)
  list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/src/backend/gpu/program.c)
endif()

add_library(asphodel_library STATIC ${sources})
set_target_properties(asphodel_library PROPERTIES OUTPUT_NAME asphodel)
target_link_libraries(asphodel_library PUBLIC asphodel_dependencies)
if(ASPHODEL_SANITIZE)
  target_sources(asphodel_library INTERFACE
                 $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tests/support/mpi_leaks.c>)
endif()

# Every *.lanes.c file is compiled once for each instruction set.
function(add_instruction_set name files)
  add_library(lanes_${name} OBJECT ${${files}})
  target_link_libraries(lanes_${name} PRIVATE asphodel_dependencies)
  target_compile_definitions(lanes_${name} PRIVATE LANES_TARGET=${name}
                             LANES_HEADER="base/lanes_${name}.h")
  target_compile_options(lanes_${name} PRIVATE ${ARGN})
  if(ASPHODEL_SANITIZE)
    # Tracking the scope of every inlined vector takes minutes to compile.
    target_compile_options(lanes_${name} PRIVATE -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(asphodel_library PRIVATE $<TARGET_OBJECTS:lanes_${name}>)
endfunction()

# The first serves parallel.device: emulated, and gives each kernel an address on the host.
add_instruction_set(device device_sources -O1)
add_instruction_set(portable lane_sources)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(lanes_device PRIVATE -mfma)
  add_instruction_set(avx2 lane_sources -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  add_instruction_set(avx512 lane_sources -mavx512f -mavx512dq -mavx512vl -mavx512bw -mbmi -mbmi2
                      -mpopcnt -mprefer-vector-width=512)
  if(ASPHODEL_SANITIZE)
    # Checks that this processor can never run would only take long to compile.
    file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512bw LIMIT_COUNT 1)
    if(NOT has_avx512)
      target_compile_options(lanes_avx512 PRIVATE -fno-sanitize=all)
    endif()
  endif()
endif()

if(ASPHODEL_GPU)
  include(cmake/gpu.cmake)
endif()

add_executable(asphodel ${cli_sources})
target_link_libraries(asphodel PRIVATE asphodel_library)

if(SKBUILD OR (ASPHODEL_TESTS AND NOT ASPHODEL_SANITIZE))
  include(cmake/python.cmake)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(ASPHODEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
