/* Writes a live Box2D 3 world as a contactlab scene file. It is C99 or C++, and needs nothing but
 * Box2D 3.1.1 or later, so it may be copied into a game:
 *
 *     FILE *file = fopen("level.yaml", "w");
 *     bool written = clab_box2d3_export(world, file);
 *
 * Call it between steps. It changes nothing in the world, and leaves the file open. What a scene
 * cannot say is listed in a comment at the top. It returns false if the world or the file is not
 * valid, a number is not finite, memory runs out or writing fails.
 *
 * Names that begin with clab3_ or CLAB3_ are private. */
#ifndef CONTACTLAB_BOX2D3_EXPORT_H
#define CONTACTLAB_BOX2D3_EXPORT_H

#include <box2d/box2d.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline bool clab_box2d3_export(b2WorldId world, FILE *file);

/* Box2D's headers state no version. This macro is public since 3.2. */
#ifdef B2_NULL_INDEX
#define CLAB3_HAS_FRAMES 1
#else
#define CLAB3_HAS_FRAMES 0
#endif

#define CLAB3_TURN 6.283185307179586

/* The most that a scene takes, in m and in N or N m. Box2D's users write FLT_MAX for "no bound". */
#define CLAB3_FARTHEST 1e9
#define CLAB3_STRONGEST 1e24

/* A mass that is within this part of its shapes' is theirs, but for rounding. */
#define CLAB3_SAME_MASS 1e-4

/* clang-format off */
#define CLAB3_LOSSES(each) \
    each(SLEEP, "bodies asleep: they are awake") \
    each(BULLET, "bullets: they are plain bodies") \
    each(DISABLED, "disabled bodies: left out, with their joints") \
    each(UNFOUND, "bodies that no query or joint leads to: left out") \
    each(SHAPELESS, "bodies without a solid shape: each has a small disc that touches nothing") \
    each(MASSLESS, "dynamic bodies without mass: they are kinematic") \
    each(INERTIALESS, "spinning bodies without inertia: they do not turn") \
    each(LOCKED, "bodies with a locked x or y: they are free") \
    each(DAMPED, "kinematic bodies with damping: they keep their velocity") \
    each(SENSOR, "sensors: left out, but for their mass") \
    each(PRE_SOLVE, "shapes with pre-solve events: they are always solid") \
    each(ROLLING, "shapes with rolling resistance: they have none") \
    each(CONVEYOR, "shapes with a tangent speed: they have none") \
    each(LIVELY, "shapes with a restitution above 1: it is 1") \
    each(GHOST, "open chains, or runs of one material in a chain: their ends have no ghost vertices") \
    each(FOREIGN, "mouse, motor or other joints that a scene lacks: left out") \
    each(IDLE, "joints without a dynamic body: left out") \
    each(FILTER, "filter joints: each is a rope too long to act") \
    each(TUNED, "joints with a constraint tuning of their own: see joint_hertz and joint_damping") \
    each(SOFT_WELD, "welds with a linear spring: their anchors are pinned") \
    each(BOUNDED, "springs with a range of force: they have no bound")
/* clang-format on */

#define CLAB3_NAME(name, text) CLAB3_##name,
#define CLAB3_TEXT(name, text) text,
enum { CLAB3_LOSSES(CLAB3_NAME) CLAB3_LOSS_COUNT };

typedef struct clab3_list {
    void *items;
    size_t count, room;
} clab3_list;

typedef struct clab3_writer {
    FILE *file; /* NULL in the first pass, which only counts the losses */
    bool failed;
    long losses[CLAB3_LOSS_COUNT];
    clab3_list bodies;  /* b2BodyId */
    clab3_list numbers; /* int, by a body's index: 0 until it is found, later its number + 1 */
    clab3_list joints;  /* b2JointId */
    clab3_list names;   /* int32_t: a hash of each */
    clab3_list scratch; /* the shapes or the joints of one body */
} clab3_writer;

/* Lengthens a list to at least `count` items; new ones are zeros. */
static inline bool clab3_grow(clab3_writer *out, clab3_list *list, size_t count, size_t size) {
    if (count > list->room) {
        char *items = (char *)realloc(list->items, 2 * count * size);
        if (!items) {
            out->failed = true;
            return false;
        }
        memset(items + list->room * size, 0, (2 * count - list->room) * size);
        list->items = items;
        list->room = 2 * count;
    }
    list->count = count > list->count ? count : list->count;
    return true;
}

/* ---- Text ---- */

#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
static inline void
clab3_put(clab3_writer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (out->file && vfprintf(out->file, format, arguments) < 0)
        out->failed = true;
    va_end(arguments);
}

/* The fewest digits that read back as the same float or double. The locale's decimal mark may be
 * any bytes. */
