/* Saved states. Format 1 is, in little-endian order and without padding:
 *
 *     a header
 *     x, y, angle, vx, vy and omega of all bodies, array by array, as doubles; the bodies' carry
 *     for each touching pair: a saved_contact, then the carry of two points
 *     only if the scene has joints: the size of a joint's carry, in 64 bits; then for each joint
 * its six impulses as doubles, and its carry a 64-bit hash of all that */
#include "common/random.h"
#include "dynamics/saved_joints.h"
#include "dynamics/world_internal.h"

#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "states are little-endian");

enum { STATE_FORMAT = 1 };
static const char MAGIC[8] = {'C', 'L', 'A', 'B', 'S', 'T', 'A', 'T'};

typedef struct header {
    char magic[8];
    uint64_t format, scene_hash;
    uint64_t solver_hash; /* of its name: another solver cannot use the carry */
    uint64_t steps, body_count, contact_count, body_carry, point_carry;
    clab_stretch stretch;
} header;

typedef struct saved_contact {
    int32_t shape_a, shape_b;
    uint32_t features, color;
    double normal[2], offset[2], anchors[4], depths[2], impulses[4];
    double origin[CLAB_ORIGIN_SIZE];
} saved_contact;

enum { GEOMETRY_REALS = 10, IMPULSE_REALS = 4 };

static header header_of(const clab_world *world) {
    const char *name = world->config.solver->name;
    header made = {.format = STATE_FORMAT,
                   .solver_hash = clab_hash_bytes(0, name, strlen(name)),
                   .scene_hash = clab_scene_hash(world->scene),
                   .steps = world->stats.steps,
                   .stretch = world->stretch,
                   .body_count = world->bodies.view.count,
                   .body_carry = world->needs.body_carry,
                   .point_carry = world->needs.point_carry};
    memcpy(made.magic, MAGIC, sizeof MAGIC);
    for (size_t slot = CLAB_FIRST_SLOT; slot < world->pairs.slots.count; slot++)
        made.contact_count += clab_edge_acts(&world->pairs.slots.pairs[slot]);
    return made;
}

static size_t bodies_size(const header *head) {
    return head->body_count * (CLAB_STATE_ARRAYS * sizeof(double) + head->body_carry);
}

static size_t contact_size(const header *head) {
    return sizeof(saved_contact) + 2 * head->point_carry;
}

static size_t joints_start(const header *head) {
    return sizeof *head + bodies_size(head) + head->contact_count * contact_size(head);
}

static size_t state_size(const header *head, size_t joints, size_t joint_carry) {
    return joints_start(head) + clab_saved_joints_size(joints, joint_carry) + sizeof(uint64_t);
}

size_t clab_world_save_size(const clab_world *world) {
    const header head = header_of(world);
    return state_size(&head, world->joints.count, world->joints.carry_bytes);
}

/* Where real i of a saved contact is in a row. */
static int row_field(int i) {
    return i < GEOMETRY_REALS ? i : CLAB_ROW_IMPULSES + i - GEOMETRY_REALS;
}

static unsigned char *put(unsigned char *at, const void *bytes, size_t size) {
    memcpy(at, bytes, size);
    return at + size;
}

static unsigned char *put_contact(unsigned char *at, const clab_pairs *pairs, size_t slot) {
    const clab_pair *pair = &pairs->slots.pairs[slot];
    const saved_contact saved = {.shape_a = pair->shape_a,
                                 .shape_b = pair->shape_b,
                                 .features = pair->features,
                                 .color = pair->color};
    at = put(at, &saved, offsetof(saved_contact, normal));
    for (int i = 0; i < GEOMETRY_REALS + IMPULSE_REALS; i++) {
        const double value = clab_row_get(pairs, slot, row_field(i)) + 0.0;
        at = put(at, &value, sizeof value);
    }
    for (size_t i = 0; i < CLAB_ORIGIN_SIZE; i++) {
        const double value = pairs->origin_bytes
                                 ? clab_real_get(pairs->slots.origins, pairs->precision,
                                                 slot * CLAB_ORIGIN_SIZE + i) +
                                       0.0
                                 : CLAB_NO_ORIGIN;
        at = put(at, &value, sizeof value);
    }
    return put(at, clab_pair_carry(pairs, slot, 0), 2 * pairs->point_carry);
}

