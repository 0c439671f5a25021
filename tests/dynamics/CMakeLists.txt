# What the tests here and in ../solvers share. The plug-ins are given the public headers only.
add_library(test_plug_ins_objects OBJECT plug_ins.c)
target_include_directories(test_plug_ins_objects PRIVATE ${PROJECT_SOURCE_DIR}/core/include)
add_library(test_simulation STATIC simulation.c $<TARGET_OBJECTS:test_plug_ins_objects>)
target_include_directories(test_simulation PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_simulation PUBLIC clab_bench PkgConfig::CMOCKA)

foreach(name allocation broadphase determinism pinned_hashes plug_ins registry saved_states validation
             world)
  clab_test(test_${name} test_simulation)
endforeach()
target_link_options(test_allocation PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_include_directories(test_determinism PRIVATE ${PROJECT_SOURCE_DIR}/solvers)
target_compile_definitions(test_validation PRIVATE CLAB_VALIDATE=$<BOOL:${CLAB_VALIDATE}>)
target_include_directories(test_validation PRIVATE ${PROJECT_SOURCE_DIR}/solvers)
