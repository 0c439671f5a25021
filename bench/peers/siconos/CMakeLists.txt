# Debian's CMake package of Siconos does not load.
find_path(SICONOS_INCLUDE_DIR numerics/fc2d_Solvers.h PATH_SUFFIXES siconos)
find_library(SICONOS_LIBRARY siconos_numerics)
if(NOT SICONOS_LIBRARY OR NOT EXISTS "${SICONOS_INCLUDE_DIR}/numerics/fc2d_Solvers.h")
  return()
endif()

# The headers state no version, and Debian's 4.4 calls itself 4.5.0. This function tells them apart.
file(STRINGS ${SICONOS_INCLUDE_DIR}/numerics/fc2d_Solvers.h old_name REGEX "void fc2d_nsgs_sbm")
if(old_name)
  set(version PEER_VERSION=4.4 BLOCK_NSGS=fc2d_nsgs_sbm)
else()
  set(version PEER_VERSION=4.5 BLOCK_NSGS=fc2d_nsgs)
endif()
set(headers ${SICONOS_INCLUDE_DIR} ${SICONOS_INCLUDE_DIR}/numerics)
clab_add_peer(siconos SOURCES siconos.c siconos_problem.c LIBRARIES ${SICONOS_LIBRARY}
  INCLUDES ${headers} DEFINITIONS ${version})

# For the tests.
if(TARGET siconos)
  add_library(siconos_problem STATIC EXCLUDE_FROM_ALL siconos_problem.c)
  target_include_directories(siconos_problem PUBLIC . ${PROJECT_SOURCE_DIR}/core/include)
  target_include_directories(siconos_problem SYSTEM PUBLIC ${headers})
  target_link_libraries(siconos_problem PUBLIC ${SICONOS_LIBRARY})
endif()
