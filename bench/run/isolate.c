#include "run/isolate.h"

#include "base/interruption.h"
#include "base/memory_stream.h"
#include "base/plain_text.h"
#include "base/units.h"
#include "common/clock.h"
#include "system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WATCH_PERIOD_MS = 100, /* rare enough to disturb no timing */
    GRACE_MS = 200,        /* a signal to a whole job reaches its processes one by one */
    CHUNK = 65536
};

static const double USUAL_MEMORY_SHARE = 0.75;

/* Memory that both processes see. */
typedef struct shared {
    atomic_long done, total;
    _Atomic double peak_mb;
    bool returned; /* unlike work that called exit */
    clab_status status;
    clab_error error;
} shared;

typedef enum ending { ENDED_BY_ITSELF, ENDED_LATE, ENDED_TOO_LARGE, ENDED_ON_REQUEST } ending;

typedef struct child {
    const isolation *limits;
    shared *shared;
    pid_t id, parent;
    int pipe[2];
    memory_stream received; /* through the pipe */
    ending ending;
    int wait_status;
} child;

double isolation_usual_memory_mb(void) {
    return USUAL_MEMORY_SHARE * (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) /
           BYTES_PER_MB;
}

static bool share_progress(void *context, long done, long total) {
    shared *self = context;
    atomic_store_explicit(&self->total, total, memory_order_relaxed);
    atomic_store_explicit(&self->done, done, memory_order_relaxed);
    return true;
}

/* A thread of the child, since no portable call gives another process's memory, or ends a process
 * with its parent. */
static void *keep_watch(void *context) {
    const child *self = context;
    while (getppid() == self->parent) {
        self->shared->peak_mb = system_own_usage().resident_mark_mb;
        (void)poll(NULL, 0, WATCH_PERIOD_MS);
    }
    _exit(EXIT_FAILURE);
}

static clab_status cannot_start(clab_error *error) {
    return CLAB_FAIL(error, CLAB_IO, "cannot start a process for the run: %s", strerror(errno));
}

/* What a plug-in prints stays out of the parent's JSON. */
static _Noreturn void be_child(child *self, isolated_work *work, const void *task) {
    interruption_release();
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    json_t *result = NULL;
    shared *out = self->shared;
    pthread_t watcher;
    errno = pthread_create(&watcher, NULL, keep_watch, self);
    out->status =
        errno ? cannot_start(&out->error) : work(task, share_progress, out, &result, &out->error);
    out->peak_mb = system_own_usage().resident_mark_mb;
    FILE *stream = fdopen(self->pipe[1], "w");
    if (!stream || (out->status == CLAB_OK && json_dumpf(result, stream, JSON_COMPACT) != 0))
        _exit(EXIT_FAILURE);
    out->returned = fflush(stream) == 0;
    (void)fflush(stdout);
    _exit(EXIT_SUCCESS);
}

static bool is_too_large(const child *self) {
    return self->shared->peak_mb > self->limits->most_memory_mb;
}

static bool may_go_on(const child *self) {
    return self->limits->progress(self->limits->progress_context, self->shared->done,
                                  self->shared->total);
}

static ending judge(const child *self, double start) {
    if (!may_go_on(self))
        return ENDED_ON_REQUEST;
    if (clab_now() - start > self->limits->most_seconds)
        return ENDED_LATE;
    return is_too_large(self) ? ENDED_TOO_LARGE : ENDED_BY_ITSELF;
}

/* The pipe closes when the child ends. */
static void watch(child *self) {
    const double start = clab_now();
    struct pollfd waiting = {.fd = self->pipe[0], .events = POLLIN};
    while ((self->ending = judge(self, start)) == ENDED_BY_ITSELF) {
        if (poll(&waiting, 1, WATCH_PERIOD_MS) <= 0)
            continue;
        char chunk[CHUNK];
        const ssize_t size = read(self->pipe[0], chunk, CHUNK);
        if (size == 0)
            break;
        (void)fwrite(chunk, 1, size > 0 ? (size_t)size : 0, self->received.stream);
    }
}

static bool killed_from_outside(int wait_status) {
    const int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

/* The peak is checked too, so that the verdict does not depend on when the watch looked. */
static void reap(child *self) {
    (void)kill(self->id, SIGKILL);
    while (waitpid(self->id, &self->wait_status, 0) < 0 && errno == EINTR)
        ;
    if (self->ending != ENDED_BY_ITSELF)
        return;
    if (is_too_large(self))
        self->ending = ENDED_TOO_LARGE;
    if (!self->shared->returned && killed_from_outside(self->wait_status))
        (void)poll(NULL, 0, GRACE_MS);
    if (!self->shared->returned && !may_go_on(self))
        self->ending = ENDED_ON_REQUEST;
}

#define FAILURE(status, ...)                                                                       \
    json_pack("{ss ss}", "status", status, "failure",                                              \
              plain_line(plain_format(__VA_ARGS__).text).text)

static json_t *describe_ending(child *self) {
    const shared *told = self->shared;
    const int outcome = self->wait_status;
    if (self->ending == ENDED_LATE)
        return FAILURE("timeout", "past the limit of %g s", self->limits->most_seconds);
    if (self->ending == ENDED_TOO_LARGE)
        return FAILURE("out-of-memory", "past the limit of %.0f MB", self->limits->most_memory_mb);
    if (!told->returned && WIFSIGNALED(outcome))
        return FAILURE("crashed", "ended by signal %d (%s)", WTERMSIG(outcome),
                       strsignal(WTERMSIG(outcome)));
    if (!told->returned)
        return FAILURE("crashed", "exited with code %d", WEXITSTATUS(outcome));
    if (told->status != CLAB_OK)
        return FAILURE(told->status == CLAB_NO_MEMORY ? "out-of-memory" : "refused", "%s",
                       told->error.message);
    json_t *result = json_loads(memory_stream_text(&self->received), 0, NULL);
    return result ? result : FAILURE("crashed", "its result was garbled");
}

static clab_status supervise(child *self, isolated_work *work, const void *task, json_t **result,
                             clab_error *error) {
    (void)fcntl(self->pipe[1], F_SETFD, FD_CLOEXEC);
    (void)fflush(NULL);
    self->id = fork();
    if (self->id == 0)
        be_child(self, work, task);
    const clab_status status = self->id < 0 ? cannot_start(error) : CLAB_OK;
    (void)close(self->pipe[1]);
    CLAB_TRY(status);
    watch(self);
    reap(self);
    if (self->ending == ENDED_ON_REQUEST)
        return CLAB_FAIL(error, CLAB_IO, "interrupted");
    if (self->shared->returned && self->shared->status == CLAB_IO)
        return CLAB_FAIL(error, CLAB_IO, "%s", self->shared->error.message);
    *result = describe_ending(self);
    return CLAB_OK;
}

clab_status isolate(const isolation *limits, isolated_work *work, const void *task, json_t **result,
                    clab_error *error) {
    child self = {.limits = limits, .parent = getpid()};
    self.shared =
        mmap(NULL, sizeof(shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self.shared == MAP_FAILED)
        return cannot_start(error);
    clab_status status = pipe(self.pipe) == 0 ? CLAB_OK : cannot_start(error);
    if (status == CLAB_OK) {
        memory_stream_open(&self.received);
        status = supervise(&self, work, task, result, error);
        memory_stream_close(&self.received);
        (void)close(self.pipe[0]);
    }
    (void)munmap(self.shared, sizeof(shared));
    return status;
}
