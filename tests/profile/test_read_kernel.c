#include "common/memory.h"
#include "instrumentation.h"
#include "support/read_kernel.h"
#include "testing.h"

enum { BYTES = 3 * READ_CHUNK_BYTES, PASSES = 5 };

static void check_sum(clab_execution execution) {
    static const read_kernel *const variants[] = CLAB_VARIANTS(clab_read);
    unsigned char *memory = NULL;
    assert_ok(CLAB_ALLOCATE(memory, BYTES, &error));
    const size_t count = BYTES / clab_real_size(execution.precision);
    for (size_t i = 0; i < count; i++)
        clab_real_set(memory, execution.precision, i, (double)i + 1);
    const double sum = variants[clab_vector_variant(&execution)]->sum(memory, BYTES, PASSES);
    assert_near(sum, PASSES * (double)(count * (count + 1)) / 2, 0);
    clab_free(memory);
}

TEST(every_variant_reads_each_number_once_in_each_pass) {
    for (clab_isa isa = CLAB_ISA_BASELINE; isa <= CLAB_ISA_AVX512; isa++) {
        if (!clab_isa_available(isa))
            continue;
        check_sum((clab_execution){1, CLAB_F32, isa});
        check_sum((clab_execution){1, CLAB_F64, isa});
    }
}

TEST(bandwidth_is_unknown_without_memory_for_the_array) {
    assert_true(
        isnan(clab_read_bandwidth((clab_execution){2, CLAB_F32, CLAB_ISA_AUTO}, SIZE_MAX / 2)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_reads_each_number_once_in_each_pass),
        cmocka_unit_test(bandwidth_is_unknown_without_memory_for_the_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
