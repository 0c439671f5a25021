#include "support/variant.h"

#include "common/memory.h"
#include "support/processors.h"

bool clab_isa_available(clab_isa isa) {
#if defined(__x86_64__) && !defined(CLAB_WITHOUT_AVX2)
    if (isa == CLAB_ISA_AVX2)
        return __builtin_cpu_supports("avx2");
#endif
#if defined(__x86_64__) && !defined(CLAB_WITHOUT_AVX512)
    if (isa == CLAB_ISA_AVX512)
        return CLAB_EMULATE_AVX512 ||
               (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"));
#endif
    return isa == CLAB_ISA_AUTO || isa == CLAB_ISA_BASELINE || isa == CLAB_ISA_SCALAR;
}

clab_isa clab_isa_best(void) {
    if (!CLAB_EMULATE_AVX512 && clab_isa_available(CLAB_ISA_AVX512))
        return CLAB_ISA_AVX512;
    return clab_isa_available(CLAB_ISA_AVX2) ? CLAB_ISA_AVX2 : CLAB_ISA_BASELINE;
}

const char *clab_isa_name(clab_isa isa) {
    static const char *const names[] = {"auto", "baseline", "avx2", "avx512", "scalar"};
    return (size_t)isa < CLAB_COUNT_OF(names) ? names[isa] : NULL;
}

clab_status clab_execution_resolve(clab_execution *execution, clab_error *error) {
    if (execution->threads < 1 || execution->threads > CLAB_MAX_THREADS)
        return CLAB_FAIL(error, CLAB_INVALID, "threads must be from 1 to %d, not %d",
                         CLAB_MAX_THREADS, execution->threads);
    if (execution->precision != CLAB_F32 && execution->precision != CLAB_F64)
        return CLAB_FAIL(error, CLAB_INVALID, "the precision must be f32 or f64");
    if (!clab_isa_name(execution->isa))
        return CLAB_FAIL(error, CLAB_INVALID, "unknown instruction set %d", (int)execution->isa);
    if (!clab_isa_available(execution->isa))
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "this processor or build lacks %s; its widest is %s",
                         clab_isa_name(execution->isa), clab_isa_name(clab_isa_best()));
    if (execution->isa == CLAB_ISA_AUTO)
        execution->isa = clab_isa_best();
    execution->threads = clab_threads_used(execution->threads);
    return CLAB_OK;
}
