/* The scenes of the cases that no built-in scene serves. */
#ifndef CLAB_CASES_SCENES_H
#define CLAB_CASES_SCENES_H

#include "scenes/builder.h"

/* One box, thrown sideways with a spin. */
void build_free_fall(scene_builder *builder);

/* Shapes in one place, a box wedged between walls, and a very small disc under a very heavy box. */
void build_degenerate(scene_builder *builder);

/* Without gravity, a 1 kg box meets a 3 kg box off centre at 1 m/s. */
void build_collision(scene_builder *builder);

/* The ground, a 1 kg box, and on it a 100 kg box. */
void build_heavy_load(scene_builder *builder);

/* A disc that rolls on level ground, more slowly than any threshold of sleep. */
#define SLOW_ROLL_SPEED 1e-4 /* m/s */
void build_slow_roll(scene_builder *builder);

/* Without gravity or restitution, a ball hits a wall at 20 m/s. It is found 27 cm deep, or 7 cm. */
void build_dead_ball(scene_builder *builder);
void build_shallow_dead_ball(scene_builder *builder);

/* 27 mm balls, each of which falls past a corner with this much to spare. */
#define NEAR_MISS_CLEARANCE 0.0005 /* m */
void build_near_miss(scene_builder *builder);

/* The same, with the widest margin that excuses anything to spare. */
#define WIDEST_MARGIN 0.05 /* m */
void build_wide_miss(scene_builder *builder);

/* A box that starts at 4 m/s and slows by 1 m/s^2. It reaches the seam of two level ground boxes
 * after 1.2 s, and has left it by 2 s. */
void build_seam(scene_builder *builder);

#endif
