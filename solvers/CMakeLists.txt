add_library(clab_solvers STATIC
  direct/analysis.c
  direct/drives.c
  direct/equations.c
  direct/factor.c
  direct/mechanism.c
  direct/ordering.c
  lemke.c
  registry.c
  shared/bare.c
  shared/body_graph.c
  shared/body_order.c
  shared/momentum.c
  shared/pivoting.c
)
target_include_directories(clab_solvers PUBLIC include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(clab_solvers PRIVATE CLAB_BUILT_IN)
target_link_libraries(clab_solvers PUBLIC clab_core)
contactlab_add_kernels(clab_solvers apgd.c avbd.c direct.c jacobi.c ngs.c nncg.c pgs.c si.c
                       soft.c xpbd.c)
add_subdirectory(newton)
