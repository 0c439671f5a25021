/* The shapes of a scene file. */
#include "scenes/file_parts.h"

#include "common/memory.h"
#include "instrumentation.h"

#include <math.h>
#include <strings.h>

/* clang-format off */
enum { CIRCLE, BOX, POLYGON, CAPSULE, SEGMENT, CHAIN, RADIUS, LOOP, OFFSET, ANGLE, DENSITY,
       FRICTION, RESTITUTION, GROUP, CATEGORY, MASK, SHAPE_KEYS };
static const char *const shape_keys[SHAPE_KEYS + 1] = {
    "circle", "box", "polygon", "capsule", "segment", "chain", "radius", "loop", "offset", "angle",
    "density", "friction", "restitution", "group", "category", "mask"};
/* clang-format on */

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcasecmp(key, *keys) != 0)
        keys++;
    return *keys != NULL;
}

/* Where a key belongs that is not among `keys`, or NULL. */
static const char *advice_on(const char *key, const char *const *keys) {
    if (strcasecmp(key, "mass") == 0)
        return "mass comes from each shape's density, as in 'shapes: [{box: [1, 1], density: 5}]'";
    if (strcasecmp(key, "joints") == 0)
        return "it belongs at the top of the file, beside 'bodies'";
    if (is_among(key, shape_keys) && !is_among(key, keys))
        return "it belongs on a shape, inside the body's 'shapes'";
    return NULL;
}

