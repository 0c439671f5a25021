if(NOT TARGET contactlab_program)
  return()
endif()

clab_test(test_fit_search clab_bench)
clab_add_module(faulty faulty.c)
set_target_properties(faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
