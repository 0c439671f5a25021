/* The first write to a fresh page is one page fault, so that counter has a known answer. It takes
 * the same path as the hardware's, which many machines lack. */
#include "system/system.h"
#include "testing.h"

#include <errno.h>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

/* The slack is for the faults of stacks, code and a sanitizer's shadow memory. */
enum { PAGES = 1000, SLACK = 400 };

static bool touch_fresh_pages(void) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, PAGES * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    (void)madvise(memory, PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < PAGES; i++)
        ((volatile char *)memory)[i * page] = 1;
    return munmap(memory, PAGES * page) == 0;
}

static int touch_on_three_threads(void) {
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads += touch_fresh_pages();
    return threads;
}

static counters open_or_skip(void) {
    const counters opened = counters_open();
    if (opened.files[COUNTER_PAGE_FAULTS] < 0) {
        print_message("no counters: %s\n", counters_explain(opened.refusal));
        skip();
    }
    return opened;
}

TEST(counters_cover_every_thread_but_only_while_they_are_on) {
    counters events = open_or_skip();
    touch_on_three_threads();
    int touches = 0;
    for (int round = 0; round < 2; round++) {
        counters_switch(&events, true);
        touches += touch_on_three_threads();
        counters_switch(&events, false);
        touch_on_three_threads();
    }
    assert_true(touches >= 2);
    assert_between(counters_read(&events, COUNTER_PAGE_FAULTS), touches * PAGES,
                   touches * (PAGES + SLACK));
    counters_close(&events);
}

TEST(a_counter_that_never_ran_or_is_closed_is_unknown) {
    counters events = open_or_skip();
    assert_true(isnan(counters_read(&events, COUNTER_PAGE_FAULTS)));
    counters_switch(&events, true);
    assert_true(touch_fresh_pages());
    counters_close(&events);
    assert_true(isnan(counters_read(&events, COUNTER_PAGE_FAULTS)));
}

TEST(a_refusal_is_explained) {
    assert_non_null(strstr(counters_explain(EACCES), "perf_event_paranoid"));
    assert_non_null(strstr(counters_explain(ENOENT), "virtual machine"));
    assert_string_equal(counters_explain(EMFILE), strerror(EMFILE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_cover_every_thread_but_only_while_they_are_on),
        cmocka_unit_test(a_counter_that_never_ran_or_is_closed_is_unknown),
        cmocka_unit_test(a_refusal_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
