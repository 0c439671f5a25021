# A toolchain for Debian's gcc-aarch64-linux-gnu. With qemu-user, CMake can run what it builds.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(PKG_CONFIG_EXECUTABLE aarch64-linux-gnu-pkg-config CACHE FILEPATH "The target's pkg-config")

find_program(CLAB_QEMU qemu-aarch64)
if(CLAB_QEMU)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${CLAB_QEMU} -L /usr/aarch64-linux-gnu)
endif()
