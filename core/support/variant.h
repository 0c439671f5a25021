/* Chooses among the compiled variants of a kernel: see cmake/Kernels.cmake and lanes.h. */
#ifndef CLAB_SUPPORT_VARIANT_H
#define CLAB_SUPPORT_VARIANT_H

#include <contactlab/execution.h>
#include <stddef.h>

enum { CLAB_MAX_LANES = 16, CLAB_VARIANT_COUNT = 8 };

/* Variants are numbered in this order. The scalar ones take the place of CLAB_ISA_AUTO. */
#define CLAB_PORTABLE_VARIANTS(each, name)                                                         \
    each(name##_scalar_f32) each(name##_scalar_f64) each(name##_baseline_f32)                      \
        each(name##_baseline_f64)
#if !defined(__x86_64__) || defined(CLAB_WITHOUT_AVX2)
#define CLAB_EACH_VARIANT CLAB_PORTABLE_VARIANTS
#elif defined(CLAB_WITHOUT_AVX512)
#define CLAB_EACH_VARIANT(each, name)                                                              \
    CLAB_PORTABLE_VARIANTS(each, name) each(name##_avx2_f32) each(name##_avx2_f64)
#else
#define CLAB_EACH_VARIANT(each, name)                                                              \
    CLAB_PORTABLE_VARIANTS(each, name)                                                             \
    each(name##_avx2_f32) each(name##_avx2_f64) each(name##_avx512_f32) each(name##_avx512_f64)
#endif

#define CLAB_VARIANT_NAME(variant) variant,
#define CLAB_VARIANT_ADDRESS(variant) &(variant),

/* Declares what each variant defines as CLAB_KERNEL(name), and lists their addresses. */
#define CLAB_DECLARE_VARIANTS(type, name)                                                          \
    extern const type CLAB_EACH_VARIANT(CLAB_VARIANT_NAME, name) name##_end
#define CLAB_VARIANTS(name)                                                                        \
    { CLAB_EACH_VARIANT(CLAB_VARIANT_ADDRESS, name) }

static inline size_t clab_scalar_variant(const clab_execution *execution) {
    return execution->precision == CLAB_F64;
}

static inline size_t clab_vector_variant(const clab_execution *execution) {
    return 2 * (size_t)execution->isa + clab_scalar_variant(execution);
}

static inline size_t clab_real_size(clab_precision precision) {
    return precision == CLAB_F64 ? sizeof(double) : sizeof(float);
}

/* Entry `index` of an array of floats or doubles, for code that is compiled only once. */
static inline double clab_real_get(const void *array, clab_precision precision, size_t index) {
    return precision == CLAB_F64 ? ((const double *)array)[index] : ((const float *)array)[index];
}

static inline void clab_real_set(void *array, clab_precision precision, size_t index,
                                 double value) {
    if (precision == CLAB_F64)
        ((double *)array)[index] = value;
    else
        ((float *)array)[index] = (float)value;
}

/* Checks the choices against this machine, replaces CLAB_ISA_AUTO and caps the threads. */
clab_status clab_execution_resolve(clab_execution *execution, clab_error *error);

#endif
