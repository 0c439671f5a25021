/* Writes a live Box2D 2.4 world as a contactlab scene file. It is C++11, and needs nothing but
 * Box2D 2.4.1 or 2.4.2, so it may be copied into a game:
 *
 *     FILE *file = fopen("level.yaml", "w");
 *     bool written = clab_box2d2_export(world, file);
 *
 * Call it between steps. It changes nothing in the world, and leaves the file open. What a scene
 * cannot say is listed in a comment at the top. It returns false if there is no world or file, the
 * world is in a step, a number is not finite or writing fails.
 *
 * The namespace clab2 is private. */
#ifndef CONTACTLAB_BOX2D2_EXPORT_H
#define CONTACTLAB_BOX2D2_EXPORT_H

/* Not box2d.h, which an installed Box2D 3 could stand in for. */
#include <box2d/b2_body.h>
#include <box2d/b2_chain_shape.h>
#include <box2d/b2_circle_shape.h>
#include <box2d/b2_distance_joint.h>
#include <box2d/b2_edge_shape.h>
#include <box2d/b2_fixture.h>
#include <box2d/b2_polygon_shape.h>
#include <box2d/b2_prismatic_joint.h>
#include <box2d/b2_revolute_joint.h>
#include <box2d/b2_weld_joint.h>
#include <box2d/b2_wheel_joint.h>
#include <box2d/b2_world.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

inline bool clab_box2d2_export(b2World *world, FILE *file);
inline bool clab_box2d2_export(b2World &world, FILE *file);

namespace clab2 {

/* The most that a scene takes, in m and in N or N m. Box2D's users write FLT_MAX for "no bound". */
constexpr float FARTHEST = 1e9F, STRONGEST = 1e24F;

/* A mass that is within this part of its shapes' is theirs, but for rounding. */
constexpr float SAME_MASS = 1e-4F;

/* Box2D's lists have the newest first. The order of making decides its order of solving. */
template <class Item> std::vector<Item *> oldest_first(Item *newest) {
    std::vector<Item *> items;
    for (; newest; newest = newest->GetNext())
        items.push_back(newest);
    std::reverse(items.begin(), items.end());
    return items;
}

/* Two skins rest one slop deep in each other. So a polygon is written with the rest of its skin as
 * a radius, and what rests in the game rests in the scene. */
inline float rounding_of(const b2Shape &polygon) {
    return std::fmax(polygon.m_radius - b2_linearSlop / 2, 0.0F);
}

inline bool is_dynamic(const b2Body &body) {
    return body.GetType() == b2_dynamicBody && body.GetMass() > 0;
}

/* About its centre of mass; Box2D gives it about the origin. 0 if the body cannot be turned. */
inline float inertia_of(const b2Body &body) {
    const float moved = body.GetMass() * b2Dot(body.GetLocalCenter(), body.GetLocalCenter());
    const float inertia = body.GetInertia() - moved;
    return is_dynamic(body) && !body.IsFixedRotation() && inertia > 2 * b2_epsilon * moved ? inertia
                                                                                           : 0;
}

inline double inverse(double value) {
    return value > 0 ? 1 / value : 0;
}

/* The inverse of the effective mass of a joint's angle, and of its gap along a direction. */
inline double angular_response(b2Joint &joint) {
    return inverse(inertia_of(*joint.GetBodyA())) + inverse(inertia_of(*joint.GetBodyB()));
}

inline double linear_response(b2Joint &joint, b2Vec2 direction) {
    direction.Normalize();
    double response = 0;
    for (const b2Body *body : {joint.GetBodyA(), joint.GetBodyB()}) {
        const double lever = b2Cross(joint.GetAnchorB() - body->GetWorldCenter(), direction);
        response += inverse(body->GetMass()) + inverse(inertia_of(*body)) * lever * lever;
    }
    return response;
}

class writer {
  public:
    bool write(b2World &world, FILE *file) {
        put_point("format: 1\ngravity: ", world.GetGravity());
        text += "\nbodies:\n";
        for (b2Body *body : oldest_first(world.GetBodyList()))
            if (!lose(!body->IsEnabled(), "disabled bodies: left out, with their joints"))
                put_body(*body);
        for (b2Joint *joint : oldest_first(world.GetJointList()))
            if (joint->IsEnabled())
                put_joint(*joint);
        const std::string all = comment(world) + text;
        return finite && std::fwrite(all.data(), 1, all.size(), file) == all.size() &&
               std::fflush(file) == 0;
    }

