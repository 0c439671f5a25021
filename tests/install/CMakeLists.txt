# scripts/test-install runs the tests here. Their programs get the warnings and linters this way.
add_library(test_install_programs OBJECT hashes.c ${PROJECT_SOURCE_DIR}/examples/library/drop.c
  ${PROJECT_SOURCE_DIR}/examples/library/swing.c)
target_link_libraries(test_install_programs PRIVATE contactlab::contactlab)
