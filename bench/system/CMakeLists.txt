option(CLAB_POSIX "On Linux too, ask the system only for what plain POSIX has" OFF)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CLAB_POSIX)
  target_sources(clab_bench PRIVATE linux.c)
  set_property(SOURCE linux.c TARGET_DIRECTORY clab_bench PROPERTY COMPILE_DEFINITIONS _GNU_SOURCE)
  target_link_options(clab_bench INTERFACE LINKER:--build-id)
else()
  target_sources(clab_bench PRIVATE posix.c)
endif()
