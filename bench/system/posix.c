#include "system/system.h"

#include "common/random.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GUESSED_CACHE_BYTES = 64 << 20 /* few cores reach more */, CHUNK = 65536 };

#ifdef __APPLE__
static const double MB_PER_RSS_UNIT = 1e-6;
#else
static const double MB_PER_RSS_UNIT = 1.024e-3;
#endif

/* It is opened at the start, since a new build may take its place later. */
static struct {
    char path[PATH_MAX], hash[SYSTEM_TEXT_SIZE];
    int file;
} program = {.file = -1};

static bool try_program(const char *path) {
    struct stat about;
    if (stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, X_OK) == 0 &&
        realpath(path, program.path))
        program.file = open(program.path, O_RDONLY | O_CLOEXEC);
    return program.file >= 0;
}

/* Searches as the shell did. An empty entry of PATH is the current folder. */
void system_start(const char *called) {
    for (const char *entry = strchr(called, '/') ? "" : getenv("PATH"); entry;) {
        const int length = (int)strcspn(entry, ":");
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%.*s%s%s", length, entry, length ? "/" : "", called);
        entry = !try_program(path) && entry[length] ? entry + length + 1 : NULL;
    }
}

bool system_program_path(char path[PATH_MAX]) {
    memcpy(path, program.path, PATH_MAX);
    return program.file >= 0;
}

void system_build_id(char hex[SYSTEM_TEXT_SIZE]) {
    if (!program.hash[0] && program.file >= 0) {
        unsigned char bytes[CHUNK];
        uint64_t hash = 0;
        ssize_t size = 0;
        for (off_t at = 0; (size = pread(program.file, bytes, CHUNK, at)) > 0; at += size)
            hash = clab_hash_bytes(hash, bytes, (size_t)size);
        (void)snprintf(program.hash, sizeof program.hash, "%016" PRIx64, hash);
    }
    memcpy(hex, program.hash, SYSTEM_TEXT_SIZE);
}

bool system_processor_name(char name[SYSTEM_TEXT_SIZE]) {
    name[0] = '\0';
    return false;
}

size_t system_cache_bytes(int threads) {
    (void)threads;
    return GUESSED_CACHE_BYTES;
}

system_usage system_own_usage(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_SELF, &usage);
    return (system_usage){usage.ru_nvcsw, (double)usage.ru_maxrss * MB_PER_RSS_UNIT};
}

/* The mark cannot be set back, so after a process's first run it tells only of one that needs more
 * than all before it. */
double system_memory_watch(void) {
    static bool watched;
    const double mark = watched ? system_own_usage().resident_mark_mb : 0;
    watched = true;
    return mark;
}

double system_memory_peak_mb(double watch) {
    const double mark = system_own_usage().resident_mark_mb;
    return mark > watch ? mark : NAN;
}

counters counters_open(void) {
    return (counters){.files = {-1, -1, -1, -1, -1}, .refusal = ENOSYS};
}

void counters_close(counters *self) {
    (void)self;
}

void counters_switch(const counters *self, bool on) {
    (void)self, (void)on;
}

double counters_read(const counters *self, counter_id id) {
    (void)self, (void)id;
    return NAN;
}

const char *counters_explain(int refusal) {
    (void)refusal;
    return "this build is for plain POSIX, which has none; they need Linux";
}
