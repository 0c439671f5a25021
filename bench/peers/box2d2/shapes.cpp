#include "parts.h"

#include <box2d/b2_circle_shape.h>
#include <box2d/b2_edge_shape.h>
#include <box2d/b2_polygon_shape.h>

#include <algorithm>

namespace {

/* m. Box2D lets two skins rest one slop deep in each other, so this much of each lies outside the
 * true outline. Polygons then rest where their true outlines touch. */
const double SKIN_OUTSIDE = b2_linearSlop / 2;

/* Shrinking leaves every edge at least this part of its length. */
const double LEAST_EDGE_PART = 0.5;

/* How far vertex i moves when both its edges move out by 1: (a + b) / (1 + a . b). */
clab_vec2 mitre(const clab_shape &shape, int i) {
    const clab_vec2 a = shape.normals[(i + shape.vertex_count - 1) % shape.vertex_count];
    const clab_vec2 b = shape.normals[i % shape.vertex_count];
    const double scale = 1 / (1 + a.x * b.x + a.y * b.y);
    return {scale * (a.x + b.x), scale * (a.y + b.y)};
}

/* The rest of Box2D's skin, or less on a polygon too small or thin to be shrunk by that. */
double inset_of(const clab_shape &shape) {
    double inset = b2_polygonRadius - SKIN_OUTSIDE;
    for (int i = 0; i < shape.vertex_count; i++) {
        const clab_vec2 from = shape.vertices[i], to = shape.vertices[(i + 1) % shape.vertex_count];
        const clab_vec2 a = mitre(shape, i), b = mitre(shape, i + 1);
        const double shortening = hypot(b.x - a.x, b.y - a.y);
        inset = std::min(inset,
                         (1 - LEAST_EDGE_PART) * hypot(to.x - from.x, to.y - from.y) / shortening);
    }
    return inset;
}

/* Box2D wraps a polygon in a skin, so it is shrunk to match. b2PolygonShape::Set would weld
 * vertices that are close, and abort if too few were left. */
b2PolygonShape polygon_of(const clab_shape &shape) {
    const double inset = shape.kind == CLAB_SHAPE_ROUNDED ? 0 : inset_of(shape);
    b2PolygonShape polygon;
    polygon.m_radius = float(inset + shape.rounding + SKIN_OUTSIDE);
    polygon.m_centroid = vector(shape.center);
    polygon.m_count = shape.vertex_count;
    for (int i = 0; i < shape.vertex_count; i++) {
        const clab_vec2 vertex = shape.vertices[i], out = mitre(shape, i);
        polygon.m_vertices[i] = vector({vertex.x - inset * out.x, vertex.y - inset * out.y});
        polygon.m_normals[i] = vector(shape.normals[i]);
    }
    return polygon;
}

b2CircleShape circle_of(clab_vec2 center, double radius) {
    b2CircleShape circle;
    circle.m_p = vector(center);
    circle.m_radius = float(radius);
    return circle;
}

/* An edge cannot be shrunk, so its skin is only what lies outside. */
b2EdgeShape edge_of(const clab_shape &shape) {
    const b2Vec2 from = vector(shape.vertices[0]), to = vector(shape.vertices[1]);
    b2EdgeShape edge;
    if (shape.kind == CLAB_SHAPE_CHAIN)
        edge.SetOneSided(vector(ghost_vertex(&shape, 0)), from, to,
                         vector(ghost_vertex(&shape, 1)));
    else
        edge.SetTwoSided(from, to);
    edge.m_radius = float(SKIN_OUTSIDE);
    return edge;
}

/* The polygon of an outline's first vertex and of those from `first` to `last`. */
b2PolygonShape sector_of(const clab_vec2 *outline, int first, int last) {
    clab_vec2 vertices[b2_maxPolygonVertices] = {outline[0]}, normals[b2_maxPolygonVertices];
    std::copy(outline + first, outline + last + 1, vertices + 1);
    clab_shape sector = {};
    sector.kind = CLAB_SHAPE_POLYGON;
    sector.vertex_count = last - first + 2;
    sector.vertices = vertices;
    sector.normals = normals;
    for (int i = 0; i < sector.vertex_count; i++) {
        const clab_vec2 edge =
            moved_along(vertices[(i + 1) % sector.vertex_count], -1, vertices[i]);
        normals[i] = {edge.y / hypot(edge.x, edge.y), -edge.x / hypot(edge.x, edge.y)};
        sector.center = moved_along(sector.center, 1.0 / sector.vertex_count, vertices[i]);
    }
    return polygon_of(sector);
}

void add_fixture(b2Body &body, b2FixtureDef definition, const b2Shape &shape) {
    definition.shape = &shape;
    body.CreateFixture(&definition);
}

/* Between polygons a thick skin has square corners. So a round shape is a disc at each vertex, and
 * the polygon of its straight sides, cut into sectors if it has too many. */
void add_round(b2Body &body, const b2FixtureDef &definition, const clab_shape &shape) {
    const int count = shape.vertex_count, stride = b2_maxPolygonVertices - 2;
    clab_vec2 outline[2 * b2_maxPolygonVertices];
    for (int i = 0; i < count; i++) {
        add_fixture(body, definition, circle_of(shape.vertices[i], shape.rounding + SKIN_OUTSIDE));
        for (int end = 0; end < 2; end++)
            outline[2 * i + end] =
                moved_along(shape.vertices[(i + end) % count], shape.rounding, shape.normals[i]);
    }
    for (int first = 1; first < 2 * count - 1; first += stride)
        add_fixture(body, definition,
                    sector_of(outline, first, std::min(first + stride, 2 * count - 1)));
}

} // namespace

void add_fixtures(b2Body &body, const b2FixtureDef &definition, const clab_shape &shape) {
    if (shape.kind == CLAB_SHAPE_CIRCLE)
        add_fixture(body, definition, circle_of(shape.center, shape.radius));
    else if (shape.kind == CLAB_SHAPE_SEGMENT || shape.kind == CLAB_SHAPE_CHAIN)
        add_fixture(body, definition, edge_of(shape));
    else if (shape.kind == CLAB_SHAPE_CAPSULE || shape.rounding > b2_polygonRadius)
        add_round(body, definition, shape);
    else
        add_fixture(body, definition, polygon_of(shape));
}
