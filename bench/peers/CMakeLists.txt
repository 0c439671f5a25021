# Each peer is a module of its own, found in a folder of its own: Box2D 2.4 and 3 share the names
# of their library, their main header and their CMake target.
include(${PROJECT_SOURCE_DIR}/cmake/Trial.cmake)

# clab_add_peer(NAME SOURCES ... LIBRARIES ... [INCLUDES ...] [DEFINITIONS ...]) adds the target
# NAME, unless the installed engine fails to compile or link with it.
function(clab_add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;INCLUDES;DEFINITIONS")
  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE flags)
  foreach(folder IN LISTS arg_INCLUDES)
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
      list(APPEND flags "-isystem \"${folder}\"")
    endif()
  endforeach()
  clab_try_module(failure SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES} FLAGS ${flags}
                  INCLUDES ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/bench/peers)
  if(failure)
    set_property(GLOBAL PROPERTY CLAB_FAILURE_OF_${name} "${failure}")
    set_property(GLOBAL APPEND PROPERTY CLAB_BROKEN_PEERS ${name})
    return()
  endif()

  contactlab_add_plugin(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench/peers)
  target_include_directories(${name} SYSTEM PRIVATE ${arg_INCLUDES})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  # A static engine then calls its own functions directly, as it would in a program.
  if(NOT APPLE)
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/peers)
  add_dependencies(contactlab_program ${name})
  if(CLAB_INSTALL)
    install(TARGETS ${name} DESTINATION ${CLAB_PEERS_FOLDER})
  endif()
endfunction()

foreach(peer box2d3 box2d2 chipmunk siconos)
  add_subdirectory(${peer})
  if(NOT TARGET ${peer})
    get_property(reason GLOBAL PROPERTY CLAB_FAILURE_OF_${peer})
    if(NOT reason)
      set(reason "docs/peers.md says what it needs")
    endif()
    message(STATUS "The peer ${peer} is left out: ${reason}")
    # The program would still load the module of an earlier build.
    file(REMOVE ${PROJECT_BINARY_DIR}/peers/${peer}${CMAKE_SHARED_MODULE_SUFFIX})
  endif()
endforeach()
