/* `inspect`: the mass properties, the joints and the contacts of a scene as it is given. */
#include "base/fields.h"
#include "cli/settings.h"
#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"
#include "formats/problem_file.h"

#include <stdlib.h>

/* It asks for no margin, so the contacts are the shapes that touch. */
static const char COLLIDING_SOLVER[] = "si:margin=0";
static const uint64_t SCENE_AS_WRITTEN = 1; /* a seed */

static const char *const BODY_TYPES[] = {[CLAB_BODY_DYNAMIC] = "dynamic",
                                         [CLAB_BODY_KINEMATIC] = "kinematic",
                                         [CLAB_BODY_STATIC] = "static"};

/* A manifold of the view, with its lower body first. */
typedef struct ordered_manifold {
    int32_t key[4]; /* the two bodies, then their shapes */
    size_t index;
    double sign; /* of the normal */
} ordered_manifold;

/* Adding zero turns -0 into 0. */
static json_t *vector_of(double x, double y) {
    return json_pack("[oo]", field_from_number(x + 0.0), field_from_number(y + 0.0));
}

static json_t *describe_bodies(const clab_scene *scene) {
    json_t *bodies = json_array();
    for (size_t i = 0; i < clab_scene_body_count(scene); i++) {
        const clab_body *body = clab_scene_body(scene, i);
        const bool dynamic = body->type == CLAB_BODY_DYNAMIC;
        json_array_append_new(bodies,
                              json_pack("{ss so so so ss?}", "type", BODY_TYPES[body->type], "mass",
                                        field_from_number(dynamic ? body->mass : NAN), "inertia",
                                        field_from_number(dynamic ? body->inertia : NAN), "center",
                                        vector_of(body->center.x, body->center.y), "name",
                                        clab_scene_traits(scene, i)->name));
    }
    return bodies;
}

static clab_pose pose_of(const clab_scene *scene, int32_t index) {
    const clab_body *body = clab_scene_body(scene, (size_t)index);
    return clab_pose_at(body->center.x, body->center.y, body->angle);
}

static json_t *point_of(clab_vec2 point) {
    return vector_of(point.x, point.y);
}

static json_t *describe_drives(const clab_joint *joint) {
    return json_pack("{so? so? so?}", "limits",
                     joint->limited ? vector_of(joint->lower, joint->upper) : NULL, "motor",
                     joint->motor_max > 0 ? json_pack("{sf sf}", "speed", joint->motor_speed, "max",
                                                      joint->motor_max)
                                          : NULL,
                     "spring",
                     joint->hertz > 0 ? json_pack("{sf sf sf}", "hertz", joint->hertz, "damping",
                                                  joint->damping, "rest", joint->rest)
                                      : NULL);
}

static json_t *describe_joint(const clab_scene *scene, const clab_joint *joint) {
    const clab_pose a = pose_of(scene, joint->body_a), b = pose_of(scene, joint->body_b);
    const bool slides = joint->type == CLAB_JOINT_PRISMATIC || joint->type == CLAB_JOINT_WHEEL;
    const bool spans = joint->type == CLAB_JOINT_DISTANCE;
    const bool has_angle = !spans && joint->type != CLAB_JOINT_WHEEL;
    json_t *described = json_pack(
        "{ss si si so so so? so so sb}", "type", joint_type_names[joint->type], "a", joint->body_a,
        "b", joint->body_b, "point_a", point_of(pose_transform(&a, joint->anchor_a)), "point_b",
        point_of(pose_transform(&b, joint->anchor_b)), "axis",
        slides ? point_of(pose_rotate(&a, joint->axis)) : NULL, "reference_angle",
        field_from_number(has_angle ? joint->reference_angle : NAN), "length",
        field_from_number(spans ? joint->length : NAN), "collide", joint->collide);
    json_object_update_new(described, describe_drives(joint));
    return described;
}

static json_t *describe_joints(const clab_scene *scene) {
    json_t *joints = json_array();
    for (size_t i = 0; i < clab_scene_joint_count(scene); i++)
        json_array_append_new(joints, describe_joint(scene, clab_scene_joint(scene, i)));
    return joints;
}

static ordered_manifold order_manifold(const clab_contacts *touching, size_t i) {
    const int32_t a = touching->body_a[i];
    const int32_t b = touching->body_b[i];
    if (a < b)
        return (ordered_manifold){{a, b, touching->shape_a[i], touching->shape_b[i]}, i, 1};
    return (ordered_manifold){{b, a, touching->shape_b[i], touching->shape_a[i]}, i, -1};
}

