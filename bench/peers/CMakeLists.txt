# Each peer is a module of its own, found in a folder of its own: Box2D 2.4 and 3 share the names
# of their library, their main header and their CMake target.
function(clab_add_peer name)
  clab_add_module(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench/peers)
  # A static engine then calls its own functions directly, as it would in a program.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/peers)
  add_dependencies(contactlab_program ${name})
  if(CLAB_INSTALL)
    install(TARGETS ${name} DESTINATION ${CLAB_PEERS_FOLDER})
  endif()
endfunction()

foreach(peer box2d3 box2d2 chipmunk siconos)
  add_subdirectory(${peer})
  if(NOT TARGET ${peer})
    message(STATUS "The peer ${peer} is left out: docs/peers.md says what it needs")
  endif()
endforeach()
