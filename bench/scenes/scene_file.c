/* Scene files, in YAML or JSON. docs/scenes.md gives the format. */
#include "scenes/file_parts.h"

#include "formats/yaml_file.h"

#include <math.h>

enum { SCENE_FORMAT = 1 };

enum { FORMAT, GRAVITY, STANDS, BODIES, JOINTS, SCENE_KEYS };
static const char *const scene_keys[SCENE_KEYS + 1] = {"format", "gravity", "stands", "bodies",
                                                       "joints"};

/* clang-format off */
enum { TYPE, POSITION, ANGLE, VELOCITY, ANGULAR_VELOCITY, FORCE, TORQUE, SHAPES,
       NAME, LINEAR_DAMPING, ANGULAR_DAMPING, GRAVITY_SCALE, FIXED_ROTATION, MASS_DATA, BODY_KEYS };
static const char *const body_keys[BODY_KEYS + 1] = {
    "type", "position", "angle", "velocity", "angular_velocity", "force", "torque", "shapes",
    "name", "linear_damping", "angular_damping", "gravity_scale", "fixed_rotation", "mass_data"};
/* clang-format on */

static const char *const body_types[] = {[CLAB_BODY_DYNAMIC] = "dynamic",
                                         [CLAB_BODY_KINEMATIC] = "kinematic",
                                         [CLAB_BODY_STATIC] = "static",
                                         NULL};

typedef struct scene_reader {
    scene_builder *builder;
    body_names names;
    file_shapes shapes;
    file_joints joints;
    clab_error mistake; /* the first in a body or a joint, if its status is not CLAB_OK */
} scene_reader;

static clab_status read_motion(const yaml_field *fields, clab_body_def *body, clab_error *error) {
    size_t type = CLAB_BODY_DYNAMIC;
    CLAB_TRY(yaml_get_choice(fields[TYPE], body_types, &type, error));
    *body = (clab_body_def){.type = (clab_body_type)type};
    CLAB_TRY(yaml_get_vector(fields[POSITION], &body->position, error));
    CLAB_TRY(yaml_get_number(fields[ANGLE], &body->angle, error));
    CLAB_TRY(yaml_get_vector(fields[VELOCITY], &body->velocity, error));
    return yaml_get_number(fields[ANGULAR_VELOCITY], &body->angular_velocity, error);
}

static clab_status read_load(scene_builder *builder, const yaml_field *fields, clab_body_type type,
                             clab_error *error) {
    clab_vec2 force = {0, 0};
    double torque = 0;
    CLAB_TRY(yaml_get_vector(fields[FORCE], &force, error));
    CLAB_TRY(yaml_get_number(fields[TORQUE], &torque, error));
    if (force.x == 0 && force.y == 0 && torque == 0)
        return CLAB_OK;
    const yaml_field given = fields[torque != 0 ? TORQUE : FORCE];
    if (type != CLAB_BODY_DYNAMIC)
        return YAML_FAIL(given.value, error, "a %s cannot move a %s body", given.name,
                         body_types[type]);
    builder_load_last(builder, force, torque, INFINITY);
    return builder->status;
}

/* Of the body added last. One that has none of these keys costs the scene no memory. */
static clab_status read_traits(scene_reader *self, const yaml_value *map, const yaml_field *fields,
                               clab_error *error) {
    bool given = false;
    for (int key = NAME; key <= FIXED_ROTATION; key++)
        given = given || fields[key].value;
    if (!given)
        return CLAB_OK;
    clab_body_traits traits = CLAB_BODY_TRAITS_DEFAULTS;
    const yaml_value *name = fields[NAME].value;
    CLAB_TRY(yaml_expect(fields[NAME], YAML_TEXT, error));
    traits.name = name ? name->text : NULL;
    CLAB_TRY(yaml_get_number(fields[LINEAR_DAMPING], &traits.linear_damping, error));
    CLAB_TRY(yaml_get_number(fields[ANGULAR_DAMPING], &traits.angular_damping, error));
    CLAB_TRY(yaml_get_number(fields[GRAVITY_SCALE], &traits.gravity_scale, error));
    CLAB_TRY(yaml_get_boolean(fields[FIXED_ROTATION], &traits.fixed_rotation, error));
    const int32_t body = builder_last(self->builder);
    clab_scene *scene = self->builder->target->scene;
    CLAB_TRY(yaml_locate(map, clab_scene_set_traits(scene, (size_t)body, &traits, error), error));
    return name ? yaml_locate(name, body_names_add(&self->names, body, error), error) : CLAB_OK;
}

static clab_status read_mass(yaml_field map, clab_mass_data *mass, clab_error *error) {
    enum { MASS, INERTIA, CENTER, MASS_KEYS };
    static const char *const keys[MASS_KEYS + 1] = {"mass", "inertia", "center"};
    yaml_field fields[MASS_KEYS];
    CLAB_TRY(yaml_get_fields(map, keys, fields, error));
    if (map.value && !(fields[MASS].value && fields[INERTIA].value))
        return YAML_FAIL(map.value, error, "mass_data needs 'mass' and 'inertia'");
    CLAB_TRY(yaml_get_number(fields[MASS], &mass->mass, error));
    CLAB_TRY(yaml_get_number(fields[INERTIA], &mass->inertia, error));
    return yaml_get_vector(fields[CENTER], &mass->center, error);
}

