#include "base/interruption.h"

#include "common/memory.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/time.h>
#include <unistd.h>

/* Work that still looks for the request needs milliseconds to end its children and store what it
 * has. Each tick also breaks a wait that began just after the signal. */
enum { TICK_MICROSECONDS = 100000, TICKS_OF_GRACE = 4 };
enum { SHELL_SIGNAL_BASE = 128 };
enum { MOST_TEMPORARIES = 32 /* a command has a handful at one time */ };

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static atomic_int interruption, ticks;
static atomic_bool hurried;
static const char *_Atomic temporaries[MOST_TEMPORARIES];

static void handle(int signal_number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler};
    sigemptyset(&action.sa_mask);
    (void)sigaction(signal_number, &action, NULL);
}

static void unblock(int signal_number) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_number);
    (void)pthread_sigmask(SIG_UNBLOCK, &one, NULL);
}

void interruption_end(void) {
    if (!interruption)
        return;
    const int signal_number = interruption;
    handle(signal_number, SIG_DFL);
    unblock(signal_number);
    (void)raise(signal_number);
}

/* The work may be anywhere, so this keeps to the calls that a signal handler may make. It prints
 * nothing, since a write can wait for ever. */
static void tick(int signal_number) {
    (void)signal_number;
    if (++ticks != TICKS_OF_GRACE)
        return;
    for (size_t i = 0; i < 2 * (size_t)MOST_TEMPORARIES; i++) {
        const char *path = temporaries[i % MOST_TEMPORARIES];
        if (path)
            (void)(i < MOST_TEMPORARIES ? unlink(path) : rmdir(path));
    }
    interruption_end();
    _exit(SHELL_SIGNAL_BASE + interruption); /* no signal ends the first process of a container */
}

static void note_interruption(int signal_number) {
    static const struct itimerval TICKING = {{0, TICK_MICROSECONDS}, {0, TICK_MICROSECONDS}};
    const bool first = atomic_exchange(&interruption, signal_number) == 0;
    if ((first && signal_number == SIGINT) || atomic_exchange(&hurried, true))
        return;
    handle(SIGALRM, tick);
    (void)setitimer(ITIMER_REAL, &TICKING, NULL);
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void handle_all(void (*handler)(int)) {
    for (size_t i = 0; i < CLAB_COUNT_OF(SIGNALS); i++) {
        struct sigaction old;
        if (sigaction(SIGNALS[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            handle(SIGNALS[i], handler);
    }
}

void interruption_catch(void) {
    unblock(SIGALRM);
    handle_all(note_interruption);
}

void interruption_release(void) {
    handle_all(SIG_DFL);
}

int interruption_signal(void) {
    return interruption;
}

clab_status interruption_check(clab_error *error) {
    return interruption ? CLAB_FAIL(error, CLAB_IO, "interrupted") : CLAB_OK;
}

static void replace_temporary(const char *old, const char *path) {
    size_t i = 0;
    while (i < MOST_TEMPORARIES && temporaries[i] != old)
        i++;
    if (i < MOST_TEMPORARIES)
        temporaries[i] = path;
    /* The last tick may be at work on another thread, with the old text. */
    while (ticks >= TICKS_OF_GRACE)
        (void)pause();
}

void interruption_note_temporary(const char *path) {
    replace_temporary(NULL, path);
}

void interruption_forget_temporary(const char *path) {
    replace_temporary(path, NULL);
}
