#include "run/machine.h"

#include "common/memory.h"

#include <link.h>
#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define MB_PER_KIB 1.024e-3

/* Finds "NAME : VALUE" in a file of /proc. */
static bool read_field(const char *path, const char *name, char value[MACHINE_TEXT_SIZE]) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[2 * MACHINE_TEXT_SIZE];
    const char *colon = NULL;
    while (!colon && fgets(line, sizeof line, file))
        colon = strncmp(line, name, strlen(name)) == 0 ? strchr(line, ':') : NULL;
    (void)fclose(file);
    if (!colon)
        return false;
    const char *text = colon + 1 + strspn(colon + 1, " \t");
    (void)snprintf(value, MACHINE_TEXT_SIZE, "%.*s", (int)strcspn(text, "\n"), text);
    return true;
}

/* A note is a header, a name and a value, each starting on a multiple of `alignment`. */
static void find_build_id(const unsigned char *notes, size_t size, size_t alignment, char *hex) {
    ElfW(Nhdr) note;
    for (size_t at = 0; at + sizeof note <= size;) {
        memcpy(&note, notes + at, sizeof note);
        const size_t value = clab_round_up(at + sizeof note + note.n_namesz, alignment);
        if (note.n_type == NT_GNU_BUILD_ID &&
            strcmp((const char *)notes + at + sizeof note, ELF_NOTE_GNU) == 0)
            for (size_t i = 0; i < note.n_descsz && 2 * i + 2 < MACHINE_TEXT_SIZE; i++)
                (void)snprintf(hex + 2 * i, 3, "%02x", notes[value + i]);
        at = clab_round_up(value + note.n_descsz, alignment);
    }
}

/* The first object that the loader lists is the program, so this ends the listing. */
static int read_program_notes(struct dl_phdr_info *program, size_t size, void *hex) {
    (void)size;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            find_build_id((const unsigned char *)(program->dlpi_addr + segment->p_vaddr),
                          segment->p_memsz, clab_max_size(segment->p_align, sizeof(ElfW(Word))),
                          hex);
    }
    return 1;
}

machine_description machine_describe(void) {
    machine_description machine = {
        .cores = sysconf(_SC_NPROCESSORS_ONLN), .compiler = CLAB_COMPILER, .flags = CLAB_FLAGS};
    struct utsname system;
    if (!read_field("/proc/cpuinfo", "model name", machine.cpu) && uname(&system) == 0)
        (void)snprintf(machine.cpu, sizeof machine.cpu, "%s", system.machine);
    dl_iterate_phdr(read_program_notes, machine.build);
    return machine;
}

static double memory_field_mb(const char *name) {
    char text[MACHINE_TEXT_SIZE];
    return read_field("/proc/self/status", name, text) ? strtod(text, NULL) * MB_PER_KIB : NAN;
}

double memory_watch(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    /* "5" sets the high-water mark back to what is resident now; see proc(5). */
    FILE *control = fopen("/proc/self/clear_refs", "we");
    if (control) {
        (void)fputs("5", control);
        (void)fclose(control);
    }
    return memory_field_mb("VmHWM");
}

/* A mark that has not risen may be an earlier run's, on a system that cannot reset it. A run keeps
 * its memory to the end, so what is resident then is the better figure. */
double memory_peak_mb(double watch) {
    const double mark = memory_field_mb("VmHWM");
    return mark > watch ? mark : memory_field_mb("VmRSS");
}
