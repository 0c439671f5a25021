# Debian's NumPy is for its own Python, which need not be the first in PATH.
set(CLAB_SCIPY_PYTHON "" CACHE INTERNAL "")
find_program(CLAB_FIRST_PYTHON python3)
foreach(candidate /usr/bin/python3 ${CLAB_FIRST_PYTHON})
  execute_process(COMMAND ${candidate} -c "import scipy" RESULT_VARIABLE code ERROR_QUIET)
  if(code EQUAL 0 AND NOT CLAB_SCIPY_PYTHON)
    set(CLAB_SCIPY_PYTHON ${candidate} CACHE INTERNAL "")
  endif()
endforeach()
if(NOT CLAB_SCIPY_PYTHON OR NOT CLAB_NEWTON OR CMAKE_BUILD_TYPE STREQUAL Sanitize OR CMAKE_CROSSCOMPILING)
  message(STATUS "The tests of the Python module need SciPy, newton and no sanitizer: they are left out")
  return()
endif()

foreach(name module three_dimensions)
  add_test(NAME python_${name} COMMAND ${CLAB_SCIPY_PYTHON} -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python_${name} PROPERTIES ENVIRONMENT
    "CLAB_TEST_DATA=${CLAB_TEST_DATA};CONTACTLAB=$<TARGET_FILE:contactlab_program>;PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/examples")
endforeach()