  private:
    std::string text;
    std::map<std::string, long> losses;
    std::map<const b2Body *, size_t> numbers;
    bool finite = true, has_joints = false;

    bool lose(bool lost, const char *what) {
        if (lost)
            losses[what]++;
        return lost;
    }

    /* The fewest digits that read back as the same float. The locale's decimal mark may be any
     * bytes. */
    void put(const char *before, float value) {
        finite = finite && std::isfinite(value);
        char digits[48];
        for (int count = FLT_DIG; count <= FLT_DIG + 3; count++) {
            (void)std::snprintf(digits, sizeof digits, "%.*g", count, double(value));
            if (float(std::strtod(digits, nullptr)) == value)
                break;
        }
        const size_t whole = std::strspn(digits, "+-0123456789e");
        const size_t mark = std::strcspn(digits + whole, "0123456789");
        text.append(before)
            .append(digits, whole)
            .append(mark ? "." : "")
            .append(digits + whole + mark);
    }

    void put_unless(const char *key, float value, float usual) {
        if (value != usual)
            put(key, value);
    }

    void put_point(const char *before, b2Vec2 point) {
        text += before;
        put("[", point.x);
        put(", ", point.y);
        text += "]";
    }

    void put_points(const char *key, const std::vector<b2Vec2> &points) {
        text += key;
        for (size_t i = 0; i < points.size(); i++)
            put_point(i ? ", " : ": [", points[i]);
        text += "]";
    }

    /* ---- Shapes ---- */

    void put_polygon(const b2PolygonShape &polygon) {
        const b2Vec2 *v = polygon.m_vertices;
        if (polygon.m_count == 4 && v[0] == -v[2] && v[1] == -v[3] && b2Abs(v[0]) == b2Abs(v[1]))
            put_point("box: ", 2 * b2Abs(v[0]));
        else
            put_points("polygon", std::vector<b2Vec2>(v, v + polygon.m_count));
        put_unless(", radius: ", rounding_of(polygon), 0);
    }

    void put_chain(std::vector<b2Vec2> points) {
        const bool loop = points.front() == points.back();
        if (!lose(!loop, "open chains and one-sided edges: their ends have no ghost vertices"))
            points.pop_back();
        put_points("chain", points);
        text += loop ? ", loop: true" : "";
    }

    void put_line(const b2Shape &shape) {
        lose(true, "edges and chains: they have no skin, so what rests on one lies 7.5 mm lower");
        if (shape.GetType() == b2Shape::e_chain) {
            const auto &chain = static_cast<const b2ChainShape &>(shape);
            put_chain(std::vector<b2Vec2>(chain.m_vertices, chain.m_vertices + chain.m_count));
            return;
        }
        const auto &edge = static_cast<const b2EdgeShape &>(shape);
        if (edge.m_oneSided)
            put_chain({edge.m_vertex1, edge.m_vertex2});
        else
            put_points("segment", {edge.m_vertex1, edge.m_vertex2});
    }

    void put_geometry(const b2Fixture &fixture) {
        const b2Shape &shape = *fixture.GetShape();
        if (shape.GetType() == b2Shape::e_circle) {
            put("circle: ", shape.m_radius);
            if (static_cast<const b2CircleShape &>(shape).m_p != b2Vec2(0, 0))
                put_point(", offset: ", static_cast<const b2CircleShape &>(shape).m_p);
        } else if (shape.GetType() == b2Shape::e_polygon) {
            put_polygon(static_cast<const b2PolygonShape &>(shape));
        } else {
            put_line(shape);
            return;
        }
        put_unless(", density: ", fixture.GetDensity(), 1);
    }

    void put_shape(const b2Fixture &fixture) {
        const b2Filter &filter = fixture.GetFilterData();
        text += "      - {";
        put_geometry(fixture);
        put_unless(", friction: ", fixture.GetFriction(), 0.6F);
        put_unless(", restitution: ", std::fmin(fixture.GetRestitution(), 1.0F), 0);
        put_unless(", group: ", filter.groupIndex, 0);
        put_unless(", category: ", filter.categoryBits, 1);
        put_unless(", mask: ", filter.maskBits, 0xFFFF);
        text += "}\n";
        lose(fixture.GetRestitution() > 1, "fixtures with a restitution above 1: it is 1");
        lose(fixture.GetRestitutionThreshold() != 1,
             "fixtures with a restitution threshold of their own: see bounce_threshold");
    }

    /* ---- Bodies ---- */

