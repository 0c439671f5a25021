/* The matrix is J M^-1 J^T, with a node for each joint, in which the joints of one body are all
 * coupled. A body with many joints, a hub, would make that dense. It stays an unknown instead, as
 * all bodies do in Baraff, "Linear-time dynamics using Lagrange multipliers", 1996. */
#include "direct/analysis.h"

#include "direct/ordering.h"

#include <math.h>

enum { NONE = -1, MOST_JOINTS_OF_A_LINK = 8 };

/* A mesh takes about this many products for each block of its factor, at the limit of blocks. */
#define PRODUCTS_PER_BLOCK 100

/* Shares of the diagonal. The least is well above rounding. Loops get more, as far as their
 * masses allow: a row is blunted once the ratio of two masses nears the reciprocal. */
#define LEAST_REGULARITY 1e-13
#define LOOP_REGULARITY 1e-9
#define REGULARITY_AT_EQUAL_MASSES 1e-6

typedef struct body_entry {
    int32_t parent; /* in the forest of the mechanisms */
    int32_t mechanism, link, degree;
    int32_t last_end; /* of its joints in its mechanism */
} body_entry;

typedef struct analysis {
    clab_mechanisms *all;
    const clab_scene *scene;
    body_entry *bodies;
    int32_t *earlier_ends; /* for each end, another at the same body */
    int32_t *nodes;
    size_t meeting_count, start_count;
    clab_ordering ordering;
} analysis;

static bool is_dynamic(const analysis *self, int32_t body) {
    return clab_scene_body(self->scene, (size_t)body)->type == CLAB_BODY_DYNAMIC;
}

static body_entry *root_of(body_entry *bodies, int32_t body) {
    while (bodies[body].parent != body)
        body = bodies[body].parent = bodies[bodies[body].parent].parent;
    return &bodies[body];
}

static body_entry *root_of_joint(const analysis *self, const clab_joint *joint) {
    return root_of(self->bodies, is_dynamic(self, joint->body_a) ? joint->body_a : joint->body_b);
}

static void connect_bodies(const analysis *self) {
    for (size_t i = 0; i < clab_scene_body_count(self->scene); i++)
        self->bodies[i] = (body_entry){(int32_t)i, NONE, NONE, 0, NONE};
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++) {
        const clab_joint *joint = clab_scene_joint(self->scene, i);
        if (is_dynamic(self, joint->body_a) && is_dynamic(self, joint->body_b))
            root_of(self->bodies, joint->body_b)->parent = root_of_joint(self, joint)->parent;
    }
}

static void count_end(const analysis *self, clab_mechanism *mechanism, int32_t body) {
    if (!is_dynamic(self, body)) {
        mechanism->link_count++;
    } else if (self->bodies[body].degree++ == 0) {
        self->bodies[body].link = mechanism->dynamic_count++;
        mechanism->link_count++;
    }
}

static clab_status count_mechanisms(const analysis *self, size_t *links, clab_error *error) {
    clab_mechanisms *all = self->all;
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++) {
        const clab_joint *joint = clab_scene_joint(self->scene, i);
        body_entry *root = root_of_joint(self, joint);
        if (root->mechanism == NONE) {
            CLAB_TRY(CLAB_RESERVE(all->items, all->count + 1, error));
            all->items[all->count] = (clab_mechanism){.factor.size = 2};
            root->mechanism = (int32_t)all->count++;
        }
        clab_mechanism *mechanism = &all->items[root->mechanism];
        mechanism->coupling_count++;
        count_end(self, mechanism, joint->body_a);
        count_end(self, mechanism, joint->body_b);
    }
    for (size_t i = 0; i < all->count; i++)
        *links += (size_t)all->items[i].link_count;
    return CLAB_OK;
}

static void add_coupling(const analysis *self, size_t index) {
    const clab_joint *joint = clab_scene_joint(self->scene, index);
    clab_mechanism *mechanism = &self->all->items[root_of_joint(self, joint)->mechanism];
    clab_coupling *coupling = &mechanism->couplings[mechanism->coupling_count++];
    *coupling = (clab_coupling){
        .features = clab_joint_features(joint), .definition = joint, .joint = (int32_t)index};
    for (int side = 0; side < 2; side++) {
        const int32_t body = side ? joint->body_b : joint->body_a;
        coupling->links[side] =
            is_dynamic(self, body) ? self->bodies[body].link : mechanism->link_count++;
        mechanism->links[coupling->links[side]] = (clab_link){.body = body, .node = CLAB_NO_NODE};
    }
    mechanism->driven |= (coupling->features & (CLAB_HAS_MOTOR | CLAB_HAS_LIMITS)) != 0;
    if (coupling->features & (CLAB_LOCKS_ANGLE | CLAB_HAS_DRIVES))
        mechanism->factor.size = CLAB_COORDINATES;
}

