#include "run/isolate.h"

#include "base/plain_text.h"
#include "base/units.h"
#include "common/clock.h"
#include "common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WATCH_PERIOD_MS = 100, /* rare enough to disturb no timing */
    GRACE_MS = 200,        /* a signal to a whole job reaches its processes one by one */
    CHUNK = 65536
};

static const double MB_PER_KIB = 1.024e-3;
static const double USUAL_MEMORY_SHARE = 0.75;

/* Memory that both processes see. */
typedef struct shared {
    atomic_long done, total;
    bool returned; /* unlike work that called exit */
    clab_status status;
    clab_error error;
} shared;

typedef enum ending { ENDED_BY_ITSELF, ENDED_LATE, ENDED_TOO_LARGE, ENDED_ON_REQUEST } ending;

typedef struct child {
    const isolation *limits;
    shared *shared;
    pid_t id;
    int pipe[2];
    char *text; /* what came through the pipe */
    size_t length;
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

static void restore_signals(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < CLAB_COUNT_OF(SIGNALS); i++)
        if (signal(SIGNALS[i], SIG_DFL) == SIG_IGN)
            (void)signal(SIGNALS[i], SIG_IGN);
}

/* The process dies with its parent, and what a plug-in prints stays out of the parent's JSON. */
static _Noreturn void be_child(child *self, pid_t parent, isolated_work *work, const void *task) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    restore_signals();
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    json_t *result = NULL;
    shared *out = self->shared;
    out->status = work(task, share_progress, out, &result, &out->error);
    FILE *stream = fdopen(self->pipe[1], "w");
    if (!stream || (out->status == CLAB_OK && json_dumpf(result, stream, JSON_COMPACT) != 0))
        _exit(EXIT_FAILURE);
    out->returned = fflush(stream) == 0;
    (void)fflush(stdout);
    _exit(EXIT_SUCCESS);
}

static double resident_mb(pid_t process) {
    char line[NAME_MAX] = "";
    FILE *file = fopen(plain_format("/proc/%ld/statm", (long)process).text, "re");
    if (!file)
        return 0;
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    (void)fclose(file);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) / BYTES_PER_MB : 0;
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
    return resident_mb(self->id) > self->limits->most_memory_mb ? ENDED_TOO_LARGE : ENDED_BY_ITSELF;
}

/* The pipe closes when the child ends. */
static clab_status watch(child *self, clab_error *error) {
    const double start = clab_now();
    struct pollfd waiting = {.fd = self->pipe[0], .events = POLLIN};
    while ((self->ending = judge(self, start)) == ENDED_BY_ITSELF) {
        if (poll(&waiting, 1, WATCH_PERIOD_MS) <= 0)
            continue;
        CLAB_TRY(CLAB_RESERVE(self->text, self->length + CHUNK, error));
        const ssize_t size = read(self->pipe[0], self->text + self->length, CHUNK);
        if (size == 0)
            break;
        self->length += size > 0 ? (size_t)size : 0;
    }
    return CLAB_OK;
}

static bool killed_from_outside(int wait_status) {
    const int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

/* The peak is checked too, so that the verdict does not depend on when the watch looked. */
static void reap(child *self) {
    struct rusage usage = {0};
    (void)kill(self->id, SIGKILL);
    while (wait4(self->id, &self->wait_status, 0, &usage) < 0 && errno == EINTR)
        ;
    if (self->ending != ENDED_BY_ITSELF)
        return;
    if ((double)usage.ru_maxrss * MB_PER_KIB > self->limits->most_memory_mb)
        self->ending = ENDED_TOO_LARGE;
    if (!self->shared->returned && killed_from_outside(self->wait_status))
        (void)poll(NULL, 0, GRACE_MS);
    if (!self->shared->returned && !may_go_on(self))
        self->ending = ENDED_ON_REQUEST;
}

static json_t *failure(const char *status, const char *cause) {
    return json_pack("{ss ss}", "status", status, "failure", plain_line(cause).text);
}

static json_t *describe_crash(int status) {
    if (WIFSIGNALED(status))
        return failure("crashed", plain_format("ended by signal %d (%s)", WTERMSIG(status),
                                               strsignal(WTERMSIG(status)))
                                      .text);
    return failure("crashed", plain_format("exited with code %d", WEXITSTATUS(status)).text);
}

static json_t *describe_ending(const child *self) {
    const isolation *limits = self->limits;
    const shared *told = self->shared;
    if (self->ending == ENDED_LATE)
        return failure("timeout",
                       plain_format("past the limit of %g s", limits->most_seconds).text);
    if (self->ending == ENDED_TOO_LARGE)
        return failure("out-of-memory",
                       plain_format("past the limit of %.0f MB", limits->most_memory_mb).text);
    if (!told->returned)
        return describe_crash(self->wait_status);
    if (told->status != CLAB_OK)
        return failure(told->status == CLAB_NO_MEMORY ? "out-of-memory" : "refused",
                       told->error.message);
    json_t *result = json_loadb(self->text, self->length, 0, NULL);
    return result ? result : failure("crashed", "its result was garbled");
}

static clab_status cannot_start(clab_error *error) {
    return CLAB_FAIL(error, CLAB_IO, "cannot start a process for the run: %s", strerror(errno));
}

static clab_status supervise(child *self, isolated_work *work, const void *task, json_t **result,
                             clab_error *error) {
    const pid_t parent = getpid();
    (void)fflush(NULL);
    self->id = fork();
    if (self->id == 0)
        be_child(self, parent, work, task);
    clab_status status = self->id < 0 ? cannot_start(error) : CLAB_OK;
    (void)close(self->pipe[1]);
    CLAB_TRY(status);
    status = watch(self, error);
    reap(self);
    CLAB_TRY(status);
    if (self->ending == ENDED_ON_REQUEST)
        return CLAB_FAIL(error, CLAB_IO, "interrupted");
    if (self->shared->returned && self->shared->status == CLAB_IO)
        return CLAB_FAIL(error, CLAB_IO, "%s", self->shared->error.message);
    *result = describe_ending(self);
    return CLAB_OK;
}

clab_status isolate(const isolation *limits, isolated_work *work, const void *task, json_t **result,
                    clab_error *error) {
    child self = {.limits = limits};
    self.shared =
        mmap(NULL, sizeof(shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self.shared == MAP_FAILED)
        return cannot_start(error);
    clab_status status = pipe2(self.pipe, O_CLOEXEC) == 0 ? CLAB_OK : cannot_start(error);
    if (status == CLAB_OK) {
        status = supervise(&self, work, task, result, error);
        (void)close(self.pipe[0]);
    }
    (void)munmap(self.shared, sizeof(shared));
    clab_free(self.text);
    return status;
}
