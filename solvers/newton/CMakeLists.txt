# The newton solver uses SuiteSparse's KLU and CXSparse. Both are LGPL.
set(CLAB_NEWTON_LIBRARIES "" CACHE INTERNAL "")
if(NOT CLAB_NEWTON)
  return()
endif()

find_path(CLAB_SUITESPARSE_INCLUDE klu.h PATH_SUFFIXES suitesparse)
find_library(CLAB_KLU klu)
find_library(CLAB_CXSPARSE cxsparse)
if(NOT (CLAB_SUITESPARSE_INCLUDE AND CLAB_KLU AND CLAB_CXSPARSE))
  message(FATAL_ERROR "The newton solver needs SuiteSparse (Debian: libsuitesparse-dev). "
                      "Install it, or configure with -DCLAB_NEWTON=OFF.")
endif()

set(CLAB_NEWTON_LIBRARIES ${CLAB_KLU} ${CLAB_CXSPARSE} CACHE INTERNAL "")
target_sources(clab_solvers PRIVATE ../newton.c body_space.c contact_space.c sparse_system.c)
target_include_directories(clab_solvers SYSTEM PRIVATE ${CLAB_SUITESPARSE_INCLUDE})
target_link_libraries(clab_solvers PRIVATE ${CLAB_NEWTON_LIBRARIES})
target_compile_definitions(clab_solvers PRIVATE CLAB_HAS_NEWTON)