clab_status file_get_fields(yaml_field map, const char *const *keys, yaml_field *fields,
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

/* A closed polygon repeats its first vertex. */
static clab_status check_point_count(yaml_field field, int form, clab_error *error) {
    const yaml_value *list = field.value;
    if (form == POLYGON && list->count > CLAB_MAX_VERTICES + 1) {
        clab_error_set(error, CLAB_LIMIT, "a polygon of %zu vertices is past the limit of %d",
                       list->count, CLAB_MAX_VERTICES);
        return yaml_locate(list, CLAB_LIMIT, error);
    }
    if ((form == CAPSULE || form == SEGMENT) &&
        (list->count != 2 || list->items[0]->kind != YAML_LIST))
        return YAML_FAIL(list, error, "a %s must be two points, as in [[-1, 0], [1, 0]]",
                         field.name);
    return CLAB_OK;
}

/* After those of the shapes before, and with room to close a loop. */
static clab_status read_points(file_shapes *self, yaml_field field, int form, clab_error *error) {
    CLAB_TRY(yaml_expect(field, YAML_LIST, error));
    CLAB_TRY(check_point_count(field, form, error));
    const yaml_value *list = field.value;
    CLAB_TRY(CLAB_RESERVE(self->points, self->point_count + list->count + 1, error));
    for (size_t i = 0; i < list->count; i++)
        CLAB_TRY(
            yaml_get_vector((yaml_field){form == POLYGON ? "a vertex" : "a point", list->items[i]},
                            &self->points[self->point_count + i], error));
    return CLAB_OK;
}

static clab_status make_chain(clab_vec2 *points, size_t count, yaml_field loop_field,
                              clab_shape_def *shape, clab_error *error) {
    bool loop = false;
    CLAB_TRY(yaml_get_boolean(loop_field, &loop, error));
    if (loop && count > 0 &&
        (points[count - 1].x != points[0].x || points[count - 1].y != points[0].y))
        points[count++] = points[0];
    *shape = clab_chain(points, count);
    return CLAB_OK;
}

static clab_status read_core(file_shapes *self, const yaml_field *fields, int form,
                             clab_shape_def *shape, clab_error *error) {
    if (form == CIRCLE || form == BOX) {
        *shape = form == CIRCLE ? clab_circle(0) : clab_box(0, 0);
        CLAB_TRY(yaml_get_number(fields[CIRCLE], &shape->radius, error));
        return yaml_get_vector(fields[BOX], &shape->size, error);
    }
    CLAB_TRY(read_points(self, fields[form], form, error));
    clab_vec2 *points = self->points + self->point_count;
    const size_t count = fields[form].value->count;
    if (form == CHAIN)
        return make_chain(points, count, fields[LOOP], shape, error);
    *shape = form == POLYGON   ? clab_polygon(points, count)
             : form == CAPSULE ? clab_capsule(points, 0)
                               : clab_segment(points);
    return CLAB_OK;
}

static clab_status read_radius(const yaml_field *fields, int form, clab_shape_def *shape,
                               clab_error *error) {
    const yaml_value *given = fields[RADIUS].value;
    if (!given)
        return form == CAPSULE ? YAML_FAIL(fields[form].value, error, "a capsule needs a radius")
                               : CLAB_OK;
    if (form == CIRCLE)
        return YAML_FAIL(given, error, "a circle's radius is its value, as in 'circle: 0.5'");
    if (form == SEGMENT || form == CHAIN)
        return YAML_FAIL(given, error, "a %s takes no radius: use a capsule", shape_keys[form]);
    double radius = 0;
    CLAB_TRY(yaml_get_number(fields[RADIUS], &radius, error));
    if (form == CAPSULE)
        shape->radius = radius;
    else if (radius != 0)
        *shape = clab_rounded(*shape, radius);
    return CLAB_OK;
}

static clab_status read_geometry(file_shapes *self, const yaml_value *map, const yaml_field *fields,
                                 clab_shape_def *shape, clab_error *error) {
    int form = CIRCLE, forms = 0;
    for (int key = CIRCLE; key <= CHAIN; key++) {
        form = fields[key].value ? key : form;
        forms += fields[key].value != NULL;
    }
    if (forms != 1)
        return YAML_FAIL(
            map, error,
            "a shape needs exactly one of circle, box, polygon, capsule, segment and chain");
    if (fields[LOOP].value && form != CHAIN)
        return YAML_FAIL(fields[LOOP].value, error, "only a chain takes 'loop'");
    CLAB_TRY(read_core(self, fields, form, shape, error));
    return read_radius(fields, form, shape, error);
}

static clab_status read_filter(const yaml_field *fields, clab_filter *filter, clab_error *error) {
    *filter = (clab_filter)CLAB_FILTER_DEFAULTS;
    double group = 0;
    CLAB_TRY(yaml_get_number(fields[GROUP], &group, error));
    if (group != floor(group) || group < INT32_MIN || group > INT32_MAX)
        return YAML_FAIL(fields[GROUP].value, error, "group must be a whole number from %d to %d",
                         INT32_MIN, INT32_MAX);
    filter->group = (int32_t)group;
    CLAB_TRY(yaml_get_bits(fields[CATEGORY], &filter->category, error));
    return yaml_get_bits(fields[MASK], &filter->mask, error);
}

static clab_status read_shape(file_shapes *self, const yaml_value *map, clab_error *error) {
    yaml_field fields[SHAPE_KEYS];
    clab_shape_def *shape = &self->defs[self->count];
    CLAB_TRY(file_get_fields((yaml_field){"a shape", map}, shape_keys, fields, error));
    CLAB_TRY(read_geometry(self, map, fields, shape, error));
    CLAB_TRY(yaml_get_vector(fields[OFFSET], &shape->offset, error));
    CLAB_TRY(yaml_get_number(fields[ANGLE], &shape->angle, error));
    CLAB_TRY(yaml_get_number(fields[DENSITY], &shape->density, error));
    CLAB_TRY(yaml_get_number(fields[FRICTION], &shape->friction, error));
    CLAB_TRY(yaml_get_number(fields[RESTITUTION], &shape->restitution, error));
    CLAB_TRY(read_filter(fields, &self->filters[self->count], error));
    CLAB_TRY(yaml_locate(map, clab_shape_def_check(shape, error), error));
    /* Rounding and ties follow the order of the vertices, which must not be the writer's choice. */
    if (fields[POLYGON].value)
        CLAB_TRY(
            clab_polygon_normalize(self->points + self->point_count, &shape->vertex_count, error));
    self->point_count += shape->vertex_count;
    self->count++;
    return CLAB_OK;
}

clab_status file_shapes_read(file_shapes *self, const yaml_value *list, clab_error *error) {
    self->count = self->point_count = 0;
    CLAB_TRY(CLAB_RESERVE(self->defs, list->count, error));
    CLAB_TRY(CLAB_RESERVE(self->filters, list->count, error));
    for (size_t i = 0; i < list->count; i++)
        CLAB_TRY(read_shape(self, list->items[i], error));
    /* The points may have moved as they grew. */
    for (size_t i = 0, first = 0; i < self->count; first += self->defs[i++].vertex_count)
        if (self->defs[i].vertices)
            self->defs[i].vertices = self->points + first;
    return CLAB_OK;
}

clab_status file_shapes_set_filters(const file_shapes *self, clab_scene *scene, clab_error *error) {
    size_t shape = (size_t)clab_scene_body(scene, clab_scene_body_count(scene) - 1)->first_shape;
    for (size_t i = 0; i < self->count; i++) {
        const clab_shape_def *def = &self->defs[i];
        const size_t end = shape + (def->kind == CLAB_SHAPE_CHAIN ? def->vertex_count - 1 : 1);
        while (shape < end)
            CLAB_TRY(clab_scene_set_filter(scene, shape++, self->filters[i], error));
    }
    return CLAB_OK;
}

void file_shapes_release(file_shapes *self) {
    clab_free(self->defs);
    clab_free(self->filters);
    clab_free(self->points);
}
