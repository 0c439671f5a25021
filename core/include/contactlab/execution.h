/* How a computation runs. Of these choices, only the precision changes a result. */
#ifndef CONTACTLAB_EXECUTION_H
#define CONTACTLAB_EXECUTION_H

#include <contactlab/status.h>
#include <stdbool.h>

enum { CLAB_MAX_THREADS = 256 };

/* The type in which contacts are found and solved. Poses are always held in double. */
typedef enum clab_precision { CLAB_F32, CLAB_F64 } clab_precision;

typedef enum clab_isa {
    CLAB_ISA_AUTO,     /* the widest that the machine has */
    CLAB_ISA_BASELINE, /* 128-bit vectors, which every supported processor has */
    CLAB_ISA_AVX2,
    CLAB_ISA_AVX512,
    CLAB_ISA_SCALAR /* one lane: the fair rival of plain C */
} clab_isa;

/* It lies inside other structs, so it never grows. */
typedef struct clab_execution {
    int threads; /* no more run than there are processors */
    clab_precision precision;
    clab_isa isa;
} clab_execution;

CLAB_API bool clab_isa_available(clab_isa isa);

/* What CLAB_ISA_AUTO means on this machine. */
CLAB_API clab_isa clab_isa_best(void);

/* "auto", "baseline", "avx2", "avx512" or "scalar"; NULL for any other value. */
CLAB_API const char *clab_isa_name(clab_isa isa);

/* The parts of a step, which is always timed. They size arrays in structs, so none is added. */
typedef enum clab_phase {
    CLAB_PHASE_BROADPHASE,
    CLAB_PHASE_NARROWPHASE,
    CLAB_PHASE_PREPARE, /* colouring, grouping and building the constraints */
    CLAB_PHASE_SOLVE,   /* warm start and sweeps */
    CLAB_PHASE_INTEGRATE,
    CLAB_PHASE_COUNT
} clab_phase;

#endif
