#include "support/team.h"

#include "common/clock.h"
#include "support/processors.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

const clab_section_info clab_sections[CLAB_SECTION_COUNT] = {
    [CLAB_SECTION_FRAMES] = {"frames", CLAB_PHASE_BROADPHASE},
    [CLAB_SECTION_BOUNDS] = {"bounds", CLAB_PHASE_BROADPHASE},
    [CLAB_SECTION_TREE] = {"tree", CLAB_PHASE_BROADPHASE},
    [CLAB_SECTION_SEARCH] = {"search", CLAB_PHASE_BROADPHASE},
    [CLAB_SECTION_PAIRS] = {"pairs", CLAB_PHASE_BROADPHASE},
    [CLAB_SECTION_COLLIDE] = {"collide", CLAB_PHASE_NARROWPHASE},
    [CLAB_SECTION_COLORING] = {"coloring", CLAB_PHASE_PREPARE},
    [CLAB_SECTION_LAYOUT] = {"layout", CLAB_PHASE_PREPARE},
    [CLAB_SECTION_CONSTRAINTS] = {"constraints", CLAB_PHASE_PREPARE},
    [CLAB_SECTION_WARM_START] = {"warm_start", CLAB_PHASE_SOLVE},
    [CLAB_SECTION_SWEEPS] = {"sweeps", CLAB_PHASE_SOLVE},
    [CLAB_SECTION_STORE] = {"store", CLAB_PHASE_INTEGRATE},
    [CLAB_SECTION_MOVE] = {"move", CLAB_PHASE_INTEGRATE},
};

#if defined(__x86_64__)

#include <xmmintrin.h>

uint64_t clab_float_mode_enter(void) {
    enum { NO_TRAPS = 0x1f80, FLUSH_RESULTS = 0x8000, FLUSH_INPUTS = 0x40 };
    const uint64_t mode = _mm_getcsr();
    _mm_setcsr(NO_TRAPS | FLUSH_RESULTS | FLUSH_INPUTS);
    return mode;
}

void clab_float_mode_leave(uint64_t mode) {
    _mm_setcsr((unsigned)mode);
}

static void spin_once(void) {
    _mm_pause();
}

#elif defined(__aarch64__)

