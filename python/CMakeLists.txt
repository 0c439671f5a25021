# The module is plain Python over one shared object, so building it needs no Python.
set(package ${PROJECT_BINARY_DIR}/python/contactlab)
add_library(clab_python MODULE native.c)
target_link_libraries(clab_python PRIVATE clab_bench)
set_target_properties(clab_python PROPERTIES
  PREFIX "" OUTPUT_NAME libnative SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${package})

set(sources __init__.py _native.py _problem.py _solving.py _world.py)
foreach(source IN LISTS sources)
  configure_file(contactlab/${source} ${package}/${source} COPYONLY)
endforeach()

if(CLAB_INSTALL)
  set(CLAB_PYTHON_FOLDER lib/python3/dist-packages CACHE STRING "Where the Python module goes")
  list(TRANSFORM sources PREPEND contactlab/)
  install(FILES ${sources} DESTINATION ${CLAB_PYTHON_FOLDER}/contactlab)
  install(TARGETS clab_python DESTINATION ${CLAB_PYTHON_FOLDER}/contactlab)
endif()