static void fill_mechanisms(const analysis *self) {
    clab_link *links = self->all->links;
    clab_coupling *couplings = self->all->couplings;
    for (size_t i = 0; i < self->all->count; i++) {
        clab_mechanism *mechanism = &self->all->items[i];
        mechanism->links = links;
        mechanism->couplings = couplings;
        links += mechanism->link_count;
        couplings += mechanism->coupling_count;
        mechanism->link_count = mechanism->dynamic_count;
        mechanism->coupling_count = 0;
    }
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++)
        add_coupling(self, i);
}

/* The world counts as one body, to which a fixed rotation is one more joint. */
static void judge_loops(const analysis *self, clab_mechanism *mechanism) {
    double lightest = INFINITY, heaviest = 0;
    int32_t fixed = 0;
    for (int32_t i = 0; i < mechanism->dynamic_count; i++) {
        const size_t body = (size_t)mechanism->links[i].body;
        lightest = fmin(lightest, clab_scene_body(self->scene, body)->mass);
        heaviest = fmax(heaviest, clab_scene_body(self->scene, body)->mass);
        fixed += clab_scene_traits(self->scene, body)->fixed_rotation;
    }
    const bool grounded = fixed > 0 || mechanism->link_count > mechanism->dynamic_count;
    mechanism->loops = mechanism->coupling_count + fixed >= mechanism->dynamic_count + grounded;
    const double allowed = fmin(LOOP_REGULARITY, REGULARITY_AT_EQUAL_MASSES * lightest / heaviest);
    mechanism->regularity = fmax(LEAST_REGULARITY, mechanism->loops ? allowed : 0);
}

static clab_link *link_at(const clab_mechanism *mechanism, int32_t end) {
    return &mechanism->links[mechanism->couplings[end / 2].links[end % 2]];
}

static clab_status add_meeting(analysis *self, clab_mechanism *mechanism, int32_t end,
                               int32_t other, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->all->meetings, self->meeting_count + 1, error));
    self->all->meetings[self->meeting_count++] = (clab_meeting){{end, other}, 0};
    mechanism->meeting_count++;
    const int32_t vertex = other == CLAB_HUB_END ? link_at(mechanism, end)->node : other / 2;
    return clab_ordering_join(&self->ordering, end / 2, vertex, error);
}

/* Until the graph is ordered, a hub's node is its vertex. They come after the joints'. */
static void find_hubs(const analysis *self, clab_mechanism *mechanism) {
    mechanism->factor.node_count = mechanism->coupling_count;
    for (int32_t i = 0; i < mechanism->dynamic_count; i++) {
        if (self->bodies[mechanism->links[i].body].degree <= MOST_JOINTS_OF_A_LINK)
            continue;
        mechanism->links[i].node = mechanism->factor.node_count++;
        mechanism->factor.size = CLAB_COORDINATES;
        mechanism->hubs = true;
    }
}

static clab_status list_meetings(analysis *self, clab_mechanism *mechanism, clab_error *error) {
    for (int32_t end = 0; end < 2 * mechanism->coupling_count; end++) {
        const clab_link *link = link_at(mechanism, end);
        body_entry *body = &self->bodies[link->body];
        if (link->node != CLAB_NO_NODE) {
            CLAB_TRY(add_meeting(self, mechanism, end, CLAB_HUB_END, error));
        } else if (body->degree > 0) {
            for (int32_t other = body->last_end; other != NONE; other = self->earlier_ends[other])
                CLAB_TRY(add_meeting(self, mechanism, end, other, error));
            self->earlier_ends[end] = body->last_end;
            body->last_end = end;
        }
    }
    return CLAB_OK;
}

static clab_status order_mechanism(analysis *self, clab_mechanism *mechanism, clab_error *error) {
    find_hubs(self, mechanism);
    const size_t nodes = (size_t)mechanism->factor.node_count;
    CLAB_TRY(CLAB_RESERVE(self->nodes, nodes, error));
    CLAB_TRY(CLAB_RESERVE(self->earlier_ends, 2 * nodes, error));
    CLAB_TRY(CLAB_RESERVE(self->all->starts, self->start_count + nodes + 1, error));
    CLAB_TRY(clab_ordering_start(&self->ordering, nodes, error));
    CLAB_TRY(list_meetings(self, mechanism, error));
    CLAB_TRY(clab_ordering_finish(&self->ordering, self->nodes,
                                  self->all->starts + self->start_count, error));
    self->start_count += nodes + 1;
    for (int32_t i = 0; i < mechanism->coupling_count; i++)
        mechanism->couplings[i].node = self->nodes[i];
    for (clab_link *link = mechanism->links; link < mechanism->links + mechanism->link_count;
         link++)
        if (link->node != CLAB_NO_NODE)
            link->node = self->nodes[link->node];
    return CLAB_OK;
}

