/* What each thread did when, as a file of Chrome's trace events, which Perfetto opens. The probes
 * record it into memory of a fixed size. */
#include "profile/profile_parts.h"

#include "base/units.h"

#include <math.h>
#include <stdlib.h>

/* Of all threads together: a file of at most 25 MB, which a browser opens in seconds. */
enum { MOST_INTERVALS = 250000, TIMELINE_FORMAT = 1 };

static const char *const CATEGORIES[CLAB_ACTIVITY_COUNT] = {
    [CLAB_IN_STEP] = "step", [CLAB_IN_SECTION] = "section", [CLAB_IN_WAIT] = "wait"};
static const char *const WAIT_NAMES[CLAB_WAIT_COUNT] = {[CLAB_WAIT_START] = "wait at loop start",
                                                        [CLAB_WAIT_BARRIER] = "wait at barrier",
                                                        [CLAB_WAIT_END] = "wait at loop end"};

clab_status timeline_start(profile *self, clab_error *error) {
    const size_t each = MOST_INTERVALS / (size_t)self->threads;
    CLAB_TRY(CLAB_ALLOCATE(self->intervals, MOST_INTERVALS, error));
    for (int rank = 0; rank < self->threads; rank++) {
        self->probes[rank].intervals = self->intervals + (size_t)rank * each;
        self->probes[rank].interval_capacity = each;
    }
    return CLAB_OK;
}

static bool is_full(const profile *self) {
    for (int rank = 0; rank < self->threads; rank++)
        if (self->probes[rank].interval_count >= self->probes[rank].interval_capacity)
            return true;
    return false;
}

void timeline_end_step(profile *self, long number, double begin, double end) {
    if (self->probes->interval_capacity == 0)
        return;
    clab_probe_record(self->probes, (clab_interval){begin, end, CLAB_IN_STEP, (int)number});
    const bool full = is_full(self);
    for (int rank = 0; rank < self->threads; rank++) {
        if (!full || self->timeline_steps == 0)
            self->kept[rank] = self->probes[rank].interval_count;
        if (full)
            self->probes[rank].interval_capacity = 0;
    }
    self->timeline_steps += !full;
}

/* An interval comes before those inside it. */
static int outer_first(const void *left, const void *right) {
    const clab_interval *a = left;
    const clab_interval *b = right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    return (int)a->activity - (int)b->activity;
}

static const char *name_of(const clab_interval *interval) {
    if (interval->activity == CLAB_IN_SECTION)
        return clab_sections[interval->which].name;
    return interval->activity == CLAB_IN_WAIT ? WAIT_NAMES[interval->which] : "step";
}

/* Rounding the ends, and not the length, keeps neighbours from overlapping. */
static void write_interval(FILE *stream, int rank, const clab_interval *interval, double origin) {
    const double begin_ns = round((interval->begin - origin) * NS_PER_SECOND);
    const double end_ns = round((interval->end - origin) * NS_PER_SECOND);
    fprintf(stream,
            ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%.3f,"
            "\"dur\":%.3f",
            rank + 1, CATEGORIES[interval->activity], name_of(interval), begin_ns / NS_PER_US,
            (end_ns - begin_ns) / NS_PER_US);
    if (interval->activity == CLAB_IN_STEP)
        fprintf(stream, ",\"args\":{\"step\":%d}", interval->which);
    fputc('}', stream);
}

static void write_track(const profile *self, FILE *stream, int rank, double origin) {
    fprintf(stream,
            ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":"
            "\"thread %d\"}}",
            rank + 1, rank);
    for (size_t i = 0; i < self->kept[rank]; i++)
        write_interval(stream, rank, &self->probes[rank].intervals[i], origin);
}

void timeline_write(const profile *self, FILE *stream) {
    double origin = INFINITY;
    for (int rank = 0; rank < self->threads; rank++) {
        qsort(self->probes[rank].intervals, self->kept[rank], sizeof(clab_interval), outer_first);
        if (self->kept[rank] > 0)
            origin = fmin(origin, self->probes[rank].intervals->begin);
    }
    fprintf(stream,
            "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"format\":%d},\"traceEvents\":[\n"
            "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"contactlab\"}}",
            TIMELINE_FORMAT);
    for (int rank = 0; rank < self->threads; rank++)
        write_track(self, stream, rank, origin);
    fputs("\n]}\n", stream);
}