static inline void clab3_digits(clab3_writer *out, const char *before, double value, bool single) {
    out->failed |= !isfinite(value);
    if (!out->file || out->failed)
        return;
    char text[48];
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DIG + 2; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        const double back = strtod(text, NULL);
        if (single ? (float)back == (float)value : back == value)
            break;
    }
    const size_t whole = strspn(text, "+-0123456789e"), mark = strcspn(text + whole, "0123456789");
    clab3_put(out, "%s%.*s%s%s", before, (int)whole, text, mark ? "." : "", text + whole + mark);
}

static inline void clab3_number(clab3_writer *out, const char *before, double value) {
    clab3_digits(out, before, value, (double)(float)value == value);
}

static inline void clab3_unless(clab3_writer *out, const char *key, double value, double usual) {
    if (value != usual)
        clab3_number(out, key, value);
}

static inline void clab3_pair(clab3_writer *out, const char *before, double x, double y) {
    clab3_put(out, "%s", before);
    clab3_number(out, "[", x);
    clab3_number(out, ", ", y);
    clab3_put(out, "]");
}

static inline void clab3_point(clab3_writer *out, const char *before, b2Vec2 point) {
    clab3_pair(out, before, point.x, point.y);
}

/* Takes one character of UTF-8. A control character gives '?', and so does a broken one: Box2D
 * may have cut a name in its middle. */
static inline unsigned long clab3_take_character(const unsigned char **text) {
    unsigned long code = *(*text)++;
    if (code < 0x80)
        return code < ' ' || code > '~' ? '?' : code;
    int more = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : 1;
    const bool leads = code >= 0xC2 && code <= 0xF4;
    for (code &= 0x3FU >> more; more > 0 && (**text & 0xC0) == 0x80; more--)
        code = code << 6 | (*(*text)++ & 0x3FU);
    const bool valid = leads && more == 0 && code >= 0xA0 && code <= 0x10FFFF;
    return valid && (code < 0xD800 || code > 0xDFFF) ? code : '?';
}

