/* A narrowphase as a plug-in. It collides two circles itself, and leaves other pairs to sat. */
#include <contactlab/plugin.h>
#include <math.h>

static clab_vec2 center_of(const clab_shape *shape, clab_pose pose) {
    return (clab_vec2){
        pose.position.x + pose.cosine * shape->center.x - pose.sine * shape->center.y,
        pose.position.y + pose.sine * shape->center.x + pose.cosine * shape->center.y};
}

static clab_manifold collide_circles(const clab_shape_pair *pair, double margin) {
    const clab_vec2 a = center_of(pair->a, pair->pose_a);
    const clab_vec2 b = center_of(pair->b, pair->pose_b);
    const double distance = hypot(b.x - a.x, b.y - a.y);
    const double depth = pair->a->radius + pair->b->radius - distance;
    clab_manifold manifold = {.normal = {0, 1}, .point_count = depth >= -margin};
    if (distance > 0)
        manifold.normal = (clab_vec2){(b.x - a.x) / distance, (b.y - a.y) / distance};
    const double reach = pair->a->radius - depth / 2;
    manifold.points[0] = (clab_manifold_point){
        {a.x + reach * manifold.normal.x, a.y + reach * manifold.normal.y}, depth, 0};
    return manifold;
}

static void collide(const clab_shape_pair *pairs, size_t count, double margin,
                    clab_manifold *manifolds) {
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].a->kind == CLAB_SHAPE_CIRCLE && pairs[i].b->kind == CLAB_SHAPE_CIRCLE)
            manifolds[i] = collide_circles(&pairs[i], margin);
        else
            clab_narrowphase_sat.collide(&pairs[i], 1, margin, &manifolds[i]);
    }
}

static const clab_narrowphase NARROWPHASE = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_narrowphase),
    .name = "circles",
    .summary = "its own circles and sat for the rest, as an example of a plug-in",
    .collide = collide,
    .capabilities = CLAB_TAKES_ROUND_SHAPES, /* since sat does */
};

const clab_plugin *clab_plugin_entry(void) {
    static const clab_narrowphase *const all[] = {&NARROWPHASE};
    static const clab_plugin plugin = {CLAB_INTERFACE_VERSION, sizeof plugin, NULL, 0, all, 1};
    return &plugin;
}
