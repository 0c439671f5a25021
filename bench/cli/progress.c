#include "cli/progress.h"

#include "base/interruption.h"
#include "common/clock.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Seconds. Work that ends sooner shows nothing, and rarer lines disturb no timing. */
static const double REFRESH_PERIOD = 0.25;

enum { USUAL_COLUMNS = 80, LEAST_COLUMNS = 10, SECONDS_PER_MINUTE = 60 };

void progress_start(progress *self, double total_weight) {
    const double now = clab_now();
    *self = (progress){.total_weight = total_weight,
                       .start_time = now,
                       .next_time = now + REFRESH_PERIOD,
                       .on_terminal = isatty(STDERR_FILENO)};
    interruption_catch();
}

void progress_next_task(progress *self, const char *name, double weight) {
    self->task = plain_line(name);
    self->finished_weight += self->task_weight;
    self->task_weight = weight;
}

void progress_start_alone(progress *self, const char *name) {
    progress_start(self, 1);
    progress_next_task(self, name, 1);
}

static plain_text duration_text(double seconds) {
    const double whole = ceil(seconds);
    if (whole < SECONDS_PER_MINUTE)
        return plain_format("%.0f s", whole);
    return plain_format("%.0f min %.0f s", floor(whole / SECONDS_PER_MINUTE),
                        fmod(whole, SECONDS_PER_MINUTE));
}

static int terminal_columns(void) {
    struct winsize size = {0};
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0;
    return known && size.ws_col > LEAST_COLUMNS ? size.ws_col : USUAL_COLUMNS;
}

/* A line that wrapped could not be written over. */
static void show(progress *self, double task_share, double now) {
    const double share =
        (self->finished_weight + task_share * self->task_weight) / self->total_weight;
    const double left = (now - self->start_time) * (1 - share) / share;
    const plain_text line = plain_format("%3.0f%%, about %s left: %s", floor(100 * share),
                                         duration_text(left).text, self->task.text);
    fprintf(stderr, "\r%s\033[K", plain_shorten(line.text, terminal_columns() - 1).text);
    self->showing = true;
    self->next_time = now + REFRESH_PERIOD;
}

bool progress_update(void *context, long done, long total) {
    progress *self = context;
    if (self->on_terminal && (done > 0 || self->finished_weight > 0) &&
        clab_now() >= self->next_time)
        show(self, done > 0 ? (double)done / (double)total : 0, clab_now());
    return !interruption_signal();
}

void progress_clear(progress *self) {
    if (self->showing)
        fputs("\r\033[K", stderr);
    self->showing = false;
}
