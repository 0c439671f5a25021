/* The joints of a scene file. Each is read as it is written, and then placed on its bodies: at
 * once, or at the end if they come later in the file. */
#include "scenes/file_parts.h"

#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"

#include <string.h>

/* clang-format off */
enum { TYPE, A, B, ANCHOR, ANCHOR_A, ANCHOR_B, COLLIDE, SPRING,
       AXIS, REFERENCE_ANGLE, LENGTH, LIMITS, MOTOR, JOINT_KEYS };
static const char *const joint_keys[JOINT_KEYS + 1] = {
    "type", "a", "b", "anchor", "anchor_a", "anchor_b", "collide", "spring",
    "axis", "reference_angle", "length", "limits", "motor"};
/* clang-format on */

const char *const joint_type_names[] = {
    [CLAB_JOINT_REVOLUTE] = "revolute",   [CLAB_JOINT_WELD] = "weld",
    [CLAB_JOINT_PRISMATIC] = "prismatic", [CLAB_JOINT_WHEEL] = "wheel",
    [CLAB_JOINT_DISTANCE] = "distance",   NULL};

/* The keys from AXIS on that each type takes. */
static const unsigned KEYS_OF_TYPE[] = {
    [CLAB_JOINT_REVOLUTE] = 1 << REFERENCE_ANGLE | 1 << LIMITS | 1 << MOTOR,
    [CLAB_JOINT_WELD] = 1 << REFERENCE_ANGLE,
    [CLAB_JOINT_PRISMATIC] = 1 << AXIS | 1 << REFERENCE_ANGLE | 1 << LIMITS | 1 << MOTOR,
    [CLAB_JOINT_WHEEL] = 1 << AXIS | 1 << LIMITS | 1 << MOTOR,
    [CLAB_JOINT_DISTANCE] = 1 << LENGTH | 1 << LIMITS | 1 << MOTOR};

/* The anchors are from the bodies' origins, or the first is in the world, as the axis is. */
typedef struct written_joint {
    clab_joint joint;
    unsigned given; /* a bit for each key */
    const char *path;
    size_t line, body_lines[2];
    size_t body_texts[2]; /* offsets in the reader's texts */
} written_joint;

static bool has(const written_joint *written, int key) {
    return written->given >> key & 1;
}

static clab_status read_type(const yaml_value *map, const yaml_field *fields, clab_joint *joint,
                             clab_error *error) {
    if (!fields[TYPE].value)
        return YAML_FAIL(map, error,
                         "a joint needs a type: revolute, weld, prismatic, wheel or distance");
    size_t type = 0;
    CLAB_TRY(yaml_get_choice(fields[TYPE], joint_type_names, &type, error));
    joint->type = (clab_joint_type)type;
    for (int key = AXIS; key < JOINT_KEYS; key++)
        if (fields[key].value && !(KEYS_OF_TYPE[type] >> key & 1))
            return YAML_FAIL(fields[key].value, error, "a %s joint takes no '%s'",
                             joint_type_names[type], joint_keys[key]);
    return CLAB_OK;
}

static clab_status read_bodies(file_joints *self, const yaml_value *map, const yaml_field *fields,
                               written_joint *written, clab_error *error) {
    for (int side = 0; side < 2; side++) {
        const yaml_field field = fields[A + side];
        if (!field.value)
            return YAML_FAIL(map, error, "a joint needs '%s': the name or the number of a body",
                             field.name);
        CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
        const size_t size = strlen(field.value->text) + 1;
        CLAB_TRY(CLAB_RESERVE(self->texts, self->text_size + size, error));
        memcpy(self->texts + self->text_size, field.value->text, size);
        written->body_texts[side] = self->text_size;
        written->body_lines[side] = field.value->line;
        self->text_size += size;
    }
    return CLAB_OK;
}

