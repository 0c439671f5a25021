# clab_embed(TARGET SYMBOL FILE) compiles a text file of the current folder into the target, as
# `const char SYMBOL[]`. An edit to the file configures the project again.
function(clab_embed target symbol file)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${generated} @ONLY
       CONTENT "extern const char @symbol@[];\nconst char @symbol@[] = {@bytes@0};\n")
  target_sources(${target} PRIVATE ${generated})
endfunction()
