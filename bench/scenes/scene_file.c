/* Scene files, in YAML or JSON. docs/scenes.md gives the format. */
#include "scenes/builder.h"

#include "common/memory.h"
#include "formats/yaml_file.h"
#include "instrumentation.h"

#include <math.h>
#include <strings.h>

enum { SCENE_FORMAT = 1 };

enum { FORMAT, GRAVITY, STANDS, BODIES, SCENE_KEYS };
static const char *const scene_keys[SCENE_KEYS + 1] = {"format", "gravity", "stands", "bodies"};

enum { TYPE, POSITION, ANGLE, VELOCITY, ANGULAR_VELOCITY, FORCE, TORQUE, SHAPES, BODY_KEYS };
static const char *const body_keys[BODY_KEYS + 1] = {
    "type", "position", "angle", "velocity", "angular_velocity", "force", "torque", "shapes"};

enum { CIRCLE, BOX, POLYGON, OFFSET, SHAPE_ANGLE, DENSITY, FRICTION, RESTITUTION, SHAPE_KEYS };
static const char *const shape_keys[SHAPE_KEYS + 1] = {
    "circle", "box", "polygon", "offset", "angle", "density", "friction", "restitution"};

static const char *const body_types[] = {[CLAB_BODY_DYNAMIC] = "dynamic",
                                         [CLAB_BODY_KINEMATIC] = "kinematic",
                                         [CLAB_BODY_STATIC] = "static",
                                         NULL};

/* A closed polygon repeats its first vertex. */
typedef struct outline {
    clab_vec2 vertices[CLAB_MAX_VERTICES + 1];
} outline;

typedef struct scene_reader {
    scene_builder *builder;
    clab_shape_def *shapes; /* of the body being read */
    outline *outlines;      /* one for each of those shapes */
    clab_error bad_body;    /* the first mistake in a body, if its status is not CLAB_OK */
} scene_reader;

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcasecmp(key, *keys) != 0)
        keys++;
    return *keys != NULL;
}

/* Where a key belongs that is not among `keys`, or NULL. */
static const char *advice_on(const char *key, const char *const *keys) {
    if (strcasecmp(key, "mass") == 0)
        return "mass comes from each shape's density, as in 'shapes: [{box: [1, 1], density: 5}]'";
    if (is_among(key, shape_keys) && !is_among(key, keys))
        return "it belongs on a shape, inside the body's 'shapes'";
    return NULL;
}

/* yaml_get_fields for a body or a shape, with a better message for a misplaced key. */
static clab_status get_fields(yaml_field map, const char *const *keys, yaml_field *fields,
                              clab_error *error) {
    const clab_status status = yaml_get_fields(map, keys, fields, error);
    if (status == CLAB_OK || map.value->kind != YAML_MAP)
        return status;
    for (size_t i = 0; i < map.value->count; i += 2) {
        const yaml_value *key = map.value->items[i];
        const char *advice = advice_on(key->text, keys);
        if (advice)
            return YAML_FAIL(key, error, "unknown key '%s' on %s; %s", key->text, map.name, advice);
    }
    return status;
}

static clab_status read_polygon(yaml_field field, outline *storage, clab_shape_def *shape,
                                clab_error *error) {
    CLAB_TRY(yaml_expect(field, YAML_LIST, error));
    const yaml_value *list = field.value;
    if (list->count > CLAB_COUNT_OF(storage->vertices)) {
        clab_error_set(error, CLAB_LIMIT, "a polygon of %zu vertices is past the limit of %d",
                       list->count, CLAB_MAX_VERTICES);
        return yaml_locate(list, CLAB_LIMIT, error);
    }
    for (size_t i = 0; i < list->count; i++)
        CLAB_TRY(yaml_get_vector((yaml_field){"a vertex", list->items[i]}, &storage->vertices[i],
                                 error));
    *shape = clab_polygon(storage->vertices, list->count);
    return CLAB_OK;
}

static clab_status read_geometry(const yaml_value *map, const yaml_field *fields, outline *storage,
                                 clab_shape_def *shape, clab_error *error) {
    if (!!fields[CIRCLE].value + !!fields[BOX].value + !!fields[POLYGON].value != 1)
        return YAML_FAIL(map, error, "a shape needs exactly one of circle, box and polygon");
    if (fields[POLYGON].value)
        return read_polygon(fields[POLYGON], storage, shape, error);
    *shape = fields[CIRCLE].value ? clab_circle(0) : clab_box(0, 0);
    CLAB_TRY(yaml_get_number(fields[CIRCLE], &shape->radius, error));
    return yaml_get_vector(fields[BOX], &shape->size, error);
}