static void place_meetings(const clab_mechanism *mechanism) {
    for (int32_t i = 0; i < mechanism->meeting_count; i++) {
        const int32_t end = mechanism->meetings[i].ends[0], other = mechanism->meetings[i].ends[1];
        const int32_t own = mechanism->couplings[end / 2].node;
        const int32_t its = other == CLAB_HUB_END ? link_at(mechanism, end)->node
                                                  : mechanism->couplings[other / 2].node;
        mechanism->meetings[i] =
            own > its
                ? (clab_meeting){{end, other}, clab_factor_find(&mechanism->factor, own, its)}
                : (clab_meeting){{other, end}, clab_factor_find(&mechanism->factor, its, own)};
    }
}

/* Now that the arrays have stopped growing. Each mechanism's blocks then count from its own first.
 */
static void share_out_patterns(const clab_mechanisms *all) {
    int32_t *starts = all->starts;
    size_t meetings = 0;
    for (clab_mechanism *mechanism = all->items; mechanism < all->items + all->count; mechanism++) {
        mechanism->factor.starts = starts;
        mechanism->factor.rows = all->rows + starts[0];
        for (int32_t node = mechanism->factor.node_count; node >= 0; node--)
            starts[node] -= starts[0];
        starts += mechanism->factor.node_count + 1;
        mechanism->meetings = all->meetings + meetings;
        meetings += (size_t)mechanism->meeting_count;
        place_meetings(mechanism);
    }
}

static size_t carve_reals(const clab_mechanisms *all) {
    clab_carver carver = {all->reals, 0};
    for (clab_mechanism *mechanism = all->items; mechanism < all->items + all->count; mechanism++) {
        clab_factor *factor = &mechanism->factor;
        const size_t size = (size_t)factor->size, rows = size * (size_t)factor->node_count;
        CLAB_CARVE(carver, factor->blocks,
                   size * size * (size_t)factor->starts[factor->node_count]);
        CLAB_CARVE(carver, factor->least_pivots, rows);
        CLAB_CARVE(carver, mechanism->values, rows);
        CLAB_CARVE(carver, mechanism->spare, mechanism->loops ? rows : 0);
    }
    return carver.used;
}

static clab_status order_mechanisms(analysis *self, clab_error *error) {
    clab_mechanisms *all = self->all;
    for (clab_mechanism *mechanism = all->items; mechanism < all->items + all->count; mechanism++) {
        judge_loops(self, mechanism);
        all->driven |= mechanism->driven;
        mechanism->work_before = all->work;
        const clab_status status = order_mechanism(self, mechanism, error);
        if (status == CLAB_LIMIT)
            clab_error_prefix(error,
                              "the factor of these %zu joints is too large for direct; take "
                              "another solver, or raise max_factor",
                              clab_scene_joint_count(self->scene));
        CLAB_TRY(status);
        all->work = (double)self->ordering.row_count + self->ordering.products;
    }
    all->rows = self->ordering.rows;
    self->ordering.rows = NULL;
    return CLAB_OK;
}

static clab_status analyse(analysis *self, clab_error *error) {
    size_t links = 0;
    CLAB_TRY(CLAB_ALLOCATE(self->bodies, clab_scene_body_count(self->scene), error));
    connect_bodies(self);
    CLAB_TRY(count_mechanisms(self, &links, error));
    CLAB_TRY(CLAB_ALLOCATE(self->all->links, links, error));
    CLAB_TRY(CLAB_ALLOCATE(self->all->couplings, clab_scene_joint_count(self->scene), error));
    CLAB_TRY(CLAB_RESERVE(self->all->meetings, 1, error));
    fill_mechanisms(self);
    return order_mechanisms(self, error);
}

clab_status clab_mechanisms_create(clab_mechanisms *self, const clab_scene *scene,
                                   double most_blocks, clab_error *error) {
    if (!scene || clab_scene_joint_count(scene) == 0)
        return CLAB_RESERVE(self->items, 1, error);
    analysis run = {self, scene,
                    .ordering = {.most_blocks = most_blocks,
                                 .most_products = PRODUCTS_PER_BLOCK * most_blocks}};
    const clab_status status = analyse(&run, error);
    clab_ordering_destroy(&run.ordering);
    clab_free(run.bodies);
    clab_free(run.earlier_ends);
    clab_free(run.nodes);
    CLAB_TRY(status);
    share_out_patterns(self);
    CLAB_TRY(CLAB_ALLOCATE(self->reals, carve_reals(self), error));
    carve_reals(self);
    return CLAB_OK;
}

void clab_mechanisms_destroy(clab_mechanisms *self) {
    clab_free(self->items);
    clab_free(self->links);
    clab_free(self->couplings);
    clab_free(self->meetings);
    clab_free(self->starts);
    clab_free(self->rows);
    clab_free(self->reals);
}

clab_mechanism *clab_mechanisms_share(const clab_mechanisms *self, int part, int parts) {
    size_t low = 0, high = self->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (self->items[middle].work_before * parts < self->work * part)
            low = middle + 1;
        else
            high = middle;
    }
    return self->items + low;
}
