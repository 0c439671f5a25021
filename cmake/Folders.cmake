# Where things are installed. The programs and the package files hold only the way from one folder
# to another, so that a prefix can be chosen late, or moved.
include(GNUInstallDirs)
set(CLAB_PEERS_FOLDER ${CMAKE_INSTALL_LIBDIR}/contactlab/peers)
set(CLAB_STUDIES_FOLDER ${CMAKE_INSTALL_DATADIR}/contactlab/studies)

# clab_way(VARIABLE FROM TO) gives the relative path between two destinations.
function(clab_way variable from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY "${from}")
  set(${variable} "${to}" PARENT_SCOPE)
endfunction()
