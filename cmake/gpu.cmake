# Compiles the kernels to PTX, and puts that into the library. NVIDIA's compiler takes no C11, and
# is not needed: the driver turns PTX into code for whichever card it finds.
find_program(ASPHODEL_CLANG NAMES clang-21 clang-20 clang-19 clang REQUIRED
             DOC "Clang 19 or later, which compiles the kernels for the GPU")
execute_process(COMMAND ${ASPHODEL_CLANG} -dumpversion OUTPUT_VARIABLE clang_version)
if(NOT clang_version VERSION_GREATER_EQUAL 19)
  message(FATAL_ERROR "ASPHODEL_GPU needs Clang 19 or later; name one with -DASPHODEL_CLANG=...")
endif()
execute_process(COMMAND ${ASPHODEL_CLANG} -print-resource-dir OUTPUT_VARIABLE clang_resources
                OUTPUT_STRIP_TRAILING_WHITESPACE)
foreach(tool llvm-link opt llc)
  find_program(ASPHODEL_${tool} ${tool} HINTS ${clang_resources}/../../../bin REQUIRED)
endforeach()

# The plain files whose functions kernels call.
set(shared_sources
    base/portable_math.c base/random.c particles/box.c tree/hilbert.c tree/nodes.c
    physics/sph/eos.c physics/gravity/effects.c physics/gravity/group.c physics/gravity/moments.c
    physics/gravity/orbit_step.c physics/sinks/visits.c)
list(TRANSFORM shared_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)

# Every kernel that a header declares, if there is a carrier for its type.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS src/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(declaration "^DECLARE(_DEVICE)?_KERNEL\\(((Thread|Particle|Run|Leaf|Pair|Pack|Mirror)Kernel), ([a-z0-9_]+)\\)")
foreach(header ${headers})
  file(STRINGS ${header} lines REGEX ${declaration})
  foreach(line IN LISTS lines)
    string(REGEX MATCH ${declaration} match "${line}")
    string(APPEND kernel_rows "ENTRY(${CMAKE_MATCH_2}, ${CMAKE_MATCH_4})\n")
    list(APPEND kernel_names ${CMAKE_MATCH_4})
  endforeach()
endforeach()
list(JOIN kernel_names "," kernel_names)

set(directory ${PROJECT_BINARY_DIR}/gpu)
set(ptx ${directory}/kernels.ptx)
configure_file(cmake/gpu_entries.c.in ${directory}/entries.c @ONLY)
configure_file(cmake/gpu_program.c.in ${directory}/program.c @ONLY)

foreach(source ${device_sources} ${shared_sources} ${directory}/entries.c)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  add_custom_command(OUTPUT ${directory}/${name}.bc DEPENDS ${source} ${headers} VERBATIM
    COMMAND ${ASPHODEL_CLANG} --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx70
            -std=gnu11 -ffreestanding -nostdlibinc -O2 -Xclang -disable-llvm-passes
            -ffp-contract=off -fno-math-errno -Werror=implicit-function-declaration
            -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/src/backend/gpu/libc
            -DLANES_TARGET=device "-DLANES_HEADER=\"base/lanes_device.h\""
            -emit-llvm -c ${source} -o ${directory}/${name}.bc)
  list(APPEND bitcode ${directory}/${name}.bc)
endforeach()

# Without the last option, the driver would be free to fuse a product and a sum.
add_custom_command(OUTPUT ${ptx} DEPENDS ${bitcode} WORKING_DIRECTORY ${directory} VERBATIM
  COMMAND ${ASPHODEL_llvm-link} ${bitcode} -o linked.bc
  COMMAND ${ASPHODEL_opt} "-passes=internalize,globaldce,default<O2>" -inline-threshold=100000
          -internalize-public-api-list=${kernel_names} linked.bc -o optimized.bc
  COMMAND ${ASPHODEL_llc} -mcpu=sm_70 -mattr=+ptx70 -nvptx-fma-level=0 optimized.bc -o ${ptx})

add_library(gpu_program OBJECT ${directory}/program.c ${ptx})
set_source_files_properties(${directory}/program.c PROPERTIES OBJECT_DEPENDS ${ptx})
target_link_libraries(gpu_program PRIVATE asphodel_dependencies)
target_sources(asphodel_library PRIVATE $<TARGET_OBJECTS:gpu_program>)