    /* Whether the shapes as they are written give the body's mass. A skin has none in Box2D. */
    static bool has_mass_of(const b2Body &body, const std::vector<b2Fixture *> &fixtures) {
        float mass = 0, inertia = 0;
        b2Vec2 moment(0, 0);
        for (const b2Fixture *fixture : fixtures) {
            if (fixture->GetType() == b2Shape::e_polygon && rounding_of(*fixture->GetShape()) > 0)
                return false;
            b2MassData part;
            fixture->GetMassData(&part);
            mass += part.mass;
            inertia += part.I;
            moment += part.mass * (part.center - body.GetLocalCenter());
        }
        return std::fabs(mass - body.GetMass()) <= SAME_MASS * mass &&
               (inertia_of(body) == 0 ||
                std::fabs(inertia - body.GetInertia()) <= SAME_MASS * inertia_of(body)) &&
               moment.Length() <= SAME_MASS * std::sqrt(mass * inertia);
    }

    void put_dynamics(const b2Body &body, const std::vector<b2Fixture *> &fixtures) {
        const float inertia = inertia_of(body);
        put_unless("\n    linear_damping: ", body.GetLinearDamping(), 0);
        put_unless("\n    angular_damping: ", body.GetAngularDamping(), 0);
        put_unless("\n    gravity_scale: ", body.GetGravityScale(), 1);
        text += inertia > 0 ? "" : "\n    fixed_rotation: true";
        if (has_mass_of(body, fixtures))
            return;
        put("\n    mass_data: {mass: ", body.GetMass());
        put(", inertia: ", inertia > 0 ? inertia : body.GetMass());
        put_point(", center: ", body.GetLocalCenter());
        text += "}";
    }

    void put_motion(const b2Body &body) {
        put_point("  - position: ", body.GetPosition());
        put_unless("\n    angle: ", body.GetAngle(), 0);
        if (body.GetType() == b2_staticBody)
            return;
        if (body.GetLinearVelocity() != b2Vec2(0, 0))
            put_point("\n    velocity: ", body.GetLinearVelocity());
        if (!lose(is_dynamic(body) && inertia_of(body) == 0 && body.GetAngularVelocity() != 0,
                  "spinning bodies without inertia: they do not turn"))
            put_unless("\n    angular_velocity: ", body.GetAngularVelocity(), 0);
        lose(!body.IsAwake(), "bodies asleep: they are awake");
        lose(body.IsBullet(), "bullets: they are plain bodies");
        lose(body.GetType() == b2_dynamicBody && !is_dynamic(body),
             "dynamic bodies without mass: they are kinematic");
    }

    void put_body(b2Body &body) {
        numbers.emplace(&body, numbers.size());
        std::vector<b2Fixture *> solid;
        for (b2Fixture *fixture : oldest_first(body.GetFixtureList()))
            if (!lose(fixture->IsSensor(), "sensors: left out, but for their mass"))
                solid.push_back(fixture);
        put_motion(body);
        if (is_dynamic(body))
            put_dynamics(body, solid);
        else
            text +=
                body.GetType() == b2_staticBody ? "\n    type: static" : "\n    type: kinematic";
        text += "\n    shapes:\n";
        for (const b2Fixture *fixture : solid)
            put_shape(*fixture);
        if (lose(solid.empty(),
                 "bodies without a solid shape: each has a small disc that touches nothing"))
            text += "      - {circle: 0.01, mask: 0}\n";
    }

    /* ---- Joints ---- */

    template <class Joint> Joint &open(const char *type, b2Joint &any) {
        Joint &joint = static_cast<Joint &>(any);
        text += has_joints ? "" : "joints:\n";
        has_joints = true;
        text += std::string("  - {type: ") + type +
                ", a: " + std::to_string(numbers[joint.GetBodyA()]) +
                ", b: " + std::to_string(numbers[joint.GetBodyB()]);
        put_point(", anchor_a: ", joint.GetLocalAnchorA());
        put_point(", anchor_b: ", joint.GetLocalAnchorB());
        text += joint.GetCollideConnected() ? ", collide: true" : "";
        return joint;
    }

    void put_limits(float lower, float upper) {
        put_point(", limits: ", b2Vec2(std::fmax(lower, -FARTHEST), std::fmin(upper, FARTHEST)));
    }

    template <class Joint> void put_drives(const Joint &joint, float most) {
        if (joint.IsLimitEnabled())
            put_limits(joint.GetLowerLimit(), joint.GetUpperLimit());
        if (!joint.IsMotorEnabled() || most <= 0)
            return;
        put(", motor: {speed: ", joint.GetMotorSpeed());
        put(", max: ", std::fmin(most, STRONGEST));
        text += "}";
    }

