#include "system/system.h"

#include "common/memory.h"

#include <errno.h>
#include <link.h>
#include <linux/perf_event.h>
#include <malloc.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { UNKNOWN_CACHE_BYTES = 64 << 20 /* few cores reach more */ };

static const double MB_PER_KIB = 1.024e-3;

void system_start(const char *called) {
    (void)called;
}

bool system_program_path(char path[PATH_MAX]) {
    memset(path, 0, PATH_MAX);
    return readlink("/proc/self/exe", path, PATH_MAX - 1) > 0;
}

/* A note is a header, a name and a value, each starting on a multiple of `alignment`. */
static void find_build_id(const unsigned char *notes, size_t size, size_t alignment, char *hex) {
    ElfW(Nhdr) note;
    for (size_t at = 0; at + sizeof note <= size;) {
        memcpy(&note, notes + at, sizeof note);
        const size_t value = clab_round_up(at + sizeof note + note.n_namesz, alignment);
        if (note.n_type == NT_GNU_BUILD_ID &&
            strcmp((const char *)notes + at + sizeof note, ELF_NOTE_GNU) == 0)
            for (size_t i = 0; i < note.n_descsz && 2 * i + 2 < SYSTEM_TEXT_SIZE; i++)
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

void system_build_id(char hex[SYSTEM_TEXT_SIZE]) {
    hex[0] = '\0';
    dl_iterate_phdr(read_program_notes, hex);
}

/* Finds "NAME : VALUE" in a file of /proc. */
static bool read_field(const char *path, const char *name, char value[SYSTEM_TEXT_SIZE]) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[2 * SYSTEM_TEXT_SIZE];
    const char *colon = NULL;
    while (!colon && fgets(line, sizeof line, file))
        colon = strncmp(line, name, strlen(name)) == 0 ? strchr(line, ':') : NULL;
    (void)fclose(file);
    if (!colon)
        return false;
    const char *text = colon + 1 + strspn(colon + 1, " \t");
    (void)snprintf(value, SYSTEM_TEXT_SIZE, "%.*s", (int)strcspn(text, "\n"), text);
    return true;
}

bool system_processor_name(char name[SYSTEM_TEXT_SIZE]) {
    return read_field("/proc/cpuinfo", "model name", name);
}

/* sysconf gives the L3 of a whole socket, of which a core may reach only a small part. */
size_t system_cache_bytes(int threads) {
    const long socket = sysconf(_SC_LEVEL3_CACHE_SIZE);
    const size_t whole = socket > 0 ? (size_t)socket : 0;
    char kib[SYSTEM_TEXT_SIZE] = "";
    FILE *file = fopen("/sys/devices/system/cpu/cpu0/cache/index3/size", "re");
    size_t own = UNKNOWN_CACHE_BYTES;
    if (file && fgets(kib, sizeof kib, file))
        own = strtoul(kib, NULL, 10) << 10;
    if (file)
        (void)fclose(file);
    return clab_min_size(whole, own * (size_t)threads);
}

system_usage system_own_usage(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_THREAD, &usage);
    return (system_usage){usage.ru_nvcsw, (double)usage.ru_maxrss * MB_PER_KIB};
}

static double memory_field_mb(const char *name) {
    char text[SYSTEM_TEXT_SIZE];
    return read_field("/proc/self/status", name, text) ? strtod(text, NULL) * MB_PER_KIB : NAN;
}

double system_memory_watch(void) {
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
double system_memory_peak_mb(double watch) {
    const double mark = memory_field_mb("VmHWM");
    return mark > watch ? mark : memory_field_mb("VmRSS");
}

static const struct event {
    uint32_t type;
    uint64_t config;
} EVENTS[COUNTER_COUNT] = {
    [COUNTER_CYCLES] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    [COUNTER_INSTRUCTIONS] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    [COUNTER_CACHE_MISSES] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    [COUNTER_BRANCH_MISSES] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    [COUNTER_PAGE_FAULTS] = {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
};

/* Switching and reading an inherited counter covers the threads that inherited it. */
static int open_event(const struct event *event) {
    enum { THIS_THREAD = 0, ANY_PROCESSOR = -1, NO_GROUP = -1 };
    struct perf_event_attr attributes = {
        .type = event->type,
        .size = sizeof attributes,
        .config = event->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, THIS_THREAD, ANY_PROCESSOR, NO_GROUP,
                        PERF_FLAG_FD_CLOEXEC);
}

counters counters_open(void) {
    counters self = {0};
    for (int id = 0; id < COUNTER_COUNT; id++) {
        self.files[id] = open_event(&EVENTS[id]);
        if (self.files[id] < 0 && self.refusal == 0)
            self.refusal = errno;
    }
    return self;
}

void counters_close(counters *self) {
    for (int id = 0; id < COUNTER_COUNT; id++) {
        if (self->files[id] >= 0)
            (void)close(self->files[id]);
        self->files[id] = -1;
    }
}

void counters_switch(const counters *self, bool on) {
    for (int id = 0; id < COUNTER_COUNT; id++)
        if (self->files[id] >= 0)
            (void)ioctl(self->files[id], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

/* Events take turns when the processor has too few counters, so a count is scaled to the time for
 * which it was wanted. */
double counters_read(const counters *self, counter_id id) {
    struct {
        uint64_t count, enabled_ns, running_ns;
    } value;
    if (self->files[id] < 0 || read(self->files[id], &value, sizeof value) != sizeof value ||
        value.running_ns == 0)
        return NAN;
    return (double)value.count * ((double)value.enabled_ns / (double)value.running_ns);
}

const char *counters_explain(int refusal) {
    if (refusal == ENOENT || refusal == ENODEV || refusal == EOPNOTSUPP)
        return "the kernel has no such counter for this processor, as is usual in a virtual "
               "machine";
    if (refusal == EACCES || refusal == EPERM)
        return "the kernel denies access; it takes kernel.perf_event_paranoid of 2 or less, and a "
               "container must allow perf_event_open";
    return refusal == ENOSYS ? "the kernel has no perf_event_open" : strerror(refusal);
}