static void write_state(const clab_world *world, const header *head, const clab_sorter *contacts,
                        unsigned char *bytes) {
    unsigned char *at = put(bytes, head, sizeof *head);
    for (int array = 0; array < CLAB_STATE_ARRAYS; array++)
        at = put(at, world->bodies.state[array], head->body_count * sizeof(double));
    at = put(at, world->bodies.view.carry, head->body_count * head->body_carry);
    for (size_t i = 0; i < contacts->count; i++)
        at = put_contact(at, &world->pairs, (size_t)contacts->items[i].value);
    at = clab_save_joints(&world->joints, at);
    const uint64_t hash = clab_hash_bytes(0, bytes, (size_t)(at - bytes));
    put(at, &hash, sizeof hash);
}

clab_status clab_world_save(const clab_world *world, void *bytes, size_t capacity,
                            clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "save a state", error));
    const header head = header_of(world);
    const size_t size = state_size(&head, world->joints.count, world->joints.carry_bytes);
    if (capacity < size)
        return CLAB_FAIL(error, CLAB_INVALID, "the state takes %zu bytes, not %zu", size, capacity);
    clab_sorter contacts = {0};
    const clab_status status = clab_pairs_sort_touching(&world->pairs, false, &contacts, error);
    if (status == CLAB_OK)
        write_state(world, &head, &contacts, bytes);
    clab_sorter_destroy(&contacts);
    return status;
}

static clab_status damaged(const char *how, clab_error *error) {
    return CLAB_FAIL(error, CLAB_INVALID, "the saved state is damaged: %s", how);
}

static bool has_possible_time(const header *head) {
    const clab_stretch *stretch = &head->stretch;
    return stretch->start_step <= head->steps && stretch->start_time >= 0 && stretch->dt >= 0 &&
           isfinite(clab_stretch_time(stretch, head->steps));
}

static clab_status read_header(const header *own, size_t joints, const unsigned char *bytes,
                               size_t size, header *head, clab_error *error) {
    uint64_t hash = 0;
    if (size < sizeof MAGIC || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return CLAB_FAIL(error, CLAB_INVALID, "this is not a saved state");
    if (size < sizeof *head + sizeof hash)
        return damaged("it is cut short", error);
    memcpy(head, bytes, sizeof *head);
    if (head->format != STATE_FORMAT)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "the state has format %llu; this version reads %d",
                         (unsigned long long)head->format, STATE_FORMAT);
    if (head->body_count > CLAB_MAX_BODIES || head->contact_count > INT32_MAX ||
        head->body_carry > CLAB_MAX_CARRY || head->point_carry > CLAB_MAX_CARRY)
        return damaged("its sizes are impossible", error);
    if (size < state_size(head, 0, 0))
        return damaged("it is cut short", error);
    memcpy(&hash, bytes + size - sizeof hash, sizeof hash);
    const bool whole = hash == clab_hash_bytes(0, bytes, size - sizeof hash);
    if (whole && (head->scene_hash != own->scene_hash || head->body_count != own->body_count))
        return CLAB_FAIL(error, CLAB_INVALID, "the state was saved from another scene or seed");
    const size_t carry = joints > 0 ? clab_saved_joint_carry(bytes + joints_start(head)) : 0;
    if (carry > CLAB_MAX_CARRY)
        return damaged("its sizes are impossible", error);
    const size_t expected = state_size(head, joints, carry);
    if (size != expected)
        return damaged(size < expected ? "it is cut short" : "it is too long", error);
    if (!whole)
        return damaged("its checksum is wrong", error);
    return has_possible_time(head) ? CLAB_OK : damaged("its time is impossible", error);
}

static clab_status check_bodies(const header *head, const unsigned char *at, clab_error *error) {
    for (int array = 0; array < CLAB_STATE_ARRAYS; array++) {
        for (size_t body = 0; body < head->body_count; body++, at += sizeof(double)) {
            double value = 0;
            memcpy(&value, at, sizeof value);
            if (!clab_state_is_sane(array, value))
                return CLAB_FAIL(error, CLAB_INVALID, "the state was saved after body %zu diverged",
                                 body);
        }
    }
    return CLAB_OK;
}

static bool is_possible(const clab_world *world, const saved_contact *saved) {
    const clab_shape *a = clab_scene_shape(world->scene, (size_t)saved->shape_a);
    const clab_shape *b = clab_scene_shape(world->scene, (size_t)saved->shape_b);
    return a && b && a->body != b->body &&
           clab_scene_collides(world->scene, (size_t)saved->shape_a, (size_t)saved->shape_b) &&
           saved->color <= CLAB_OVERFLOW && clab_feature(saved->features, 0) != UINT16_MAX &&
           world->bodies.inverse_mass[a->body] + world->bodies.inverse_mass[b->body] > 0;
}

