find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME layers COMMAND Python3::Interpreter -B -m unittest test_layers test_portable
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()
