# Only scripts/races builds and runs it: without ThreadSanitizer it would show nothing new.
find_package(Threads REQUIRED)
add_executable(races EXCLUDE_FROM_ALL races.c)
target_link_libraries(races PRIVATE test_simulation Threads::Threads)