    /* A scene gives a spring by the frequency and the damping ratio of its effective mass. */
    template <class Joint> void put_spring(const Joint &joint, double response) {
        const double frequency = std::sqrt(joint.GetStiffness() * response);
        if (!(frequency > 0))
            return;
        put(", spring: {hertz: ", float(frequency / (2 * b2_pi)));
        put(", damping: ", float(joint.GetDamping() * response / (2 * frequency)));
        text += "}";
    }

    template <class Joint> b2Vec2 put_axis(Joint &joint) {
        const b2Vec2 axis = joint.GetBodyA()->GetWorldVector(joint.GetLocalAxisA());
        put_point(", axis: ", axis);
        return axis;
    }

    void put_revolute(b2RevoluteJoint &joint) {
        put(", reference_angle: ", joint.GetReferenceAngle());
        put_drives(joint, joint.GetMaxMotorTorque());
    }

    void put_weld(b2WeldJoint &joint) {
        put(", reference_angle: ", joint.GetReferenceAngle());
        put_spring(joint, angular_response(joint));
    }

    void put_prismatic(b2PrismaticJoint &joint) {
        put_axis(joint);
        put(", reference_angle: ", joint.GetReferenceAngle());
        put_drives(joint, joint.GetMaxMotorForce());
    }

    void put_wheel(b2WheelJoint &joint) {
        put_spring(joint, linear_response(joint, put_axis(joint)));
        put_drives(joint, joint.GetMaxMotorTorque());
    }

    /* It is rigid if its limits meet. */
    void put_distance(b2DistanceJoint &joint) {
        const bool rigid = joint.GetMinLength() >= joint.GetMaxLength();
        put(", length: ", rigid ? joint.GetMinLength() : joint.GetLength());
        if (rigid)
            return;
        put_limits(joint.GetMinLength(), joint.GetMaxLength());
        put_spring(joint, linear_response(joint, joint.GetAnchorB() - joint.GetAnchorA()));
    }

    void put_joint(b2Joint &joint) {
        if (lose(!is_dynamic(*joint.GetBodyA()) && !is_dynamic(*joint.GetBodyB()),
                 "joints without a dynamic body: left out"))
            return;
        switch (joint.GetType()) {
        case e_revoluteJoint:
            put_revolute(open<b2RevoluteJoint>("revolute", joint));
            break;
        case e_weldJoint:
            put_weld(open<b2WeldJoint>("weld", joint));
            break;
        case e_prismaticJoint:
            put_prismatic(open<b2PrismaticJoint>("prismatic", joint));
            break;
        case e_wheelJoint:
            put_wheel(open<b2WheelJoint>("wheel", joint));
            break;
        case e_distanceJoint:
            put_distance(open<b2DistanceJoint>("distance", joint));
            break;
        default:
            lose(true, "mouse, motor, friction, pulley and gear joints: left out");
            return;
        }
        text += "}\n";
    }

    /* ---- The world ---- */

    std::string comment(const b2World &world) const {
        /* Only a new world tells the addresses of Box2D's own callbacks. */
        const std::unique_ptr<b2World> plain(new b2World(b2Vec2(0, 0)));
        const b2ContactManager &own = world.GetContactManager(),
                               &usual = plain->GetContactManager();
        std::string lines = "# A world of Box2D 2.4. What a scene cannot say:\n"
                            "# - applied forces and the last impulses: Box2D does not tell them\n";
        if (own.m_contactFilter != usual.m_contactFilter)
            lines += "# - a contact filter callback: groups, categories and masks decide\n";
        if (own.m_contactListener && own.m_contactListener != usual.m_contactListener)
            lines += "# - a contact listener callback: nothing changes a contact\n";
        if (world.GetAllowSleeping())
            lines += "# - sleep is enabled: no body sleeps\n";
        if (world.GetContinuousPhysics())
            lines += "# - continuous collision is enabled: there is none\n";
        for (const auto &loss : losses)
            lines += "# - " + loss.first + " (" + std::to_string(loss.second) + ")\n";
        return lines;
    }
};

} // namespace clab2

inline bool clab_box2d2_export(b2World &world, FILE *file) {
    return file && !world.IsLocked() && clab2::writer().write(world, file);
}

inline bool clab_box2d2_export(b2World *world, FILE *file) {
    return world && clab_box2d2_export(*world, file);
}

#endif