/* For lists of hashes, and of ids, which begin with their index. */
static inline int clab3_by_index(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static inline void clab3_sort(const clab3_list *list, size_t size) {
    if (list->count > 0)
        qsort(list->items, list->count, size, clab3_by_index);
}

/* The first pass only notes the hash of a name. The second finds them sorted. */
static inline bool clab3_is_repeated(clab3_writer *out, int32_t hash) {
    clab3_list *names = &out->names;
    if (!out->file) {
        if (clab3_grow(out, names, names->count + 1, sizeof hash))
            ((int32_t *)names->items)[names->count - 1] = hash;
        return false;
    }
    const int32_t *first = (const int32_t *)names->items, *last = first + names->count - 1;
    const int32_t *at =
        (const int32_t *)bsearch(&hash, first, names->count, sizeof hash, clab3_by_index);
    return at && ((at > first && at[-1] == hash) || (at < last && at[1] == hash));
}

/* A scene's names differ from each other and from the bodies' numbers. One that might not gets its
 * body's number after a '#'. */
static inline void clab3_name(clab3_writer *out, const char *name, int number) {
    if (!name || !name[0])
        return;
    uint32_t hash = 0x811C9DC5; /* FNV-1a */
    clab3_put(out, "    name: \"");
    for (const unsigned char *rest = (const unsigned char *)name; *rest;) {
        const unsigned long code = clab3_take_character(&rest);
        hash = (hash ^ (uint32_t)code) * 0x01000193;
        if (code > '~')
            clab3_put(out, code > 0xFFFF ? "\\U%08lX" : "\\u%04lX", code);
        else
            clab3_put(out, "%s%c", code == '"' || code == '\\' ? "\\" : "", (int)code);
    }
    if (clab3_is_repeated(out, (int32_t)(hash >> 1)) || strchr(name, '#') ||
        strchr(" +-.0123456789", name[0]))
        clab3_put(out, " #%d", number);
    clab3_put(out, "\"\n");
}

/* ---- What differs between versions ---- */

static inline double clab3_angle_of(b2Rot rotation) {
    return atan2((double)rotation.s, (double)rotation.c);
}

typedef struct clab3_frame {
    b2Vec2 anchor_a, anchor_b, axis;
    double reference_angle;
} clab3_frame;

#if CLAB3_HAS_FRAMES

static inline clab3_frame clab3_frame_of(b2JointId joint) {
    const b2Transform a = b2Joint_GetLocalFrameA(joint), b = b2Joint_GetLocalFrameB(joint);
    const clab3_frame frame = {a.p, b.p, {a.q.c, a.q.s}, clab3_angle_of(a.q) - clab3_angle_of(b.q)};
    return frame;
}

static inline void clab3_query(b2WorldId world, b2AABB box, b2QueryFilter filter,
                               b2OverlapResultFcn *found, void *context) {
    const b2Pos origin = {0, 0};
    b2World_OverlapAABB(world, origin, box, filter, found, context);
}

static inline bool clab3_is_fixed(b2BodyId body) {
    return b2Body_GetMotionLocks(body).angularZ;
}

static inline bool clab3_is_locked(b2BodyId body) {
    return b2Body_GetMotionLocks(body).linearX || b2Body_GetMotionLocks(body).linearY;
}

static inline bool clab3_is_bounded(b2JointId spring) {
    float lower = 0, upper = 0;
    b2DistanceJoint_GetSpringForceRange(spring, &lower, &upper);
    return lower > -CLAB3_STRONGEST || upper < CLAB3_STRONGEST;
}

#else

static inline clab3_frame clab3_frame_of(b2JointId joint) {
    const clab3_frame frame = {b2Joint_GetLocalAnchorA(joint), b2Joint_GetLocalAnchorB(joint),
                               b2Joint_GetLocalAxisA(joint), b2Joint_GetReferenceAngle(joint)};
    return frame;
}

#define clab3_query b2World_OverlapAABB
#define clab3_is_fixed b2Body_IsFixedRotation
#define clab3_is_locked(body) false
#define clab3_is_bounded(spring) false

#endif

/* ---- Finding the bodies and joints, of which Box2D has no list ---- */

static inline int *clab3_number_of(const clab3_writer *out, b2BodyId body) {
    return (int *)out->numbers.items + body.index1;
}

static inline void clab3_find(clab3_writer *out, b2BodyId body) {
    if (!clab3_grow(out, &out->numbers, (size_t)body.index1 + 1, sizeof(int)) ||
        *clab3_number_of(out, body) != 0 ||
        !clab3_grow(out, &out->bodies, out->bodies.count + 1, sizeof body))
        return;
    *clab3_number_of(out, body) = 1;
    ((b2BodyId *)out->bodies.items)[out->bodies.count - 1] = body;
}

static inline bool clab3_find_owner(b2ShapeId shape, void *out) {
    clab3_find((clab3_writer *)out, b2Shape_GetBody(shape));
    return true;
}

/* A query misses disabled bodies, and those whose shapes have no mask or category. An id is a place
 * and the number of bodies that have had it, so these are found unless that is large. */
static inline void clab3_find_by_id(clab3_writer *out, b2WorldId world, size_t total) {
    enum { MOST_REUSES = 256 };
    const size_t places = out->numbers.count + total;
    for (int reuse = 1; reuse <= MOST_REUSES && out->bodies.count < total; reuse++) {
        for (size_t place = 1; place <= places; place++) {
            const b2BodyId body = {(int32_t)place, (uint16_t)(world.index1 - 1), (uint16_t)reuse};
            if (b2Body_IsValid(body))
                clab3_find(out, body);
        }
    }
}

/* Keeps each joint when it is met from its body a. */
static inline void clab3_follow_joints(clab3_writer *out, b2BodyId body) {
    const int count = b2Body_GetJointCount(body);
    if (count == 0 || !clab3_grow(out, &out->scratch, (size_t)count, sizeof(b2JointId)))
        return;
    b2JointId *joints = (b2JointId *)out->scratch.items;
    b2Body_GetJoints(body, joints, count);
    for (int i = 0; i < count; i++) {
        clab3_find(out, b2Joint_GetBodyA(joints[i]));
        clab3_find(out, b2Joint_GetBodyB(joints[i]));
        if (b2Joint_GetBodyA(joints[i]).index1 == body.index1 &&
            clab3_grow(out, &out->joints, out->joints.count + 1, sizeof(b2JointId)))
            ((b2JointId *)out->joints.items)[out->joints.count - 1] = joints[i];
    }
}

/* Leaves both in the order of their making, which decides Box2D's order of solving. */
static inline void clab3_gather(clab3_writer *out, b2WorldId world) {
    const b2AABB everywhere = {{-FLT_MAX / 4, -FLT_MAX / 4}, {FLT_MAX / 4, FLT_MAX / 4}};
    const b2QueryFilter all = {UINT64_MAX, UINT64_MAX};
    const size_t total = (size_t)b2World_GetCounters(world).bodyCount;
    clab3_query(world, everywhere, all, clab3_find_owner, out);
    clab3_find_by_id(out, world, total);
    for (size_t i = 0; i < out->bodies.count; i++)
        clab3_follow_joints(out, ((b2BodyId *)out->bodies.items)[i]);
    out->losses[CLAB3_UNFOUND] = (long)(total - out->bodies.count);
    clab3_sort(&out->bodies, sizeof(b2BodyId));
    clab3_sort(&out->joints, sizeof(b2JointId));
}

/* ---- Shapes ---- */

static inline bool clab3_same_point(b2Vec2 a, b2Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool clab3_is_box(const b2Polygon *polygon) {
    const b2Vec2 *v = polygon->vertices;
    return polygon->count == 4 && clab3_same_point(v[0], b2Neg(v[2])) &&
           clab3_same_point(v[1], b2Neg(v[3])) && fabsf(v[0].x) == fabsf(v[1].x) &&
           fabsf(v[0].y) == fabsf(v[1].y);
}

static inline void clab3_points(clab3_writer *out, const char *key, const b2Vec2 *points,
                                int count) {
    clab3_put(out, "%s: [", key);
    for (int i = 0; i < count; i++)
        clab3_point(out, i ? ", " : "", points[i]);
    clab3_put(out, "]");
}

static inline void clab3_polygon(clab3_writer *out, b2Polygon polygon) {
    if (clab3_is_box(&polygon))
        clab3_point(out, "box: ", b2MulSV(2, b2Abs(polygon.vertices[0])));
    else
        clab3_points(out, polygon.count == 2 ? "capsule" : "polygon", polygon.vertices,
                     polygon.count);
    clab3_unless(out, ", radius: ", polygon.radius, 0);
}

static inline void clab3_convex(clab3_writer *out, b2ShapeId shape) {
    const b2ShapeType type = b2Shape_GetType(shape);
    if (type == b2_circleShape) {
        const b2Circle circle = b2Shape_GetCircle(shape);
        clab3_number(out, "circle: ", circle.radius);
        if (!clab3_same_point(circle.center, b2Vec2_zero))
            clab3_point(out, ", offset: ", circle.center);
    } else if (type == b2_capsuleShape) {
        const b2Capsule capsule = b2Shape_GetCapsule(shape);
        const b2Vec2 ends[2] = {capsule.center1, capsule.center2};
        clab3_points(out, capsule.radius > 0 ? "capsule" : "segment", ends, 2);
        clab3_unless(out, ", radius: ", capsule.radius, 0);
    } else if (type == b2_segmentShape) {
        const b2Vec2 ends[2] = {b2Shape_GetSegment(shape).point1, b2Shape_GetSegment(shape).point2};
        clab3_points(out, "segment", ends, 2);
    } else {
        clab3_polygon(out, b2Shape_GetPolygon(shape));
    }
    if (type != b2_segmentShape)
        clab3_unless(out, ", density: ", b2Shape_GetDensity(shape), 1);
}

/* Whether `next` is the link after `link`, and alike. */
static inline bool clab3_continues(b2ShapeId link, b2ShapeId next) {
    if (b2Shape_GetType(next) != b2_chainSegmentShape)
        return false;
    const b2ChainSegment a = b2Shape_GetChainSegment(link), b = b2Shape_GetChainSegment(next);
    const b2Filter first = b2Shape_GetFilter(link), second = b2Shape_GetFilter(next);
    return clab3_same_point(a.segment.point2, b.segment.point1) &&
           clab3_same_point(a.ghost2, b.segment.point2) &&
           b2Shape_GetFriction(link) == b2Shape_GetFriction(next) &&
           b2Shape_GetRestitution(link) == b2Shape_GetRestitution(next) &&
           first.categoryBits == second.categoryBits && first.maskBits == second.maskBits &&
           first.groupIndex == second.groupIndex;
}

/* Writes the chain that begins with the first shape. Returns the number of its links. */
static inline int clab3_chain(clab3_writer *out, const b2ShapeId *shapes, int count) {
    int links = 1;
    while (links < count && clab3_continues(shapes[links - 1], shapes[links]))
        links++;
    for (int i = 0; i < links; i++)
        clab3_point(out, i ? ", " : "chain: [", b2Shape_GetChainSegment(shapes[i]).segment.point1);
    const bool loop = clab3_continues(shapes[links - 1], shapes[0]);
    if (!loop)
        clab3_point(out, ", ", b2Shape_GetChainSegment(shapes[links - 1]).segment.point2);
    clab3_put(out, loop ? "], loop: true" : "]");
    out->losses[CLAB3_GHOST] += !loop;
    return links;
}

static inline void clab3_surface(clab3_writer *out, b2ShapeId shape) {
    const b2Filter filter = b2Shape_GetFilter(shape);
    clab3_unless(out, ", friction: ", b2Shape_GetFriction(shape), 0.6F);
    clab3_unless(out, ", restitution: ", fminf(b2Shape_GetRestitution(shape), 1), 0);
    if (filter.groupIndex != 0)
        clab3_put(out, ", group: %d", filter.groupIndex);
    if (filter.categoryBits != 1)
        clab3_put(out, ", category: 0x%llX", (unsigned long long)filter.categoryBits);
    if (filter.maskBits != UINT64_MAX)
        clab3_put(out, ", mask: 0x%llX", (unsigned long long)filter.maskBits);
}

static inline void clab3_note_shape(clab3_writer *out, b2ShapeId shape) {
    const b2SurfaceMaterial material = b2Shape_GetSurfaceMaterial(shape);
    out->losses[CLAB3_SENSOR] += b2Shape_IsSensor(shape);
    out->losses[CLAB3_PRE_SOLVE] += b2Shape_ArePreSolveEventsEnabled(shape);
    out->losses[CLAB3_ROLLING] += material.rollingResistance != 0;
    out->losses[CLAB3_CONVEYOR] += material.tangentSpeed != 0;
    out->losses[CLAB3_LIVELY] += material.restitution > 1;
}

/* Puts a body's solid shapes in the scratch list, oldest first. Returns their number. */
static inline int clab3_solid_shapes(clab3_writer *out, b2BodyId body) {
    const int count = b2Body_GetShapeCount(body);
    if (count == 0 || !clab3_grow(out, &out->scratch, 2 * (size_t)count, sizeof(b2ShapeId)))
        return 0;
    b2ShapeId *shapes = (b2ShapeId *)out->scratch.items, *newest_first = shapes + count;
    b2Body_GetShapes(body, newest_first, count);
    int solid = 0;
    for (int i = count - 1; i >= 0; i--) {
        clab3_note_shape(out, newest_first[i]);
        if (!b2Shape_IsSensor(newest_first[i]))
            shapes[solid++] = newest_first[i];
    }
    return solid;
}

static inline void clab3_shapes(clab3_writer *out, const b2ShapeId *shapes, int count) {
    clab3_put(out, "    shapes:\n%s", count ? "" : "      - {circle: 0.01, mask: 0}\n");
    out->losses[CLAB3_SHAPELESS] += count == 0;
    for (int i = 0; i < count; i++) {
        clab3_put(out, "      - {");
        if (b2Shape_GetType(shapes[i]) == b2_chainSegmentShape)
            i += clab3_chain(out, shapes + i, count - i) - 1;
        else
            clab3_convex(out, shapes[i]);
        clab3_surface(out, shapes[i]);
        clab3_put(out, "}\n");
    }
}

/* ---- Bodies ---- */

/* Box2D only estimates the mass of a rounded polygon, so that one is left at 0, to be stated. */
static inline b2MassData clab3_mass_of(b2ShapeId shape) {
    const float density = b2Shape_GetDensity(shape);
    b2MassData mass = {0, {0, 0}, 0};
    if (b2Shape_GetType(shape) == b2_circleShape) {
        const b2Circle circle = b2Shape_GetCircle(shape);
        mass = b2ComputeCircleMass(&circle, density);
    } else if (b2Shape_GetType(shape) == b2_capsuleShape) {
        const b2Capsule capsule = b2Shape_GetCapsule(shape);
        mass = b2ComputeCapsuleMass(&capsule, density);
    } else if (b2Shape_GetType(shape) == b2_polygonShape && b2Shape_GetPolygon(shape).radius == 0) {
        const b2Polygon polygon = b2Shape_GetPolygon(shape);
        mass = b2ComputePolygonMass(&polygon, density);
    }
#if !CLAB3_HAS_FRAMES /* 3.1 gives it about the body's origin */
    mass.rotationalInertia -= mass.mass * b2LengthSquared(mass.center);
#endif
    return mass;
}

/* Writes the body's mass, unless its shapes give the same. */
static inline void clab3_mass(clab3_writer *out, b2BodyId body, const b2ShapeId *shapes,
                              int count) {
    const b2MassData own = b2Body_GetMassData(body);
    double mass = 0, inertia = 0, x = 0, y = 0; /* about the body's own centre */
    for (int i = 0; i < count; i++) {
        const b2MassData part = clab3_mass_of(shapes[i]);
        const b2Vec2 arm = b2Sub(part.center, own.center);
        mass += part.mass;
        inertia += part.rotationalInertia + part.mass * b2LengthSquared(arm);
        x += part.mass * arm.x;
        y += part.mass * arm.y;
    }
    const double wanted = own.rotationalInertia > 0 ? own.rotationalInertia : inertia;
    if (fabs(mass - own.mass) <= CLAB3_SAME_MASS * mass &&
        fabs(inertia - wanted) <= CLAB3_SAME_MASS * inertia &&
        hypot(x, y) <= CLAB3_SAME_MASS * sqrt(mass * inertia))
        return;
    clab3_number(out, "    mass_data: {mass: ", own.mass);
    clab3_number(out, ", inertia: ", own.rotationalInertia > 0 ? own.rotationalInertia : own.mass);
    clab3_point(out, ", center: ", own.center);
    clab3_put(out, "}\n");
}

static inline bool clab3_is_dynamic(b2BodyId body) {
    return b2Body_GetType(body) == b2_dynamicBody && b2Body_GetMass(body) > 0;
}

static inline void clab3_line_unless(clab3_writer *out, const char *key, double value,
                                     double usual) {
    clab3_unless(out, key, value, usual);
    clab3_put(out, "%s", value != usual ? "\n" : "");
}

static inline void clab3_motion(clab3_writer *out, b2BodyId body) {
    const bool dynamic = clab3_is_dynamic(body);
    const bool fixed = dynamic && (clab3_is_fixed(body) || b2Body_GetRotationalInertia(body) == 0);
    const float spin = b2Body_GetAngularVelocity(body);
    const bool single = sizeof b2Body_GetPosition(body).x == sizeof(float);
    clab3_digits(out, "  - position: [", b2Body_GetPosition(body).x, single);
    clab3_digits(out, ", ", b2Body_GetPosition(body).y, single);
    clab3_put(out, "]\n");
    clab3_line_unless(out, "    angle: ", clab3_angle_of(b2Body_GetRotation(body)), 0);
    if (!clab3_same_point(b2Body_GetLinearVelocity(body), b2Vec2_zero)) {
        clab3_point(out, "    velocity: ", b2Body_GetLinearVelocity(body));
        clab3_put(out, "\n");
    }
    clab3_line_unless(out, "    angular_velocity: ", fixed || clab3_is_fixed(body) ? 0 : spin, 0);
    out->losses[CLAB3_INERTIALESS] += fixed && !clab3_is_fixed(body) && spin != 0;
    if (!dynamic) {
        clab3_put(out, "    type: %s\n",
                  b2Body_GetType(body) == b2_staticBody ? "static" : "kinematic");
        return;
    }
    clab3_line_unless(out, "    linear_damping: ", b2Body_GetLinearDamping(body), 0);
    clab3_line_unless(out, "    angular_damping: ", b2Body_GetAngularDamping(body), 0);
    clab3_line_unless(out, "    gravity_scale: ", b2Body_GetGravityScale(body), 1);
    clab3_put(out, "%s", fixed ? "    fixed_rotation: true\n" : "");
}

static inline void clab3_body(clab3_writer *out, b2BodyId body) {
    const bool moves = b2Body_GetType(body) != b2_staticBody, dynamic = clab3_is_dynamic(body);
    out->losses[CLAB3_SLEEP] += moves && !b2Body_IsAwake(body);
    out->losses[CLAB3_BULLET] += b2Body_IsBullet(body);
    out->losses[CLAB3_LOCKED] += moves && clab3_is_locked(body);
    out->losses[CLAB3_MASSLESS] += b2Body_GetType(body) == b2_dynamicBody && !dynamic;
    out->losses[CLAB3_DAMPED] +=
        moves && !dynamic && b2Body_GetLinearDamping(body) + b2Body_GetAngularDamping(body) > 0;
    clab3_motion(out, body);
    clab3_name(out, b2Body_GetName(body), *clab3_number_of(out, body) - 1);
    const int count = clab3_solid_shapes(out, body);
    if (dynamic)
        clab3_mass(out, body, (const b2ShapeId *)out->scratch.items, count);
    clab3_shapes(out, (const b2ShapeId *)out->scratch.items, count);
}

/* ---- Joints ---- */

static inline void clab3_limits(clab3_writer *out, bool enabled, double lower, double upper) {
    if (enabled)
        clab3_pair(out, ", limits: ", fmax(lower, -CLAB3_FARTHEST), fmin(upper, CLAB3_FARTHEST));
}

/* This and the next return whether there is one. */
static inline bool clab3_motor(clab3_writer *out, bool enabled, double speed, double most) {
    if (!enabled || most <= 0)
        return false;
    clab3_number(out, ", motor: {speed: ", speed);
    clab3_number(out, ", max: ", fmin(most, CLAB3_STRONGEST));
    clab3_put(out, "}");
    return true;
}

static inline bool clab3_spring(clab3_writer *out, bool enabled, double hertz, double damping,
                                double rest) {
    if (!enabled || hertz <= 0)
        return false;
    clab3_number(out, ", spring: {hertz: ", hertz);
    clab3_number(out, ", damping: ", damping);
    clab3_unless(out, ", rest: ", rest, 0);
    clab3_put(out, "}");
    return true;
}

/* The four types with drives name their functions alike. */
#define CLAB3_MOTOR(out, Type, joint, Effort)                                                      \
    clab3_motor(out, Type##_IsMotorEnabled(joint), Type##_GetMotorSpeed(joint),                    \
                Type##_GetMaxMotor##Effort(joint))
#define CLAB3_SPRING(out, Type, joint, rest)                                                       \
    clab3_spring(out, Type##_IsSpringEnabled(joint), Type##_GetSpringHertz(joint),                 \
                 Type##_GetSpringDampingRatio(joint), rest)
#define CLAB3_DRIVES(out, Type, joint, Effort, rest)                                               \
    (clab3_limits(out, Type##_IsLimitEnabled(joint), Type##_GetLowerLimit(joint),                  \
                  Type##_GetUpperLimit(joint)),                                                    \
     CLAB3_MOTOR(out, Type, joint, Effort), CLAB3_SPRING(out, Type, joint, rest))

static inline double clab3_on_turn_of(double angle, double near_to) {
    return angle + CLAB3_TURN * round((near_to - angle) / CLAB3_TURN);
}

/* A scene counts whole turns and Box2D does not, so the reference is put on the turn that the
 * bodies are on. Returns the joint's angle. */
static inline double clab3_reference(clab3_writer *out, b2JointId joint) {
    const double between = clab3_angle_of(b2Body_GetRotation(b2Joint_GetBodyB(joint))) -
                           clab3_angle_of(b2Body_GetRotation(b2Joint_GetBodyA(joint)));
    const double reference = clab3_on_turn_of(clab3_frame_of(joint).reference_angle, between);
    clab3_number(out, ", reference_angle: ", reference);
    return between - reference;
}

static inline void clab3_axis(clab3_writer *out, b2JointId joint) {
    clab3_point(out, ", axis: ",
                b2Body_GetWorldVector(b2Joint_GetBodyA(joint), clab3_frame_of(joint).axis));
}

static inline void clab3_revolute(clab3_writer *out, b2JointId joint) {
    /* In 3.1 the spring's target does not count from the reference angle. */
    const double target = b2RevoluteJoint_GetTargetAngle(joint) -
                          (CLAB3_HAS_FRAMES ? 0 : clab3_frame_of(joint).reference_angle);
    const double rest = clab3_on_turn_of(target, clab3_reference(out, joint));
    (void)CLAB3_DRIVES(out, b2RevoluteJoint, joint, Torque, rest);
}

static inline void clab3_weld(clab3_writer *out, b2JointId joint) {
    clab3_reference(out, joint);
    clab3_spring(out, true, b2WeldJoint_GetAngularHertz(joint),
                 b2WeldJoint_GetAngularDampingRatio(joint), 0);
    out->losses[CLAB3_SOFT_WELD] += b2WeldJoint_GetLinearHertz(joint) > 0;
}

static inline void clab3_prismatic(clab3_writer *out, b2JointId joint) {
    clab3_axis(out, joint);
    clab3_reference(out, joint);
    (void)CLAB3_DRIVES(out, b2PrismaticJoint, joint, Force,
                       b2PrismaticJoint_GetTargetTranslation(joint));
}

static inline void clab3_wheel(clab3_writer *out, b2JointId joint) {
    clab3_axis(out, joint);
    (void)CLAB3_DRIVES(out, b2WheelJoint, joint, Torque, 0);
}

/* It is rigid unless its spring is enabled, whatever its limits and motor say. */
static inline void clab3_distance(clab3_writer *out, b2JointId joint) {
    const float lower = b2DistanceJoint_GetMinLength(joint),
                upper = b2DistanceJoint_GetMaxLength(joint);
    const bool limited = b2DistanceJoint_IsLimitEnabled(joint);
    clab3_number(out, ", length: ", b2DistanceJoint_GetLength(joint));
    if (!b2DistanceJoint_IsSpringEnabled(joint) || (limited && lower >= upper))
        return;
    const bool motor = CLAB3_MOTOR(out, b2DistanceJoint, joint, Force);
    const bool spring = CLAB3_SPRING(out, b2DistanceJoint, joint, 0);
    clab3_limits(out, limited || !(motor || spring), limited ? lower : 0,
                 limited ? upper : CLAB3_FARTHEST);
    out->losses[CLAB3_BOUNDED] += spring && clab3_is_bounded(joint);
}

static inline void clab3_filter(clab3_writer *out, b2JointId joint) {
    (void)joint;
    clab3_limits(out, true, 0, CLAB3_FARTHEST);
    out->losses[CLAB3_FILTER]++;
}

typedef struct clab3_joint_kind {
    b2JointType type;
    const char *name;
    void (*write)(clab3_writer *out, b2JointId joint);
} clab3_joint_kind;

/* NULL if a scene has none such. */
static inline const clab3_joint_kind *clab3_kind_of(b2JointId joint) {
    static const clab3_joint_kind kinds[] = {{b2_revoluteJoint, "revolute", clab3_revolute},
                                             {b2_weldJoint, "weld", clab3_weld},
                                             {b2_prismaticJoint, "prismatic", clab3_prismatic},
                                             {b2_wheelJoint, "wheel", clab3_wheel},
                                             {b2_distanceJoint, "distance", clab3_distance},
                                             {b2_filterJoint, "distance", clab3_filter}};
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++)
        if (kinds[i].type == b2Joint_GetType(joint))
            return &kinds[i];
    return NULL;
}

/* Returns whether the scene has it. */
static inline bool clab3_joint(clab3_writer *out, const char *before, b2JointId joint) {
    const b2BodyId a = b2Joint_GetBodyA(joint), b = b2Joint_GetBodyB(joint);
    const clab3_joint_kind *kind = clab3_kind_of(joint);
    if (!b2Body_IsEnabled(a) || !b2Body_IsEnabled(b))
        return false;
    if (!kind || !(clab3_is_dynamic(a) || clab3_is_dynamic(b))) {
        out->losses[kind ? CLAB3_IDLE : CLAB3_FOREIGN]++;
        return false;
    }
    clab3_put(out, "%s  - {type: %s, a: %d, b: %d", before, kind->name,
              *clab3_number_of(out, a) - 1, *clab3_number_of(out, b) - 1);
    clab3_point(out, ", anchor_a: ", clab3_frame_of(joint).anchor_a);
    clab3_point(out, ", anchor_b: ", clab3_frame_of(joint).anchor_b);
    kind->write(out, joint);
    clab3_put(out, "%s}\n", b2Joint_GetCollideConnected(joint) ? ", collide: true" : "");
    float hertz = 0, damping = 0;
    b2Joint_GetConstraintTuning(joint, &hertz, &damping);
    out->losses[CLAB3_TUNED] += hertz != 60 || damping != 2;
    return true;
}

/* ---- The world ---- */

static inline void clab3_scene(clab3_writer *out, b2WorldId world) {
    clab3_point(out, "format: 1\ngravity: ", b2World_GetGravity(world));
    clab3_put(out, "\nbodies:\n");
    int written = 0;
    for (size_t i = 0; i < out->bodies.count; i++) {
        const b2BodyId body = ((b2BodyId *)out->bodies.items)[i];
        out->losses[CLAB3_DISABLED] += !b2Body_IsEnabled(body);
        if (b2Body_IsEnabled(body)) {
            *clab3_number_of(out, body) = ++written;
            clab3_body(out, body);
        }
    }
    const char *heading = "joints:\n";
    for (size_t i = 0; i < out->joints.count; i++)
        if (clab3_joint(out, heading, ((b2JointId *)out->joints.items)[i]))
            heading = "";
}

static inline void clab3_comment(clab3_writer *out, b2WorldId world) {
    static const char *const texts[] = {CLAB3_LOSSES(CLAB3_TEXT)};
    const b2Version version = b2GetVersion();
    clab3_put(out,
              "# A world of Box2D %d.%d.%d. What a scene cannot say:\n"
              "# - callbacks, contact tuning, applied forces and the last impulses: Box2D does not "
              "tell them\n",
              version.major, version.minor, version.revision);
    if (b2World_IsSleepingEnabled(world))
        clab3_put(out, "# - sleep is enabled: no body sleeps\n");
    if (b2World_IsContinuousEnabled(world))
        clab3_put(out, "# - continuous collision is enabled: there is none\n");
    if (b2World_GetRestitutionThreshold(world) != 1) {
        clab3_number(out, "# - the restitution threshold: give a solver bounce_threshold=",
                     b2World_GetRestitutionThreshold(world));
        clab3_put(out, "\n");
    }
    if (b2GetLengthUnitsPerMeter() != 1) {
        clab3_number(out, "# - a metre is ", b2GetLengthUnitsPerMeter());
        clab3_put(out, " units: each unit is taken for a metre\n");
    }
    for (int loss = 0; loss < CLAB3_LOSS_COUNT; loss++)
        if (out->losses[loss] > 0)
            clab3_put(out, "# - %s (%ld)\n", texts[loss], out->losses[loss]);
}

static inline bool clab_box2d3_export(b2WorldId world, FILE *file) {
    if (!file || !b2World_IsValid(world))
        return false;
    clab3_writer out;
    memset(&out, 0, sizeof out);
    clab3_gather(&out, world);
    if (!out.failed)
        clab3_scene(&out, world);
    if (!out.failed) {
        out.file = file;
        clab3_sort(&out.names, sizeof(int32_t));
        clab3_comment(&out, world);
        clab3_scene(&out, world);
    }
    free(out.bodies.items);
    free(out.numbers.items);
    free(out.joints.items);
    free(out.names.items);
    free(out.scratch.items);
    return fflush(file) == 0 && !out.failed;
}

#endif
