/* `inspect`: the mass properties and the contacts of a scene as it is given. */
#include "base/fields.h"
#include "base/table.h"
#include "cli/settings.h"
#include "common/memory.h"
#include "scenes/scenario.h"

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
                              json_pack("{ss so so so}", "type", BODY_TYPES[body->type], "mass",
                                        field_from_number(dynamic ? body->mass : NAN), "inertia",
                                        field_from_number(dynamic ? body->inertia : NAN), "center",
                                        vector_of(body->center.x, body->center.y)));
    }
    return bodies;
}

static ordered_manifold order_manifold(const clab_contacts *view, size_t i) {
    const int32_t a = view->body_a[i];
    const int32_t b = view->body_b[i];
    if (a < b)
        return (ordered_manifold){{a, b, view->shape_a[i], view->shape_b[i]}, i, 1};
    return (ordered_manifold){{b, a, view->shape_b[i], view->shape_a[i]}, i, -1};
}

static int by_key(const void *left, const void *right) {
    const ordered_manifold *a = left;
    const ordered_manifold *b = right;
    for (size_t i = 0; i < CLAB_COUNT_OF(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

static json_t *describe_manifold(const clab_bodies *bodies, const clab_contacts *view,
                                 const ordered_manifold *manifold) {
    const size_t i = manifold->index;
    const int32_t body = view->body_a[i];
    json_t *points = json_array();
    for (int32_t point = view->first_point[i]; point < view->first_point[i + 1]; point++)
        json_array_append_new(points,
                              json_pack("{so so}", "position",
                                        vector_of(bodies->x[body] + view->anchor_ax[point],
                                                  bodies->y[body] + view->anchor_ay[point]),
                                        "depth", field_from_number(view->depth[point] + 0.0)));
    return json_pack(
        "{si si so so}", "a", manifold->key[0], "b", manifold->key[1], "normal",
        vector_of(manifold->sign * view->normal_x[i], manifold->sign * view->normal_y[i]), "points",
        points);
}

static clab_status describe(const clab_scene *scene, clab_world *world, json_t **document,
                            clab_error *error) {
    const clab_contacts *view = NULL;
    ordered_manifold *order = NULL;
    CLAB_TRY(clab_world_collide(world, error));
    CLAB_TRY(clab_world_contacts(world, &view, error));
    CLAB_TRY(CLAB_ALLOCATE(order, view->count + 1, error));
    for (size_t i = 0; i < view->count; i++)
        order[i] = order_manifold(view, i);
    qsort(order, view->count, sizeof *order, by_key);
    json_t *contacts = json_array();
    for (size_t i = 0; i < view->count; i++)
        json_array_append_new(contacts,
                              describe_manifold(clab_world_bodies(world), view, &order[i]));
    clab_free(order);
    *document = json_pack("{so so}", "bodies", describe_bodies(scene), "contacts", contacts);
    return CLAB_OK;
}

clab_status inspect_execute(invocation *call, json_t **document, clab_error *error) {
    clab_solver_config solver;
    clab_world_options options;
    scenario scene = {0};
    clab_world *world = NULL;
    CLAB_TRY(clab_registry_find_solver(call->registry, COLLIDING_SOLVER, &solver, error));
    CLAB_TRY(settings_world(call, 0, &options, error));
    CLAB_TRY(scenario_open(call->arguments->operands[0], SCENE_AS_WRITTEN, &scene, error));
    clab_status status = clab_world_create(scene.scene, &solver, &options, &world, error);
    if (status == CLAB_OK)
        status = describe(scene.scene, world, document, error);
    clab_world_destroy(world);
    scenario_close(&scene);
    return status;
}

static const table_layout BODY_TABLE = {.digits = 6,
                                        .columns = {{"body", NULL, NULL},
                                                    {"type", NULL, NULL},
                                                    {"mass", NULL, "kg"},
                                                    {"inertia", NULL, "kg m^2"},
                                                    {"center.x", NULL, "m"},
                                                    {"center.y", NULL, "m"}}};

static const table_layout POINT_TABLE = {.digits = 6,
                                         .columns = {{"a", NULL, NULL},
                                                     {"b", NULL, NULL},
                                                     {"normal.x", NULL, NULL},
                                                     {"normal.y", NULL, NULL},
                                                     {"position.x", NULL, "m"},
                                                     {"position.y", NULL, "m"},
                                                     {"depth", NULL, "m"}}};

/* Copies an object's fields into a row, with its vector as KEY.x and KEY.y. */
static void add_fields(json_t *row, json_t *object, const char *vector_key) {
    const json_t *vector = json_object_get(object, vector_key);
    json_object_update(row, object);
    json_object_set(row, plain_format("%s.x", vector_key).text, json_array_get(vector, 0));
    json_object_set(row, plain_format("%s.y", vector_key).text, json_array_get(vector, 1));
}

static void print_bodies(FILE *stream, const json_t *bodies) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(bodies); i++) {
        json_t *row = json_pack("{sI}", "body", (json_int_t)i);
        add_fields(row, json_array_get(bodies, i), "center");
        json_array_append_new(rows, row);
    }
    table_print(stream, &BODY_TABLE, rows);
    json_decref(rows);
}

static void print_points(FILE *stream, const json_t *contacts) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(contacts); i++) {
        const json_t *points = json_object_get(json_array_get(contacts, i), "points");
        for (size_t k = 0; k < json_array_size(points); k++) {
            json_t *row = json_object();
            add_fields(row, json_array_get(contacts, i), "normal");
            add_fields(row, json_array_get(points, k), "position");
            json_array_append_new(rows, row);
        }
    }
    table_print(stream, &POINT_TABLE, rows);
    json_decref(rows);
}

void inspect_print(FILE *stream, const json_t *document) {
    const json_t *contacts = json_object_get(document, "contacts");
    print_bodies(stream, json_object_get(document, "bodies"));
    fputc('\n', stream);
    if (json_array_size(contacts) > 0)
        print_points(stream, contacts);
    else
        fputs("No contacts.\n", stream);
}
