# A project in C++ only, which finds contactlab, or fetches it from REPOSITORY at COMMIT.
cmake_minimum_required(VERSION 3.21)
project(parent LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(contactlab GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(contactlab)
else()
  find_package(contactlab ${VERSION} REQUIRED ${COMPONENTS})
endif()

foreach(type contactlab static)
  add_executable(with_${type} ../hashes.c)
  target_link_libraries(with_${type} PRIVATE contactlab::${type})
endforeach()
set_source_files_properties(../hashes.c PROPERTIES LANGUAGE CXX)
