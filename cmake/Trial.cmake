# Builds a module once while configuring, to see whether the library that it wraps can be used.

# A source that stands in for the program, which gives a module every public function.
function(clab_write_stand_in file)
  file(GLOB headers "${PROJECT_SOURCE_DIR}/core/include/contactlab/*.h")
  set(names "")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\nCLAB_API [^(;]+\\(" declarations "${text}")
    list(FILTER declarations EXCLUDE REGEX "clab_plugin_entry")
    list(TRANSFORM declarations REPLACE "^[^(]*[ *\n](clab_[a-z0-9_]+)\\($" "\\1")
    list(APPEND names ${declarations})
  endforeach()
  list(JOIN names " = 0,\n" source)
  file(WRITE "${file}" "char ${source} = 0;\n")
endfunction()

# Configures again when a header or library changes that -H or --trace names in `output`, and
# leaves the rest of that in VARIABLE.
function(clab_watch_files variable output)
  set(listed "\n(\\.+ /[^\n]+|/[^\n:]+\\.(a|dylib|so[.0-9]*)\n)")
  string(REPLACE "\n" "\n\n" output "${output}")
  string(REGEX MATCHALL "${listed}" files "${output}")
  list(TRANSFORM files REPLACE "^\n(\\.+ )?([^\n]+)\n?$" "\\2")
  list(REMOVE_DUPLICATES files)
  foreach(file IN LISTS files)
    cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${file}" NORMALIZE ours)
    if(NOT ours AND EXISTS "${file}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    endif()
  endforeach()
  string(REGEX REPLACE "${listed}" "" output "${output}")
  string(REGEX REPLACE "\n+" "\n" output "${output}")
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

# clab_try_module(VARIABLE SOURCES ... INCLUDES ... LIBRARIES ... FLAGS ...) sets VARIABLE to why
# they make no module, or to nothing.
function(clab_try_module variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;INCLUDES;LIBRARIES;FLAGS")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/trial")
  clab_write_stand_in("${folder}/program.c")
  list(TRANSFORM arg_SOURCES PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
  get_directory_property(warnings COMPILE_OPTIONS)
  string(GENEX_STRIP "${warnings}" warnings)
  set(checks --no-undefined,--trace)
  if(APPLE)
    set(checks -undefined,error,-t)
  endif()
  # try_compile links a program, so the flags turn that into a shared object with nothing undefined.
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  try_compile(CLAB_TRIAL_PASSED "${folder}" SOURCES ${arg_SOURCES} "${folder}/program.c"
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${arg_INCLUDES}"
    COMPILE_DEFINITIONS ${warnings} ${arg_FLAGS} -D_GNU_SOURCE -fPIC -fno-sanitize=all -H
    LINK_OPTIONS -shared -fno-sanitize=all LINKER:${checks}
    LINK_LIBRARIES ${arg_LIBRARIES} m
    OUTPUT_VARIABLE output)
  clab_watch_files(output "${output}")
  file(WRITE "${folder}/log.txt" "${output}")
  set(failure "")
  if(NOT CLAB_TRIAL_PASSED)
    string(REGEX MATCH "[^\n]*(error:|undefined reference|Undefined symbols|can not be used)[^\n]*" cause "${output}")
    set(failure "it does not compile or link.\n   ${cause}\n   The whole log is ${folder}/log.txt")
  endif()
  unset(CLAB_TRIAL_PASSED CACHE)
  set(${variable} "${failure}" PARENT_SCOPE)
endfunction()
