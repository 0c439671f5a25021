find_path(CHIPMUNK_INCLUDE_DIR chipmunk/cpHastySpace.h)
find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_INCLUDE_DIR AND CHIPMUNK_LIBRARY)
  clab_add_peer(chipmunk SOURCES chipmunk.c joints.c LIBRARIES ${CHIPMUNK_LIBRARY}
    INCLUDES ${CHIPMUNK_INCLUDE_DIR})
endif()
