/* The parameters with which every rigid solver's table starts, so that shared code finds them. */
#ifndef CONTACTLAB_KIT_RIGID_PARAMETERS_H
#define CONTACTLAB_KIT_RIGID_PARAMETERS_H

#include <contactlab/kit/tunables.h>

enum { ITERATIONS, WARM_START, SLOP, MAX_PUSH, MARGIN, GRAVITY_CORRECTION, COMMON_PARAMETER_COUNT };

/* The article's own, which si must have to reproduce its trajectories. */
#define USUAL_SLOP 0.008   /* m */
#define USUAL_MAX_PUSH 0.5 /* m/s */

/* clang-format off */
#define WARM_START_PARAMETER                                                                       \
    [WARM_START] = {"warm_start", CLAB_PARAMETER_BOOLEAN, 1, 0, 1,                                 \
                    "start from the last step's impulses", NULL}

/* Those that set the targets: see kit/target.h. */
#define TARGET_PARAMETERS(slop, max_push, margin)                                                  \
    [SLOP] = {"slop", CLAB_PARAMETER_REAL, slop, 0, 1e3,                                           \
              "overlap that is not pushed out, m", NULL},                                          \
    [MAX_PUSH] = {"max_push", CLAB_PARAMETER_REAL, max_push, 0, 1e6,                               \
                  "greatest speed of pushing out, m/s", NULL},                                     \
    [MARGIN] = {"margin", CLAB_PARAMETER_REAL, margin, 0, 1e3,                                     \
                "keep points across a gap this wide, m", NULL},                                    \
    [GRAVITY_CORRECTION] = {"gravity_correction", CLAB_PARAMETER_BOOLEAN, 1, 0, 1,                 \
                            "take this step's gravity out of a bounce", NULL}

/* For a solver that takes joints. It passes the value on in its needs. */
#define JOINT_PUSH_PARAMETER                                                                       \
    {"joint_push", CLAB_PARAMETER_REAL, 0.2, 0, 1, "share of a joint's error that a step takes out", NULL}
/* clang-format on */

#endif
