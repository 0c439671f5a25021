/* The geometry of every type of joint: its three coordinates and their Jacobian, in lanes.
 *
 * With n the axis, t the axis turned by +90 degrees, and d the gap from a's anchor to b's:
 *
 *     along = n.d - length        across = t.d        angle
 *
 * An axis that is fixed in a turns with it, which is as if a's arm reached to b's anchor. */
#ifndef CONTACTLAB_KIT_JOINT_FRAME_H
#define CONTACTLAB_KIT_JOINT_FRAME_H

#include <contactlab/kit/lanes.h>

/* Where a block of joints is, in the world's axes. */
typedef struct joint_pose {
    lanes2 arm_a, arm_b, gap;
    lanes angle, length;
    lanes2 axis;
    mask slides, spans;
} joint_pose;

/* A value of each coordinate. */
typedef struct triple {
    lanes along, across, angle;
} triple;

/* A lever is r x n and r x t, for a body's arm r. */
typedef struct joint_frame {
    lanes2 lever_a, lever_b;
    triple position;
    lanes2 axis;
} joint_frame;

/* `features` are those of all lanes together. What none of them has is skipped. */
KERNEL bool has_axis(unsigned features) {
    return features & (CLAB_SLIDES | CLAB_SPANS);
}

/* Anchors that coincide span no direction, and keep that of x. */
KERNEL lanes2 axis_of(const joint_pose *pose, unsigned features) {
    if (!(features & CLAB_SPANS))
        return pose->axis;
    const lanes squared = dot2(pose->gap, pose->gap);
    const lanes2 unit = scale2(1 / square_root(maximum(squared, splat(TINY))), pose->gap);
    return choose2(pose->spans & (squared > TINY), unit, pose->axis);
}

KERNEL joint_frame frame_of(const joint_pose *pose, unsigned features) {
    if (!has_axis(features))
        return (joint_frame){{-pose->arm_a.y, pose->arm_a.x},
                             {-pose->arm_b.y, pose->arm_b.x},
                             {pose->gap.x, pose->gap.y, pose->angle},
                             {splat(1), splat(0)}};
    const lanes2 axis = axis_of(pose, features);
    const lanes2 arm_a = choose2(pose->slides, add2(pose->arm_a, pose->gap), pose->arm_a);
    const lanes2 gap = unrotate2(axis, pose->gap);
    return (joint_frame){{cross2(arm_a, axis), dot2(arm_a, axis)},
                         {cross2(pose->arm_b, axis), dot2(pose->arm_b, axis)},
                         {gap.x - pose->length, gap.y, pose->angle},
                         axis};
}

#endif
