#include "geometry/shape.h"

#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"
#include "geometry/range.h"

/* m; products of four such lengths, as in an inertia, are still normal floats. */
static const double MIN_SIZE = 1e-9;

/* Share of its distance from the body's origin below which rounding would distort a shape. */
static const double MIN_RELATIVE_SIZE = 1e-12;

/* kg/m^2; far past any material, and no mass can overflow. */
static const double MAX_DENSITY = 1e30;

/* Already means "never slides", and keeps friction bounds finite in float. */
static const double MAX_FRICTION = 1e6;

static clab_shape_def default_shape(clab_shape_kind kind) {
    return (clab_shape_def){.kind = kind, .density = 1, .friction = 0.6};
}

clab_shape_def clab_circle(double radius) {
    clab_shape_def shape = default_shape(CLAB_SHAPE_CIRCLE);
    shape.radius = radius;
    return shape;
}

clab_shape_def clab_box(double width, double height) {
    clab_shape_def shape = default_shape(CLAB_SHAPE_BOX);
    shape.size = (clab_vec2){width, height};
    return shape;
}

clab_shape_def clab_polygon(const clab_vec2 *vertices, size_t count) {
    clab_shape_def shape = default_shape(CLAB_SHAPE_POLYGON);
    shape.vertices = vertices;
    shape.vertex_count = count;
    return shape;
}

static clab_status check_size(const char *name, double size, clab_error *error) {
    if (size <= 0)
        return clab_refuse_value(name, "positive", size, error);
    return clab_check_limits(name, size, MIN_SIZE, CLAB_MAX_COORDINATE, error);
}

static clab_status check_coefficient(const char *name, double value, double limit,
                                     clab_error *error) {
    if (value < 0)
        return clab_refuse_value(name, "zero or positive", value, error);
    return clab_check_limits(name, value, 0, limit, error);
}

static clab_status check_material(const clab_shape_def *shape, clab_error *error) {
    CLAB_TRY(check_coefficient("density", shape->density, MAX_DENSITY, error));
    CLAB_TRY(check_coefficient("friction", shape->friction, MAX_FRICTION, error));
    if (!(shape->restitution >= 0 && shape->restitution <= 1))
        return clab_refuse_value("restitution", "from 0 to 1", shape->restitution, error);
    return CLAB_OK;
}

static clab_status check_resolution(const clab_shape_def *shape, double width, double reach,
                                    clab_error *error) {
    if (width < MIN_RELATIVE_SIZE * (vec2_length(shape->offset) + reach))
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "the shape is too thin for how far it reaches from its body's origin");
    return CLAB_OK;
}

/* These three work in the shape's own frame. */

static clab_status form_circle(const clab_shape_def *shape, clab_shape_form *form,
                               clab_error *error) {
    CLAB_TRY(check_size("the circle's radius", shape->radius, error));
    form->outline.count = 0;
    form->mass = clab_mass_of_circle(shape->radius, shape->density);
    form->radius = shape->radius;
    return check_resolution(shape, 2 * shape->radius, shape->radius, error);
}

static clab_status form_box(const clab_shape_def *shape, clab_shape_form *form, clab_error *error) {
    CLAB_TRY(check_size("the box's width", shape->size.x, error));
    CLAB_TRY(check_size("the box's height", shape->size.y, error));
    form->outline =
        clab_outline_of_box(vec2_scale(-0.5, shape->size), vec2_scale(0.5, shape->size));
    form->mass = clab_mass_of_box(shape->size, shape->density);
    form->radius = 0.5 * vec2_length(shape->size);
    return check_resolution(shape, fmin(shape->size.x, shape->size.y), form->radius, error);
}

static clab_status form_polygon(const clab_shape_def *shape, clab_shape_form *form,
                                clab_error *error) {
    const size_t count = shape->vertices ? shape->vertex_count : 0;
    for (size_t i = 0; i < count; i++)
        CLAB_TRY(clab_check_vector("a vertex", shape->vertices[i], CLAB_MAX_COORDINATE, error));
    CLAB_TRY(clab_outline_from_points(shape->vertices, count, &form->outline, error));
    const double width = clab_outline_width(&form->outline);
    CLAB_TRY(check_size("the polygon's width", width, error));
    form->mass = clab_mass_of_outline(&form->outline, shape->density);
    form->radius = clab_outline_reach(&form->outline, form->mass.center);
    return check_resolution(shape, width, vec2_length(form->mass.center) + form->radius, error);
}

static clab_status (*const FORMS[])(const clab_shape_def *, clab_shape_form *, clab_error *) = {
    [CLAB_SHAPE_CIRCLE] = form_circle,
    [CLAB_SHAPE_BOX] = form_box,
    [CLAB_SHAPE_POLYGON] = form_polygon,
};

clab_status clab_shape_form_of(const clab_shape_def *shape, clab_shape_form *form,
                               clab_error *error) {
    if ((size_t)shape->kind >= CLAB_COUNT_OF(FORMS))
        return CLAB_FAIL(error, CLAB_INVALID, "unknown shape kind %d", (int)shape->kind);
    CLAB_TRY(check_material(shape, error));
    CLAB_TRY(clab_check_vector("offset", shape->offset, CLAB_MAX_COORDINATE, error));
    CLAB_TRY(clab_check_limits("angle", shape->angle, -CLAB_MAX_ANGLE, CLAB_MAX_ANGLE, error));
    CLAB_TRY(FORMS[shape->kind](shape, form, error));

    const clab_pose pose = clab_pose_at(shape->offset.x, shape->offset.y, shape->angle);
    for (int32_t i = 0; i < form->outline.count; i++)
        form->outline.vertices[i] = pose_rotate(&pose, form->outline.vertices[i]);
    form->mass.center = pose_transform(&pose, form->mass.center);
    return CLAB_OK;
}

clab_status clab_shape_def_check(const clab_shape_def *shape, clab_error *error) {
    clab_shape_form form;
    return clab_shape_form_of(shape, &form, error);
}
