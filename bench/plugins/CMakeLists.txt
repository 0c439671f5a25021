target_sources(clab_bench PRIVATE
  loader.c
  peers.c
)
target_link_libraries(clab_bench PUBLIC ${CMAKE_DL_LIBS})

# Lets the modules that a program loads call every public function, also one that the program
# itself does not use. All other symbols are hidden.
function(clab_export_interface program)
  set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)
  set(solvers $<TARGET_FILE:clab_solvers>)
  set(core $<TARGET_FILE:clab_core>)
  if(APPLE)
    target_link_options(${program} PRIVATE "LINKER:-force_load,${solvers},-force_load,${core}")
  else()
    target_link_options(${program} PRIVATE
      "LINKER:--whole-archive,${solvers},${core},--no-whole-archive")
  endif()
endfunction()
