# What `cmake --install` and CPack put where. The peers install themselves.
include(Library.cmake)
if(CLAB_PROGRAMS)
  include(Programs.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(Debian.cmake)
endif()
