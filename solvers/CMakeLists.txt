add_library(clab_solvers STATIC
  direct/analysis.c
  direct/drives.c
  direct/equations.c
  direct/factor.c
  direct/mechanism.c
  direct/ordering.c
  frozen/operator.c
  lemke.c
  registry.c
  shared/body_graph.c
  shared/body_order.c
  shared/momentum.c
  shared/pivoting.c
)
target_include_directories(clab_solvers PUBLIC include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(clab_solvers PRIVATE CLAB_BUILT_IN)
target_link_libraries(clab_solvers PUBLIC clab_core)
contactlab_add_kernels(clab_solvers apgd.c avbd.c direct.c frozen/elimination.c
                       frozen/equations.c frozen/sweeps.c jacobi.c ngs.c nncg.c pgs.c si.c soft.c
                       xpbd.c)

# The solvers that factorise take their order of elimination from SuiteSparse's AMD.
set(CLAB_NEWTON_LIBRARIES "" CACHE INTERNAL "")
if(NOT CLAB_NEWTON)
  return()
endif()
find_path(CLAB_SUITESPARSE_INCLUDE amd.h PATH_SUFFIXES suitesparse)
find_library(CLAB_AMD amd)
if(NOT (CLAB_SUITESPARSE_INCLUDE AND CLAB_AMD))
  message(FATAL_ERROR "newton, admm and convex need SuiteSparse (Debian: libsuitesparse-dev). "
                      "Install it, or configure with -DCLAB_NEWTON=OFF.")
endif()
set(CLAB_NEWTON_LIBRARIES ${CLAB_AMD} CACHE INTERNAL "")
target_sources(clab_solvers PRIVATE admm.c convex.c frozen/block_lu.c frozen/linear_step.c newton.c)
target_include_directories(clab_solvers SYSTEM PRIVATE ${CLAB_SUITESPARSE_INCLUDE})
target_link_libraries(clab_solvers PRIVATE ${CLAB_NEWTON_LIBRARIES})
target_compile_definitions(clab_solvers PRIVATE CLAB_HAS_NEWTON)
