#include "dynamics/joint_store.h"

#include "common/vec2.h"
#include "graph/colors.h"

_Static_assert(CLAB_MAX_JOINTS <= 1 << CLAB_SHAPE_BITS, "a key holds a joint's number");

enum { PLACING_GRAIN = 1024 };

/* This is all that tells the types of joint apart. */
/* Plain pins get blocks of their own. */
static uint32_t edge_features(const clab_joint *joint) {
    const uint32_t features = clab_joint_features(joint);
    return features ? features : CLAB_LIGHT_EDGE;
}

static void fill_constants(const clab_joint_store *store, size_t index) {
    const clab_joint *joint = &store->definitions[index];
    const bool spans = joint->type == CLAB_JOINT_DISTANCE;
    const double length = spans ? joint->length : 0;
    const double row[CLAB_JOINT_SIZE] = {
        [CLAB_JOINT_GAP + 3] = length,
        [CLAB_JOINT_AXIS] = 1,
        [CLAB_JOINT_BOUNDS] = joint->limited ? joint->lower - length : -CLAB_NO_LIMIT,
        joint->limited ? joint->upper - length : CLAB_NO_LIMIT,
        joint->motor_speed,
        joint->motor_max,
        [CLAB_JOINT_COIL] = 2 * M_PI * joint->hertz,
        joint->damping,
        spans ? 0 : joint->rest};
    for (int field = 0; field < CLAB_JOINT_SIZE; field++)
        clab_joint_set(store, index, field, row[field]);
}

clab_status clab_joint_store_create(clab_joint_store *store, const clab_joint *definitions,
                                    size_t count, const clab_bodies *bodies,
                                    clab_precision precision, size_t carry_bytes,
                                    clab_error *error) {
    *store =
        (clab_joint_store){count, definitions, .precision = precision, .carry_bytes = carry_bytes};
    if (count == 0)
        return CLAB_OK;
    CLAB_TRY(CLAB_ALLOCATE(store->edges, 1 + count, error));
    CLAB_TRY(CLAB_ALLOCATE(store->carry, (1 + count) * carry_bytes, error));
    CLAB_TRY(
        clab_allocate(&store->rows, 1 + count, CLAB_JOINT_SIZE * clab_real_size(precision), error));
    uint32_t *taken = NULL;
    CLAB_TRY(CLAB_ALLOCATE(taken, bodies->count, error));
    store->edges[CLAB_BLANK_SLOT].color = CLAB_VACANT;
    for (size_t i = 0; i < count; i++) {
        const clab_joint *joint = &definitions[i];
        clab_edge *edge = &store->edges[1 + i];
        *edge = (clab_edge){
            0, (int32_t)i, joint->body_a, joint->body_b, edge_features(joint), CLAB_APART};
        (void)clab_take_color(taken, edge, bodies->inverse_mass,
                              clab_choose_color(taken, edge, bodies->inverse_mass));
        fill_constants(store, i);
    }
    clab_free(taken);
    return CLAB_OK;
}

void clab_joint_store_destroy(clab_joint_store *store) {
    clab_free(store->edges);
    clab_free(store->rows);
    clab_free(store->carry);
}

typedef struct placing {
    const clab_joint_store *store;
    const clab_frames *frames;
} placing;

static inline void set_vector(const clab_joint_store *store, size_t index, int field,
                              clab_vec2 value) {
    clab_joint_set(store, index, field, value.x);
    clab_joint_set(store, index, field + 1, value.y);
}

/* The gap is a small difference of large numbers, so it is taken in double. */
static clab_status place_range(void *context, clab_worker *worker, size_t begin, size_t end) {
    (void)worker;
    const clab_joint_store store = *((const placing *)context)->store;
    const clab_frames frames = *((const placing *)context)->frames;
    const double *angle = frames.bodies->angle;
    for (size_t i = begin; i < end; i++) {
        const clab_joint *joint = &store.definitions[i];
        const clab_pose a = clab_frames_pose(&frames, (size_t)joint->body_a, (clab_vec2){0, 0});
        const clab_pose b = clab_frames_pose(&frames, (size_t)joint->body_b, a.position);
        const clab_vec2 arm_a = pose_rotate(&a, joint->anchor_a);
        const clab_vec2 arm_b = pose_rotate(&b, joint->anchor_b);
        set_vector(&store, i, CLAB_JOINT_ARMS, arm_a);
        set_vector(&store, i, CLAB_JOINT_ARMS + 2, arm_b);
        set_vector(&store, i, CLAB_JOINT_GAP, vec2_add(b.position, vec2_sub(arm_b, arm_a)));
        clab_joint_set(&store, i, CLAB_JOINT_GAP + 2,
                       angle[joint->body_b] - angle[joint->body_a] - joint->reference_angle);
        if (store.edges[1 + i].features & CLAB_SLIDES)
            set_vector(&store, i, CLAB_JOINT_AXIS, pose_rotate(&a, joint->axis));
    }
    return CLAB_OK;
}

void clab_joint_store_place(const clab_joint_store *store, const clab_frames *frames,
                            clab_team *team) {
    placing self = {store, frames};
    if (store->count > 0)
        (void)clab_team_for(team, store->count, PLACING_GRAIN, place_range, &self, NULL);
}
