if(NOT TARGET contactlab_program)
  return()
endif()

contactlab_add_plugin(fake_engine fake_engine.c)
contactlab_add_plugin(future_module fake_engine.c)
target_compile_definitions(future_module PRIVATE VERSION_AHEAD=1)

foreach(name engines peer_forces)
  clab_test(test_${name} test_simulation)
  clab_export_interface(test_${name})
endforeach()
add_dependencies(test_engines fake_engine future_module)
target_compile_definitions(test_engines PRIVATE
  FAKE_ENGINE="$<TARGET_FILE:fake_engine>" FUTURE_MODULE="$<TARGET_FILE:future_module>"
  NO_MODULE="${CMAKE_CURRENT_LIST_FILE}")
# Peers are found beside the running program.
add_dependencies(test_peer_forces contactlab_program)
set_target_properties(test_peer_forces PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

clab_test(test_siconos_error test_simulation)
if(TARGET siconos_problem)
  target_link_libraries(test_siconos_error PRIVATE siconos_problem)
  target_compile_definitions(test_siconos_error PRIVATE HAVE_SICONOS)
endif()

# Configuring only notes a peer that fails to build. Where warnings are errors, a test must tell.
get_property(broken GLOBAL PROPERTY CLAB_BROKEN_PEERS)
if(CLAB_WERROR)
  foreach(peer IN LISTS broken)
    add_test(NAME peer_${peer}_builds
             COMMAND ${CMAKE_COMMAND} -E cat ${PROJECT_BINARY_DIR}/bench/peers/${peer}/trial/log.txt)
    set_tests_properties(peer_${peer}_builds PROPERTIES WILL_FAIL ON)
  endforeach()
endif()

# It runs none of this build's code, so the sanitizers need not repeat it.
find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND AND NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  add_test(NAME broken_peers COMMAND Python3::Interpreter -B -m unittest test_broken_peers
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(broken_peers PROPERTIES ENVIRONMENT
    "CMAKE=${CMAKE_COMMAND};CHIPMUNK_INCLUDE_DIR=${CHIPMUNK_INCLUDE_DIR};SICONOS_INCLUDE_DIR=${SICONOS_INCLUDE_DIR}")
endif()

# A round trip through each Box2D. Each is found in a folder of its own, as its peer is.
function(clab_test_exporter peer source)
  add_executable(${peer}_game ${source})
  target_include_directories(${peer}_game PRIVATE ${PROJECT_SOURCE_DIR}/bench/exporters)
  target_link_libraries(${peer}_game PRIVATE box2d::box2d m)
  add_test(NAME exporter_${peer} COMMAND Python3::Interpreter -B -m unittest test_exporters.${peer}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/peers)
  set_tests_properties(exporter_${peer} PROPERTIES ENVIRONMENT
    "CONTACTLAB=$<TARGET_FILE:contactlab_program>;GAME=$<TARGET_FILE:${peer}_game>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()
foreach(peer box2d3 box2d2)
  if(Python3_FOUND AND TARGET ${peer})
    add_subdirectory(${peer})
  endif()
endforeach()

# The examples get the project's warnings and linters this way.
foreach(name plugin plugin_engine plugin_narrowphase)
  contactlab_add_plugin(example_${name} ${PROJECT_SOURCE_DIR}/examples/${name}.c)
endforeach()
contactlab_add_plugin(example_plugin_vector KERNELS ${PROJECT_SOURCE_DIR}/examples/plugin_vector.c)
