#include "run/machine.h"

#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

machine_description machine_describe(void) {
    machine_description machine = {
        .cores = sysconf(_SC_NPROCESSORS_ONLN), .compiler = CLAB_COMPILER, .flags = CLAB_FLAGS};
    struct utsname system;
    if (!system_processor_name(machine.cpu) && uname(&system) == 0)
        (void)snprintf(machine.cpu, sizeof machine.cpu, "%.*s", SYSTEM_TEXT_SIZE - 1,
                       system.machine);
    system_build_id(machine.build);
    return machine;
}