static clab_status read_body(scene_reader *self, const yaml_value *map, clab_error *error) {
    yaml_field fields[BODY_KEYS];
    clab_body_def body;
    CLAB_TRY(file_get_fields((yaml_field){"a body", map}, body_keys, fields, error));
    CLAB_TRY(read_motion(fields, &body, error));
    CLAB_TRY(yaml_expect(fields[SHAPES], YAML_LIST, error));
    const yaml_value *shapes = fields[SHAPES].value;
    if (!shapes || shapes->count == 0)
        return YAML_FAIL(map, error, "a body needs shapes, as in 'shapes: [{box: [1, 1]}]'");
    CLAB_TRY(file_shapes_read(&self->shapes, shapes, error));
    clab_mass_data mass = {0};
    CLAB_TRY(read_mass(fields[MASS_DATA], &mass, error));
    builder_add_with_mass(self->builder, body, self->shapes.defs, self->shapes.count,
                          fields[MASS_DATA].value ? &mass : NULL);
    CLAB_TRY(yaml_locate(map, self->builder->status, error));
    CLAB_TRY(file_shapes_set_filters(&self->shapes, self->builder->target->scene, error));
    CLAB_TRY(read_traits(self, map, fields, error));
    return read_load(self->builder, fields, body.type, error);
}

/* A mistake is held back until the file has been read, because a `format` further down may explain
 * it; a limit ends the reading at once. Both name the body or the joint, since a generated file is
 * often a single line. */
static clab_status hold_back(scene_reader *self, clab_status status, const char *part, size_t index,
                             clab_error *error) {
    if (status != CLAB_INVALID && status != CLAB_LIMIT)
        return status;
    clab_error_set(&self->mistake, status, "%s (in %s %zu)", error ? error->message : "", part,
                   index);
    return status == CLAB_LIMIT ? CLAB_FAIL(error, status, "%s", self->mistake.message) : CLAB_OK;
}

static clab_status take_body(void *context, const yaml_value *map, clab_error *error) {
    scene_reader *self = context;
    if (self->mistake.status != CLAB_OK)
        return CLAB_OK;
    const size_t index = clab_scene_body_count(self->builder->target->scene);
    return hold_back(self, read_body(self, map, error), "body", index, error);
}

static clab_status take_joint(void *context, const yaml_value *map, clab_error *error) {
    scene_reader *self = context;
    if (self->mistake.status != CLAB_OK)
        return CLAB_OK;
    const clab_status status =
        file_joints_read(&self->joints, map, &self->names, self->builder, error);
    return hold_back(self, status, "joint", self->joints.at, error);
}

/* Takes the lists that could not be streamed, and the joints that waited for their bodies. */
static clab_status finish_lists(scene_reader *self, const yaml_value *root,
                                const yaml_field *fields, clab_error *error) {
    const yaml_value *bodies = fields[BODIES].value, *joints = fields[JOINTS].value;
    CLAB_TRY(yaml_expect(fields[BODIES], YAML_LIST, error));
    CLAB_TRY(yaml_expect(fields[JOINTS], YAML_LIST, error));
    for (size_t i = 0; bodies && i < bodies->count; i++)
        CLAB_TRY(take_body(self, bodies->items[i], error));
    for (size_t i = 0; joints && i < joints->count; i++)
        CLAB_TRY(take_joint(self, joints->items[i], error));
    if (self->mistake.status != CLAB_OK)
        return CLAB_OK;
    if (clab_scene_body_count(self->builder->target->scene) == 0)
        return YAML_FAIL(bodies ? bodies : root, error, "the scene has no bodies");
    const clab_status status =
        file_joints_finish(&self->joints, &self->names, self->builder, error);
    return hold_back(self, status, "joint", self->joints.at, error);
}

static clab_status read_root(scene_reader *self, const yaml_value *root, clab_error *error) {
    yaml_field fields[SCENE_KEYS];
    CLAB_TRY(yaml_check_format(root, SCENE_FORMAT, error));
    if (root->kind == YAML_MAP && yaml_peek_field(root, "scenes").value)
        return YAML_FAIL(root, error, "this is a study, not a scene; run it with 'suite'");
    CLAB_TRY(yaml_get_fields((yaml_field){"a scene", root}, scene_keys, fields, error));
    CLAB_TRY(finish_lists(self, root, fields, error));
    if (self->mistake.status != CLAB_OK)
        return CLAB_FAIL(error, CLAB_INVALID, "%s", self->mistake.message);
    clab_vec2 gravity = clab_scene_gravity(self->builder->target->scene);
    CLAB_TRY(yaml_get_vector(fields[GRAVITY], &gravity, error));
    builder_set_gravity(self->builder, gravity);
    CLAB_TRY(yaml_locate(fields[GRAVITY].value, self->builder->status, error));
    return yaml_get_boolean(fields[STANDS], &self->builder->target->stands, error);
}

clab_status scene_file_read(const char *path, scene_builder *builder, clab_error *error) {
    scene_reader self = {.builder = builder, .names.scene = builder->target->scene};
    const yaml_stream streams[] = {
        {scene_keys[BODIES], take_body, &self}, {scene_keys[JOINTS], take_joint, &self}, {0}};
    yaml_file file;
    clab_status status = yaml_file_read(path, streams, &file, error);
    if (status == CLAB_OK)
        status = read_root(&self, file.root, error);
    yaml_file_close(&file);
    body_names_release(&self.names);
    file_shapes_release(&self.shapes);
    file_joints_release(&self.joints);
    return status;
}
