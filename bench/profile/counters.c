#include "profile/counters.h"

#include "common/memory.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct event {
    const char *name;
    uint32_t type;
    uint64_t config;
} EVENTS[COUNTER_COUNT] = {
    [COUNTER_CYCLES] = {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    [COUNTER_INSTRUCTIONS] = {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    [COUNTER_CACHE_MISSES] = {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    [COUNTER_BRANCH_MISSES] = {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    [COUNTER_PAGE_FAULTS] = {"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
};

static const struct {
    int refusals[3];
    const char *reason;
} REASONS[] = {
    {{ENOENT, ENODEV, EOPNOTSUPP},
     "the kernel has no such counter for this processor, as is usual in a virtual machine"},
    {{EACCES, EPERM},
     "the kernel denies access; it takes kernel.perf_event_paranoid of 2 or less, and a container "
     "must allow perf_event_open"},
    {{ENOSYS}, "the kernel has no perf_event_open"},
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

const char *counter_name(counter_id id) {
    return EVENTS[id].name;
}

const char *counters_explain(int refusal) {
    for (size_t i = 0; i < CLAB_COUNT_OF(REASONS); i++)
        for (size_t k = 0; k < CLAB_COUNT_OF(REASONS[i].refusals); k++)
            if (refusal != 0 && REASONS[i].refusals[k] == refusal)
                return REASONS[i].reason;
    return strerror(refusal);
}
