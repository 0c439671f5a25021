cmake_minimum_required(VERSION 3.21)
project(drop LANGUAGES C)

find_package(contactlab 0.1 REQUIRED)
add_executable(drop drop.c)
target_link_libraries(drop PRIVATE contactlab::contactlab)
