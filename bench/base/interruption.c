#include "base/interruption.h"

#include "common/memory.h"

#include <signal.h>

static volatile sig_atomic_t interruption;

static void note_interruption(int signal_number) {
    interruption = signal_number;
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
void interruption_catch(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_interruption};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < CLAB_COUNT_OF(SIGNALS); i++) {
        struct sigaction old;
        if (sigaction(SIGNALS[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &action, NULL);
    }
}

int interruption_signal(void) {
    return interruption;
}

clab_status interruption_check(clab_error *error) {
    return interruption ? CLAB_FAIL(error, CLAB_IO, "interrupted") : CLAB_OK;
}
