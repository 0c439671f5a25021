add_library(clab_core STATIC
  collision/broadphase.c
  collision/collide_tables.c
  collision/collider.c
  collision/crowding.c
  collision/pairs.c
  collision/tree.c
  collision/validate_cache.c
  collision/validate_colors.c
  dynamics/abilities.c
  dynamics/body_store.c
  dynamics/capture.c
  dynamics/contact.c
  dynamics/contact_view.c
  dynamics/divergence.c
  dynamics/engine.c
  dynamics/factors.c
  dynamics/follow.c
  dynamics/freeze.c
  dynamics/frozen_joints.c
  dynamics/global_form.c
  dynamics/host.c
  dynamics/jacobian.c
  dynamics/joint_rows.c
  dynamics/joint_store.c
  dynamics/joint_view.c
  dynamics/matrix.c
  dynamics/mixed_form.c
  dynamics/problem.c
  dynamics/profiling.c
  dynamics/saved_joints.c
  dynamics/solve.c
  dynamics/solver.c
  dynamics/state.c
  dynamics/step.c
  dynamics/step_problem.c
  dynamics/stored_joints.c
  dynamics/survey.c
  dynamics/validate_factors.c
  dynamics/world.c
  graph/crew.c
  graph/islands.c
  graph/layout.c
  graph/validate_layout.c
  support/bandwidth.c
  support/key_set.c
  support/ledger.c
  support/processors.c
  support/status.c
  support/team.c
  support/validator.c
  support/variant.c
)
target_include_directories(clab_core PUBLIC include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(clab_core PRIVATE CLAB_VERSION="${PROJECT_VERSION}"
                           CLAB_EMULATE_AVX512=$<BOOL:${CLAB_EMULATE_AVX512}>)
target_compile_definitions(clab_core PRIVATE $<$<BOOL:${CLAB_VALIDATE}>:CLAB_VALIDATE=1>)
target_link_libraries(clab_core PUBLIC OpenMP::OpenMP_C m)
add_subdirectory(geometry)
contactlab_add_kernels(clab_core collision/frames.c collision/gjk_epa.c collision/keeping.c
                       collision/sat.c collision/tree_search.c support/read_kernel.c)