static int by_key(const void *left, const void *right) {
    const ordered_manifold *a = left;
    const ordered_manifold *b = right;
    for (size_t i = 0; i < CLAB_COUNT_OF(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

static json_t *describe_manifold(const clab_bodies *bodies, const clab_contacts *touching,
                                 const ordered_manifold *manifold) {
    const size_t i = manifold->index;
    const int32_t body = touching->body_a[i];
    json_t *points = json_array();
    for (int32_t point = touching->first_point[i]; point < touching->first_point[i + 1]; point++)
        json_array_append_new(points,
                              json_pack("{so so}", "position",
                                        vector_of(bodies->x[body] + touching->anchor_ax[point],
                                                  bodies->y[body] + touching->anchor_ay[point]),
                                        "depth", field_from_number(touching->depth[point] + 0.0)));
    return json_pack(
        "{si si so so}", "a", manifold->key[0], "b", manifold->key[1], "normal",
        vector_of(manifold->sign * touching->normal_x[i], manifold->sign * touching->normal_y[i]),
        "points", points);
}

static clab_status describe(invocation *call, clab_world *world, clab_error *error) {
    const clab_contacts *touching = NULL;
    ordered_manifold *order = NULL;
    CLAB_TRY(clab_world_collide(world, error));
    CLAB_TRY(clab_world_contacts(world, &touching, error));
    CLAB_TRY(CLAB_ALLOCATE(order, touching->count + 1, error));
    for (size_t i = 0; i < touching->count; i++)
        order[i] = order_manifold(touching, i);
    qsort(order, touching->count, sizeof *order, by_key);
    json_t *contacts = json_array();
    for (size_t i = 0; i < touching->count; i++)
        json_array_append_new(contacts,
                              describe_manifold(clab_world_bodies(world), touching, &order[i]));
    clab_free(order);
    call->document = json_pack("{so so so}", "bodies", describe_bodies(call->scene.scene),
                               "contacts", contacts, "joints", describe_joints(call->scene.scene));
    return CLAB_OK;
}

static void add_vector(text_table *table, const char *key, const char *unit, const json_t *object) {
    for (size_t i = 0; i < 2; i++)
        table_json(table, plain_format("%s.%c%s", key, "xy"[i], unit).text,
                   json_array_get(json_object_get(object, key), i));
}

static void add_points(text_table *table, const json_t *contact) {
    const json_t *points = json_object_get(contact, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        table_row(table);
        table_whole(table, "a", field_number(contact, "a"));
        table_whole(table, "b", field_number(contact, "b"));
        add_vector(table, "normal", "", contact);
        add_vector(table, "position", " (m)", json_array_get(points, i));
        table_number(table, "depth (m)", field_number(json_array_get(points, i), "depth"));
    }
}

static void add_body_name(text_table *table, const char *key, const json_t *joint,
                          const json_t *bodies) {
    const size_t body = (size_t)field_number(joint, key);
    const char *name = field_text(json_array_get(bodies, body), "name");
    table_text(table, key, name[0] ? name : plain_format("%zu", body).text);
}

/* All else that the joint has, as a scene file would say it. */
static plain_text joint_words(const json_t *joint) {
    static const char *const KEYS[] = {"axis", "length", "limits", "motor", "spring"};
    plain_text words = {""};
    for (size_t i = 0; i < CLAB_COUNT_OF(KEYS); i++) {
        const json_t *value = json_object_get(joint, KEYS[i]);
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(2 * USUAL_DIGITS));
        if (text && !json_is_null(value))
            words = wording_join(words.text, plain_format("%s: %s", KEYS[i], text).text);
        free(text);
    }
    return wording_join(words.text,
                        json_is_true(json_object_get(joint, "collide")) ? "collide: true" : "");
}

static void show_joints(view *out, const json_t *joints, const json_t *bodies) {
    text_table table = table_start(&out->memory);
    table.digits = 2 * USUAL_DIGITS;
    for (size_t i = 0; i < json_array_size(joints); i++) {
        const json_t *joint = json_array_get(joints, i);
        table_row(&table);
        table_whole(&table, "joint", (double)i);
        table_text(&table, "type", field_text(joint, "type"));
        add_body_name(&table, "a", joint, bodies);
        add_body_name(&table, "b", joint, bodies);
        add_vector(&table, "point_a", " (m)", joint);
        add_vector(&table, "point_b", " (m)", joint);
        table_text(&table, "with", joint_words(joint).text);
    }
    view_table(out, &table, SIZE_MAX);
}

static void show(view *out, const json_t *document) {
    const json_t *bodies = json_object_get(document, "bodies");
    const json_t *contacts = json_object_get(document, "contacts");
    text_table table = table_start(&out->memory);
    table.digits = 2 * USUAL_DIGITS;
    text_table points = table;
    for (size_t i = 0; i < json_array_size(bodies); i++) {
        const json_t *body = json_array_get(bodies, i);
        table_row(&table);
        table_whole(&table, "body", (double)i);
        table_text(&table, "name", field_text(body, "name"));
        table_text(&table, "type", field_text(body, "type"));
        table_number(&table, "mass (kg)", field_number(body, "mass"));
        table_number(&table, "inertia (kg m^2)", field_number(body, "inertia"));
        add_vector(&table, "center", " (m)", body);
    }
    for (size_t i = 0; i < json_array_size(contacts); i++)
        add_points(&points, json_array_get(contacts, i));
    view_table(out, &table, SIZE_MAX);
    show_joints(out, json_object_get(document, "joints"), bodies);
    view_table(out, &points, SIZE_MAX);
    if (points.rows.count == 0)
        view_say(out, VIEW_TEXT, "No contacts.");
}

clab_status inspect_execute(invocation *call, clab_error *error) {
    if (problem_file_named_by(call->arguments->operands[0]))
        return inspect_problem_execute(call, error);
    clab_solver_config solver;
    run_request request;
    clab_world *world = NULL;
    CLAB_TRY(clab_registry_find_solver(call->registry, COLLIDING_SOLVER, &solver, error));
    CLAB_TRY(settings_request(call, 0, &request, error));
    CLAB_TRY(settings_open_scene(call, call->arguments->operands[0], SCENE_AS_WRITTEN, error));
    CLAB_TRY(clab_world_create(call->scene.scene, &solver, &request.options, &world, error));
    const clab_status status = describe(call, world, error);
    if (status == CLAB_OK && !arguments_given(call->arguments, FLAG_JSON))
        show(&call->view, call->document);
    clab_world_destroy(world);
    return status;
}
