/* Chooses among the compiled variants of a kernel: see cmake/Kernels.cmake and lanes.h. */
#ifndef CLAB_SUPPORT_VARIANT_H
#define CLAB_SUPPORT_VARIANT_H

#include <contactlab/kit/variants.h>
#include <contactlab/vector.h>

static inline size_t clab_scalar_variant(const clab_execution *execution) {
    return execution->precision == CLAB_F64;
}

static inline size_t clab_vector_variant(const clab_execution *execution) {
    const size_t width = execution->isa == CLAB_ISA_SCALAR ? 0 : (size_t)execution->isa;
    return 2 * width + clab_scalar_variant(execution);
}

/* Checks the choices against this machine, replaces CLAB_ISA_AUTO and caps the threads. */
clab_status clab_execution_resolve(clab_execution *execution, clab_error *error);

#endif
