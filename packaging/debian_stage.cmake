# CPack runs this on the staged files. Its own use of dpkg-shlibdeps would make the peers' libraries
# dependencies; here they are suggestions.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(stage ${CPACK_TEMPORARY_DIRECTORY})

file(GLOB_RECURSE pages ${stage}/contactlab.1)
if(pages)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()

find_program(CLAB_SHLIBDEPS dpkg-shlibdeps)
if(NOT CLAB_SHLIBDEPS)
  message(FATAL_ERROR "The package's dependencies come from dpkg-shlibdeps: install dpkg-dev.")
endif()
file(GLOB programs ${stage}${CPACK_PACKAGING_INSTALL_PREFIX}/bin/*)
file(GLOB_RECURSE library ${stage}/libcontactlab.so.${CPACK_PACKAGE_VERSION})
file(GLOB_RECURSE peers ${stage}/*.so)
list(FILTER peers INCLUDE REGEX "/peers/[^/]+$")

# It insists on a source package around it, and knows a package's root by the folder DEBIAN.
file(MAKE_DIRECTORY ${stage}/DEBIAN)
file(WRITE ${CPACK_TOPLEVEL_DIRECTORY}/debian/control "")
execute_process(COMMAND ${CLAB_SHLIBDEPS} -O --warnings=0 -dDepends ${programs} ${library}
                        -dSuggests ${peers}
                WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY} OUTPUT_VARIABLE found
                COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${stage}/DEBIAN)
foreach(field Depends Suggests)
  string(TOUPPER CPACK_DEBIAN_PACKAGE_${field} variable)
  if(found MATCHES "shlibs:${field}=([^\n]+)")
    string(JOIN ", " ${variable} ${CMAKE_MATCH_1} ${${variable}})
  endif()
endforeach()
