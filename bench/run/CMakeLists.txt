target_sources(clab_bench PRIVATE
  calibration.c
  calibration_kernel.c
  conformance.c
  frozen.c
  isolate.c
  lockstep.c
  record.c
  rounding.c
  run.c
  step_range.c
)

# These come after the build's own flags, so that the kernel is the same work in every build.
set_property(SOURCE calibration_kernel.c TARGET_DIRECTORY clab_bench PROPERTY COMPILE_OPTIONS
             -O2 -fno-fast-math -ffp-contract=off -fno-unroll-loops -fno-lto -fno-sanitize=all
             $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mno-avx>)

# For MAP_ANONYMOUS, which is in POSIX since 2024.
set_property(SOURCE isolate.c TARGET_DIRECTORY clab_bench PROPERTY COMPILE_DEFINITIONS _DEFAULT_SOURCE)
find_package(Threads REQUIRED)
target_link_libraries(clab_bench PRIVATE Threads::Threads)

# A record names the compiler and the flags of the program that made it.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${CLAB_MATH_FLAGS})
string(REGEX REPLACE "([\\\"])" "\\\\\\1" flags "${flags}")
set_property(SOURCE record.c TARGET_DIRECTORY clab_bench PROPERTY COMPILE_DEFINITIONS
             "CLAB_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\""
             "CLAB_FLAGS=\"${flags}\"")
