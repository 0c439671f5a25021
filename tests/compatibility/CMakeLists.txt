find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "Python 3 is missing: the compatibility tests are left out")
  return()
endif()

# These two include the frozen header beside them, and none of today's.
add_library(plugin_1 MODULE interface-1/plugin.c)
add_executable(program_1 interface-1/program.c)
target_link_libraries(plugin_1 PRIVATE m)
target_link_libraries(program_1 PRIVATE clab_shared)

set(environment
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
  CC=${CMAKE_C_COMPILER}
  CONTACTLAB=$<TARGET_FILE:contactlab_program>
  LIBRARY=$<TARGET_FILE:clab_shared>
  PLUGIN_1=$<TARGET_FILE:plugin_1>
  PROGRAM_1=$<TARGET_FILE:program_1>
)
add_test(NAME compatibility COMMAND Python3::Interpreter -B -m unittest test_interface test_samples
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(compatibility PROPERTIES ENVIRONMENT "${environment}")
