find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT TARGET contactlab_program)
  message(STATUS "Python 3 or the program is missing: the command-line tests are left out")
  return()
endif()

file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${name} PROPERTIES
    ENVIRONMENT "CONTACTLAB=$<TARGET_FILE:contactlab_program>;CLAB_POSIX=$<BOOL:${CLAB_POSIX}>")
endforeach()
