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

static clab_shape_def shape_through(clab_shape_kind kind, const clab_vec2 *points, size_t count) {
    clab_shape_def shape = default_shape(kind);
    shape.vertices = points;
    shape.vertex_count = count;
    return shape;
}

clab_shape_def clab_polygon(const clab_vec2 *vertices, size_t count) {
    return shape_through(CLAB_SHAPE_POLYGON, vertices, count);
}

clab_shape_def clab_segment(const clab_vec2 ends[2]) {
    return shape_through(CLAB_SHAPE_SEGMENT, ends, 2);
}

clab_shape_def clab_capsule(const clab_vec2 ends[2], double radius) {
    return clab_rounded(clab_segment(ends), radius);
}

clab_shape_def clab_chain(const clab_vec2 *points, size_t count) {
    return shape_through(CLAB_SHAPE_CHAIN, points, count);
}

/* A rounded box is told from a rounded polygon by its lack of vertices. */
clab_shape_def clab_rounded(clab_shape_def core, double radius) {
    if (core.kind == CLAB_SHAPE_BOX || core.kind == CLAB_SHAPE_POLYGON)
        core.kind = CLAB_SHAPE_ROUNDED;
    if (core.kind == CLAB_SHAPE_SEGMENT)
        core.kind = CLAB_SHAPE_CAPSULE;
    core.radius += radius;
    return core;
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

/* These work in the shape's own frame. */

static clab_status form_circle(const clab_shape_def *shape, clab_shape_form *form,
                               clab_error *error) {
    CLAB_TRY(check_size("the circle's radius", shape->radius, error));
    form->outline.count = 0;
    form->mass = clab_mass_of_circle(shape->radius, shape->density);
    form->radius = form->rounding = shape->radius;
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

static void grow(const clab_shape_def *shape, clab_shape_form *form) {
    form->rounding = shape->radius;
    form->mass = clab_mass_of_rounded(&form->outline, shape->radius, shape->density);
    form->radius = clab_outline_reach(&form->outline, form->mass.center) + shape->radius;
}

/* With a radius of 0 it is its core. */
static clab_status form_rounded(const clab_shape_def *shape, clab_shape_form *form,
                                clab_error *error) {
    CLAB_TRY(shape->vertices ? form_polygon(shape, form, error) : form_box(shape, form, error));
    if (shape->radius == 0)
        return CLAB_OK;
    CLAB_TRY(check_size("the rounded shape's radius", shape->radius, error));
    grow(shape, form);
    return CLAB_OK;
}

static clab_status form_line(const clab_shape_def *shape, const char *length_name,
                             const clab_vec2 *ends, clab_shape_form *form, clab_error *error) {
    for (int i = 0; i < 2; i++)
        CLAB_TRY(clab_check_vector("a vertex", ends[i], CLAB_MAX_COORDINATE, error));
    const double length = vec2_length(vec2_sub(ends[1], ends[0]));
    CLAB_TRY(check_size(length_name, length, error));
    form->outline = (clab_outline){2, {ends[0], ends[1]}};
    form->mass = (clab_mass){.center = vec2_scale(0.5, vec2_add(ends[0], ends[1]))};
    form->radius = 0.5 * length;
    return check_resolution(shape, length, vec2_length(form->mass.center) + form->radius, error);
}

static clab_status check_two_ends(const char *name, const clab_shape_def *shape,
                                  clab_error *error) {
    const size_t count = shape->vertices ? shape->vertex_count : 0;
    if (count != 2)
        return CLAB_FAIL(error, CLAB_INVALID, "a %s needs 2 ends, not %zu", name, count);
    return CLAB_OK;
}

static clab_status form_segment(const clab_shape_def *shape, clab_shape_form *form,
                                clab_error *error) {
    CLAB_TRY(check_two_ends("segment", shape, error));
    return form_line(shape, "the segment's length", shape->vertices, form, error);
}

static clab_status form_capsule(const clab_shape_def *shape, clab_shape_form *form,
                                clab_error *error) {
    CLAB_TRY(check_two_ends("capsule", shape, error));
    CLAB_TRY(check_size("the capsule's radius", shape->radius, error));
    CLAB_TRY(
        form_line(shape, "the distance between the capsule's ends", shape->vertices, form, error));
    grow(shape, form);
    return CLAB_OK;
}

static clab_status form_link(const clab_shape_def *shape, size_t index, clab_shape_form *form,
                             clab_error *error) {
    const clab_vec2 *points = shape->vertices;
    const size_t count = points ? shape->vertex_count : 0;
    if (count < 2)
        return CLAB_FAIL(error, CLAB_INVALID, "a chain needs at least 2 points, not %zu", count);
    if (shape->radius != 0)
        return CLAB_FAIL(error, CLAB_INVALID, "a chain cannot have a radius");
    const size_t last = count - 1;
    const bool loop = points[0].x == points[last].x && points[0].y == points[last].y;
    if (loop && count < 4)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a chain that is a loop needs at least 3 different points");
    const clab_status status = form_line(shape, "its length", points + index, form, error);
    if (status != CLAB_OK)
        clab_error_prefix(error, "link %zu of the chain", index);
    form->neighbours[0] = index > 0 ? points[index - 1] : points[loop ? last - 1 : 0];
    form->neighbours[1] = index + 1 < last ? points[index + 2] : points[loop ? 1 : last];
    return status;
}

static clab_status (*const FORMS[])(const clab_shape_def *, clab_shape_form *, clab_error *) = {
    [CLAB_SHAPE_CIRCLE] = form_circle,   [CLAB_SHAPE_BOX] = form_box,
    [CLAB_SHAPE_POLYGON] = form_polygon, [CLAB_SHAPE_ROUNDED] = form_rounded,
    [CLAB_SHAPE_CAPSULE] = form_capsule, [CLAB_SHAPE_SEGMENT] = form_segment,
};

size_t clab_shape_part_count(const clab_shape_def *shape) {
    return shape->kind == CLAB_SHAPE_CHAIN && shape->vertex_count > 2 ? shape->vertex_count - 1 : 1;
}

clab_status clab_shape_form_of(const clab_shape_def *shape, size_t part, clab_shape_form *form,
                               clab_error *error) {
    const bool is_link = shape->kind == CLAB_SHAPE_CHAIN;
    if (!is_link && (size_t)shape->kind >= CLAB_COUNT_OF(FORMS))
        return CLAB_FAIL(error, CLAB_INVALID, "unknown shape kind %d", (int)shape->kind);
    CLAB_TRY(check_material(shape, error));
    CLAB_TRY(clab_check_vector("offset", shape->offset, CLAB_MAX_COORDINATE, error));
    CLAB_TRY(clab_check_limits("angle", shape->angle, -CLAB_MAX_ANGLE, CLAB_MAX_ANGLE, error));
    form->rounding = 0;
    CLAB_TRY(is_link ? form_link(shape, part, form, error)
                     : FORMS[shape->kind](shape, form, error));

    const clab_pose pose = clab_pose_at(shape->offset.x, shape->offset.y, shape->angle);
    for (int32_t i = 0; i < form->outline.count; i++)
        form->outline.vertices[i] = pose_rotate(&pose, form->outline.vertices[i]);
    for (int i = 0; is_link && i < 2; i++)
        form->neighbours[i] = pose_rotate(&pose, form->neighbours[i]);
    form->mass.center = pose_transform(&pose, form->mass.center);
    return CLAB_OK;
}

/* Only a chain has several parts, and it has no mass. */
clab_status clab_shape_mass(const clab_shape_def *shape, clab_mass *mass, clab_error *error) {
    for (size_t part = 0; part < clab_shape_part_count(shape); part++) {
        clab_shape_form form;
        CLAB_TRY(clab_shape_form_of(shape, part, &form, error));
        *mass = form.mass;
    }
    return CLAB_OK;
}

clab_status clab_shape_def_check(const clab_shape_def *shape, clab_error *error) {
    clab_mass mass;
    return clab_shape_mass(shape, &mass, error);
}
