enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)
find_package(box2d2 2.4.1...<3 CONFIG QUIET NAMES box2d)
clab_test_exporter(box2d2 game.cpp)
