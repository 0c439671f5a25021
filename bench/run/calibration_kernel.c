/* The work by which a machine's speed is measured. Stored results are in units of it, so it must
 * never change.
 *
 * Two parts. A chain of multiplications waits for itself, so it follows the clock alone. A
 * Gauss-Seidel sweep in miniature keeps the core full, so it also feels a sibling thread. A step
 * lies between them. They share no code with the solvers, and CMakeLists.txt fixes their flags. */
#include "run/calibration.h"

#include "common/clock.h"

#include <math.h>
#include <stdint.h>

enum {
    BODIES = 128,
    STRIDE = 37, /* coprime to BODIES, so that a sweep visits each once */
    /* Untimed, so that what the step has left in the caches does not count. */
    WARM_SWEEPS = 2,
    TIMED_SWEEPS = 16,
    CHAIN_LINKS = 1000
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

__attribute__((noinline, aligned(64))) static void chain(void) {
    uint64_t value = 1;
    for (int link = 0; link < CHAIN_LINKS; link++) {
        __asm__ volatile("" : "+r"(value)); /* hides the value from the compiler */
        value *= value;
        value *= value;
    }
}

calibration_slice calibration_take_slice(void) {
    toy_world world;
    for (int i = 0; i < BODIES; i++) {
        world.speeds[i] = (quad){1, 1, 1, 1};
        world.links[i] = (unsigned char)(i * STRIDE % BODIES);
    }
    sweep(&world, WARM_SWEEPS);
    const double start = clab_now();
    sweep(&world, TIMED_SWEEPS);
    const double middle = clab_now();
    chain();
    const double chain_seconds = clab_now() - middle;
    const double load = (middle - start) / chain_seconds;
    /* Step times go as the load to a power between 0.27 and 0.85, by solver (measured on Zen 3). */
    return (calibration_slice){chain_seconds * sqrt(load), load};
}
