/* A Gauss-Seidel sweep in miniature: gather two bodies by index, run a short chain of vector
 * arithmetic, and scatter them. A pure chain would not feel a busy sibling thread, and pure loads
 * and stores vary three times as much as a step does. It shares no code with the solvers, and its
 * compiler flags are fixed in CMakeLists.txt. */
#include "run/calibration_kernel.h"

#include "support/clock.h"

enum {
    BODIES = 128,
    STRIDE = 37, /* coprime to BODIES, so that a sweep visits each once */
    /* Untimed, so that what the step has left in the caches does not count. */
    WARM_SWEEPS = 2,
    TIMED_SWEEPS = 16
};

typedef float quad __attribute__((vector_size(16)));

/* It is volatile, so that no compiler can see through the work. No speed nears underflow. */
typedef volatile struct toy_world {
    _Alignas(64) quad speeds[BODIES];
    unsigned char links[BODIES];
} toy_world;

__attribute__((noinline, aligned(64))) static void sweep(toy_world *world, int sweeps) {
    for (int done = 0; done < sweeps; done++) {
        for (int i = 0; i < BODIES; i += 2) {
            const unsigned first = world->links[i];
            const unsigned second = world->links[i + 1];
            const quad a = world->speeds[first];
            const quad b = world->speeds[second];
            quad impulse = (a - b) * 0.25F;
            impulse = (impulse * 0.5F + a) * 0.5F - b;
            impulse = (impulse * 0.5F + a) * 0.5F - b;
            impulse *= 0.25F;
            world->speeds[first] = a - impulse;
            world->speeds[second] = b + impulse;
        }
    }
}

double calibration_slice_seconds(void) {
    toy_world world;
    for (int i = 0; i < BODIES; i++) {
        world.speeds[i] = (quad){1, 1, 1, 1};
        world.links[i] = (unsigned char)(i * STRIDE % BODIES);
    }
    sweep(&world, WARM_SWEEPS);
    const double start = clab_now();
    sweep(&world, TIMED_SWEEPS);
    return clab_now() - start;
}