static clab_status read_frame(const yaml_field *fields, clab_joint *joint, clab_error *error) {
    if (fields[ANCHOR].value && (fields[ANCHOR_A].value || fields[ANCHOR_B].value))
        return YAML_FAIL(fields[ANCHOR].value, error,
                         "give either 'anchor' or 'anchor_a' and 'anchor_b', not both forms");
    CLAB_TRY(yaml_get_vector(fields[ANCHOR], &joint->anchor_a, error));
    CLAB_TRY(yaml_get_vector(fields[ANCHOR_A], &joint->anchor_a, error));
    CLAB_TRY(yaml_get_vector(fields[ANCHOR_B], &joint->anchor_b, error));
    CLAB_TRY(yaml_get_vector(fields[AXIS], &joint->axis, error));
    CLAB_TRY(yaml_get_number(fields[REFERENCE_ANGLE], &joint->reference_angle, error));
    return yaml_get_number(fields[LENGTH], &joint->length, error);
}

/* A map of numbers, of which the first is required. */
static clab_status read_numbers(yaml_field map, const char *const *keys, double *const *numbers,
                                clab_error *error) {
    enum { MOST_NUMBERS = 3 };
    yaml_field fields[MOST_NUMBERS];
    CLAB_TRY(yaml_get_fields(map, keys, fields, error));
    if (map.value && !fields[0].value)
        return YAML_FAIL(map.value, error, "a %s needs '%s'", map.name, keys[0]);
    for (size_t i = 0; keys[i]; i++)
        CLAB_TRY(yaml_get_number(fields[i], numbers[i], error));
    return CLAB_OK;
}

static clab_status read_drives(const yaml_field *fields, clab_joint *joint, clab_error *error) {
    static const char *const motor_keys[] = {"max", "speed", NULL};
    static const char *const spring_keys[] = {"hertz", "damping", "rest", NULL};
    double *const motor[] = {&joint->motor_max, &joint->motor_speed};
    double *const spring[] = {&joint->hertz, &joint->damping, &joint->rest};
    clab_vec2 limits = {0, 0};
    CLAB_TRY(yaml_get_vector(fields[LIMITS], &limits, error));
    if (fields[LIMITS].value)
        *joint = with_limits(*joint, limits.x, limits.y);
    CLAB_TRY(read_numbers(fields[MOTOR], motor_keys, motor, error));
    CLAB_TRY(read_numbers(fields[SPRING], spring_keys, spring, error));
    if (joint->type == CLAB_JOINT_DISTANCE && joint->rest != 0)
        return YAML_FAIL(fields[SPRING].value, error,
                         "a distance joint takes no 'rest': its spring is slack at its 'length'");
    return CLAB_OK;
}

static clab_status read_joint(file_joints *self, const yaml_value *map, written_joint *written,
                              clab_error *error) {
    yaml_field fields[JOINT_KEYS];
    CLAB_TRY(yaml_get_fields((yaml_field){"a joint", map}, joint_keys, fields, error));
    *written = (written_joint){CLAB_JOINT_DEFAULTS, .path = map->path, .line = map->line};
    for (int key = 0; key < JOINT_KEYS; key++)
        written->given |= fields[key].value ? 1U << key : 0;
    CLAB_TRY(read_type(map, fields, &written->joint, error));
    CLAB_TRY(read_bodies(self, map, fields, written, error));
    CLAB_TRY(read_frame(fields, &written->joint, error));
    CLAB_TRY(read_drives(fields, &written->joint, error));
    return yaml_get_boolean(fields[COLLIDE], &written->joint.collide, error);
}

