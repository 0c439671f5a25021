option(CLAB_FUZZ "Build the fuzzer and instrument the readers for it; see scripts/fuzz" OFF)
mark_as_advanced(CLAB_FUZZ)
if(NOT TARGET clab_bench)
  return()
endif()

add_library(fuzz_targets OBJECT
  exercise.c
  problem_target.c
  record_target.c
  scene_target.c
  solver_target.c
  state_target.c
  study_target.c
  targets.c
)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_targets PUBLIC clab_bench)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=builtin_build)

clab_test(test_fuzz_inputs fuzz_targets)
target_compile_definitions(test_fuzz_inputs PRIVATE INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

if(CLAB_FUZZ)
  # The kernels are targets of their own, and so stay without: they branch on no input's bytes.
  foreach(library clab_core clab_solvers clab_bench fuzz_targets)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(fuzzer fuzzer.c)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()
