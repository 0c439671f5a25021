#include "testing.h"

#include "common/memory.h"

TEST(new_memory_is_zeroed_and_aligned) {
    for (size_t count = 0; count < 200; count++) {
        uint32_t *items = NULL;
        assert_ok(CLAB_ALLOCATE(items, count, &error));
        assert_int_equal((uintptr_t)items % CLAB_CACHE_LINE, 0);
        for (size_t i = 0; items && i < count; i++) {
            assert_int_equal(items[i], 0);
            items[i] = UINT32_MAX;
        }
        clab_free(items);
    }
}

TEST(a_growing_array_keeps_its_contents_and_seldom_moves) {
    enum { COUNT = 200000 };
    uint32_t *items = NULL;
    assert_ok(CLAB_RESERVE(items, 0, &error));
    int moves = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        const uintptr_t before = (uintptr_t)items;
        assert_int_equal(CLAB_RESERVE(items, i + 1, NULL), CLAB_OK);
        assert_int_equal((uintptr_t)items % CLAB_CACHE_LINE, 0);
        items[i] = i;
        moves += (uintptr_t)items != before;
    }
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(items[i], i);
    assert_in_range(moves, 1, 40);
    clab_free(items);
}

TEST(a_size_that_overflows_is_refused_and_leaves_the_array) {
    double *items = NULL;
    assert_ok(CLAB_ALLOCATE(items, 4, &error));
    const double *before = items;
    assert_refused(CLAB_RESERVE(items, SIZE_MAX / 8 + 2, &error), CLAB_NO_MEMORY, "out of memory");
    assert_refused(CLAB_ALLOCATE(items, SIZE_MAX / 8, &error), CLAB_NO_MEMORY, "out of memory");
    assert_ptr_equal(items, before);
    clab_free(items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_memory_is_zeroed_and_aligned),
        cmocka_unit_test(a_growing_array_keeps_its_contents_and_seldom_moves),
        cmocka_unit_test(a_size_that_overflows_is_refused_and_leaves_the_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