void clab_float_mode_leave(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

uint64_t clab_float_mode_enter(void) {
    enum { FLUSH_TO_ZERO = 1 << 24 };
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    clab_float_mode_leave(FLUSH_TO_ZERO);
    return mode;
}

static void spin_once(void) {
    __asm__ volatile("yield");
}

#else
#error "contactlab sets the floating-point mode on x86-64 and aarch64 only"
#endif

static clab_status do_nothing(void *context, clab_worker *worker) {
    (void)context, (void)worker;
    return CLAB_OK;
}

/* OpenMP's threads start here, while it is known that they can, and then stay. */
clab_status clab_team_create(clab_team *team, int threads, clab_error *error) {
    CLAB_TRY(CLAB_ALLOCATE(team->workers, (size_t)threads, error));
    team->threads = threads;
    for (int rank = 0; rank < threads; rank++) {
        team->workers[rank].team = team;
        team->workers[rank].rank = rank;
        team->workers[rank].size = 1;
    }
    CLAB_TRY(clab_try_threads(threads, error));
    CLAB_TRY(clab_team_run(team, true, do_nothing, NULL, error));
    team->adapts = !getenv("OMP_DYNAMIC") || omp_get_dynamic();
    return CLAB_OK;
}

void clab_team_destroy(clab_team *team) {
    clab_free(team->workers);
}

void clab_worker_mark(clab_worker *worker, clab_section section) {
    const double now = clab_now();
    worker->seconds[worker->section] += now - worker->since;
    if (worker->probe)
        clab_probe_record(worker->probe,
                          (clab_interval){worker->since, now, CLAB_IN_SECTION, worker->section});
    worker->section = section;
    worker->since = now;
}

void clab_team_start_clocks(clab_team *team, clab_section section) {
    for (int rank = 0; rank < team->threads; rank++)
        memset(team->workers[rank].seconds, 0, sizeof team->workers->seconds);
    team->workers->section = section;
    team->workers->since = clab_now();
}

void clab_team_stop_clocks(clab_team *team, double phase_seconds[CLAB_PHASE_COUNT]) {
    clab_team_mark(team, team->workers->section);
    memset(phase_seconds, 0, CLAB_PHASE_COUNT * sizeof *phase_seconds);
    for (int section = 0; section < CLAB_SECTION_COUNT; section++)
        phase_seconds[clab_sections[section].phase] += team->workers->seconds[section];
}

/* The calling thread's clocks never stop. The others' run only while they work in a region. */
static void note_wait(const clab_worker *worker, clab_wait wait, double begin, double end) {
    clab_probe *probe = worker->probe;
    probe->wait_seconds[wait] += end - begin;
    probe->wait_counts[wait]++;
    if (worker->rank == 0 || wait == CLAB_WAIT_BARRIER)
        probe->waited_in[worker->section] += end - begin;
    clab_probe_record(probe, (clab_interval){begin, end, CLAB_IN_WAIT, wait});
}

/* A colour takes microseconds, far less than a sleep, so workers spin. One that has spun for long
 * is probably waiting for a thread without a core, and offers its own. Each writes only its own
 * count, so news of an arrival crosses between two cores once. */
static void meet_the_others(clab_worker *worker) {
    enum { SPINS_BEFORE_YIELDING = 1000 };
    const unsigned before = atomic_load_explicit(&worker->arrivals, memory_order_relaxed);
    atomic_store_explicit(&worker->arrivals, before + 1, memory_order_release);
    clab_worker *all = worker->team->workers;
    for (int rank = 0, spins = 0; rank < worker->size;) {
        if (atomic_load_explicit(&all[rank].arrivals, memory_order_acquire) != before) {
            rank++;
        } else if (spins < SPINS_BEFORE_YIELDING) {
            spins++;
            spin_once();
        } else {
            sched_yield();
        }
    }
}

void clab_worker_barrier(clab_worker *worker) {
    if (worker->size == 1)
        return;
    if (!worker->probe) {
        meet_the_others(worker);
        return;
    }
    const double arrived = clab_now();
    meet_the_others(worker);
    note_wait(worker, CLAB_WAIT_BARRIER, arrived, clab_now());
}

bool clab_worker_any(clab_worker *worker, bool vote) {
    worker->vote = vote;
    clab_worker_barrier(worker);
    bool found = false;
    for (int rank = 0; rank < worker->size; rank++)
        found |= worker->team->workers[rank].vote;
    clab_worker_barrier(worker);
    return found;
}

static void run_worker(clab_worker *worker, clab_section section, clab_team_work *work,
                       void *context) {
    const uint64_t mode = clab_float_mode_enter();
    worker->size = omp_get_num_threads();
    if (worker->rank > 0) {
        worker->section = section;
        worker->since = clab_now();
    }
    worker->error.status = work(context, worker);
    if (worker->rank > 0)
        clab_worker_mark(worker, section);
    worker->size = 1;
    clab_float_mode_leave(mode);
}

static void run_probed_region(clab_team *team, clab_team_work *work, void *context) {
    const clab_section section = team->workers->section;
    const double called = clab_now();
#pragma omp parallel num_threads(team->threads)
    {
        clab_worker *worker = &team->workers[omp_get_thread_num()];
        note_wait(worker, CLAB_WAIT_START, called, clab_now());
        run_worker(worker, section, work, context);
        worker->probe->finished = clab_now();
    }
    const double ended = clab_now();
    for (const clab_worker *worker = team->workers; worker < team->workers + team->threads;
         worker++) {
        if (worker->probe->finished > 0)
            note_wait(worker, CLAB_WAIT_END, worker->probe->finished, ended);
        worker->probe->finished = 0;
    }
}

static void run_region(clab_team *team, double called, clab_team_work *work, void *context) {
    const clab_section section = team->workers->section;
#pragma omp parallel num_threads(team->threads)
    {
        clab_worker *worker = &team->workers[omp_get_thread_num()];
        const double had = worker->rank > 0 ? clab_thread_seconds() : 0;
        run_worker(worker, section, work, context);
        if (worker->rank > 0)
            worker->lost = worker->since - called - (clab_thread_seconds() - had);
    }
    clab_region region = {called, clab_now(), 0, team->threads};
    for (int rank = 1; rank < team->threads; rank++) {
        region.lost =
            team->workers[rank].lost > region.lost ? team->workers[rank].lost : region.lost;
        team->workers[rank].lost = 0;
    }
    if (team->adapts)
        clab_ledger_enter(&team->ledger, region);
}

static clab_status take_first_error(clab_team *team, clab_error *error) {
    clab_status status = CLAB_OK;
    for (int rank = 0; rank < team->threads; rank++) {
        clab_error *failure = &team->workers[rank].error;
        if (failure->status == CLAB_OK)
            continue;
        if (status == CLAB_OK)
            status = CLAB_FAIL(error, failure->status, "%s", failure->message);
        failure->status = CLAB_OK;
    }
    return status;
}

clab_status clab_team_run(clab_team *team, bool parallel, clab_team_work *work, void *context,
                          clab_error *error) {
    parallel &= team->threads > 1;
    const double now = parallel ? clab_now() : 0;
    const bool alone = parallel && now < team->ledger.alone_until;
    team->regions += parallel;
    team->regions_alone += alone;
    for (int rank = 0; parallel && rank < team->threads; rank++)
        atomic_store_explicit(&team->workers[rank].arrivals, 0, memory_order_relaxed);
    if (!parallel || alone)
        team->workers->error.status = work(context, team->workers);
    else if (team->workers->probe)
        run_probed_region(team, work, context);
    else
        run_region(team, now, work, context);
    return take_first_error(team, error);
}

typedef struct loop {
    size_t count, grain;
    clab_range_work *work;
    void *context;
} loop;

static clab_status run_whole_loop(void *context, clab_worker *worker) {
    const loop *self = context;
    return self->work(self->context, worker, 0, self->count);
}

static clab_status run_ranges(void *context, clab_worker *worker) {
    const loop *self = context;
    const int threads = worker->team->threads;
    for (int turn = 0; turn < threads; turn++) {
        clab_worker *owner = &worker->team->workers[(worker->rank + turn) % threads];
        size_t range = 0;
        while ((range = atomic_fetch_add_explicit(&owner->next_range, 1, memory_order_relaxed)) <
               owner->end_range) {
            const size_t begin = range * self->grain;
            CLAB_TRY(self->work(self->context, worker, begin,
                                clab_min_size(begin + self->grain, self->count)));
        }
    }
    return CLAB_OK;
}

clab_status clab_team_for(clab_team *team, size_t count, size_t grain, clab_range_work *work,
                          void *context, clab_error *error) {
    loop self = {count, clab_max_size(grain, 1), work, context};
    const size_t threads = (size_t)team->threads;
    if (threads == 1 || count / self.grain < 2)
        return clab_team_run(team, false, run_whole_loop, &self, error);
    const size_t ranges = (count + self.grain - 1) / self.grain;
    for (size_t rank = 0; rank < threads; rank++) {
        atomic_store_explicit(&team->workers[rank].next_range, ranges * rank / threads,
                              memory_order_relaxed);
        team->workers[rank].end_range = ranges * (rank + 1) / threads;
    }
    return clab_team_run(team, true, run_ranges, &self, error);
}
