# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The installed library is one object in which only the public names are global, so that the others
# cannot clash with a user's. With -d, the locks of clang's OpenMP get room in it; a common symbol
# cannot be local.
add_custom_command(TARGET asphodel POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory public
  COMMAND ${CMAKE_LINKER} -r -d --whole-archive $<TARGET_FILE:asphodel_library> -o public/asphodel.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=asphodel_* public/asphodel.o
  COMMAND ${CMAKE_AR} rcs public/libasphodel.a public/asphodel.o)
install(FILES ${PROJECT_BINARY_DIR}/public/libasphodel.a TYPE LIB)

install(TARGETS asphodel)
# Libraries from modules or Spack are found again without LD_LIBRARY_PATH.
set_target_properties(asphodel PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY parameterfiles tools/example tools/slurm
        DESTINATION ${CMAKE_INSTALL_DATADIR}/asphodel USE_SOURCE_PERMISSIONS OPTIONAL)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/asphodel)
install(FILES CHANGELOG.md CITATION.cff LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/asphodel)

# Installs what `asphodel <option>` prints.
function(install_printed option name destination)
  add_custom_command(TARGET asphodel POST_BUILD COMMAND asphodel ${option} > ${name})
  install(FILES ${PROJECT_BINARY_DIR}/${name} DESTINATION ${destination})
endfunction()
install_printed(--man asphodel.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_printed(--completion asphodel.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# An HDF5 that CMake built is known by the names of targets, which a user's project does not have.
foreach(library ${HDF5_LIBRARIES})
  if(TARGET ${library})
    get_target_property(library ${library} LOCATION)
  endif()
  list(APPEND hdf5_files ${library})
endforeach()

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Asphodel)
configure_package_config_file(cmake/AsphodelConfig.cmake.in AsphodelConfig.cmake
                              INSTALL_DESTINATION ${package_directory}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(AsphodelConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/AsphodelConfig.cmake
              ${PROJECT_BINARY_DIR}/AsphodelConfigVersion.cmake DESTINATION ${package_directory})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME asphodel)
set(CPACK_PACKAGE_CONTACT "The Asphodel developers")
set(CPACK_PACKAGE_DESCRIPTION "A parallel SPH code for astrophysics, set up entirely at run time.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfftw3-dev, libgsl-dev, libhdf5-openmpi-dev, libyaml-dev")
include(CPack)
