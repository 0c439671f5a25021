#include "collision/frames.h"

#include "common/rotation.h"
#include <contactlab/kit/lanes.h>

#define TURN 6.283185307179586

static void update_run(const clab_frames *frames, size_t begin, size_t end) {
    const double *restrict x = frames->bodies->x;
    const double *restrict y = frames->bodies->y;
    const double *restrict angle = frames->bodies->angle;
    double *restrict cosine = frames->cosine;
    double *restrict sine = frames->sine;
    real *restrict rows = frames->rows;
#pragma omp simd
    for (size_t i = begin; i < end; i++)
        clab_sine_cosine(angle[i], &sine[i], &cosine[i]);
#pragma omp simd
    for (size_t i = begin; i < end; i++) {
        real *row = rows + i * CLAB_FRAME_SIZE;
        const real high_x = (real)x[i];
        const real high_y = (real)y[i];
        row[CLAB_FRAME_HIGH] = high_x;
        row[CLAB_FRAME_HIGH + 1] = high_y;
        row[CLAB_FRAME_LOW] = (real)(x[i] - high_x);
        row[CLAB_FRAME_LOW + 1] = (real)(y[i] - high_y);
        row[CLAB_FRAME_ROTATION] = (real)cosine[i];
        row[CLAB_FRAME_ROTATION + 1] = (real)sine[i];
        row[CLAB_FRAME_ANGLE] =
            (real)(angle[i] - TURN * clab_nearest_integer(angle[i] * (1 / TURN)));
        row[CLAB_FRAME_ANGLE + 1] = 0;
    }
}

static clab_status update(void *context, clab_worker *worker, size_t begin, size_t end) {
    enum { RUN = 256 }; /* bodies whose rotations stay in the first cache between the two loops */
    (void)worker;
    for (size_t first = begin; first < end; first += RUN)
        update_run(context, first, clab_min_size(first + RUN, end));
    return CLAB_OK;
}

const clab_frames_kernel CLAB_KERNEL(clab_frames) = {update};
