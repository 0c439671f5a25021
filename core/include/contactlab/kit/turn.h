/* A small rotation, for solvers that follow their bodies within a step. */
#ifndef CONTACTLAB_KIT_TURN_H
#define CONTACTLAB_KIT_TURN_H

#include <contactlab/kit/lanes.h>

/* sin a, and cos a - 1, which does not cancel. */
typedef struct turn {
    lanes sine, drop;
} turn;

/* From t = tan(a / 2) to third order: a true rotation for any a, and out by about a^5 / 120. */
KERNEL turn turn_of(lanes angle) {
    const lanes t = angle * ((real)0.5 + (real)(1.0 / 24) * (angle * angle));
    const lanes sine = 2 * t / (1 + t * t);
    return (turn){sine, -t * sine};
}

/* How far it moves the end of an arm. */
KERNEL lanes2 turn_move(turn by, lanes2 arm) {
    return rotate2((lanes2){by.drop, by.sine}, arm);
}

#endif
