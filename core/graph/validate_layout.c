/* Walks the blocks as a solver does, and holds each lane against the graph. */
#include "graph/layout.h"

typedef struct check {
    const clab_layout *layout;
    const clab_graph *graph;
    uint32_t *lanes_of_slot[CLAB_EDGE_SETS]; /* how many hold it */
    uint32_t *groups_of_body;
    uint32_t *last_stage; /* of each dynamic body, counted from 1 */
    uint32_t *lanes_of_ghost;

    /* Where the walk is. A serial block counts as a stage of its own. */
    const clab_group *group;
    int set;
    size_t index, first_ghost;
    int32_t block;
    uint32_t stage;
} check;

static const clab_schedule *schedule_of(const check *self) {
    return &self->group->sets[self->set];
}

static clab_status check_members(const check *self, clab_error *error) {
    for (int32_t i = 0; i < self->group->member_count; i++) {
        const size_t body = (size_t)self->group->members[i];
        CLAB_VERIFY(body < self->graph->body_count && self->graph->inverse_mass[body] > 0,
                    "member %d of group %zu is no dynamic body", i, self->index);
        self->groups_of_body[body]++;
    }
    return CLAB_OK;
}

static clab_status check_stages(const check *self, clab_error *error) {
    const clab_schedule *own = schedule_of(self);
    bool sound =
        own->stage_count >= 0 && own->stage_count <= CLAB_COLORS && own->stage_starts[0] == 0;
    for (int32_t stage = 0; sound && stage < own->stage_count; stage++)
        sound = own->stage_starts[stage] < own->stage_starts[stage + 1];
    CLAB_VERIFY(sound && own->stage_starts[own->stage_count] <= own->block_count,
                "the stages of group %zu are out of range or of order", self->index);
    return CLAB_OK;
}

static clab_status use_member(const check *self, int32_t body, clab_error *error) {
    CLAB_VERIFY(self->last_stage[body] != self->stage,
                "two lanes of one stage share body %d, the later in block %d of group %zu", body,
                self->block, self->index);
    self->last_stage[body] = self->stage;
    return CLAB_OK;
}

static clab_status use_ghost(const check *self, int32_t ghost, clab_error *error) {
    const int32_t body = self->group->ghosts[ghost];
    CLAB_VERIFY(self->graph->inverse_mass[body] == 0,
                "group %zu has a ghost of body %d, which is dynamic", self->index, body);
    CLAB_VERIFY(self->lanes_of_ghost[self->first_ghost + (size_t)ghost]++ == 0,
                "two lanes share ghost %d of group %zu", ghost, self->index);
    return CLAB_OK;
}

/* `row` is what the lane has for `body`. */
static clab_status check_body(const check *self, int32_t row, int32_t body, clab_error *error) {
    const clab_group *group = self->group;
    const int32_t local = row / CLAB_BODY_ROW;
    const int32_t ghost = local - 1 - group->member_count;
    CLAB_VERIFY(row % CLAB_BODY_ROW == 0 && local > 0 && ghost < group->ghost_count,
                "block %d of group %zu has a body out of range", self->block, self->index);
    const int32_t named = ghost < 0 ? group->members[local - 1] : group->ghosts[ghost];
    CLAB_VERIFY(named == body, "block %d of group %zu has body %d, where its edge has body %d",
                self->block, self->index, named, body);
    return ghost < 0 ? use_member(self, body, error) : use_ghost(self, ghost, error);
}

static int32_t lane_entry(const check *self, int run, int lane) {
    const size_t runs_before = (size_t)self->block * CLAB_BLOCK_RUNS + (size_t)run;
    return schedule_of(self)->blocks[runs_before * (size_t)self->layout->lanes + (size_t)lane];
}

static clab_status check_lane(const check *self, int lane, clab_error *error) {
    const clab_edges edges = self->graph->sets[self->set];
    const size_t slot = (size_t)lane_entry(self, CLAB_BLOCK_SLOTS, lane);
    CLAB_VERIFY(slot < edges.count, "block %d of group %zu has a slot out of range", self->block,
                self->index);
    const clab_edge *edge = &edges.slots[slot];
    CLAB_VERIFY(clab_edge_acts(edge), "block %d of group %zu has slot %zu, which does not act",
                self->block, self->index, slot);
    CLAB_VERIFY(self->lanes_of_slot[self->set][slot]++ == 0,
                "the edge of bodies %d and %d is in two lanes", edge->body_a, edge->body_b);
    CLAB_TRY(check_body(self, lane_entry(self, CLAB_BLOCK_BODIES_A, lane), edge->body_a, error));
    return check_body(self, lane_entry(self, CLAB_BLOCK_BODIES_B, lane), edge->body_b, error);
}

