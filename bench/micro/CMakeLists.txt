find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "Google Benchmark not found: contactlab-bench is left out")
  return()
endif()

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE) # so that the next configuration looks again
  message(STATUS "No C++ compiler found: contactlab-bench is left out")
  return()
endif()
enable_language(CXX)

add_executable(contactlab-bench
  collision_benchmarks.c main.c replay.c shape_pairs.c shim.cpp solver_benchmarks.c)
target_link_libraries(contactlab-bench PRIVATE clab_bench benchmark::benchmark)
clab_export_interface(contactlab-bench)
# The C compiler links, since OpenMP and the sanitizers need its runtime libraries.
set_target_properties(contactlab-bench PROPERTIES
  CXX_STANDARD 17 LINKER_LANGUAGE C RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
