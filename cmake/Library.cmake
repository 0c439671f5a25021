# libcontactlab, shared and static, from the objects that were compiled for its two parts. The
# programs and the tests link those parts, since they use private functions too.
function(clab_add_library target type)
  add_library(${target} ${type})
  foreach(part clab_core clab_solvers)
    get_target_property(kernels ${part} CLAB_KERNEL_OBJECTS)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${part}> ${kernels})
    add_dependencies(${target} ${part})
  endforeach()
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/solvers/include>)
  target_link_libraries(${target} PRIVATE
    "$<BUILD_INTERFACE:${CLAB_NEWTON_LIBRARIES};OpenMP::OpenMP_C;m>")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME contactlab LINKER_LANGUAGE C)
  if(NOT CLAB_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

clab_add_library(clab_static STATIC)
clab_add_library(clab_shared SHARED)
set_target_properties(clab_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# A parent project chooses the type as it does for its own libraries.
add_library(contactlab::static ALIAS clab_static)
if(BUILD_SHARED_LIBS)
  add_library(contactlab::contactlab ALIAS clab_shared)
else()
  add_library(contactlab::contactlab ALIAS clab_static)
endif()
