/* The ledger on made-up machines. Nothing here is timed. */
#include "testing.h"

#include "support/ledger.h"

static const double ALONE = 2e-4, TOGETHER = 1.2e-4, SLICE = 4e-3; /* s */

typedef struct machine {
    clab_ledger ledger;
    double now;
} machine;

/* Takes 20,000 loops, and returns their time against that of one thread. The other thread loses a
 * slice in one of every so many regions. */
static double relative_time(machine *self, int stall_every) {
    enum { LOOPS = 20000 };
    const double start = self->now;
    for (int loop = 0, regions = 0; loop < LOOPS; loop++) {
        if (self->now < self->ledger.alone_until) {
            self->now += ALONE;
            continue;
        }
        const double lost = ++regions % stall_every == 0 ? SLICE : 0;
        const clab_region region = {self->now, self->now + TOGETHER + lost, lost, 2};
        clab_ledger_enter(&self->ledger, region);
        self->now = region.end;
    }
    return (self->now - start) / (LOOPS * ALONE);
}

TEST(a_hiccup_now_and_then_costs_only_itself) {
    assert_near(relative_time(&(machine){0}, 500), (TOGETHER + SLICE / 500) / ALONE, 1e-9);
}

TEST(at_any_load_two_threads_take_little_longer_than_one) {
    for (int stall_every = 1; stall_every < 500; stall_every += 1 + stall_every / 4)
        assert_true(relative_time(&(machine){0}, stall_every) < 1.03);
}

TEST(the_threads_come_back_when_the_load_has_gone) {
    machine self = {0};
    (void)relative_time(&self, 2);
    assert_true(relative_time(&self, 1 << 30) < 0.65);
    assert_int_equal(self.ledger.defaults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hiccup_now_and_then_costs_only_itself),
        cmocka_unit_test(at_any_load_two_threads_take_little_longer_than_one),
        cmocka_unit_test(the_threads_come_back_when_the_load_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
