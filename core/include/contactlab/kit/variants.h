/* The names of the variants in which a kernel is compiled: see lanes.h. */
#ifndef CONTACTLAB_KIT_VARIANTS_H
#define CONTACTLAB_KIT_VARIANTS_H

/* In the order of clab_method. */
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

#endif
