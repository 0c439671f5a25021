find_package(box2d3 3.1.1...<4 CONFIG QUIET NAMES box2d)
if(box2d3_FOUND)
  clab_add_peer(box2d3 SOURCES box2d3.c joints.c LIBRARIES box2d::box2d
    DEFINITIONS PEER_VERSION=${box2d3_VERSION} BOX2D_MINOR=${box2d3_VERSION_MINOR})
endif()
