#include "replay/framing.h"

#include "base/quantile.h"
#include "common/memory.h"
#include "common/vec2.h"

#define STRAY_SHARE 0.03  /* of the shapes may lie beyond each side of the view after the start */
#define ARENA_MARGIN 0.25 /* of the whole scene's size */
#define VIEW_MARGIN 0.08  /* of the view's size; it shows the ground under the bodies */
#define EMPTY_SIZE 1.0    /* m, shown of a scene without shapes */

static const reach NOWHERE = {{-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static reach joined(reach a, reach b) {
    for (int side = 0; side < SIDE_COUNT; side++)
        a.side[side] = fmax(a.side[side], b.side[side]);
    return a;
}

static double size_of(reach area) {
    return fmax(area.side[SIDE_LEFT] + area.side[SIDE_RIGHT],
                area.side[SIDE_BOTTOM] + area.side[SIDE_TOP]);
}

static reach grown(reach area, double margin) {
    for (int side = 0; side < SIDE_COUNT; side++)
        area.side[side] += margin;
    return area;
}

static bool holds(reach outer, reach inner) {
    for (int side = 0; side < SIDE_COUNT; side++)
        if (inner.side[side] > outer.side[side])
            return false;
    return true;
}

static reach point_reach(clab_vec2 point) {
    return (reach){{-point.x, -point.y, point.x, point.y}};
}

static clab_pose pose_of(const clab_bodies *bodies, int32_t body) {
    return (clab_pose){
        {bodies->x[body], bodies->y[body]}, cos(bodies->angle[body]), sin(bodies->angle[body])};
}

static reach shape_reach(const clab_shape *shape, const clab_bodies *bodies) {
    const clab_pose pose = pose_of(bodies, shape->body);
    if (shape->vertex_count == 0)
        return grown(point_reach(pose_transform(&pose, shape->center)), shape->radius);
    reach area = NOWHERE;
    for (int32_t i = 0; i < shape->vertex_count; i++)
        area = joined(area, point_reach(pose_transform(&pose, shape->vertices[i])));
    return grown(area, shape->rounding);
}

static bool is_dynamic(const framing *self, const clab_shape *shape) {
    return clab_scene_body(self->scene, (size_t)shape->body)->type == CLAB_BODY_DYNAMIC;
}

/* For lack of dynamic bodies, the view follows all. */
static void measure_start(framing *self, const clab_bodies *bodies, bool follows_all) {
    double *sizes = self->samples;
    size_t count = 0;
    for (size_t i = 0; i < clab_scene_shape_count(self->scene); i++) {
        const clab_shape *shape = clab_scene_shape(self->scene, i);
        const reach area = shape_reach(shape, bodies);
        self->arena = joined(self->arena, area);
        if (follows_all || is_dynamic(self, shape)) {
            self->view = joined(self->view, area);
            sizes[count++] = size_of(area);
        }
    }
    if (count == 0) {
        self->view = grown((reach){{0}}, EMPTY_SIZE / 2);
        sizes[count++] = EMPTY_SIZE;
    }
    self->typical_size = quantile_of(sizes, count, 0.5);
    self->smallest_size = sizes[0];
}

/* A rope may hang from a point far above any dynamic body, which may swing anywhere around it. */
static void take_in_joints(framing *self, const clab_bodies *bodies) {
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++) {
        const clab_joint *joint = clab_scene_joint(self->scene, i);
        const clab_pose a = pose_of(bodies, joint->body_a), b = pose_of(bodies, joint->body_b);
        self->view = joined(self->view, joined(point_reach(pose_transform(&a, joint->anchor_a)),
                                               point_reach(pose_transform(&b, joint->anchor_b))));
    }
    if (clab_scene_joint_count(self->scene) > 0)
        self->arena = joined(self->arena, grown(self->view, size_of(self->view)));
}

clab_status framing_start(framing *self, const clab_scene *scene, const clab_bodies *bodies,
                          clab_error *error) {
    *self = (framing){.scene = scene, .view = NOWHERE, .arena = NOWHERE};
    const size_t shapes = clab_scene_shape_count(scene);
    CLAB_TRY(CLAB_ALLOCATE(self->samples, SIDE_COUNT * shapes + 1, error));
    size_t dynamic = 0;
    for (size_t i = 0; i < shapes; i++)
        dynamic += is_dynamic(self, clab_scene_shape(scene, i));
    measure_start(self, bodies, dynamic == 0);
    take_in_joints(self, bodies);
    /* Without a ground there is nothing to fall from. */
    self->arena = dynamic == shapes ? grown((reach){{0}}, INFINITY)
                                    : grown(self->arena, ARENA_MARGIN * size_of(self->arena));
    return CLAB_OK;
}

void framing_follow(framing *self, const clab_bodies *bodies, size_t body, double distance) {
    const reach around =
        grown(point_reach((clab_vec2){bodies->x[body], bodies->y[body]}), distance);
    self->view = self->follows_one ? joined(self->view, around) : around;
    self->follows_one = true;
}

void framing_observe(framing *self, const clab_bodies *bodies) {
    const size_t shapes = clab_scene_shape_count(self->scene);
    size_t count = 0;
    for (size_t i = 0; i < shapes; i++) {
        const clab_shape *shape = clab_scene_shape(self->scene, i);
        const reach area = shape_reach(shape, bodies);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            self->samples[side * shapes + count] = area.side[side];
        count += is_dynamic(self, shape) && holds(self->arena, area);
    }
    const size_t kept = count - (size_t)(STRAY_SHARE * (double)count);
    for (size_t side = 0; side < SIDE_COUNT && kept > 0; side++) {
        double *samples = self->samples + side * shapes;
        quantile_sort(samples, count, sizeof *samples);
        self->view.side[side] = fmax(self->view.side[side], samples[kept - 1]);
    }
}

json_t *framing_view(const framing *self) {
    const reach view = grown(self->view, VIEW_MARGIN * size_of(self->view));
    return json_pack("[ffff]", -view.side[SIDE_LEFT], -view.side[SIDE_BOTTOM],
                     view.side[SIDE_RIGHT], view.side[SIDE_TOP]);
}
