clab_test(test_statistics clab_bench)

# The system's Python is the one that sees Debian's selenium. The page is the same in every build,
# so the slow sanitizer build leaves the browser out.
find_program(CLAB_BROWSER_PYTHON python3 HINTS /usr/bin)
if(CLAB_BROWSER_PYTHON AND TARGET contactlab_program AND NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  add_executable(plot_sampler plot_sampler.c)
  target_link_libraries(plot_sampler PRIVATE clab_bench)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${script})
    add_test(NAME page_${name} COMMAND ${CLAB_BROWSER_PYTHON} -B -m unittest -v test_${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(page_${name} PROPERTIES
      ENVIRONMENT "CONTACTLAB=$<TARGET_FILE:contactlab_program>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli"
      SKIP_REGULAR_EXPRESSION "skipped=")
  endforeach()
endif()