/* `last_key` is that of the contact before. */
static clab_status read_contact(const clab_world *world, const unsigned char *at, bool with_carry,
                                uint64_t *last_key, clab_pairs *pairs, clab_error *error) {
    saved_contact saved;
    memcpy(&saved, at, sizeof saved);
    if (!is_possible(world, &saved) || clab_shapes_key(saved.shape_a, saved.shape_b) <= *last_key)
        return damaged("it holds an impossible contact", error);
    *last_key = clab_shapes_key(saved.shape_a, saved.shape_b);
    int32_t slot = 0;
    CLAB_TRY(clab_pairs_add(pairs, world->scene, saved.shape_a, saved.shape_b, &slot, error));
    clab_pairs_start_contact(pairs, world->scene, (size_t)slot);
    pairs->slots.pairs[slot].features = saved.features;
    if (!clab_pairs_join_in(pairs, slot, world->bodies.inverse_mass, (int)saved.color))
        return damaged("two contacts of a body have one colour", error);
    for (int i = 0; i < GEOMETRY_REALS + IMPULSE_REALS; i++) {
        double value = 0;
        memcpy(&value, at + offsetof(saved_contact, normal) + (size_t)i * sizeof value,
               sizeof value);
        if (!isfinite(value))
            return damaged("a contact is not finite", error);
        clab_row_set(pairs, (size_t)slot, row_field(i), value);
    }
    for (size_t i = 0; pairs->origin_bytes && i < CLAB_ORIGIN_SIZE; i++)
        clab_real_set(pairs->slots.origins, pairs->precision, (size_t)slot * CLAB_ORIGIN_SIZE + i,
                      saved.origin[i]);
    if (with_carry)
        memcpy(clab_pair_carry(pairs, (size_t)slot, 0), at + sizeof saved, 2 * pairs->point_carry);
    return CLAB_OK;
}

static clab_status read_contacts(const clab_world *world, const header *head, bool with_carry,
                                 const unsigned char *at, clab_pairs *pairs, clab_error *error) {
    CLAB_TRY(clab_pairs_create(pairs, head->body_count, world->pairs.precision,
                               world->pairs.point_carry, error));
    pairs->origin_bytes = world->pairs.origin_bytes;
    uint64_t last_key = 0;
    for (size_t i = 0; i < head->contact_count; i++, at += contact_size(head))
        CLAB_TRY(read_contact(world, at, with_carry, &last_key, pairs, error));
    return CLAB_OK;
}

static void read_bodies(clab_world *world, bool with_carry, const unsigned char *at) {
    const size_t count = world->bodies.view.count;
    for (int array = 0; array < CLAB_STATE_ARRAYS; array++, at += count * sizeof(double))
        memcpy(world->bodies.state[array], at, count * sizeof(double));
    if (with_carry)
        memcpy(world->bodies.view.carry, at, count * world->needs.body_carry);
    else
        memset(world->bodies.view.carry, 0, count * world->needs.body_carry);
}

clab_status clab_world_restore(clab_world *world, const void *bytes, size_t size,
                               clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "restore a state", error));
    const header own = header_of(world);
    header head;
    CLAB_TRY(read_header(&own, world->joints.count, bytes, size, &head, error));
    const unsigned char *bodies = (const unsigned char *)bytes + sizeof head;
    CLAB_TRY(check_bodies(&head, bodies, error));
    const unsigned char *joints = (const unsigned char *)bytes + joints_start(&head);
    if (!clab_saved_joints_are_sound(&world->joints, joints))
        return damaged("a joint's impulse is not finite", error);
    const bool with_carry = head.solver_hash == own.solver_hash &&
                            head.body_carry == own.body_carry &&
                            head.point_carry == own.point_carry;
    clab_pairs pairs = {0};
    const clab_status status =
        read_contacts(world, &head, with_carry, bodies + bodies_size(&head), &pairs, error);
    if (status != CLAB_OK) {
        clab_pairs_destroy(&pairs);
        return status;
    }

    read_bodies(world, with_carry, bodies);
    clab_restore_joints(&world->joints, joints, with_carry);
    clab_body_store_reset_forces(&world->bodies, world->scene);
    pairs.version += world->pairs.version;
    clab_pairs_destroy(&world->pairs);
    world->pairs = pairs;
    world->broadphase.fresh = true;
    world->stretch = head.stretch;
    world->stats = (clab_world_stats){.steps = head.steps,
                                      .manifolds = head.contact_count,
                                      .time = clab_stretch_time(&head.stretch, head.steps)};
    world->audit.kept = world->broken = world->forces_applied = false;
    return world->joints.count > 0 ? clab_world_place(world, error) : CLAB_OK;
}