/* From the terms of the file to those of the scene. What was left out is as the bodies stand. */
static clab_joint place(const written_joint *written, const scene_builder *builder) {
    clab_joint joint = written->joint;
    const clab_body *a = clab_scene_body(builder->target->scene, (size_t)joint.body_a);
    const clab_body *b = clab_scene_body(builder->target->scene, (size_t)joint.body_b);
    const clab_joint closed =
        builder_joint_at(builder, joint.type, joint.body_a, joint.body_b, joint.anchor_a);
    const bool in_world = has(written, ANCHOR);
    joint.anchor_a = in_world ? closed.anchor_a : vec2_sub(joint.anchor_a, a->local_center);
    joint.anchor_b = in_world ? closed.anchor_b : vec2_sub(joint.anchor_b, b->local_center);
    if (!has(written, REFERENCE_ANGLE))
        joint.reference_angle = closed.reference_angle;
    const clab_vec2 apart = vec2_sub(b->center, a->center);
    const clab_pose pose_a = clab_pose_at(0, 0, a->angle);
    const clab_pose pose_b = clab_pose_at(apart.x, apart.y, b->angle);
    if (has(written, AXIS))
        joint.axis = pose_unrotate(&pose_a, joint.axis);
    if (joint.type == CLAB_JOINT_DISTANCE && !has(written, LENGTH))
        joint.length = vec2_length(vec2_sub(pose_transform(&pose_b, joint.anchor_b),
                                            pose_rotate(&pose_a, joint.anchor_a)));
    return joint;
}

static clab_status check_complete(const written_joint *written, clab_error *error) {
    const clab_joint_type type = written->joint.type;
    if (type != CLAB_JOINT_DISTANCE && !has(written, ANCHOR) &&
        !(has(written, ANCHOR_A) && has(written, ANCHOR_B)))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a %s joint needs 'anchor', or both 'anchor_a' and 'anchor_b'",
                         joint_type_names[type]);
    if ((KEYS_OF_TYPE[type] >> AXIS & 1) && !has(written, AXIS))
        return CLAB_FAIL(error, CLAB_INVALID, "a %s joint needs an axis, as in 'axis: [0, 1]'",
                         joint_type_names[type]);
    return CLAB_OK;
}

static clab_status locate(const written_joint *written, size_t line, clab_status status,
                          clab_error *error) {
    return yaml_locate(&(yaml_value){.path = written->path, .line = line}, status, error);
}

/* The scene's own objections come first, as they say more than a missing key. */
static clab_status add_joint(const file_joints *self, written_joint *written,
                             const body_names *names, scene_builder *builder, clab_error *error) {
    int32_t *const bodies[] = {&written->joint.body_a, &written->joint.body_b};
    for (int side = 0; side < 2; side++) {
        const char *text = self->texts + written->body_texts[side];
        CLAB_TRY(locate(written, written->body_lines[side],
                        body_names_find(names, text, bodies[side], error), error));
    }
    builder_add_joint(builder, place(written, builder));
    CLAB_TRY(locate(written, written->line, builder->status, error));
    return locate(written, written->line, check_complete(written, error), error);
}

static clab_status keep_waiting(file_joints *self, const written_joint *written,
                                clab_error *error) {
    if (self->waiting_count == CLAB_MAX_JOINTS)
        return CLAB_FAIL(error, CLAB_LIMIT, "the scene is past the limit of %d joints",
                         CLAB_MAX_JOINTS);
    CLAB_TRY(CLAB_RESERVE(self->waiting, self->waiting_count + 1, error));
    self->waiting[self->waiting_count++] = *written;
    return CLAB_OK;
}

clab_status file_joints_read(file_joints *self, const yaml_value *map, const body_names *names,
                             scene_builder *builder, clab_error *error) {
    const clab_scene *scene = builder->target->scene;
    written_joint written;
    self->at = self->waiting_count + clab_scene_joint_count(scene);
    CLAB_TRY(read_joint(self, map, &written, error));
    if (clab_scene_body_count(scene) == 0 || self->waiting_count > 0)
        return yaml_locate(map, keep_waiting(self, &written, error), error);
    self->text_size = 0;
    return add_joint(self, &written, names, builder, error);
}

clab_status file_joints_finish(file_joints *self, const body_names *names, scene_builder *builder,
                               clab_error *error) {
    for (self->at = 0; self->at < self->waiting_count; self->at++)
        CLAB_TRY(add_joint(self, &self->waiting[self->at], names, builder, error));
    return CLAB_OK;
}

void file_joints_release(file_joints *self) {
    clab_free(self->waiting);
    clab_free(self->texts);
}
