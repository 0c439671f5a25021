# The libraries, the headers, and the files by which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)

# Turns library files into -lNAME, with -L only outside the compiler's own folders, so that the
# package files hold on another machine.
function(clab_link_flags variable)
  set(flags "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET file FILENAME name)
    if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
      list(APPEND flags "-L${folder}")
    endif()
    string(REGEX REPLACE "^lib(.+)\\.(a|dylib|tbd|so[.0-9]*)$" "\\1" name "${name}")
    list(APPEND flags "-l${name}")
  endforeach()
  list(REMOVE_DUPLICATES flags)
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

# What a user of the static library links. OpenMP's runtime is named, since it must be the one that
# the objects were compiled for, and since a C++ project has no OpenMP::OpenMP_C.
set(needed ${CLAB_NEWTON_LIBRARIES})
if(CLAB_NEWTON)
  # AMD's own need, for a program that is static throughout.
  find_library(CLAB_SUITESPARSE_CONFIG suitesparseconfig)
  list(APPEND needed ${CLAB_SUITESPARSE_CONFIG})
endif()
clab_link_flags(static_flags ${needed} ${OpenMP_C_LIBRARIES} m)
set_property(TARGET clab_static APPEND PROPERTY INTERFACE_LINK_LIBRARIES
             "$<INSTALL_INTERFACE:${static_flags}>")

add_dependencies(clab_installed clab_shared clab_static)
set_target_properties(clab_shared PROPERTIES EXPORT_NAME contactlab)
set_target_properties(clab_static PROPERTIES EXPORT_NAME static)
install(TARGETS clab_shared clab_static EXPORT contactlab-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../core/include/ ../solvers/include/ TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
# Not in contactlab/: they need Box2D, and nothing of the library.
install(FILES ../bench/exporters/box2d3_export.h ../bench/exporters/box2d2_export.h TYPE INCLUDE)

set(made ${CMAKE_CURRENT_BINARY_DIR})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/contactlab)
configure_file(contactlab-config.cmake.in contactlab-config.cmake @ONLY)
write_basic_package_version_file(contactlab-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT contactlab-targets NAMESPACE contactlab:: DESTINATION ${package_folder})
install(FILES ${made}/contactlab-config.cmake ${made}/contactlab-config-version.cmake
        ../cmake/Kernels.cmake DESTINATION ${package_folder})

set(pc_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
clab_way(way_to_prefix ${pc_folder} "${CMAKE_INSTALL_PREFIX}")
clab_way(way_to_libraries "${CMAKE_INSTALL_PREFIX}" ${CMAKE_INSTALL_LIBDIR})
clab_way(way_to_headers "${CMAKE_INSTALL_PREFIX}" ${CMAKE_INSTALL_INCLUDEDIR})
list(JOIN static_flags " " private_flags)
configure_file(contactlab.pc.in contactlab.pc @ONLY)
install(FILES ${made}/contactlab.pc DESTINATION ${pc_folder})

clab_way(way_to_headers ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_INCLUDEDIR})
clab_write_compiler(${made}/contactlab-cc ${way_to_headers})
install(PROGRAMS ${made}/contactlab-cc TYPE BIN)
