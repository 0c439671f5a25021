# Flags for every target of the project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# A parent project's flags reach these sources too, and fast-math would hide a divergence.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-fno-fast-math)
endif()
# Contracting a * b + c into one instruction would make results depend on the instruction set.
set(CLAB_MATH_FLAGS -ffp-contract=off -fno-math-errno)
add_compile_options(${CLAB_MATH_FLAGS} -Wall -Wextra -Wshadow -Wformat=2 -Wundef
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wvla>")
# A sanitizer's checks keep "omp simd" loops scalar, which clang would warn of.
add_compile_options("$<$<AND:$<CONFIG:Sanitize>,$<C_COMPILER_ID:Clang>>:-Wno-pass-failed>")
add_compile_definitions($<$<CONFIG:Sanitize>:CLAB_SANITIZE>)
# This hides what glibc adds to POSIX, so that a call which macOS lacks does not compile here either.
add_compile_definitions($<$<PLATFORM_ID:Linux>:_XOPEN_SOURCE=700>)
option(CLAB_EMULATE_AVX512 "Run the AVX-512 kernels' widths in baseline instructions, to test them" OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  option(CLAB_AVX2 "Build the AVX2 kernels too" ON)
  option(CLAB_AVX512 "With those, build the AVX-512 kernels too" ON)
  if(NOT CLAB_AVX2)
    set(CLAB_WITHOUT avx2 avx512)
    add_compile_definitions(CLAB_WITHOUT_AVX2 CLAB_WITHOUT_AVX512)
  elseif(NOT CLAB_AVX512)
    set(CLAB_WITHOUT avx512)
    add_compile_definitions(CLAB_WITHOUT_AVX512)
  endif()
endif()
if(CLAB_WERROR)
  add_compile_options(-Werror)
endif()