static clab_status read_shape(const yaml_value *map, outline *storage, clab_shape_def *shape,
                              clab_error *error) {
    yaml_field fields[SHAPE_KEYS];
    CLAB_TRY(get_fields((yaml_field){"a shape", map}, shape_keys, fields, error));
    CLAB_TRY(read_geometry(map, fields, storage, shape, error));
    CLAB_TRY(yaml_get_vector(fields[OFFSET], &shape->offset, error));
    CLAB_TRY(yaml_get_number(fields[SHAPE_ANGLE], &shape->angle, error));
    CLAB_TRY(yaml_get_number(fields[DENSITY], &shape->density, error));
    CLAB_TRY(yaml_get_number(fields[FRICTION], &shape->friction, error));
    CLAB_TRY(yaml_get_number(fields[RESTITUTION], &shape->restitution, error));
    CLAB_TRY(yaml_locate(map, clab_shape_def_check(shape, error), error));
    /* Rounding and ties follow the order of the vertices, which must not be the writer's choice. */
    return fields[POLYGON].value
               ? clab_polygon_normalize(storage->vertices, &shape->vertex_count, error)
               : CLAB_OK;
}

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

static clab_status read_body(scene_reader *self, const yaml_value *map, clab_error *error) {
    yaml_field fields[BODY_KEYS];
    clab_body_def body;
    CLAB_TRY(get_fields((yaml_field){"a body", map}, body_keys, fields, error));
    CLAB_TRY(read_motion(fields, &body, error));
    CLAB_TRY(yaml_expect(fields[SHAPES], YAML_LIST, error));
    const yaml_value *shapes = fields[SHAPES].value;
    if (!shapes || shapes->count == 0)
        return YAML_FAIL(map, error, "a body needs shapes, as in 'shapes: [{box: [1, 1]}]'");
    CLAB_TRY(CLAB_RESERVE(self->shapes, shapes->count, error));
    CLAB_TRY(CLAB_RESERVE(self->outlines, shapes->count, error));
    for (size_t i = 0; i < shapes->count; i++)
        CLAB_TRY(read_shape(shapes->items[i], &self->outlines[i], &self->shapes[i], error));
    builder_add_compound(self->builder, body, self->shapes, shapes->count);
    CLAB_TRY(yaml_locate(map, self->builder->status, error));
    return read_load(self->builder, fields, body.type, error);
}

/* A mistake in a body is held back until the file has been read, because a `format` further down
 * may explain it. It names the body, since a generated file is often a single line. */
static clab_status take_body(void *context, const yaml_value *map, clab_error *error) {
    scene_reader *self = context;
    if (self->bad_body.status != CLAB_OK)
        return CLAB_OK;
    const size_t index = clab_scene_body_count(self->builder->target->scene);
    const clab_status status = read_body(self, map, error);
    if (status != CLAB_INVALID)
        return status;
    clab_error_set(&self->bad_body, status, "%s (in body %zu)", error ? error->message : "", index);
    return CLAB_OK;
}

static clab_status read_root(scene_reader *self, const yaml_value *root, clab_error *error) {
    yaml_field fields[SCENE_KEYS];
    CLAB_TRY(yaml_check_format(root, SCENE_FORMAT, error));
    if (root->kind == YAML_MAP && yaml_peek_field(root, "scenes").value)
        return YAML_FAIL(root, error, "this is a study, not a scene; run it with 'suite'");
    CLAB_TRY(yaml_get_fields((yaml_field){"a scene", root}, scene_keys, fields, error));
    CLAB_TRY(yaml_expect(fields[BODIES], YAML_LIST, error));
    const yaml_value *unstreamed = fields[BODIES].value;
    for (size_t i = 0; unstreamed && i < unstreamed->count; i++)
        CLAB_TRY(take_body(self, unstreamed->items[i], error));
    if (self->bad_body.status != CLAB_OK)
        return CLAB_FAIL(error, CLAB_INVALID, "%s", self->bad_body.message);
    if (clab_scene_body_count(self->builder->target->scene) == 0)
        return YAML_FAIL(unstreamed ? unstreamed : root, error, "the scene has no bodies");
    clab_vec2 gravity = clab_scene_gravity(self->builder->target->scene);
    CLAB_TRY(yaml_get_vector(fields[GRAVITY], &gravity, error));
    builder_set_gravity(self->builder, gravity);
    CLAB_TRY(yaml_locate(fields[GRAVITY].value, self->builder->status, error));
    return yaml_get_boolean(fields[STANDS], &self->builder->target->stands, error);
}

clab_status scene_file_read(const char *path, scene_builder *builder, clab_error *error) {
    scene_reader self = {.builder = builder};
    const yaml_stream bodies = {scene_keys[BODIES], take_body, &self};
    yaml_file file;
    clab_status status = yaml_file_read(path, &bodies, &file, error);
    if (status == CLAB_OK)
        status = read_root(&self, file.root, error);
    yaml_file_close(&file);
    clab_free(self.shapes);
    clab_free(self.outlines);
    return status;
}
