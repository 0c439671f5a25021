# What `cmake --install` and CPack put where. The peers install themselves.
add_custom_target(clab_installed) # builds all that is installed, without the tests
include(Library.cmake)
if(CLAB_PROGRAMS)
  include(Programs.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(Debian.cmake)
endif()
