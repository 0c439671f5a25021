#include "support/team.h"
#include "testing.h"

#include <sched.h>

enum { THREADS = 2, ROOM = 8 };

typedef struct probed_team {
    clab_team team;
    clab_probe probes[THREADS];
    clab_interval intervals[THREADS][ROOM];
} probed_team;

static void run_probed(probed_team *self, size_t room, clab_team_work *work) {
    assert_ok(clab_team_create(&self->team, THREADS, &error));
    for (int rank = 0; rank < THREADS; rank++) {
        self->probes[rank] =
            (clab_probe){.intervals = self->intervals[rank], .interval_capacity = room};
        self->team.workers[rank].probe = &self->probes[rank];
    }
    clab_team_start_clocks(&self->team, CLAB_SECTION_SWEEPS);
    assert_ok(clab_team_run(&self->team, true, work, NULL, &error));
    clab_team_destroy(&self->team);
    if (self->probes[1].wait_counts[CLAB_WAIT_START] == 0)
        skip(); /* OpenMP granted one thread */
}

/* Thread 0 stays away from the barrier until thread 1 is in it, and marks that moment. */
static clab_status arrive_late(void *context, clab_worker *worker) {
    (void)context;
    if (worker->rank == 0 && worker->size > 1) {
        while (atomic_load(&worker->team->workers[1].arrivals) == 0)
            sched_yield();
        clab_worker_mark(worker, CLAB_SECTION_STORE);
    }
    clab_worker_barrier(worker);
    return CLAB_OK;
}

static clab_interval find(const clab_probe *probe, clab_activity activity, int which) {
    for (size_t i = 0; i < probe->interval_count; i++)
        if (probe->intervals[i].activity == activity && probe->intervals[i].which == which)
            return probe->intervals[i];
    return (clab_interval){.begin = NAN, .end = NAN};
}

TEST(a_wait_at_a_barrier_lasts_until_the_late_thread_comes) {
    probed_team self = {0};
    run_probed(&self, ROOM, arrive_late);
    const double late = find(&self.probes[0], CLAB_IN_SECTION, CLAB_SECTION_SWEEPS).end;
    const clab_interval wait = find(&self.probes[1], CLAB_IN_WAIT, CLAB_WAIT_BARRIER);
    assert_between(late, wait.begin, wait.end);
    assert_near(self.probes[1].wait_seconds[CLAB_WAIT_BARRIER], wait.end - wait.begin, 0);
    assert_near(self.probes[1].waited_in[CLAB_SECTION_SWEEPS], wait.end - wait.begin, 0);
}

TEST(waits_are_still_counted_when_the_intervals_have_no_more_room) {
    probed_team self = {0};
    run_probed(&self, 1, arrive_late);
    for (int rank = 0; rank < THREADS; rank++) {
        assert_int_equal(self.probes[rank].interval_count, 1);
        assert_near(self.intervals[rank][1].end, 0, 0);
        for (int wait = 0; wait < CLAB_WAIT_COUNT; wait++)
            assert_int_equal(self.probes[rank].wait_counts[wait], 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_at_a_barrier_lasts_until_the_late_thread_comes),
        cmocka_unit_test(waits_are_still_counted_when_the_intervals_have_no_more_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
