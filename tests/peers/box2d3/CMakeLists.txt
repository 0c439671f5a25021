find_package(box2d3 3.1.1...<4 CONFIG QUIET NAMES box2d)
clab_test_exporter(box2d3 game.c)

if(box2d3_VERSION VERSION_GREATER_EQUAL 3.2)
  add_executable(example_box2d3_level ${PROJECT_SOURCE_DIR}/examples/box2d3_level.c)
  target_include_directories(example_box2d3_level PRIVATE ${PROJECT_SOURCE_DIR}/bench/exporters)
  target_link_libraries(example_box2d3_level PRIVATE box2d::box2d m)
endif()
