# A kernel source is written once over the types of contactlab/kit/lanes.h, and compiled here for
# each precision and instruction set. The library chooses among them at run time. This file is
# installed too, and `find_package(contactlab)` includes it.

# The kernels' settings as variables of the caller. CLAB_WITHOUT lists the sets that are left out.
macro(contactlab_kernel_settings)
  set(CLAB_KERNEL_ISAS scalar baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND CLAB_KERNEL_ISAS avx2 avx512)
    list(REMOVE_ITEM CLAB_KERNEL_ISAS "" ${CLAB_WITHOUT})
  endif()
  set(CLAB_BYTES_scalar 0)
  set(CLAB_BYTES_baseline 16)
  set(CLAB_BYTES_avx2 32)
  set(CLAB_BYTES_avx512 64)
  # One lane means one. GCC 12 also miscompiles a loop of avbd when it vectorises it.
  set(CLAB_FLAGS_scalar -fno-tree-vectorize)
  set(CLAB_FLAGS_avx2 -mavx2)
  set(CLAB_FLAGS_avx512 -mavx512f -mavx512dq -mavx512vl -mavx512bw)
  if(CLAB_EMULATE_AVX512)
    set(CLAB_FLAGS_avx512 -Wno-psabi)
  endif()
  # Contracting a * b + c into one instruction would make results depend on the instruction set.
  set(CLAB_KERNEL_FLAGS -fno-fast-math -ffp-contract=off -fno-math-errno -fopenmp-simd)
endmacro()

# Adds every variant of the given sources to a target, with its includes and definitions.
function(contactlab_add_kernels target)
  contactlab_kernel_settings()
  foreach(isa IN LISTS CLAB_KERNEL_ISAS)
    foreach(bits 32 64)
      set(variant ${target}_${isa}_f${bits})
      add_library(${variant} OBJECT ${ARGN})
      target_include_directories(${variant} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
      target_compile_definitions(${variant} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>
        CLAB_VARIANT=${isa}_f${bits} CLAB_REAL_BITS=${bits} CLAB_VECTOR_BYTES=${CLAB_BYTES_${isa}})
      # Without a build type, a kernel would be timed unoptimised.
      target_compile_options(${variant} PRIVATE $<$<CONFIG:>:-O3>
        $<TARGET_PROPERTY:${target},COMPILE_OPTIONS> ${CLAB_KERNEL_FLAGS} ${CLAB_FLAGS_${isa}})
      set_target_properties(${variant} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
      # Editors and clang-tidy get the variant that holds the whole of each source.
      if(NOT variant MATCHES "_scalar_f64$")
        set_target_properties(${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
      endif()
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:${variant}>)
      set_property(TARGET ${target} APPEND PROPERTY CLAB_KERNEL_OBJECTS $<TARGET_OBJECTS:${variant}>)
    endforeach()
  endforeach()
endfunction()

# contactlab_add_plugin(NAME [SOURCE...] [KERNELS SOURCE...]) builds NAME.so. It links against
# nothing of contactlab, since the program that loads it provides every public function.
function(contactlab_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" KERNELS)
  add_library(${name} MODULE ${given_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PRIVATE
    $<TARGET_PROPERTY:contactlab::contactlab,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${name} PRIVATE m)
  if(APPLE)
    target_link_options(${name} PRIVATE LINKER:-undefined,dynamic_lookup)
  endif()
  set_target_properties(${name} PROPERTIES PREFIX "")
  if(given_KERNELS)
    contactlab_add_kernels(${name} ${given_KERNELS})
  endif()
endfunction()
