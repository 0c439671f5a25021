clab_test(test_ledger clab_core)
clab_test(test_memory clab_core)
clab_test(test_parameters clab_core)
clab_test(test_text clab_core)

# A locale with a decimal comma. Without the tool or its sources, the test that needs it skips.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/comma/LC_NUMERIC)
  execute_process(COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/comma
                  OUTPUT_QUIET ERROR_QUIET)
endif()
set_property(TEST test_text APPEND PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