static bool is_padding(const check *self, int lane) {
    return lane_entry(self, CLAB_BLOCK_SLOTS, lane) == CLAB_BLANK_SLOT &&
           lane_entry(self, CLAB_BLOCK_BODIES_A, lane) == 0 &&
           lane_entry(self, CLAB_BLOCK_BODIES_B, lane) == 0;
}

/* Up to `most` edges, which it adds to `edges`, and then only padding. */
static clab_status check_block(const check *self, int most, int32_t *edges, clab_error *error) {
    int lane = 0;
    for (; lane < most && !is_padding(self, lane); lane++)
        CLAB_TRY(check_lane(self, lane, error));
    *edges += lane;
    for (; lane < self->layout->lanes; lane++)
        CLAB_VERIFY(is_padding(self, lane), "lane %d in block %d of group %zu should be padding",
                    lane, self->block, self->index);
    return CLAB_OK;
}

static clab_status check_schedule(check *self, clab_error *error) {
    const clab_schedule *own = schedule_of(self);
    CLAB_TRY(check_stages(self, error));
    int32_t edges = 0, stages = 0;
    for (self->block = 0; self->block < own->block_count; self->block++) {
        const bool serial = self->block >= own->stage_starts[own->stage_count];
        const bool begins = !serial && self->block == own->stage_starts[stages];
        stages += begins;
        self->stage += serial || begins;
        CLAB_TRY(check_block(self, serial ? 1 : self->layout->lanes, &edges, error));
    }
    CLAB_VERIFY(edges == own->edge_count, "group %zu counts %d edges, and its lanes hold %d",
                self->index, own->edge_count, edges);
    return CLAB_OK;
}

static clab_status check_every_body_is_placed(check *self, clab_error *error) {
    for (self->index = 0; self->index < self->layout->group_count; self->index++) {
        self->group = &self->layout->groups[self->index];
        CLAB_TRY(check_members(self, error));
    }
    for (size_t body = 0; body < self->graph->body_count; body++)
        CLAB_VERIFY(self->groups_of_body[body] == (self->graph->inverse_mass[body] > 0),
                    "body %zu is a member of a group %u times", body, self->groups_of_body[body]);
    return CLAB_OK;
}

static clab_status check_every_edge_is_placed(const check *self, clab_error *error) {
    for (int set = 0; set < CLAB_EDGE_SETS; set++) {
        for (size_t slot = 0; slot < self->graph->sets[set].count; slot++) {
            const clab_edge *edge = &self->graph->sets[set].slots[slot];
            CLAB_VERIFY(!clab_edge_acts(edge) || self->lanes_of_slot[set][slot] > 0,
                        "the edge of bodies %d and %d is in no lane", edge->body_a, edge->body_b);
        }
    }
    return CLAB_OK;
}

static clab_status check_groups(check *self, clab_error *error) {
    for (self->index = 0; self->index < self->layout->group_count; self->index++) {
        self->group = &self->layout->groups[self->index];
        for (self->set = 0; self->set < CLAB_EDGE_SETS; self->set++)
            CLAB_TRY(check_schedule(self, error));
        self->first_ghost += (size_t)self->group->ghost_count;
    }
    return CLAB_OK;
}

clab_status clab_validate_layout(clab_layout *layout, const clab_graph *graph, clab_error *error) {
    const size_t contacts = graph->sets[CLAB_CONTACT_SET].count;
    const size_t slots = contacts + graph->sets[CLAB_JOINT_SET].count;
    const size_t bodies = graph->body_count;
    size_t ghosts = 0;
    for (size_t i = 0; i < layout->group_count; i++)
        ghosts += (size_t)layout->groups[i].ghost_count;
    CLAB_TRY(clab_validator_clear(&layout->validator, slots + 2 * bodies + ghosts, error));
    uint32_t *marks = layout->validator.marks;
    check self = {.layout = layout,
                  .graph = graph,
                  .lanes_of_slot = {marks, marks + contacts},
                  .groups_of_body = marks + slots,
                  .last_stage = marks + slots + bodies,
                  .lanes_of_ghost = marks + slots + 2 * bodies};
    CLAB_TRY(check_every_body_is_placed(&self, error));
    CLAB_TRY(check_groups(&self, error));
    return check_every_edge_is_placed(&self, error);
}
