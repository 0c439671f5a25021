#include "capacity.h"

#include "adapter.h"

/* A step's scratch memory is counted in an int, and grows by half. A shape takes up to 776 bytes of
 * it, and a contact 160. */
enum { MOST_SHAPES = 1800000, MOST_CONTACTS = 8000000 };

/* Box2D does not tell how wide its vectors are: 8 with AVX2, and otherwise this. */
enum { FEWEST_LANES = 4 };

static const size_t COLORS = COUNT_OF((b2Counters){0}.colorCounts);

static clab_status check_count(const capacity *self, size_t count, size_t most, const char *what,
                               clab_error *error) {
    if (count <= most)
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_LIMIT,
                     "the scene has more than %zu %s, the most that Box2D " TEXT_OF(
                         PEER_VERSION) " is sure to step correctly on %d thread%s",
                     most, what, self->threads, self->threads == 1 ? "" : "s");
}

/* Pairs stand in for contacts, which are known only once a step has solved them. */
static clab_status check_pairs(const capacity *self, size_t pairs, clab_error *error) {
    return check_count(self, pairs, self->most_pairs, "pairs of shapes close together", error);
}

clab_status capacity_start(capacity *self, const clab_scene *scene, int threads,
                           clab_error *error) {
    *self = (capacity){.threads = threads};
    size_t moving = 0;
    for (size_t i = 0; i < clab_scene_body_count(scene); i++)
        moving += can_move(scene, i);
    const size_t items = (size_t)threads * MOST_ITEMS_PER_THREAD;
    CLAB_TRY(check_count(self, clab_scene_shape_count(scene), MOST_SHAPES, "shapes", error));
    CLAB_TRY(check_count(self, moving, items, "moving bodies", error));
    /* Each colour may end in a vector that is not full, and has at most one contact of a body. */
    const size_t contacts = (size_t)fmin((double)(FEWEST_LANES * (items - COLORS)), MOST_CONTACTS);
    self->most_pairs = moving * COLORS > contacts ? contacts : 0;
    return CLAB_OK;
}

typedef struct search {
    b2BodyId body;
    size_t pairs;
} search;

static bool is_dynamic(b2BodyId body) {
    return b2Body_GetType(body) == b2_dynamicBody;
}

static bool count_pair(b2ShapeId shape, void *context) {
    search *self = context;
    const b2BodyId other = b2Shape_GetBody(shape);
    self->pairs +=
        !B2_ID_EQUALS(other, self->body) && (is_dynamic(other) || is_dynamic(self->body));
    return true;
}

clab_status capacity_add_shape(capacity *self, b2WorldId world, b2ShapeId shape,
                               clab_error *error) {
    if (self->most_pairs == 0)
        return CLAB_OK;
    search found = {b2Shape_GetBody(shape), 0};
    find_overlaps(world, b2Shape_GetAABB(shape), count_pair, &found);
    self->first_pairs += found.pairs;
    return check_pairs(self, self->first_pairs, error);
}

clab_status capacity_check_step(const capacity *self, b2WorldId world, clab_error *error) {
    if (self->most_pairs == 0)
        return CLAB_OK;
    return check_pairs(self, (size_t)b2World_GetCounters(world).contactCount, error);
}
